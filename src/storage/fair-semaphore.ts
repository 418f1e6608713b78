/**
 * Shares a fixed number of permits, such as connections, between owners. An owner gets another only while it holds
 * fewer than are free, so alone it has half of them, and a newcomer seldom has to wait. Owners that wait take turns,
 * however long their queues are. A wait has no time limit.
 */

type Release = () => void;

interface Waiter {
  resolve(release: Release): void;
  reject(error: unknown): void;
}

interface Queues {
  readonly urgent: Waiter[];
  readonly ordinary: Waiter[];
}

export class FairSemaphore {
  #free: number;
  readonly #held = new Map<string, number>();
  /** The owners that wait, in the order of their turns. */
  readonly #waiting = new Map<string, Queues>();

  constructor(permits: number) {
    this.#free = permits;
  }

  /** Gives what returns the permit, to be called once. An `urgent` request goes ahead of its own owner's others. */
  acquire(owner: string, urgent = false): Promise<Release> {
    return new Promise((resolve, reject) => {
      const queues = this.#waiting.get(owner) ?? { urgent: [], ordinary: [] };
      queues[urgent ? "urgent" : "ordinary"].push({ resolve, reject });
      this.#waiting.set(owner, queues);
      this.#grantNext();
    });
  }

  rejectWaiting(error: unknown): void {
    for (const { urgent, ordinary } of this.#waiting.values()) {
      for (const waiter of [...urgent, ...ordinary]) waiter.reject(error);
    }
    this.#waiting.clear();
  }

  #grantNext(): void {
    // An owner that is put back at the end comes round again in this same loop.
    for (const [owner, queues] of this.#waiting) {
      if ((this.#held.get(owner) ?? 0) >= this.#free) continue;
      const waiter = (queues.urgent.shift() ?? queues.ordinary.shift()) as Waiter;
      this.#waiting.delete(owner);
      if (queues.urgent.length + queues.ordinary.length > 0) this.#waiting.set(owner, queues);
      this.#count(owner, 1);
      waiter.resolve(() => {
        this.#count(owner, -1);
        this.#grantNext();
      });
    }
  }

  #count(owner: string, change: number): void {
    const held = (this.#held.get(owner) ?? 0) + change;
    if (held === 0) this.#held.delete(owner);
    else this.#held.set(owner, held);
    this.#free -= change;
  }
}
