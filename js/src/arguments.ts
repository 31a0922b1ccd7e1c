// Checks of what callers pass. It may come from a visitor, so a wrong type is a `PromptcError`.

import { kindOf } from "./data.js";
import { failure } from "./errors.js";

export function ensureObject(what: string, value: unknown): asserts value is object {
  if (kindOf(value) !== "Object") throw mismatch(what, "an object", value);
}

/** An option that is passed over would give another prompt than was meant. */
export function ensureOptions(what: string, options: unknown, known: readonly string[]): void {
  ensureObject(what, options);
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      const message = `unknown key ${JSON.stringify(name.slice(0, 80))} in ${what}`;
      throw failure("unknown-key", message, `the keys are ${known.join(", ")}`);
    }
  }
}

export function text(what: string, value: unknown): string {
  if (typeof value !== "string") throw mismatch(what, "a string", value);
  if (value.isWellFormed()) return value;
  throw failure("invalid-value", `${what} holds a lone surrogate, which is not Unicode`);
}

export function optionalText(what: string, value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : text(what, value);
}

/** The names in a string, or in a list of them. */
export function names(what: string, value: unknown): string[] {
  return Array.from(Array.isArray(value) ? value : [value], (name) => text(what, name));
}

export function mismatch(what: string, wanted: string, value: unknown): Error {
  return failure("invalid-value", `${what} must be ${wanted}, not ${kindOf(value)}`);
}
