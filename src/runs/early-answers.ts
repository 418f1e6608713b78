import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import { Abandoned } from "../../interpreter/index.ts";

interface Started {
  readonly request: unknown;
  readonly answer: Promise<unknown>;
}

/**
 * The answers that scouts have asked for ahead of the run, by position. The run takes one only if it makes the very
 * same request there.
 */
export class EarlyAnswers {
  private readonly concurrency: number;
  private readonly byPosition = new Map<string, Started | "taken">();
  private limit: LimitFunction | undefined;

  constructor(concurrency: number) {
    this.concurrency = concurrency;
  }

  /** Starts a request for a scout, unless one is under way already. */
  start<T>(position: string, request: unknown, ask: () => Promise<T>): Promise<T> {
    const known = this.byPosition.get(position);
    if (known === "taken") throw new Abandoned();
    if (known && isDeepStrictEqual(known.request, request)) return known.answer as Promise<T>;
    const answer = this.paced(ask);
    this.byPosition.set(position, { request, answer });
    return answer;
  }

  /** The answer that a scout has asked for, if any has. */
  take<T>(position: string, request: unknown): Promise<T> | undefined {
    const known = this.byPosition.get(position);
    this.byPosition.set(position, "taken");
    return typeof known === "object" && isDeepStrictEqual(known.request, request)
      ? (known.answer as Promise<T>)
      : undefined;
  }

  /** Scouts leave one place free, so the run itself never queues behind them. */
  private paced<T>(ask: () => Promise<T>): Promise<T> {
    this.limit ??= pLimit(Math.max(1, this.concurrency - 1));
    return this.limit(ask);
  }
}
