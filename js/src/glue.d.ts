// `build.mjs` writes the module itself: wasm-bindgen's code, in a function, as it can hold only one
// instance.

export interface Host {
  ask(question: string, path: string, limit: number): Uint8Array;
  table(name: string): Uint8Array;
  panicked(message: string): void;
}

/** The functions of `native/`. */
export interface Native {
  open_folder(folder: string, os: string, userRoot: string | undefined, isPrivate: boolean): void;
  open_files(files: Uint8Array): void;
  reload(): void;
  list(pattern: string | undefined): string;
  explain(request: Uint8Array, pattern: string | undefined): string;
  diff(request: Uint8Array, left: string[], right: string[]): string;
  render(request: Uint8Array): string;
  tokens(): number;
  fingerprint(): string;
  messages(): string;
  warnings(): string;
  dropped(): string;
  record(): string;
  view(format: string): string;
  patch(format: string, shown: Uint8Array): string;
}

export function instantiate(module: WebAssembly.Module, host: Host): Native;
