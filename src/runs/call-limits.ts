/**
 * How many calls a run may make. The default limits are there to catch a plan that has run away, but an honest job can
 * be as large. So a run that reaches one parks, and asks its user whether to go on. Their approval is a journal entry
 * that raises the limit to the tenant's ceiling, and the run then resumes from its journal. At a ceiling, or at a limit
 * that the operator set, the run fails.
 */

import { DEFAULT_LIMITS, Halt, type Limits } from "../../interpreter/index.ts";
import { DELIVERY_WORDS } from "../tools/delivery.ts";
import type { JournalEntry } from "./journal/entries.ts";
import type { CallLimits, LimitReached, RunRequest } from "./run.ts";
import type { RunState } from "./state.ts";
import { Stop } from "./stop.ts";

type Counted = keyof CallLimits;

const COUNTED = {
  toolCalls: { code: "limit-tool-calls", noun: "tool calls" },
  extractions: { code: "limit-extractions", noun: "extractions" },
  audienceCalls: { code: "limit-audience-calls", noun: "calls with an audience" },
} as const;

/** A job that is allowed more calls needs more steps and values to make them. */
const ONCE_APPROVED = { steps: 10 * DEFAULT_LIMITS.steps, valueBytes: 2 * DEFAULT_LIMITS.valueBytes };

/** The defaults, raised by each approval in the journal. What the operator set stands above both. */
export function limitsOf(request: RunRequest, journal: readonly JournalEntry[]): Limits {
  let limits = DEFAULT_LIMITS;
  for (const entry of journal) {
    if (entry.type === "approval" && entry.limits) limits = { ...limits, ...entry.limits, ...ONCE_APPROVED };
  }
  return request.limits ? { ...limits, ...request.limits } : limits;
}

export class CallCounter {
  private readonly run: RunState;
  private readonly counts = { toolCalls: 0, extractions: 0, audienceCalls: 0 };
  private readonly countsAhead = { toolCalls: 0, extractions: 0, audienceCalls: 0 };

  constructor(run: RunState) {
    this.run = run;
  }

  /** Counts a call before it is made. */
  count(what: Counted): void {
    const { budget, request } = this.run;
    if (this.left(what) <= 0) throw this.stopAt(what);
    this.counts[what]++;
    // Thousands of calls to a model take hours, so the default limit on time is only for a run that is stuck.
    if (request.limits?.milliseconds === undefined) budget.restartClock();
  }

  left(what: Counted): number {
    return this.run.budget.limits[what] - this.counts[what];
  }

  /** Scouts get no more calls than the run has, and none while the journal may hold the answers. */
  mayRunAhead(what: Counted): boolean {
    const { budget } = this.run;
    const { steps, past } = this.run.journal;
    return steps > past.lastStep && ++this.countsAhead[what] < budget.limits[what];
  }

  private stopAt(what: Counted): Stop | Halt {
    const { code, noun } = COUNTED[what];
    const limit = this.run.budget.limits[what];
    const message = `The run needs more than ${limit} ${noun}.`;
    const raisesTo = this.raisedLimits(what);
    if (raisesTo[what] === undefined) return new Halt(code, message);
    const done = this.done();
    const question = `${message} ${progressText(done, this.run.log.held.length)} Go on, up to ${raisesTo[what]} ${noun}?`;
    return new Stop("awaiting_approval", { limit: { code, message: question, reached: limit, raisesTo, done } });
  }

  /**
   * One yes covers the calls that only cost time and money, so that a job asks once. Calls that reach other people are
   * raised only when the user was asked about them.
   */
  private raisedLimits(reached: Counted): Partial<CallLimits> {
    const { request, budget } = this.run;
    const raised: Partial<Record<Counted, number>> = {};
    if (request.approvals === false) return raised;
    for (const what of new Set<Counted>([reached, "toolCalls", "extractions"])) {
      const ceiling = request.ceilings?.[what] ?? 0;
      if (request.limits?.[what] === undefined && ceiling > budget.limits[what]) raised[what] = ceiling;
    }
    return raised;
  }

  private done(): LimitReached["done"] {
    const writes = new Map<string, LimitReached["done"]["writes"][number]>();
    for (const { tool, write, delivery } of this.run.log.calls) {
      if (write !== "done") continue;
      const kind = `${tool} ${delivery?.state}`;
      const count = (writes.get(kind)?.count ?? 0) + 1;
      writes.set(kind, delivery ? { tool, count, delivery: delivery.state } : { tool, count });
    }
    return { extractions: this.counts.extractions, writes: [...writes.values()] };
  }
}

/** It holds only numbers and the names of tools, so no outsider can put words in the question. */
function progressText({ extractions, writes }: LimitReached["done"], held: number): string {
  const written =
    writes
      .map(({ tool, count, delivery }) => `${count} × ${tool}${delivery ? ` (${DELIVERY_WORDS[delivery]})` : ""}`)
      .join(", ") || "no writes";
  const extracted = extractions > 0 ? `, and ${extractions} × extract` : "";
  const proposed = held > 0 ? ` The ${held} calls that it has proposed will still wait for your approval.` : "";
  return `Done so far: ${written}${extracted}.${proposed}`;
}
