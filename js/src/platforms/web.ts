// Any other runtime fetches the file from beside the code.

import type { Platform } from "../platform.js";

export async function compileFrom(address: URL): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await (await fetch(address)).arrayBuffer());
}

export const platform: Platform = {
  engine: () => compileFrom(new URL("../engine.wasm", import.meta.url)),
  warn: (message) => console.warn(message),
};
