/** One run's share of its replica, or that of a request which reads one. It asks for turns, and counts what is held. */
import { getHeapStatistics } from "node:v8";
import { Halt } from "../../../interpreter/index.ts";
import { builtinTools } from "../../packs/index.ts";
import type { Share } from "../../runs/run.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Account } from "./memory.ts";
import type { Probation } from "./probation.ts";
import type { Scheduler } from "./scheduler.ts";

/** Text is counted by its length, and a character can take two bytes. */
const BYTES_PER_CHARACTER = 2;
const BYTES_PER_FIELD = 32;
/** What is no larger than this never waits, so a small run can be read and ended even when memory is short. */
export const SMALL_BYTES: number = 256 * 1024;
/** On its way to or from the database, a value is also held as text, as ciphertext and in the driver's buffer. */
export const COPIES_IN_TRANSIT = 3;
/** An answer that took longer than this was slow to come, and not slow to decode. */
const SLOWEST_BYTES_PER_MS = 20_000;
const UNKNOWN_RESULT_BYTES = 4 * 2 ** 20;
/** The size of each tool's larger recent results. */
const resultBytes = new WeakMap<Tool, number>();

/** About what JSON data takes on the heap. */
export function sizeOf(data: unknown): number {
  let bytes = 0;
  const pending: object[] = [];
  function count(value: unknown): void {
    bytes += BYTES_PER_FIELD;
    if (typeof value === "string") bytes += value.length * BYTES_PER_CHARACTER;
    else if (typeof value === "object" && value !== null) pending.push(value);
  }
  count(data);
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (Array.isArray(value)) value.forEach(count);
    else for (const key in value) count(value[key as keyof typeof value]);
  }
  return bytes;
}

export class RunShare implements Share {
  probation: Probation | undefined;
  readonly #scheduler: Scheduler;
  readonly #account: Account;
  #waits = 0;
  #calls = 0;
  #ended = false;

  constructor(scheduler: Scheduler, tenantId: string) {
    this.#scheduler = scheduler;
    this.#account = scheduler.add(tenantId);
  }

  /** It waits for a model or a turn, and for no tool. */
  get isIdle(): boolean {
    return this.#waits > 0 && this.#calls === 0;
  }

  get heldBytes(): number {
    return this.#account.bytes;
  }

  /** Until they are released, or the run ends. */
  hold(bytes: number): void {
    this.#scheduler.memory.charge(this.#account, bytes);
  }

  release(bytes: number): void {
    this.hold(-bytes);
    this.#scheduler.wake();
  }

  allocated(valueBytes: number): void {
    this.hold(valueBytes * BYTES_PER_CHARACTER);
  }

  async turn(purpose: "work" | "grow" = "grow"): Promise<void> {
    await this.#waitFor(() => this.#scheduler.turn(this.#account, purpose));
    // The account errs on the high side, so the heap itself has the last word.
    const { largestRun } = this.#scheduler.memory;
    if (this.#account.bytes > largestRun && getHeapStatistics().used_heap_size > largestRun) {
      throw new Halt("limit-memory", "The run needs more than half of this replica's memory.");
    }
  }

  /** Fetches so many stored bytes once there is room for them, and goes on holding that room. */
  async fetch<T>(storedBytes: number, fetch: () => Promise<T>): Promise<T> {
    const isLarge = storedBytes > SMALL_BYTES;
    await this.turn(isLarge ? "grow" : "work");
    this.hold(storedBytes * (1 + COPIES_IN_TRANSIT));
    const endTurn = isLarge ? this.#scheduler.extendTurn(this.#account) : undefined;
    const askedAt = performance.now();
    try {
      return await fetch();
    } finally {
      this.#restAfterReceiving(storedBytes, askedAt);
      endTurn?.();
    }
  }

  /** Working through many bytes cannot be interrupted, so it waits for a turn. */
  async turnFor(bytes: number): Promise<void> {
    if (bytes > SMALL_BYTES && !this.#ended) await this.#scheduler.turn(this.#account, "work");
  }

  /** Waits until there is room, and then reads from the database. `read` must charge for what it keeps. */
  async read<T>(read: () => Promise<T>): Promise<T> {
    const arrived = await this.#waitFor(
      () => this.#scheduler.turnToRead(this.#account),
      (unused) => unused(),
    );
    return this.#call(read).finally(arrived);
  }

  /** A write starts at once, since its audit row says that it has. A read waits until there is room for its result. */
  async perform<Result extends { readonly value: unknown }>(tool: Tool, start: () => Promise<Result>): Promise<Result> {
    const call = async (): Promise<Result> => {
      const askedAt = performance.now();
      const result = await start();
      const bytes = sizeOf(result.value);
      this.#restAfterReceiving(bytes, askedAt);
      resultBytes.set(tool, Math.max(bytes, (resultBytes.get(tool) ?? 0) * 0.9));
      this.hold(bytes);
      await this.turnFor(bytes);
      return result;
    };
    if (tool.signature.effect === "write") return this.#call(call);
    if (builtinTools.includes(tool)) return this.read(call);
    // An operator's tool may be slow, so any number may be under way. Each has room set aside, for its journal too.
    await this.turn();
    const expected = 3 * (resultBytes.get(tool) ?? UNKNOWN_RESULT_BYTES);
    this.hold(expected);
    return this.#call(call).finally(() => this.release(expected));
  }

  /** A request is in memory twice over until it is answered: as text, and as the bytes that are sent. */
  async askModel<T>(request: unknown, ask: () => Promise<T>): Promise<T> {
    const bytes = 2 * sizeOf(request);
    this.hold(bytes);
    this.#waits++;
    try {
      return await ask();
    } finally {
      this.#waits--;
      this.release(bytes);
    }
  }

  /** A broken connection ends a reply's share twice, once for the socket and once for the reply. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.probation?.end();
    this.#scheduler.remove(this.#account);
  }

  /** A large answer is decoded as it arrives, outside any turn. So its tenant then rests for as long as it took. */
  #restAfterReceiving(bytes: number, askedAt: number): void {
    if (bytes <= SMALL_BYTES || this.#ended) return;
    this.#scheduler.rest(this.#account, Math.min(performance.now() - askedAt, bytes / SLOWEST_BYTES_PER_MS));
  }

  async #call<T>(work: () => Promise<T>): Promise<T> {
    this.#calls++;
    try {
      return await work();
    } finally {
      this.#calls--;
    }
  }

  /** A run on probation can lose its place while it waits. It then hands its turn back, and asks again. */
  async #waitFor<Turn>(ask: () => Promise<Turn>, handBack?: (turn: Turn) => void): Promise<Turn> {
    const { probation } = this;
    for (;;) {
      if (this.#ended) throw new Error("The run has ended.");
      this.#waits++;
      const turn = await ask();
      this.#waits--;
      if (!probation || probation.hasPlace) return turn;
      handBack?.(turn);
      await probation.enter();
    }
  }
}
