/**
 * Bounds the requests that one model has under way. There is no bound until the provider answers with a rate limit.
 * Each such answer then halves the number, and each quiet spell doubles it until the bound is gone. Runs that wait take
 * turns, so a large job does not stand in front of a small one.
 */
import { TransientModelError } from "./failures.ts";

const QUIET_SPELL_MS = 5000;
const WIDEST = 1024;

export class Throttle {
  #width = Number.POSITIVE_INFINITY;
  #underWay = 0;
  /** Requests that started together are turned away together, and that must count once. */
  #narrowings = 0;
  #widening: NodeJS.Timeout | undefined;
  /** By the signal of their run, in the order of the runs' turns. */
  readonly #waiting = new Map<AbortSignal, (() => void)[]>();

  async run<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    if (this.#underWay < this.#width) this.#underWay++;
    else await this.#turn(signal);
    const narrowings = this.#narrowings;
    try {
      return await request();
    } catch (error) {
      const limited = error instanceof TransientModelError && error.trouble === "rate-limit";
      if (limited && narrowings === this.#narrowings) this.#narrow();
      throw error;
    } finally {
      this.#underWay--;
      this.#startWaiting();
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(signal);
        reject(signal.reason);
      };
      signal.addEventListener("abort", leave, { once: true });
      const queue = this.#waiting.get(signal) ?? [];
      this.#waiting.set(signal, queue);
      queue.push(() => {
        signal.removeEventListener("abort", leave);
        resolve();
      });
    });
  }

  #startWaiting(): void {
    for (const [signal, queue] of this.#waiting) {
      if (this.#underWay >= this.#width) return;
      this.#underWay++;
      queue.shift()?.();
      // Set again, it goes to the back, where this loop still reaches it.
      this.#waiting.delete(signal);
      if (queue.length > 0) this.#waiting.set(signal, queue);
    }
  }

  #narrow(): void {
    this.#narrowings++;
    this.#resize(Math.ceil(Math.min(this.#width, this.#underWay) / 2));
  }

  #resize(width: number): void {
    clearTimeout(this.#widening);
    this.#width = width > WIDEST ? Number.POSITIVE_INFINITY : width;
    if (width <= WIDEST) this.#widening = setTimeout(() => this.#resize(2 * width), QUIET_SPELL_MS).unref();
    this.#startWaiting();
  }
}
