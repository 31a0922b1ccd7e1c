import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { errorOf, withTemplate } from "./support.js";

const asJson = await withTemplate("{{ x | tojson }}");
const seen = (x: unknown): unknown => JSON.parse(asJson.render({ vars: { x } }).text);

test("values reach a template as what they stand for", () => {
  class Customer {
    name = "Ada";
  }
  const plain = { a: [1, -2.5, 1e21, true, null], "é 👍": "\ufeffé👍".repeat(40_000) };
  assert.deepEqual(seen(plain), plain);
  assert.equal(seen(new Date(0)), "1970-01-01T00:00:00.000Z");
  assert.equal(seen(new URL("https://example.com/a")), "https://example.com/a");
  assert.deepEqual(seen(new Map([["a", new Set([1, 2])]])), { a: [1, 2] });
  assert.deepEqual(seen({ gone: undefined, who: new Customer() }), { who: { name: "Ada" } });
  assert.deepEqual(seen(runInNewContext("({ a: new Map([['b', {}]]) })")), { a: { b: {} } });
});

test("integers keep every digit, and text its first character", async () => {
  const workspace = await withTemplate("{{ x }}");
  for (const x of [2n ** 64n - 1n, -(2n ** 63n), 2 ** 53 - 1, 3, "\ufeffa"]) {
    assert.equal(workspace.render({ vars: new Map([["x", x]]) }).text, String(x));
  }
});

test("any other value is an error with its path, and never the value", () => {
  const others = [
    Number.NaN,
    Number.POSITIVE_INFINITY,
    undefined,
    2n ** 64n,
    "secret\ud800",
    new Date(Number.NaN),
    new Map([[1, "secret"]]),
    Buffer.from("secret"),
    Promise.resolve("secret"),
    new Error("secret"),
    /secret/,
    Symbol("secret"),
    () => "secret",
    new (class {})(),
  ];
  for (const other of others) {
    const error = errorOf(() => seen({ "my docs": [0, other] }));
    assert.equal(error.code, "invalid-value");
    assert.ok(error.message.includes('`vars.x["my docs"][1]`'), error.message);
    assert.doesNotMatch(error.message, /secret|18446/);
  }
});

test("a value without end is refused", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  assert.match(errorOf(() => seen(cycle)).message, /holds itself/);
  let wide: unknown = 0;
  for (let level = 0; level < 60; level++) wide = [wide, wide];
  assert.equal(errorOf(() => seen(wide)).code, "too-large");
});

test("a getter may render", () => {
  const outer = {
    a: "outer",
    get b() {
      return seen("inner");
    },
  };
  assert.deepEqual(seen(outer), { a: "outer", b: "inner" });
});

test("a time is in its zone, or refused", async () => {
  const workspace = await withTemplate("{{ now.iso }}");
  const now = new Date("2026-07-01T12:00:00Z");
  assert.equal(workspace.render({ now }).text, "2026-07-01T12:00:00+00:00");
  assert.equal(
    workspace.render({ now: "2026-07-01T12:00:00+05:30" }).text,
    "2026-07-01T12:00:00+05:30",
  );
  assert.equal(new Date(workspace.render().text).getFullYear() > 2020, true);
  for (const wrong of [{ now: "noon" }, { now: new Date("noon") }]) {
    assert.equal(errorOf(() => workspace.render(wrong)).code, "invalid-time");
  }
});

test("a wrong argument is an error", () => {
  const vars = { x: 1 };
  // @ts-expect-error: the option is `maxTokens`.
  assert.equal(errorOf(() => asJson.render({ vars, max_tokens: 1 })).code, "unknown-key");
  const wrong = [
    "a",
    [],
    { vars: [1] },
    { vars, cfg: 1 },
    { vars, maxTokens: 1.5 },
    { vars, maxTokens: -1 },
  ];
  for (const request of wrong) {
    assert.equal(errorOf(() => asJson.render(request as object)).code, "invalid-value");
  }
  assert.equal(asJson.render({ vars, maxTokens: Number.MAX_SAFE_INTEGER }).text, "1");
  assert.doesNotMatch(errorOf(() => asJson.render({ cfg: "a\u001b\rb" })).message, /[^\n -~]/);
});
