import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, REPOSITORY, TESTS } from "./support.js";

test("the manual's program prints what its comment says", () => {
  const page = readFileSync(join(REPOSITORY, "docs/typescript.md"), "utf8");
  const blocks = page.matchAll(/^```\w+ title="(.+?)"\n(.*?)^```/gms);
  const files = Object.fromEntries(Array.from(blocks, ([, path, text]) => [path, text]));
  const cwd = folderWith(files);
  symlinkSync(join(TESTS, "node_modules"), join(cwd, "node_modules"));
  const printed = execFileSync(process.execPath, ["main.mjs"], { cwd, encoding: "utf8" });
  assert.equal(printed, files["main.mjs"].split("; // ").at(-1));
});
