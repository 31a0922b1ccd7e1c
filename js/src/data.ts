// A value as the bytes that `native/data.rs` reads: a tag, and then a number, or a count and that
// many bytes, items or members. What has no exact form there is an error that names its path.

import { failure } from "./errors.js";

enum Tag {
  Null,
  False,
  True,
  Whole,
  Signed,
  Unsigned,
  Float,
  Text,
  List,
  Object,
}

/** Above the engine's own limit, which has the better message. This one guards the stack. */
const DEEPEST = 100;
/** A list that holds another many times over is small in JavaScript, and endless here. */
const MOST_VALUES = 4_000_000;
const MOST_BYTES = 256 << 20;
const KEPT_BYTES = 1 << 20;
/** Below this length, a loop is faster than a call to the encoder. */
const SHORT_TEXT = 32;
/** A buffer costs a tenth of a small render, so small values share one, as Node's `Buffer`s do. */
const POOL_BYTES = 8 << 10;
const NAMED_STEPS = 12;
/** In a request body, an instance of a class that lies deeper is none of promptc's business. */
const DEEPEST_INSTANCE = 2;

const encoder = new TextEncoder();

class Refusal {
  /** From the value outwards. */
  readonly steps: (string | number)[] = [];

  constructor(
    readonly cause: string,
    readonly help: string,
    readonly code = "invalid-value",
  ) {}
}

class Writer {
  bytes = new Uint8Array(1 << 16);
  view = new DataView(this.bytes.buffer);
  end = 0;
  values = 0;
  /** Whether `{}` stands in for what JSON cannot hold. */
  isLenient = false;

  value(value: unknown, depth: number): void {
    if (++this.values > MOST_VALUES) {
      throw new Refusal(`is past the limit of ${MOST_VALUES} values`, "pass less", "too-large");
    }
    if (typeof value === "string") {
      this.tag(Tag.Text);
      this.text(value);
    } else if (typeof value === "number" && Number.isFinite(value)) {
      const at = this.tag(Number.isSafeInteger(value) ? Tag.Whole : Tag.Float, 8);
      this.view.setFloat64(at, value, true);
    } else if (typeof value === "boolean") {
      this.tag(value ? Tag.True : Tag.False);
    } else if (value === null) {
      this.tag(Tag.Null);
    } else if (typeof value === "object") {
      if (depth > DEEPEST) {
        throw new Refusal("holds itself, or is nested too deeply", "pass only the fields needed");
      }
      this.object(value, depth);
    } else if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) !== value && BigInt.asUintN(64, value) !== value) {
        this.other("is an integer that does not fit in 64 bits", "pass it as a string");
      } else {
        const at = this.tag(value < 0 ? Tag.Signed : Tag.Unsigned, 8);
        this.view.setBigUint64(at, value, true);
      }
    } else if (typeof value === "number") {
      this.other("is not a finite number", "pass null or a string");
    } else if (value === undefined) {
      this.other("is undefined, in a list", "pass null, or leave the item out");
    } else {
      this.other(`is a ${typeof value}`, "pass plain data");
    }
  }

  object(value: object, depth: number): void {
    if (Array.isArray(value)) {
      this.list(value, depth);
      return;
    }
    const prototype = Object.getPrototypeOf(value);
    const { toJSON } = value as { toJSON?: unknown };
    if (prototype === Object.prototype && typeof toJSON !== "function") {
      this.members(value, depth);
      return;
    }
    // Unlike `instanceof`, these also know a value from another realm, as test runners make.
    const kind = kindOf(value);
    const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
    if (this.isLenient && !isPlain && depth > DEEPEST_INSTANCE) {
      this.members({}, depth);
    } else if (kind === "Date" && Number.isNaN(Number(value))) {
      this.other("is an invalid Date", "pass null or a valid one");
    } else if (typeof toJSON === "function" && !ArrayBuffer.isView(value)) {
      this.value(toJSON.call(value), depth + 1);
    } else if (kind === "Map") {
      this.map(value as Map<unknown, unknown>, depth);
    } else if (kind === "Set") {
      this.list([...(value as Set<unknown>)], depth);
    } else if (kind === "Module" || (kind === "Object" && (isPlain || Object.keys(value).length))) {
      this.members(value, depth);
    } else if (kind === "Object") {
      this.other("is an instance with no fields of its own", "give its class a toJSON()");
    } else {
      this.other(`is of the type ${kind}`, kind === "Promise" ? "await it" : "pass plain data");
    }
  }

  list(items: unknown[], depth: number): void {
    const count = items.length;
    const at = this.tag(Tag.List, 4);
    this.view.setUint32(at, count, true);
    let index = 0;
    try {
      for (; index < count; index++) this.value(items[index], depth + 1);
    } catch (thrown) {
      throw within(index, thrown);
    }
  }

  members(object: object, depth: number): void {
    const at = this.tag(Tag.Object, 4);
    let count = 0;
    for (const key of Object.keys(object)) {
      count += this.member(key, (object as Record<string, unknown>)[key], depth);
    }
    this.view.setUint32(at, count, true);
  }

  map(map: Map<unknown, unknown>, depth: number): void {
    if ([...map.keys()].some((key) => typeof key !== "string")) {
      this.other("is a Map with a key that is no string", "make its keys strings");
      return;
    }
    const at = this.tag(Tag.Object, 4);
    let count = 0;
    for (const [key, value] of map) count += this.member(key as string, value, depth);
    this.view.setUint32(at, count, true);
  }

  /** Returns how many it wrote. As in JSON, what is undefined is not there. */
  member(key: string, value: unknown, depth: number): number {
    if (value === undefined) return 0;
    try {
      this.text(key);
      this.value(value, depth + 1);
    } catch (thrown) {
      throw within(key, thrown);
    }
    return 1;
  }

  other(cause: string, help: string): void {
    if (!this.isLenient) throw new Refusal(cause, help);
    this.members({}, 0);
  }

  text(text: string): void {
    const { length } = text;
    this.reserve(4 + 3 * length);
    const { bytes } = this;
    const start = this.end + 4;
    let size = 0;
    if (length < SHORT_TEXT) {
      for (; size < length; size++) {
        const unit = text.charCodeAt(size);
        if (unit > 0x7f) break;
        bytes[start + size] = unit;
      }
    }
    if (size < length) {
      if (!text.isWellFormed()) {
        throw new Refusal("holds a lone surrogate, which is not Unicode", "call toWellFormed()");
      }
      size = encoder.encodeInto(text, bytes.subarray(start)).written;
    }
    this.view.setUint32(start - 4, size, true);
    this.end = start + size;
  }

  /** Returns where the `size` bytes after the tag start. It may replace `view`. */
  tag(tag: Tag, size = 0): number {
    this.reserve(1 + size);
    this.bytes[this.end] = tag;
    this.end += 1 + size;
    return this.end - size;
  }

  reserve(size: number): void {
    if (this.end + size <= this.bytes.length) return;
    if (this.end + size / 3 > MOST_BYTES) {
      throw new Refusal(`is past the limit of ${MOST_BYTES >> 20} MiB`, "pass less", "too-large");
    }
    const larger = new Uint8Array(2 * this.end + size);
    larger.set(this.bytes.subarray(0, this.end));
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}

function within(step: string | number, thrown: unknown): unknown {
  if (thrown instanceof Refusal) thrown.steps.push(step);
  return thrown;
}

function pathOf(steps: (string | number)[]): string {
  const written = steps
    .toReversed()
    .slice(0, NAMED_STEPS)
    .map((step) =>
      typeof step === "string" && /^[\w$]{1,80}$/.test(step)
        ? `.${step}`
        : `[${JSON.stringify(typeof step === "string" ? step.slice(0, 80) : step)}]`,
    );
  return written.join("").replace(/^\./, "") + (steps.length > NAMED_STEPS ? "…" : "");
}

/** The name of a built-in type, such as `Map`. It is `Object` for an instance of one's own class. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

let pool = new Uint8Array(0);
let pooled = 0;

function copyOf(bytes: Uint8Array): Uint8Array {
  if (bytes.length > POOL_BYTES / 4) return bytes.slice();
  if (pooled + bytes.length > pool.length) [pool, pooled] = [new Uint8Array(POOL_BYTES), 0];
  pool.set(bytes, pooled);
  pooled += bytes.length;
  return pool.subarray(pooled - bytes.length, pooled);
}

let spare: Writer | undefined;

export function encode(value: object, isLenient = false): Uint8Array {
  // A getter may render too, so a writer is not shared while it is in use.
  const writer = spare ?? new Writer();
  spare = undefined;
  writer.end = writer.values = 0;
  writer.isLenient = isLenient;
  try {
    writer.value(value, 0);
    return copyOf(writer.bytes.subarray(0, writer.end));
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    throw failure(thrown.code, `\`${pathOf(thrown.steps)}\` ${thrown.cause}`, thrown.help);
  } finally {
    if (writer.bytes.length <= KEPT_BYTES) spare = writer;
  }
}
