import type { Env } from "../compile/env.ts";
import type { Json } from "../json.ts";
import type { History } from "../labels/history.ts";
import type { Label } from "../labels/label.ts";
import type { Sources } from "../labels/sources.ts";
import type { Scope } from "../resolve/scopes.ts";
import type { Place } from "../syntax/place.ts";
import { Layout } from "../values/layout.ts";
import type { PlanPromise } from "../values/opaque.ts";
import type { Value } from "../values/value.ts";
import type { Budget } from "./budget.ts";
import type { Host } from "./host.ts";
import type { Lookahead } from "./lookahead.ts";

/** What a debugger sees before a statement runs. Its functions answer for the time when they are called. */
export interface Moment extends Place {
  readonly column: number;
  /** How many of the plan's functions are running. */
  readonly depth: number;
  readonly context: Sources;
  /** The variables in scope that have a value, innermost first. */
  variables(): Map<string, Value>;
  /** Those of them that this plan did not declare, and what left each. */
  inherited(): Map<string, "plan" | "turn">;
  /** Whether the function that the statement is in has returned. */
  returned(): boolean;
}

/** How a host that has many plans to run decides when each goes on. */
export interface Turns {
  /** Told, whenever the plan stops, of the bytes of values that it has made since the last time. */
  allocated(bytes: number): void;
  /** Awaited before the plan starts and after each pause. It may reject to end the run. */
  turn(): Promise<void>;
}

export interface PlanOptions {
  readonly host: Host;
  readonly strict: boolean;
  readonly user: { readonly address: string; readonly name: string; readonly timeZone: string };
  /** The clock, in milliseconds since 1970. */
  readonly now: number;
  readonly history: History;
  readonly budget: Budget;
  /** The stored variables that the plans name, by the name that they use. */
  readonly variables: ReadonlyMap<string, { readonly value: Json; readonly label: Label }>;
  /** How many `map` callbacks may be under way at once. */
  readonly concurrency: number;
  /** Called after each pause. It may throw to end the run. */
  interrupt(): void;
  readonly turns?: Turns;
  readonly observe?: (moment: Moment) => void;
}

const SLICE_MILLISECONDS = 5;
/** A turn also ends when the plan has made this much, so that the host can tell whether there is room for more. */
const SLICE_BYTES = 2 ** 20;

/** What a run's plans and their scouts share. */
export class Session {
  readonly options: PlanOptions;
  /** `user`, the stored variables and earlier turns' values, made when first named. */
  readonly globals = new Map<string, Value>();
  /** Rejected promises that nothing has looked at. One that is left at the end fails the run. */
  readonly unhandled = new Set<PlanPromise>();
  /** The `map` calls under way whose callbacks may run ahead. */
  readonly lookaheads = new Set<Lookahead>();
  /** All the scouts of a run share a second budget, so they never make the run itself fail. */
  scoutBudget: Budget | undefined = undefined;
  /** Whether a tool has given the run a result with deferred texts. */
  hasDeferredTexts = false;
  /** The top-level variables of the latest plan, inside those of the earlier ones. */
  topLevel: { readonly scope: Scope; readonly env: Env } | undefined = undefined;
  randomState = 0;
  private firstLayout: Layout | undefined = undefined;
  private sliceStart = performance.now();
  private lastTurn = Promise.resolve();

  constructor(options: PlanOptions) {
    this.options = options;
  }

  get emptyLayout(): Layout {
    this.firstLayout ??= Layout.empty();
    return this.firstLayout;
  }

  /** Runs a stretch of the plan in a turn that the host has given it. */
  inTurn<T>(budget: Budget, work: () => T): T {
    const { turns } = this.options;
    if (!turns) return work();
    this.sliceStart = performance.now();
    try {
      return work();
    } finally {
      turns.allocated(budget.unreportedBytes);
      budget.unreportedBytes = 0;
    }
  }

  /** Nothing while the time slice lasts. The run and its scouts share it, and queue for one turn of the event loop each. */
  waitForTurn(budget: Budget): Promise<void> | undefined {
    const timeIsUp = performance.now() - this.sliceStart >= SLICE_MILLISECONDS;
    // With `turns`, any pause is a wait for the next one.
    if (this.options.turns) return timeIsUp || budget.unreportedBytes > SLICE_BYTES ? Promise.resolve() : undefined;
    if (!timeIsUp) return undefined;
    this.lastTurn = this.lastTurn.then(async () => {
      await new Promise((resolve) => setImmediate(resolve));
      this.sliceStart = performance.now();
    });
    return this.lastTurn;
  }
}
