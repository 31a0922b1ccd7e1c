import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Workspace } from "promptc";
import {
  DOCS,
  errorOf,
  folderWith,
  promptc,
  REPOSITORY,
  SUPPORT,
  SUPPORT_TEXT,
  TURNS,
  templateFile,
  write,
} from "./support.js";

const REQUEST = { cfg: ["support"], vars: { docs: DOCS } };

test("a prompt answers for itself, also after later renders", async () => {
  const workspace = await Workspace.open(pathToFileURL(folderWith(SUPPORT)));
  const docs = [...DOCS, { url: "long", text: "word ".repeat(500) }];
  const prompt = workspace.render({ cfg: ["support"], vars: { docs }, maxTokens: 100 });
  docs.length = 0;
  workspace.render();
  assert.equal(`${prompt}`, SUPPORT_TEXT);
  assert.deepEqual(prompt.messages, TURNS);
  assert.deepEqual(
    prompt.dropped.map((one) => one.name),
    ["docs"],
  );
  assert.deepEqual(prompt.entries.map((entry) => [entry.id, entry.turn, entry.path]).slice(1, 3), [
    ["docs", null, "personas/support.toml"],
    [null, "user", "personas/support.toml"],
  ]);
  assert.deepEqual(prompt.entries[1]?.attributes, { index: "1", source: "help/returns" });
  assert.deepEqual(
    prompt.warnings.map((one) => one.code),
    ["dropped-to-fit"],
  );
  assert.equal(prompt.tokens, workspace.explain(REQUEST).tokens);
});

test("the reports are the program's", async () => {
  const folder = folderWith({ ...SUPPORT, "personas/kind.md": "Be kind." });
  const workspace = await Workspace.open(folder);
  const printed = (...words: string[]) => JSON.parse(promptc(folder, [...words, "--format=json"]));
  assert.deepEqual(workspace.list(), printed("list"));
  assert.deepEqual(workspace.explain({ cfg: "kind" }), printed("explain", "--cfg=kind"));
  assert.deepEqual(workspace.diff("kind", ["kind"]), printed("diff", "kind", "kind"));
  assert.equal(workspace.diff([], "kind").equal, false);
});

test("an error has its place", async () => {
  const folder = folderWith(SUPPORT);
  write(folder, { "personas/broken.toml": "\nassistant = [" });
  const workspace = await Workspace.open(folder);
  const [found] = errorOf(() => workspace.render({ cfg: "broken" })).diagnostics;
  assert.deepEqual([found?.location?.path, found?.location?.endLine], ["personas/broken.toml", 2]);
});

test("links are followed, within the read boundary", async () => {
  const top = folderWith({
    "secret.md": "Secret.",
    "app/personas/default.md": "Base.",
    "app/texts/kind.md": "Be kind.",
  });
  write(top, {
    "app/personas/far.toml": "assistant.system_prompts = [{ file = '../../secret.md' }]",
  });
  symlinkSync("../texts/kind.md", join(top, "app/personas/kind.md"));
  symlinkSync(join(top, "secret.md"), join(top, "app/personas/leak.md"));
  symlinkSync("app", join(top, "current"));
  const workspace = await Workspace.open(join(top, "current"));
  assert.equal(workspace.render({ cfg: "kind" }).text, "Base.\n\nBe kind.");
  for (const cfg of ["far", "leak", "../secret", join(top, "secret.md")]) {
    const { code } = errorOf(() => workspace.render({ cfg }));
    const answer = JSON.parse(promptc(join(top, "app"), ["serve"], `${JSON.stringify({ cfg })}\n`));
    assert.equal(code, answer.error.code);
  }
  await assert.rejects(Workspace.open(join(top, "none")), { code: "read-failed" });
});

test("personal roots are read only when asked for", async () => {
  const folder = folderWith({
    "personas/default.md": "Base.",
    ".promptc/personas/default.md": "Mine.",
  });
  const userRoot = folderWith({ "personas/default.md": "User." });
  assert.equal((await Workspace.open(folder)).render().text, "Base.");
  const all = await Workspace.open(folder, { userRoot, privateRoot: true });
  assert.equal(all.render().text, "User.\n\nBase.\n\nMine.");
});

test("a folder has the machine's names, and files in memory have none", async () => {
  const files = { "personas/default.json": templateFile("{{ os }} {{ workspace }} {{ tree() }}") };
  const folder = folderWith(files);
  assert.equal(`${(await Workspace.open(folder)).render()}\n`, promptc(folder, ["render"]));
  const inMemory = await Workspace.fromFiles(files);
  assert.equal(errorOf(() => inMemory.render()).code, "undefined-variable");
});

test("globs and .gitignore choose the files that the program chooses", async () => {
  const notes = ["a/café.md", "a/b/one.txt", "a/b/two.md", "a/b/2.md", "c/café.md"];
  const others = ["x.log", "keep.log", "out/x", "src/out", "src/é1", "src/é12"];
  const folder = folderWith({
    "personas/default.toml": `extends = ["../notes/a/**/{café,[!0-9]??}.{md,txt}"]
assistant.system_prompts = [{ template = true, content = "{{ tree('work') }}" }]`,
    "work/.gitignore": "*.log\r\n!keep.log\r\nout/\r\n/src/é?\r\n",
    ...Object.fromEntries(notes.map((path) => [`notes/${path}`, path])),
    ...Object.fromEntries(others.map((path) => [`work/${path}`, ""])),
  });
  const { text } = (await Workspace.open(folder)).render();
  assert.equal(`${text}\n`, promptc(folder, ["render"]));
  assert.match(text, /two\.md.*keep\.log.*é12/s);
  assert.doesNotMatch(text, /b\/2\.md|c\/café|x\.log|é1\b/);
});

test("files stay as they were read until a reload that succeeds", async () => {
  const folder = folderWith({ "personas/default.md": "One." });
  const workspace = await Workspace.open(folder);
  const [first, { fingerprint }] = [workspace.render(), workspace.render()];
  write(folder, { "personas/default.md": "Two." });
  assert.equal(workspace.render().text, "One.");
  workspace.reload();
  assert.equal(workspace.render().text, "Two.");
  assert.equal(first.fingerprint, fingerprint);
  write(folder, { "personas/default.md": "Three.", "personas/broken.toml": "[" });
  errorOf(() => workspace.reload());
  assert.equal(workspace.render().text, "Two.");
});

test("a bundle renders as its folder does", async () => {
  const config = "build.files = [{ path = 'bundle.json', format = 'bundle' }]";
  const folder = folderWith({ ...SUPPORT, "promptc.toml": config });
  promptc(folder, ["build"]);
  const bundle = JSON.parse(readFileSync(join(folder, "bundle.json"), "utf8"));
  const prompt = (await Workspace.fromFiles(bundle)).render(REQUEST);
  assert.equal(prompt.text, SUPPORT_TEXT);
  assert.equal(prompt.fingerprint, (await Workspace.open(folder)).render(REQUEST).fingerprint);

  const sample = JSON.parse(readFileSync(join(REPOSITORY, "tests/samples/bundle.json"), "utf8"));
  assert.match((await Workspace.fromFiles(sample)).render({ cfg: "support" }).text, /café/);
  await assert.rejects(Workspace.fromFiles({ default: sample }), { code: "invalid-value" });
});
