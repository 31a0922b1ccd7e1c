import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { type Format, type Report, Workspace } from "promptc";
import { DOCS, errorOf, folderWith, promptc, SUPPORT, SUPPORT_TEXT, TURNS } from "./support.js";

const folder = folderWith(SUPPORT);
const REQUEST = { cfg: ["support"], vars: { docs: DOCS } };
const prompt = (await Workspace.open(folder)).render({ ...REQUEST, maxTokens: 8000 });
const QUESTION = { role: "user", content: "Where is my order?" } as const;

/** A provider that gives these answers in turn, and keeps what it was sent. */
async function mock(context: TestContext, answers: object[]) {
  const sent: Report[] = [];
  const server = createServer(async (request, response) => {
    sent.push((await json(request)) as Report);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(answers[sent.length - 1]));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { sent, options: { baseURL, apiKey: "test", maxRetries: 0 } };
}

test("a tool loop with Anthropic's SDK", async (context) => {
  const call = { type: "tool_use", id: "call", name: "find_order", input: {} };
  const { sent, options } = await mock(context, [{ content: [call] }, { content: [] }]);
  const client = new Anthropic(options);
  const first = await client.messages.create(
    prompt.body("anthropic", {
      model: "test",
      max_tokens: 100,
      tools: [{ name: "find_order", input_schema: { type: "object", required: ["id"] } }],
      messages: [{ role: "user", content: "Where is my order?" }],
    }),
  );
  const messages: Anthropic.MessageParam[] = [
    QUESTION,
    { role: "assistant", content: first.content },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "call", content: "Sent." }] },
  ];
  const request: Anthropic.MessageCreateParamsNonStreaming = {
    model: "test",
    max_tokens: 100,
    messages,
  };
  await client.messages.create(prompt.body("anthropic", request));
  assert.deepEqual(sent[0]?.messages, [...TURNS, QUESTION]);
  assert.deepEqual(sent[1]?.messages, [...TURNS, ...messages]);
  assert.deepEqual(sent[1]?.system, sent[0]?.system);
  assert.equal(sent[1]?.system.map((block: Report) => block.text).join("\n\n"), SUPPORT_TEXT);
});

test("a tool loop with OpenAI's chat completions", async (context) => {
  const call = { id: "call", type: "function", function: { name: "find_order", arguments: "{}" } };
  const message = { role: "assistant", content: null, tool_calls: [call] };
  const { sent, options } = await mock(context, [{ choices: [{ message }] }, { choices: [] }]);
  const client = new OpenAI(options);
  const body = prompt.body("openai", {
    model: "test",
    tools: [{ type: "function", function: { name: "find_order" } }],
    messages: [{ role: "user", content: "Where is my order?" }],
  });
  const { choices } = await client.chat.completions.create(body);
  // This history has the prompt in it already.
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    ...body.messages,
    ...choices.map((choice) => choice.message),
    { role: "tool", tool_call_id: "call", content: "Sent." },
  ];
  await client.chat.completions.create(prompt.body("openai", { model: "test", messages }));
  assert.equal(sent[0]?.messages[0].role, "system");
  assert.deepEqual(sent[0]?.messages.slice(1), [...TURNS, QUESTION]);
  assert.deepEqual(sent[1]?.messages, messages);
});

test("a tool loop with OpenAI's responses", async (context) => {
  const call = { type: "function_call", call_id: "call", name: "find_order", arguments: "{}" };
  const { sent, options } = await mock(context, [{ output: [call] }, { output: [] }]);
  const client = new OpenAI(options);
  const { output } = await client.responses.create(
    prompt.body("openai-responses", { model: "test", input: QUESTION.content }),
  );
  const input: OpenAI.Responses.ResponseInput = [
    QUESTION,
    ...output.filter((item) => item.type === "function_call"),
    { type: "function_call_output", call_id: "call", output: "Sent." },
  ];
  await client.responses.create(prompt.body("openai-responses", { model: "test", input }));
  assert.deepEqual(sent[0], {
    model: "test",
    instructions: SUPPORT_TEXT,
    input: [...TURNS, QUESTION],
  });
  assert.deepEqual(sent[1]?.input, [...TURNS, ...input]);
});

test("each format gives the program's body", () => {
  const history = Array.from({ length: 9 }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: `${at}`,
  }));
  const system = { role: "system", content: "Be kind." };
  const cases: [Format, object | undefined][] = [
    ["anthropic", undefined],
    ["anthropic", { system: "Be kind.", messages: history }],
    ["openai", { messages: [system, ...history, system] }],
    ["openai-compatible", { messages: [system, ...history, system, QUESTION] }],
    ["openai-responses", { instructions: "Be kind.", input: history }],
    ["ollama", { messages: history }],
    [
      "bedrock",
      { messages: history.map(({ role, content }) => ({ role, content: [{ text: content }] })) },
    ],
    ["gemini", { contents: [{ role: "user", parts: [{ text: "Hi." }] }] }],
    ["gemini", { model: "test", contents: ["Hi.", { text: "More." }], config: { temperature: 0 } }],
  ];
  for (const [format, body] of cases) {
    const before = structuredClone(body);
    const answer = promptc(
      folder,
      ["serve"],
      `${JSON.stringify({ ...REQUEST, format, request: body })}\n`,
    );
    assert.deepEqual(prompt.body(format, body), JSON.parse(answer).body, answer);
    assert.deepEqual(body, before);
  }
});

test("the caller's own objects pass through untouched", () => {
  const odd = {
    role: "user",
    content: [{ text: "\ud800" }, { image: { source: { bytes: new Uint8Array(9) } } }],
  };
  const unread = new Proxy({}, { get: () => assert.fail("a late message was read") });
  const request = {
    messages: [odd, odd, odd, odd, unread],
    signal: AbortSignal.abort(),
    left: undefined,
  };
  const body = prompt.body("bedrock", request);
  assert.equal(body.messages.length, 7);
  assert.ok(body.messages.slice(2).every((message, at) => message === request.messages[at]));
  assert.equal(body.signal, request.signal);
});

test("messages in another kind of collection are refused", () => {
  const messages = new Set([QUESTION]);
  assert.match(errorOf(() => prompt.body("openai", { messages })).message, /array .* not Set/);
});

test("a misspelt format is an error, for the compiler too", () => {
  // @ts-expect-error: there is no such format.
  assert.match(errorOf(() => prompt.body("antropic")).message, /no format is named/);
});
