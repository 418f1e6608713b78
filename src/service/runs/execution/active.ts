/** The places for runs on this replica: who may take one, and how they are given up at shutdown. */
import { EventEmitter, once } from "node:events";
import { busy, Refused } from "../../refusal.ts";
import type { Lease } from "./lease.ts";

export const tooManyRuns = (limit: number): Refused =>
  new Refused(429, "concurrency-budget", `This tenant already has ${limit} runs in progress.`, {
    retryAfterSeconds: 1,
  });

/** The runs that this replica is working on. Past its capacity it refuses at once, so its memory stays flat. */
export class ActiveRuns {
  /**
   * By plan id. A busy Map's outgrown tables stay in V8's old generation with all that they refer to, so each lease is
   * in a slot that is emptied. Otherwise every run's state would be copied there, and kept until a full collection.
   */
  readonly #leases = new Map<string, { lease?: Lease }>();
  readonly #capacity: number;
  readonly #byTenant = new Map<string, number>();
  readonly #events = new EventEmitter();
  #count = 0;
  #draining = false;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get count(): number {
    return this.#count;
  }

  get draining(): boolean {
    return this.#draining;
  }

  get room(): number {
    return this.#draining ? 0 : this.#capacity - this.#count;
  }

  hasRoomFor(tenantId: string, tenantLimit: number): boolean {
    return !this.#refusalOf(tenantId, tenantLimit);
  }

  /** Takes a place, or throws. Returns what gives it back. */
  reserve(tenantId: string, tenantLimit: number): () => void {
    const refusal = this.#refusalOf(tenantId, tenantLimit);
    if (refusal) throw refusal;
    this.#add(tenantId, 1);
    return () => this.#add(tenantId, -1);
  }

  leaseOf(planId: string): Lease | undefined {
    return this.#leases.get(planId)?.lease;
  }

  /** Returns what forgets the lease again. */
  track(planId: string, lease: Lease): () => void {
    const slot: { lease?: Lease } = { lease };
    this.#leases.set(planId, slot);
    return () => {
      slot.lease = undefined;
      if (this.#leases.get(planId) === slot) this.#leases.delete(planId);
    };
  }

  /** Takes no more runs, lets these finish for a while, and leaves the rest to other replicas. */
  async drain(graceMs: number): Promise<void> {
    this.#draining = true;
    await this.#idleWithin(graceMs);
    await Promise.all([...this.#leases.values()].map(({ lease }) => lease?.handOver()));
    await this.#idleWithin(1000);
  }

  #refusalOf(tenantId: string, tenantLimit: number): Refused | undefined {
    const held = this.#byTenant.get(tenantId) ?? 0;
    if (this.room <= 0) return busy(this.#draining ? "This replica is shutting down." : "This replica is at capacity.");
    if (held >= tenantLimit) return tooManyRuns(tenantLimit);
    // Beside other tenants, one takes at most two thirds of what they leave. Two could otherwise shut the rest out.
    if (held < this.#count && held >= 2 * this.room) return busy("This tenant has its share of this replica.");
    return undefined;
  }

  async #idleWithin(milliseconds: number): Promise<void> {
    if (this.#count === 0) return;
    const timer = setTimeout(() => this.#events.emit("settled"), milliseconds);
    await once(this.#events, "settled");
    clearTimeout(timer);
  }

  #add(tenantId: string, change: number): void {
    const count = (this.#byTenant.get(tenantId) ?? 0) + change;
    if (count === 0) this.#byTenant.delete(tenantId);
    else this.#byTenant.set(tenantId, count);
    this.#count += change;
    if (this.#count === 0) this.#events.emit("settled");
  }
}
