import { platform } from "#platform";
import { ensureObject, text } from "./arguments.js";
import { BodyRequest, type Patch } from "./body.js";
import type { Engine } from "./engine.js";
import { type Diagnostic, describe, diagnosticOf, diagnosticsIn } from "./errors.js";
import type { Body, Format } from "./formats.js";
import type { Native } from "./glue.js";

/** An entry with a `turn`, joined with its neighbours of the same role. */
export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** An entry that was left out to fit the budget. `index` is that of an item of `for_each`. */
export interface Dropped {
  readonly name: string;
  readonly index: number | null;
  readonly tokens: number;
}

/** A part of a prompt, and where it is written. A cache breakpoint has `prefixHash`. */
export interface Entry {
  readonly text: string;
  readonly id: string | null;
  readonly tag: string | null;
  readonly attributes: Readonly<Record<string, string>>;
  readonly title: string | null;
  readonly turn: Message["role"] | null;
  readonly position: number;
  readonly path: string;
  readonly line: number;
  readonly prefixHash: string | null;
}

/** As `render --format json` prints it. */
type Printed = Pick<Entry, "text" | "id" | "tag" | "title" | "position"> & {
  attributes?: Entry["attributes"];
  turn?: Message["role"];
  source: { path: string; line: number };
  prefix_hash?: string;
};

/** The codes of the warnings that `body` has given. A server would repeat each for every request. */
const warned = new Set<string>();

/** A rendered prompt. All but its text is worked out when it is read. */
export class Prompt {
  /** The system text. */
  readonly text: string;
  readonly #engine: Engine;
  readonly #request: Uint8Array;

  /** @internal */
  constructor(engine: Engine, request: Uint8Array) {
    this.text = engine.render(request);
    this.#engine = engine;
    this.#request = request;
  }

  /** The turns, in order. */
  get messages(): Message[] {
    return JSON.parse(this.#ask((native) => native.messages()));
  }

  /** Its size, as a budget counts it: in OpenAI's `o200k_base`. */
  get tokens(): number {
    return this.#ask((native) => native.tokens());
  }

  /** A SHA-256 of the overlays and source files. Variables and the clock do not change it. */
  get fingerprint(): string {
    return this.#ask((native) => native.fingerprint());
  }

  /** What was left out to fit the token budget, in the order that it went. */
  get dropped(): Dropped[] {
    const all: [string, number | null, number][] = JSON.parse(this.#ask((it) => it.dropped()));
    return all.map(([name, index, tokens]) => ({ name, index, tokens }));
  }

  /** The warnings of this render. */
  get warnings(): Diagnostic[] {
    return diagnosticsIn(this.#ask((native) => native.warnings()));
  }

  /** The entries that make it up, in order. */
  get entries(): Entry[] {
    const all: Printed[] = JSON.parse(this.#ask((native) => native.record())).entries;
    return all.map(
      ({
        text,
        id,
        tag,
        attributes = {},
        title,
        turn = null,
        position,
        source,
        prefix_hash = null,
      }) => ({
        text,
        id,
        tag,
        attributes,
        title,
        turn,
        position,
        ...source,
        prefixHash: prefix_hash,
      }),
    );
  }

  /** A shallow copy of `request`, a body for the API that `format` names, with the prompt in it. */
  body<F extends Format, const R extends object = Record<never, never>>(
    format: F,
    request?: R,
  ): Body<F, R> {
    const [name, given] = [text("`format`", format), request ?? {}];
    ensureObject("the request body", given);
    const body = new BodyRequest(given, JSON.parse(this.#ask((native) => native.view(name))));
    const shown = body.shown();
    const patch: Patch = JSON.parse(this.#ask((native) => native.patch(name, shown)));
    for (const warning of patch.warnings) {
      if (!warned.has(warning.code)) platform.warn(describe(diagnosticOf(warning)));
      warned.add(warning.code);
    }
    return body.patched(patch) as Body<F, R>;
  }

  toString(): string {
    return this.text;
  }

  #ask<T>(ask: (native: Native) => T): T {
    return this.#engine.about(this.#request, this.text, ask);
  }
}
