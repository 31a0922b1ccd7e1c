import { platform } from "#platform";
import { ensureObject, ensureOptions, mismatch, names, optionalText, text } from "./arguments.js";
import { encode } from "./data.js";
import { Engine } from "./engine.js";
import { failure } from "./errors.js";
import type { Native } from "./glue.js";
import { Prompt } from "./prompt.js";
import { encodeRequest, RENDER_KEYS, type RenderOptions } from "./request.js";

/** What a workspace reads besides its own project. */
export interface OpenOptions {
  /** A person's own folder of prompts, under the workspace. Its files may read any file. */
  userRoot?: string | URL | undefined;
  /** Whether the workspace's `.promptc/` folder is laid over it. */
  privateRoot?: boolean | undefined;
}

/** Each file's text, by its path from the workspace. */
export type Files = Readonly<Record<string, string>> | ReadonlyMap<string, string>;

/** What a command prints with `--format json`. */
// biome-ignore lint/suspicious/noExplicitAny: the manual gives the fields, which grow with the commands.
export type Report = Record<string, any>;

let compiled: WebAssembly.Module | undefined;

async function compiledEngine(): Promise<WebAssembly.Module> {
  try {
    compiled ??= await platform.engine();
    return compiled;
  } catch (thrown) {
    const help = "keep the package's files together: tell your bundler that promptc is external";
    throw failure("read-failed", `engine.wasm cannot be loaded: ${thrown}`, help);
  }
}

/** Prompt files, opened once and rendered many times. */
export class Workspace {
  #engine: Engine;

  private constructor(engine: Engine) {
    if (!(engine instanceof Engine)) {
      throw failure("usage", "a Workspace is not made with `new`", "await Workspace.open(folder)");
    }
    this.#engine = engine.opened();
  }

  /** Reads all that a request can reach in a folder, and keeps it until `reload()`. */
  static async open(folder: string | URL, options: OpenOptions = {}): Promise<Workspace> {
    const { disk } = platform;
    if (!disk) {
      const help = 'build a bundle with `format = "bundle"`, and pass it to Workspace.fromFiles';
      throw failure("usage", "this runtime has no folder to open", help);
    }
    ensureOptions("the options", options, ["userRoot", "privateRoot"]);
    const locate = (what: string, path: unknown) =>
      disk.locate(path instanceof URL && path.protocol === "file:" ? path : text(what, path));
    const path = locate("the folder", folder);
    const userRoot = options.userRoot ? locate("`userRoot`", options.userRoot) : undefined;
    const isPrivate = options.privateRoot ?? false;
    if (typeof isPrivate !== "boolean") throw mismatch("`privateRoot`", "a boolean", isPrivate);
    const open = (native: Native) => native.open_folder(path, disk.os, userRoot, isPrivate);
    return new Workspace(new Engine(await compiledEngine(), open, disk));
  }

  /** Opens what `format = "bundle"` writes, or any other files. It works in every runtime. */
  static async fromFiles(files: Files): Promise<Workspace> {
    const texts: unknown = files instanceof Map ? Object.fromEntries(files) : files;
    ensureObject("the files", texts);
    for (const [path, content] of Object.entries(texts)) {
      text(`the file ${JSON.stringify(path)}`, content);
    }
    const bytes = encode(texts);
    return new Workspace(new Engine(await compiledEngine(), (native) => native.open_files(bytes)));
  }

  /** Builds one prompt from the base and the overlays in `cfg`. */
  render(request: RenderOptions = {}): Prompt {
    return new Prompt(this.#engine, encodeRequest(request, RENDER_KEYS));
  }

  /** What `promptc list --format json` prints. */
  list(pattern?: string): Report {
    const wanted = optionalText("`pattern`", pattern);
    return JSON.parse(this.#engine.call((native) => native.list(wanted)));
  }

  /** What `promptc explain --format json` prints. */
  explain(request: RenderOptions & { pattern?: string | undefined } = {}): Report {
    const fields = encodeRequest(request, [...RENDER_KEYS, "pattern"]);
    const pattern = optionalText("`pattern`", request.pattern);
    return JSON.parse(this.#engine.call((native) => native.explain(fields, pattern)));
  }

  /** What `promptc diff --format json` prints for two stacks of overlays. */
  diff(
    left: string | readonly string[],
    right: string | readonly string[],
    request: RenderOptions = {},
  ): Report {
    const fields = encodeRequest(request, RENDER_KEYS);
    const [one, other] = [names("`left`", left), names("`right`", right)];
    return JSON.parse(this.#engine.call((native) => native.diff(fields, one, other)));
  }

  /** Reads the files again. If an edit has broken one, it throws, and keeps the old files. */
  reload(): void {
    this.#engine = this.#engine.reloaded();
  }
}
