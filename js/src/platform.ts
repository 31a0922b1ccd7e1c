/** What differs between runtimes. `imports` in package.json chooses a file of `platforms/`. */
export interface Platform {
  engine(): Promise<WebAssembly.Module>;
  /** Where a file can be read at once, the vocabulary is loaded when it is first needed. */
  vocabulary?(): WebAssembly.Module;
  disk?: Disk;
  warn(message: string): void;
}

export interface Disk {
  /** As templates see it. */
  os: string;
  /** An absolute path, as the engine spells it. */
  locate(path: string | URL): string;
  /** Answers `native/host.rs`. It throws text, which starts with the system's code. */
  ask(question: string, path: string, limit: number): Uint8Array;
}
