// workerd compiles no WebAssembly from bytes. It gives an imported file as a module.

import engine from "../engine.wasm";
import type { Platform } from "../platform.js";

export const platform: Platform = {
  engine: async () => engine,
  warn: (message) => console.warn(message),
};
