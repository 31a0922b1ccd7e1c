import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type RenderOptions, type Report, Workspace } from "promptc";
import { errorOf, folderWith, promptc, REPOSITORY } from "./support.js";

const { files, requests } = JSON.parse(
  readFileSync(join(REPOSITORY, "tests/requests.json"), "utf8"),
);
const folder = folderWith(files);
const workspaces = [await Workspace.open(folder), await Workspace.fromFiles(files)];

/** What must agree of a diagnostic. A place in the request depends on how that was written. */
function gist({ severity, code, message, help, source, location = source }: Report) {
  const place = location?.path in files ? [location.path, location.line, location.column] : [];
  return { severity, code, message, help, place };
}

for (const [name, line] of Object.entries<Report>(requests)) {
  test(`as the program: ${name}`, () => {
    const answer = JSON.parse(promptc(folder, ["serve"], `${JSON.stringify(line)}\n`));
    const { max_tokens: maxTokens, ...rest } = line;
    const request: RenderOptions = { ...rest, maxTokens };
    for (const workspace of workspaces) {
      if (answer.errors) {
        const { diagnostics } = errorOf(() => workspace.render(request));
        const errors = diagnostics.filter((one) => one.severity === "error");
        assert.deepEqual(errors.map(gist), answer.errors.map(gist));
      } else {
        const { text, messages, fingerprint, dropped, warnings } = workspace.render(request);
        assert.deepEqual(
          [text, messages, fingerprint, dropped.length, warnings.map(gist)],
          [
            answer.text,
            answer.messages ?? [],
            answer.fingerprint,
            answer.dropped.length,
            answer.warnings.map(gist),
          ],
        );
      }
    }
  });
}
