import { ensureOptions } from "./arguments.js";
import { encode, kindOf } from "./data.js";
import { failure } from "./errors.js";

/** A string is always a name. An object is a layer, with the keys of a prompt file. */
export type Overlay = string | object;

/** Each does the work of the flag of `promptc render` that has its name. */
export interface RenderOptions {
  cfg?: Overlay | readonly Overlay[] | undefined;
  /** An object or a `Map`. */
  vars?: object | undefined;
  without?: string | readonly string[] | undefined;
  maxTokens?: number | undefined;
  /** The tool list itself. */
  tools?: object | undefined;
  /** RFC 3339 text, whose offset is the zone, or a `Date` for UTC. The default is the present. */
  now?: Date | string | undefined;
  key?: string | undefined;
}

export const RENDER_KEYS = ["cfg", "vars", "without", "maxTokens", "tools", "now", "key"];

/** What `native/request.rs` reads. It holds the time, so it always gives the same prompt. */
export function encodeRequest(options: RenderOptions, known: readonly string[]): Uint8Array {
  ensureOptions("a request", options, known);
  const { cfg, vars, without, maxTokens, tools, now, key } = options;
  const hasTime = now !== undefined && now !== null;
  if (hasTime && typeof now !== "string" && (kindOf(now) !== "Date" || Number.isNaN(Number(now)))) {
    throw failure("invalid-time", "`now` must be a valid Date, or RFC 3339 text");
  }
  if (typeof maxTokens === "number" && !Number.isFinite(maxTokens)) {
    throw failure(
      "invalid-value",
      "`maxTokens` must be a whole number",
      "leave it out for no limit",
    );
  }
  return encode({
    cfg: cfg ?? undefined,
    vars,
    without,
    // The engine counts in 32 bits, and no prompt is longer.
    max_tokens: Number.isInteger(maxTokens) ? Math.min(Number(maxTokens), 2 ** 31) : maxTokens,
    tools,
    now,
    clock: hasTime ? undefined : Date.now(),
    key,
  });
}
