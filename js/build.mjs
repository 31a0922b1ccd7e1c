// Builds dist/. With --debug, the WebAssembly is quick to build, and large and slow.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const TABLES = ["tokens", "starts", "slots", "classes"];

/** @param {string[]} words */
function cargo(...words) {
  return execFileSync("cargo", words, {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/**
 * Bytes with their length ahead of them, as WebAssembly writes that.
 * @param {Uint8Array[]} parts
 */
function sized(...parts) {
  const bytes = Buffer.concat(parts);
  const digits = [0, 7, 14, 21].map((shift) => ((bytes.length >> shift) & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...digits, 0]), bytes]);
}

const profile = process.argv.includes("--debug") ? "dev" : "release";
const messages = cargo(
  "build",
  "--locked",
  `--profile=${profile}`,
  "--target=wasm32-unknown-unknown",
  "--message-format=json-render-diagnostics",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const [wasm] = messages.find((message) => message.target?.name === "engine").filenames;
const tables = messages.find((message) =>
  /[/\\]promptc-\w+[/\\]out$/.test(message.out_dir),
).out_dir;

const bound = join(dirname(wasm), "bound");
cargo("run", "--quiet", "--locked", "--package=glue", "--", wasm, bound);
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
// With like functions side by side, gzip saves a twentieth more. -Oz takes a minute, and saves none.
const passes = ["--duplicate-function-elimination", "--reorder-functions-by-name"];
const files = [join(bound, "engine_bg.wasm"), "--output=dist/engine.wasm"];
execFileSync(process.execPath, ["node_modules/binaryen/bin/wasm-opt", ...passes, ...files], {
  stdio: "inherit",
});
writeFileSync(
  "dist/glue.js",
  `export function instantiate(module, host) {
${readFileSync(join(bound, "engine.js"), "utf8")}
wasm_bindgen.initSync({ module });
return wasm_bindgen;
}
`,
);

const sections = TABLES.flatMap((name) => [
  Buffer.of(0),
  sized(sized(Buffer.from(name)), readFileSync(join(tables, name))),
]);
writeFileSync("dist/vocabulary.wasm", Buffer.concat([Buffer.from("\0asm\x01\0\0\0"), ...sections]));
