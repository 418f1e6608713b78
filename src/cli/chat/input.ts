/** The user's lines, from a terminal or a pipe. Only a line that is typed after a question was shown can answer it. */
import { EventEmitter, once } from "node:events";
import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { say, warn } from "../terminal.ts";
import { remark } from "./layout.ts";

/** Long enough for what the terminal holds to be read, and too short to have read a question in. */
const SETTLE_MS = 250;

export class Input {
  /** A person types, and sees what is printed. */
  readonly isInteractive: boolean = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  /** While it is set, Ctrl-C calls this, and does not end the input. */
  onInterrupt: (() => void) | undefined;
  readonly #reader: Interface;
  readonly #changes = new EventEmitter();
  readonly #unread: string[] = [];
  #ended = false;
  #isPrompting = false;

  constructor() {
    // What is typed while a turn runs is shown at the next prompt, and not in the middle of the turn's output.
    const echo = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.#isPrompting) process.stdout.write(chunk);
        done();
      },
    });
    this.#reader = createInterface({
      input: process.stdin,
      output: Object.defineProperty(echo, "columns", { get: () => process.stdout.columns || undefined }),
      terminal: this.isInteractive,
      crlfDelay: Number.POSITIVE_INFINITY,
    });
    this.#reader.on("line", (line) => {
      this.#isPrompting = false;
      this.#unread.push(line);
      this.#changes.emit("change");
    });
    this.#reader.on("close", () => {
      this.#ended = true;
      this.#changes.emit("change");
    });
    this.#reader.on("SIGINT", this.#interrupt);
    process.on("SIGINT", this.#interrupt);
  }

  /** Nothing, once the input has ended. */
  async next(prompt: string): Promise<string | undefined> {
    const prompts = this.isInteractive && this.#unread.length === 0 && !this.#ended;
    if (prompts) {
      const begun = this.#takeUnfinishedLine();
      this.#isPrompting = true;
      this.#reader.setPrompt(prompt);
      this.#reader.prompt();
      this.#reader.write(begun);
    }
    while (this.#unread.length === 0 && !this.#ended) await once(this.#changes, "change");
    const line = this.#unread.shift()?.trim();
    if (prompts && line === undefined) say("");
    if (!prompts && line) say(remark(line, prompt).join("\n"));
    return line;
  }

  /** Nothing, if there is nobody to ask. */
  async answer(prompt: string): Promise<string | undefined> {
    if (!this.isInteractive) return undefined;
    await sleep(SETTLE_MS);
    if (this.#ended) return undefined;
    const typedAhead = this.#unread.splice(0).join("") + this.#takeUnfinishedLine();
    if (typedAhead.trim()) warn("What you typed before this question was ignored.");
    return this.next(prompt);
  }

  close(): void {
    process.off("SIGINT", this.#interrupt);
    this.#reader.close();
  }

  #takeUnfinishedLine(): string {
    const { line } = this.#reader;
    for (const name of ["e", "u"]) this.#reader.write(null, { ctrl: true, name });
    return line;
  }

  /** The first cancels a turn that is running, and the next ends the input. After that, Node ends the process. */
  readonly #interrupt = (): void => {
    const cancel = this.onInterrupt;
    this.onInterrupt = undefined;
    this.#unread.length = 0;
    cancel?.();
    if (!cancel || !this.isInteractive) this.close();
  };
}
