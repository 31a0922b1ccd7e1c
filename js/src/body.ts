// Putting a prompt into a request that stays in the caller's own objects. The engine says what it
// must be shown and what to change: see `BodyView` and `BodyPatch` in the Rust library.

import { mismatch } from "./arguments.js";
import { encode } from "./data.js";
import type { Finding } from "./errors.js";

type Table = Record<string, unknown>;

export interface View {
  messages_key: string;
  leading: number;
  system_roles: string[];
  shows_later_system: boolean;
  counts_only_with_parts: boolean;
  read_keys: string[];
  read_characters: number;
}

type Value =
  "unseen" | { new: unknown } | { own: number } | { list: Value[] } | { object: [string, Value][] };

export interface Patch {
  edits: { within: string | null; key: string; value: Value | null }[];
  warnings: Finding[];
}

/** A request's messages: those that the engine is shown, and the rest. */
interface Parted {
  seen: unknown[];
  unseen: unknown[];
}

const LONG_TEXT = 100;
const DEEPEST_READ = 8;

export class BodyRequest {
  readonly #request: Table;
  readonly #view: View;
  readonly #messages: Parted | undefined;

  constructor(request: object, view: View) {
    this.#request = { ...request };
    this.#view = view;
    const messages = this.#request[view.messages_key];
    this.#messages = Array.isArray(messages) ? this.#parted(messages) : undefined;
  }

  shown(): Uint8Array {
    const outline = (message: unknown) =>
      typeof message === "string" || this.#isSystem(message) ? message : this.#outline(message, 0);
    const messages = this.#messages && {
      [this.#view.messages_key]: this.#messages.seen.map(outline),
    };
    return encode({ ...this.#request, ...messages }, true);
  }

  patched({ edits }: Patch): Table {
    const body = { ...this.#request };
    for (const { within, key, value } of edits) {
      if (within) body[within] = { ...(editable(within, body[within]) as Table) };
      const table = within ? (body[within] as Table) : body;
      const old = editable(key, table[key]);
      const messages = !within && key === this.#view.messages_key ? this.#messages : undefined;
      const own = messages ?? { seen: Array.isArray(old) ? old : [old], unseen: [] };
      if (value === null) delete table[key];
      else table[key] = made(value, own);
    }
    return body;
  }

  #parted(messages: unknown[]): Parted {
    const { leading, counts_only_with_parts, shows_later_system } = this.#view;
    let end = 0;
    for (let counted = 0; end < messages.length && counted < leading; end++) {
      const message = messages[end] as Table | undefined;
      if (!this.#isSystem(message) && (!counts_only_with_parts || message?.parts)) counted++;
    }
    const [seen, rest] = [messages.slice(0, end), messages.slice(end)];
    if (!shows_later_system) return { seen, unseen: rest };
    return {
      seen: seen.concat(rest.filter((message) => this.#isSystem(message))),
      unseen: rest.filter((message) => !this.#isSystem(message)),
    };
  }

  #isSystem(message: unknown): boolean {
    return this.#view.system_roles.includes((message as Table | undefined)?.role as string);
  }

  /** A message without what the engine does not read, such as an image's data. */
  #outline(value: unknown, depth: number): unknown {
    if (typeof value === "string") return value.slice(0, this.#view.read_characters).toWellFormed();
    if (typeof value !== "object" || value === null) return value;
    if (depth > DEEPEST_READ || ArrayBuffer.isView(value)) return {};
    if (Array.isArray(value)) return value.map((item) => this.#outline(item, depth + 1));
    const members = Object.entries(value).map(([key, inner]) => {
      const isSmall =
        typeof inner === "string" ? inner.length < LONG_TEXT : typeof inner !== "object" || !inner;
      const isShown = isSmall || this.#view.read_keys.includes(key);
      return [key.toWellFormed(), isShown ? this.#outline(inner, depth + 1) : {}];
    });
    return Object.fromEntries(members);
  }
}

/** The items of a `Set` or a `Map` would be lost in the copy. */
function editable(key: string, value: unknown): unknown {
  if (typeof value === "object" && value && !Array.isArray(value) && Symbol.iterator in value) {
    throw mismatch(`\`${key}\``, "an array or a plain object", value);
  }
  return value;
}

function made(value: Value, own: Parted): unknown {
  if (value === "unseen") return own.unseen;
  if ("new" in value) return value.new;
  if ("own" in value) return own.seen[value.own];
  if ("object" in value) {
    return Object.fromEntries(value.object.map(([key, inner]) => [key, made(inner, own)]));
  }
  const items = value.list.map((item) => made(item, own));
  return value.list.at(-1) === "unseen" ? items.slice(0, -1).concat(own.unseen) : items;
}
