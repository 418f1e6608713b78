/**
 * Shares a replica's one thread between tenants. A run asks for a turn before each stretch of work. In each round of
 * the event loop, every tenant that is waiting gets one time slice, in which its runs take turns. So 128 busy runs cost
 * the other tenants no more than one does.
 *
 * Turns are given one at a time, and each is over before the next is chosen. That is what makes the memory budget hold:
 * every run is asked about with all that the one before it took already counted.
 *
 * A tenant whose work held the thread without a break then rests for as long, if another has a run or has made a
 * request in the last five seconds.
 */
import { setImmediate as nextRound } from "node:timers/promises";
import { collectSooner } from "./garbage.ts";
import { type Account, MemoryBudget } from "./memory.ts";

const SLICE_MS = 5;
/** A request needs the thread before it has a run, and may never have one. So its tenant counts as present for this long. */
const PRESENT_MS = 5000;
/** The size of a read is known only when it has arrived, so a tenant has few under way. */
const MOST_READS = 4;

/** To work on what the run already holds, to take more memory, or to start a read of the database. */
export type Purpose = "work" | "grow" | "read";

interface Waiter {
  readonly purpose: Purpose;
  start(): void;
}

interface TenantTurns {
  runs: number;
  reads: number;
  /** It gets no turn until all of these are over. */
  pauses: number;
  /** By run, in the order of their turns. No list is empty. */
  readonly waiting: Map<Account, Waiter[]>;
}

/** Resolves when all the promise callbacks that are due have run, and those that they lead to. */
const callbacksDone = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

export class Scheduler {
  readonly memory: MemoryBudget;
  readonly #tenants = new Map<string, TenantTurns>();
  /** Something has happened that may let a run go on. */
  #due = false;
  #dispatching = false;
  /** The tenant that was last heard of. */
  #latest = { tenantId: "", at: Number.NEGATIVE_INFINITY };
  /** When any other was. */
  #otherSeenAt = Number.NEGATIVE_INFINITY;

  constructor(heapBytes: number) {
    this.memory = new MemoryBudget(heapBytes);
  }

  /** Call it when a request of the tenant's arrives. */
  notice(tenantId: string): void {
    if (tenantId !== this.#latest.tenantId) this.#otherSeenAt = this.#latest.at;
    this.#latest = { tenantId, at: performance.now() };
  }

  add(tenantId: string): Account {
    const tenant = this.#tenants.get(tenantId) ?? { runs: 0, reads: 0, pauses: 0, waiting: new Map() };
    tenant.runs++;
    this.notice(tenantId);
    this.#tenants.set(tenantId, tenant);
    return this.memory.open(tenantId);
  }

  /** Turns that the run is still waiting for never come. */
  remove(run: Account): void {
    const tenant = this.#tenantOf(run);
    tenant.waiting.delete(run);
    if (--tenant.runs === 0) this.#tenants.delete(run.tenantId);
    this.memory.close(run);
    this.wake();
  }

  turn(run: Account, purpose: Exclude<Purpose, "read">): Promise<void> {
    return new Promise((start) => this.#enqueue(run, { purpose, start }));
  }

  /** Gives what to call when the read has arrived. */
  turnToRead(run: Account): Promise<() => void> {
    const tenant = this.#tenantOf(run);
    const arrived = (): void => {
      tenant.reads--;
      this.wake();
    };
    return new Promise((resolve) => this.#enqueue(run, { purpose: "read", start: () => resolve(arrived) }));
  }

  /** On a shared replica, the run's tenant gets no other turn until what this returns is called. */
  extendTurn(run: Account): (() => void) | undefined {
    const tenant = this.#tenantOf(run);
    return this.#isShared(tenant) ? this.#pause(tenant) : undefined;
  }

  /** Makes up to the other tenants for time that a run has taken outside its turns. */
  rest(run: Account, milliseconds: number): void {
    this.#rest(this.#tenantOf(run), milliseconds);
  }

  wake(): void {
    this.#due = true;
    if (!this.#dispatching) void this.#dispatch();
  }

  #tenantOf({ tenantId }: Account): TenantTurns {
    return this.#tenants.get(tenantId) as TenantTurns;
  }

  #enqueue(run: Account, waiter: Waiter): void {
    const { waiting } = this.#tenantOf(run);
    if (!waiting.get(run)?.push(waiter)) waiting.set(run, [waiter]);
    this.wake();
  }

  async #dispatch(): Promise<void> {
    this.#dispatching = true;
    while (this.#due) {
      await nextRound();
      this.#due = false;
      for (const tenant of [...this.#tenants.values()]) {
        if (tenant.waiting.size > 0) await this.#giveSlice(tenant);
      }
      collectSooner(this.memory.isUnderPressure);
    }
    this.#dispatching = false;
  }

  async #giveSlice(tenant: TenantTurns): Promise<void> {
    const end = performance.now() + SLICE_MS;
    while (performance.now() < end) {
      if (tenant.pauses > 0) return;
      const waiter = this.#takeNext(tenant);
      if (!waiter) return;
      waiter.start();
      await callbacksDone();
    }
    this.#due = true;
    this.#rest(tenant, performance.now() - end);
  }

  /** Some work cannot be interrupted. The others then get as long as it took, since a request needs many rounds. */
  #rest(tenant: TenantTurns, milliseconds: number): void {
    if (milliseconds >= 2 * SLICE_MS && this.#isShared(tenant)) setTimeout(this.#pause(tenant), milliseconds);
  }

  /** Gives what ends the pause. */
  #pause(tenant: TenantTurns): () => void {
    tenant.pauses++;
    return () => {
      tenant.pauses--;
      this.wake();
    };
  }

  /** Whether any tenant but this one is present. */
  #isShared(tenant: TenantTurns): boolean {
    const seenAt = this.#tenants.get(this.#latest.tenantId) === tenant ? this.#otherSeenAt : this.#latest.at;
    return this.#tenants.size > 1 || performance.now() < seenAt + PRESENT_MS;
  }

  #takeNext(tenant: TenantTurns): Waiter | undefined {
    for (const [run, waiters] of tenant.waiting) {
      const grow = this.memory.mayGrow(run);
      const allowed = { work: true, grow, read: grow && tenant.reads < MOST_READS };
      const index = waiters.findIndex(({ purpose }) => allowed[purpose]);
      if (index < 0) continue;
      const [waiter] = waiters.splice(index, 1) as [Waiter];
      tenant.waiting.delete(run);
      if (waiters.length > 0) tenant.waiting.set(run, waiters);
      if (waiter.purpose === "read") tenant.reads++;
      return waiter;
    }
    return undefined;
  }
}
