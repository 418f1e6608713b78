/**
 * Finds out which run keeps killing replicas. When a replica dies, any of its runs may be the cause. Those that have
 * been through that twice go on probation: on each replica only one of them is at work at a time, and the rows of the
 * others say that they are blameless. The next death is then counted against that one alone.
 *
 * A run gives up its place while it waits for a model or for memory, so a slow run does not hold the others up.
 */
import type { FairSemaphore } from "../../storage/fair-semaphore.ts";

export const TAKEOVERS_BEFORE_PROBATION = 2;
const IDLE_CHECK_MS = 20;

export interface Probationer {
  readonly tenantId: string;
  isIdle(): boolean;
  /** Resolves once it is in the database. It must not reject. */
  recordBlameless(blameless: boolean): Promise<void>;
}

export class Probation {
  /** Whether the run may work now. */
  hasPlace = false;
  readonly #place: FairSemaphore;
  readonly #run: Probationer;
  readonly #idleCheck: NodeJS.Timeout;
  #entering: Promise<void> | undefined;
  #release: (() => void) | undefined;
  #ended = false;

  constructor(place: FairSemaphore, run: Probationer) {
    this.#place = place;
    this.#run = run;
    this.#idleCheck = setInterval(() => this.hasPlace && run.isIdle() && this.#leave(), IDLE_CHECK_MS);
  }

  enter(): Promise<void> {
    this.#entering ??= this.#takePlace();
    return this.#entering;
  }

  end(): void {
    this.#ended = true;
    clearInterval(this.#idleCheck);
    this.#release?.();
  }

  async #takePlace(): Promise<void> {
    const release = await this.#place.acquire(this.#run.tenantId);
    if (!this.#ended) await this.#run.recordBlameless(false);
    if (this.#ended) return release();
    this.#release = release;
    this.hasPlace = true;
  }

  async #leave(): Promise<void> {
    const release = this.#release;
    [this.hasPlace, this.#entering, this.#release] = [false, undefined, undefined];
    await this.#run.recordBlameless(true);
    release?.();
  }
}
