import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PromptcError, Workspace } from "promptc";
import { folderWith, inNode, templateFile, write } from "./support.js";

const FILES = { "personas/default.json": templateFile("Hello, {{ x }}.") };
const OPENING = `
  const { Workspace } = await import("promptc");
  const workspace = await Workspace.fromFiles(${JSON.stringify(FILES)});`;

test("memory is flat over 100,000 renders in one synchronous loop", () => {
  const code = `
    let memory;
    const { Instance } = WebAssembly;
    WebAssembly.Instance = class extends Instance {
      constructor(...given) { super(...given); memory = this.exports.memory; }
    };
    ${OPENING}
    const sizeAfter = (renders) => {
      for (let at = 0; at < renders; at++) {
        const prompt = workspace.render({ vars: { x: String(at).repeat(200) } });
        if (at % 50 === 0) prompt.body("openai");
        if (at % 50 === 1) try { workspace.render({ vars: { ["y" + at]: 1 } }); } catch {}
      }
      gc();
      return memory.buffer.byteLength + process.memoryUsage().heapUsed;
    };
    const before = sizeAfter(5_000);
    console.log(sizeAfter(100_000) - before);`;
  const growth = Number(inNode(["--expose-gc"], code));
  assert.ok(growth < 1 << 20, `it grew by ${growth} bytes`);
});

test("a workspace outlives running out of memory", () => {
  const code = `${OPENING}
    try { workspace.render({ vars: { x: "a".repeat(15 << 20) } }); } catch (error) { console.log(error.code); }
    console.log(workspace.render({ vars: { x: "Ada" } }).text);`;
  assert.equal(inNode(["--wasm-max-mem-pages=640"], code), "too-large\nHello, Ada.");
});

test("a workspace outlives running out of stack, with the files that it had", async () => {
  // It needs much stack, so that some tries start well and run out inside the engine.
  const deep =
    "{% macro down(n) %}{{ down(n - 1) if n else x }}{% endmacro %}Hello, {{ down(30) }}.";
  const folder = folderWith({ "personas/default.json": templateFile(deep) });
  const workspace = await Workspace.open(folder);
  const earlier = workspace.render({ vars: { x: "Grace" } });
  write(folder, { "personas/default.json": templateFile("Changed.") });
  let faults = 0;
  const atTheBrink = (): string => {
    try {
      return atTheBrink();
    } catch (thrown) {
      if (thrown instanceof PromptcError && thrown.code === "too-large") faults++;
      return workspace.render({ vars: { x: "Ada" } }).text;
    }
  };
  assert.equal(atTheBrink(), "Hello, Ada.");
  assert.ok(faults > 0);
  assert.equal(earlier.entries[0]?.text, "Hello, Grace.");
});

test("the vocabulary is read only by those who count tokens", () => {
  const code = `
    const { default: fs } = await import("node:fs");
    const { readFileSync } = fs;
    fs.readFileSync = (path) => (console.log(String(path).split("/").pop()), readFileSync(path));
    (await import("node:module")).syncBuiltinESMExports();
    ${OPENING}
    const prompt = workspace.render({ vars: { x: "Ada" }, maxTokens: 8000 });
    console.log(prompt.body("anthropic").system[0].text);
    console.log(prompt.tokens);`;
  assert.equal(inNode([], code), "engine.wasm\nHello, Ada.\nvocabulary.wasm\n4");
});

test("the engine is under 1.5 MB gzipped", () => {
  const { length } = gzipSync(readFileSync(new URL("engine.wasm", import.meta.resolve("promptc"))));
  assert.ok(length < 1_500_000, `it has ${length} bytes`);
});
