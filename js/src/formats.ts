// The type of a request body once it holds a prompt, in a form that the providers' SDKs accept.

/** The name of a provider's API. */
export type Format = keyof Additions<object>;

/** The request `R`, with the keys that hold the prompt in the format `F`. */
export type Body<F extends Format, R> = R extends unknown
  ? Replaced<Writable<R>, Additions<Writable<R>>[F]>
  : never;

/** A literal is inferred as read-only, which keeps its strings exact. SDKs take no such lists. */
type Writable<T> = T extends (...parameters: never[]) => unknown
  ? T
  : T extends readonly unknown[] | Record<string, unknown>
    ? { -readonly [K in keyof T]: Writable<T[K]> }
    : T;

type Replaced<R, With> = { [K in keyof R as K extends keyof With ? never : K]: R[K] } & With;

/** What the request has under a key, and the items of that if it is a list. */
type Own<R, K> = K extends keyof R ? NonNullable<R[K]> : never;
type Items<R, K> = Extract<Own<R, K>, readonly unknown[]>[number];

type Text = { type: "text"; text: string };
type Turn<Content> = { role: "user"; content: Content } | { role: "assistant"; content: Content };
type Chat<R, Content> = {
  messages: ({ role: "system"; content: Content } | Turn<Content> | Items<R, "messages">)[];
};
type ClaudeText = Text & { cache_control?: { type: "ephemeral"; ttl?: "1h" } };
type BedrockText = { text: string } | { cachePoint: { type: "default"; ttl?: "1h" } };
type Instruction = { systemInstruction?: { parts: { text: string }[] } };

interface Additions<R> {
  anthropic: {
    system: (ClaudeText | Items<R, "system">)[];
    messages: (Turn<string | ClaudeText[]> | Items<R, "messages">)[];
  };
  openai: Chat<R, string | Text[]>;
  "openai-compatible": Chat<R, string>;
  "openai-responses": {
    instructions: string;
    input: Extract<Own<R, "input">, string> | (Turn<string> | Items<R, "input">)[];
  };
  gemini: Instruction & {
    contents: Own<R, "contents"> | { role: "user" | "model"; parts: { text: string }[] }[];
    config?: "config" extends keyof R ? Replaced<Own<R, "config">, Instruction> : Instruction;
  };
  ollama: R extends { prompt: string } ? { system: string } : Chat<R, string>;
  bedrock: R extends { anthropic_version: string }
    ? Additions<R>["anthropic"]
    : {
        system: (BedrockText | Items<R, "system">)[];
        messages: (Turn<BedrockText[]> | Items<R, "messages">)[];
      };
}
