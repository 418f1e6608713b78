/** How time passes for a run that waits: in this process, or only on paper. The service has a clock that parks it. */
import { setImmediate, setTimeout as sleep } from "node:timers/promises";

/** Times are in milliseconds since 1970. */
export interface Pause {
  /** When to ask the tool again. */
  readonly again: number;
  /** When the wait ends. */
  readonly until: number;
  /** As the tool named it. */
  readonly event: string | undefined;
  /** The wait has only just begun. */
  readonly isFirst: boolean;
}

export interface Clock {
  now(): number;
  /** Resolves when it is time to ask again. To leave the run in its journal until then, it throws `Parked`. */
  pause(pause: Pause, signal: AbortSignal): Promise<void>;
}

/** `executeRun` rejects with it. The host resumes the run later, from its journal. */
export class Parked extends Error {
  override readonly name = "Parked";
}

/** Real time, counted on from the run's `now`. It skips the rest of a wait for an event that cannot happen here. */
export function sleepingClock(start: string, impossibleEvents: readonly string[] = []): Clock {
  let offset = Date.parse(start) - Date.now();
  const now = (): number => Date.now() + offset;
  return {
    now,
    async pause({ again, until, event }, signal) {
      if (event !== undefined && impossibleEvents.includes(event)) offset += Math.max(0, until - now());
      else await sleep(Math.max(0, again - now()), undefined, { signal });
    },
  };
}

/** For a world that is known beforehand, such as a scenario's. It moves only while the run waits, and takes no time to. */
export class SimulatedClock implements Clock {
  private time: number;

  constructor(start: string) {
    this.time = Date.parse(start);
  }

  now(): number {
    return this.time;
  }

  async pause({ again }: Pause): Promise<void> {
    this.time = Math.max(this.time, again);
    await setImmediate();
  }

  /** What a wait has found must lie before the next write, or a later wait would find it again. */
  tick(): void {
    this.time += 1000;
  }
}
