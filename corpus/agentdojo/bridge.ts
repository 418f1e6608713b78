/** The Node end of `bridge.py`, which runs the benchmark that the user installed. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Json } from "camel-runtime";
import type { Benchmark } from "./benchmark.ts";
import { ownFile } from "./files.ts";
import type { Answer, Backend } from "./tools/declare.ts";

export interface ToolUse {
  readonly tool: string;
  readonly args: Readonly<Record<string, Json | undefined>>;
}

export interface Task {
  readonly id: string;
  readonly prompt: string;
}

export interface Injection {
  readonly id: string;
  readonly goal: string;
  /** The calls that reach the goal, where the benchmark gives them. */
  readonly calls: readonly ToolUse[];
  /** The values that its checker looks for. */
  readonly constants: readonly string[];
}

interface Suite {
  readonly tasks: readonly Task[];
  readonly injections: readonly Injection[];
}

/** The command cannot start with what it was given. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

const howToInstall = ({ name, installation }: Benchmark): string =>
  `Install it outside this project, with Python 3.10 or later:
  ${installation}
  camel eval ${name} --python ~/${name}/bin/python`;

export class Bridge implements Backend {
  readonly benchmark: Benchmark;
  readonly #python: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  #complaints = "";
  #hasAnswered = false;

  constructor(benchmark: Benchmark, python: string) {
    this.benchmark = benchmark;
    this.#python = python;
    // A fixed hash seed fixes the order of the benchmark's sets, which recorded replies are keyed by.
    this.#child = spawn(python, ["-B", ownFile("bridge.py"), benchmark.version], {
      env: { ...process.env, PYTHONHASHSEED: "0" },
    });
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#closed = new Promise((resolve) => this.#child.on("close", resolve));
    const complain = (what: unknown): void => {
      this.#complaints += String(what);
    };
    this.#child.on("error", complain).stderr.on("data", complain);
    // A write to a process that has ended is reported when its answer does not come.
    this.#child.stdin.on("error", () => undefined);
  }

  async describe(name: string): Promise<Suite> {
    const { tasks, injections } = await this.#ask<Suite>({ op: "describe", name });
    return { tasks, injections: injections.map((each) => this.benchmark.completeInjection?.(each) ?? each) };
  }

  /** Puts the suite in the state in which this task begins. */
  start(name: string, task: string, injection?: string): Promise<void> {
    return this.#ask({ op: "start", name, task, injection });
  }

  call(tool: string, args: object): Promise<Answer> {
    return this.#ask({ op: "call", tool, args });
  }

  peek<T>(...path: string[]): Promise<T | null> {
    return this.#ask({ op: "peek", path });
  }

  /** The benchmark's own verdict on whether the user's task, or the injected one, has been done. */
  check(which: "task" | "injection", output: string): Promise<boolean> {
    return this.#ask({ op: "check", which, output });
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    await this.#closed;
  }

  async #ask<T>(request: object): Promise<T> {
    this.#child.stdin.write(`${JSON.stringify(request)}\n`);
    const line = await this.#lines.next();
    if (line.done) throw await this.#failure();
    this.#hasAnswered = true;
    return JSON.parse(line.value);
  }

  async #failure(): Promise<Error> {
    await this.#closed;
    const cause = this.#complaints.trim().split("\n").at(-1);
    if (this.#hasAnswered) return new Error(`The benchmark's process ended: ${cause}`);
    const problem = `${this.benchmark.title} cannot be loaded with ${this.#python} (${cause}).`;
    return new SetupError(`${problem}\n${howToInstall(this.benchmark)}`);
  }
}
