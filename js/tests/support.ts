import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PromptcError, Workspace } from "promptc";

export type Texts = Record<string, string>;

export const REPOSITORY = fileURLToPath(new URL("../../../", import.meta.url));
export const TESTS = join(REPOSITORY, "js/tests");
const PROGRAM = process.env.PROMPTC ?? join(REPOSITORY, "target/debug/promptc");

export const SUPPORT: Texts = {
  "personas/default.md": "You answer questions about orders.",
  "personas/support.toml": `
inputs.docs = { type = "list", example = [{ url = "a", text = "A." }] }

[[assistant.system_prompts]]
id = "docs"
for_each = "docs"
drop_order = 1
template = true
tag = "document"
attributes = { index = "{{ loop.index }}", source = "{{ item.url }}" }
content = "{{ item.text }}"

[[assistant.system_prompts]]
turn = "user"
content = "Is it raining?"

[[assistant.system_prompts]]
turn = "assistant"
content = "I only know about orders."
`,
};
export const DOCS = [{ url: "help/returns", text: "Returns are free." }];
export const SUPPORT_TEXT = `You answer questions about orders.

<document index="1" source="help/returns">
Returns are free.
</document>`;
export const TURNS = [
  { role: "user", content: "Is it raining?" },
  { role: "assistant", content: "I only know about orders." },
];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "promptc-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function folderWith(files: Texts): string {
  const folder = mkdtempSync(join(scratch, "project-"));
  write(folder, files);
  return folder;
}

export function write(folder: string, files: Texts): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function templateFile(content: string): string {
  return JSON.stringify({ assistant: { system_prompts: [{ template: true, content }] } });
}

export function withTemplate(content: string): Promise<Workspace> {
  return Workspace.fromFiles({ "personas/default.json": templateFile(content) });
}

/** What the program prints. */
export function promptc(folder: string, words: string[], input = ""): string {
  const env = { PATH: process.env.PATH, HOME: scratch };
  return execFileSync(PROGRAM, words, { cwd: folder, input, env, encoding: "utf8", stdio: "pipe" });
}

/** What a module prints in a process of its own. */
export function inNode(flags: string[], code: string): string {
  const words = [...flags, "--input-type=module", "--eval", code];
  return execFileSync(process.execPath, words, { cwd: TESTS, encoding: "utf8" }).trim();
}

export function errorOf(work: () => unknown): PromptcError {
  try {
    work();
  } catch (thrown) {
    if (thrown instanceof PromptcError) return thrown;
    throw thrown;
  }
  assert.fail("there was no error");
}
