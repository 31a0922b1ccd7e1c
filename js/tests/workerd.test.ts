import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { type TestContext, test } from "node:test";
import { build } from "esbuild";
import { type Report, Workspace } from "promptc";
import { DOCS, folderWith, SUPPORT, SUPPORT_TEXT, TESTS, write } from "./support.js";

const WORKERD: string = createRequire(import.meta.url)("workerd").default;
const REQUEST = { cfg: "support", vars: { docs: DOCS } };
const WORKER = `
import { Workspace } from "promptc";

const workspace = await Workspace.fromFiles(${JSON.stringify(SUPPORT)});

export default {
  async fetch(request) {
    try {
      const { folder, ...asked } = await request.json();
      const prompt = (folder ? await Workspace.open(folder) : workspace).render(asked);
      const { text, fingerprint } = prompt;
      return Response.json({ text, fingerprint, body: prompt.body("anthropic") });
    } catch ({ code, message }) {
      return Response.json({ code, message });
    }
  },
};`;

/** Bundles a worker as Cloudflare's tools do, and serves it on loopback. */
async function serve(context: TestContext, contents: string) {
  const folder = folderWith({});
  await build({
    stdin: { contents, resolveDir: TESTS },
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
    outfile: join(folder, "worker.js"),
  });
  const files = readdirSync(folder).filter((name) => name.endsWith(".wasm"));
  const modules = files.map((name) => `, (name = "${name}", wasm = embed "${name}")`).join("");
  const config = `
    using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "worker.js", esModule = embed "worker.js")${modules}],
        compatibilityDate = "2025-01-01",
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
  write(folder, { "config.capnp": config });
  const server = spawn(WORKERD, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  context.after(() => server.kill("SIGKILL"));
  const [listening] = await once(server.stdio[3] as Readable, "data");
  const address = `http://127.0.0.1:${JSON.parse(listening).port}`;
  const ask = async (request: object): Promise<Report> =>
    (await fetch(address, { method: "POST", body: JSON.stringify(request) })).json();
  return { files, ask };
}

test("a worker renders as Node does, and carries no vocabulary", async (context) => {
  const { files, ask } = await serve(context, WORKER);
  assert.deepEqual(files, ["engine.wasm"]);
  const prompt = (await Workspace.fromFiles(SUPPORT)).render(REQUEST);
  const { text, fingerprint } = prompt;
  assert.deepEqual(await ask(REQUEST), { text, fingerprint, body: prompt.body("anthropic") });
  assert.match((await ask({ ...REQUEST, maxTokens: 60 })).message, /import "promptc\/vocabulary"/);
  assert.match((await ask({ folder: "prompts" })).message, /Workspace.fromFiles/);
});

test("a worker that imports the vocabulary fits a budget", async (context) => {
  const { ask } = await serve(context, `import "promptc/vocabulary";${WORKER}`);
  const docs = [...DOCS, { url: "long", text: "word ".repeat(500) }];
  assert.equal((await ask({ cfg: "support", vars: { docs }, maxTokens: 100 })).text, SUPPORT_TEXT);
});
