// Node, and the runtimes that have its modules.

import { readFileSync } from "node:fs";
import { emitWarning } from "node:process";
import { disk } from "../disk.js";
import type { Platform } from "../platform.js";

export const platform: Platform = {
  engine: () => WebAssembly.compile(readFileSync(new URL("../engine.wasm", import.meta.url))),
  vocabulary: () =>
    new WebAssembly.Module(readFileSync(new URL("../vocabulary.wasm", import.meta.url))),
  disk,
  warn: (message) => emitWarning(message, "PromptcWarning"),
};
