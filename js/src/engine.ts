import { diagnosticsIn, failure, PromptcError } from "./errors.js";
import { instantiate, type Native } from "./glue.js";
import type { Disk } from "./platform.js";
import { table } from "./vocabulary.js";

/** What the disk answered while a workspace was opened: bytes, or the text of an error. */
type Answers = Map<string, Uint8Array | string>;

/**
 * One version of a workspace, in an instance of its own, which the garbage collector frees whole.
 * After a fault the instance cannot be trusted, so the next call opens the same version in a new one.
 */
export class Engine {
  readonly #module: WebAssembly.Module;
  readonly #open: (native: Native) => void;
  readonly #disk: Disk | undefined;
  #answers: Answers = new Map();
  #isOpening = false;
  #native: Native | undefined;
  #panic: string | undefined;
  /** The request whose prompt the instance holds. */
  #latest: Uint8Array | undefined;

  constructor(module: WebAssembly.Module, open: (native: Native) => void, disk?: Disk) {
    this.#module = module;
    this.#open = open;
    this.#disk = disk;
  }

  opened(): this {
    return this.call(() => this);
  }

  /** The next version. The engine compares it with this one, so the new instance opens both. */
  reloaded(): Engine {
    const next = new Engine(this.#module, this.#open, this.#disk);
    next.#answers = this.#answers;
    next.call((native) => {
      next.#answers = new Map();
      next.#opening(() => native.reload());
    });
    return next;
  }

  render(request: Uint8Array): string {
    this.#latest = undefined;
    const text = this.call((native) => native.render(request));
    this.#latest = request;
    return text;
  }

  /** Asks about a prompt. If another was rendered since, its request is rendered again. */
  about<T>(request: Uint8Array, text: string, ask: (native: Native) => T): T {
    const isHeld = this.#native && this.#latest === request;
    if (!isHeld && this.render(request) !== text) {
      this.#latest = undefined;
      throw failure("read-failed", "a file of this prompt has changed", "render it again");
    }
    return this.call(ask);
  }

  call<T>(work: (native: Native) => T): T {
    // It is put back only if the call ends well. With no stack left, no handler could take it away.
    let native = this.#native;
    this.#native = undefined;
    try {
      native ??= this.#start();
      const result = work(native);
      this.#native = native;
      return result;
    } catch (thrown) {
      if (typeof thrown !== "string") throw this.#fault(thrown);
      this.#native = native;
      throw new PromptcError(diagnosticsIn(thrown));
    }
  }

  #start(): Native {
    this.#latest = this.#panic = undefined;
    const native = instantiate(this.#module, {
      ask: (question, path, limit) => this.#ask(question, path, limit >>> 0),
      table,
      panicked: (message) => {
        this.#panic = message;
      },
    });
    this.#opening(() => this.#open(native));
    return native;
  }

  #opening(open: () => void): void {
    this.#isOpening = true;
    try {
      open();
    } finally {
      this.#isOpening = false;
    }
  }

  #ask(question: string, path: string, limit: number): Uint8Array {
    const key = `${question} ${path}`;
    let answer = this.#isOpening ? this.#answers.get(key) : undefined;
    try {
      answer ??= this.#disk?.ask(question, path, limit) ?? "there are no files here";
    } catch (thrown) {
      if (typeof thrown !== "string") throw thrown;
      answer = thrown;
    }
    if (this.#isOpening) this.#answers.set(key, answer);
    if (typeof answer === "string") throw answer;
    return answer;
  }

  #fault(thrown: unknown): PromptcError {
    const panic = this.#panic;
    // Rust stops with no message when it gets no more memory.
    const isSpent = thrown instanceof RangeError || thrown instanceof WebAssembly.RuntimeError;
    const error =
      isSpent && !panic
        ? failure(
            "too-large",
            "this needs more memory or stack than the runtime gives",
            "pass less data, or nest the template less deeply",
          )
        : failure("internal", `this is a bug in promptc: ${panic ?? thrown}`);
    error.cause = thrown;
    return error;
  }
}
