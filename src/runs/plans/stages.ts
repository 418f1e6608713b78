/**
 * A run is a series of plans. A later one is a branch that the first could have held, written only when it is needed. So
 * it needs no label rule of its own: it inherits the history, and all that the planner is told of the plan before it is
 * in that history. This file decides what that is.
 */
import type { Earlier, Ending, Place, Plan, Replan } from "../../../interpreter/index.ts";
import { DoneWrites } from "../../../policies/stages.ts";
import type { RunFeedback } from "../../models/roles.ts";
import type { Conversation } from "../conversation/conversation.ts";
import type { RunState } from "../state.ts";

/** What the check must know of these plans and this conversation. Nothing, for a plan that comes first in both. */
export function earlierThan(plans: readonly Plan[], { length, names, secrets }: Conversation): Earlier | undefined {
  if (plans.length === 0 && length === 0) return undefined;
  return {
    round: plans.length,
    topLevel: plans.at(-1)?.topLevel,
    carried: new Set(names.map(({ name }) => name)),
    secrets: [...secrets.map(({ text }) => text), ...plans.flatMap((plan) => plan.secrets)],
  };
}

function literalOf(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "bigint" ? `${value}n` : String(value);
}

/** Each once, and in the plans' order, so that neither how often nor in what order they ran shows. */
function distinctPlaces(places: readonly Place[]): Place[] {
  const distinct = new Map(places.map(({ round, line }) => [`${round} ${line}`, { round, line }]));
  return [...distinct.values()].sort((a, b) => a.round - b.round || a.line - b.line);
}

export class Stages {
  /** Those that have passed the check, in order. */
  readonly plans: Plan[] = [];
  readonly doneWrites = new DoneWrites();
  /** How many plans were written before P10 came into force. */
  plansBeforeP10 = Number.POSITIVE_INFINITY;
  /** In a conversation: a digest of what each name held then. */
  readonly digestsBeforeP10 = new Map<string, string>();
  private readonly run: RunState;
  private writesSeen = 0;

  constructor(run: RunState) {
    this.run = run;
    for (const write of run.earlier.conversation.writes) this.doneWrites.add(write);
  }

  get isPlannedByOutsider(): boolean {
    return this.plans.length > this.plansBeforeP10;
  }

  /** For the check of the next plan. */
  get earlier(): Earlier | undefined {
    return earlierThan(this.plans, this.run.earlier.conversation);
  }

  spellsOut(value: unknown): boolean {
    return this.plans.some((plan) => plan.spellsOut(value));
  }

  /** Takes in how the latest plan ended, and gives all that the planner may learn of that. */
  end(ending: Ending): RunFeedback {
    const { log, history } = this.run;
    const done = log.done.slice(this.writesSeen);
    const declared = ending.kind === "error" ? ending.declared : undefined;
    // P10. The plan's own words for an ending are a menu that an outsider's text can pick from.
    const isOwnEnding = ending.kind === "replan" || ending.isOwnThrow;
    if (declared?.causedByOutsider || (isOwnEnding && history.sources.outsiderText)) {
      this.plansBeforeP10 = Math.min(this.plansBeforeP10, this.plans.length);
      log.countRefusedAsDone();
    }
    for (const write of log.done.slice(this.writesSeen)) this.doneWrites.add(write);
    this.writesSeen = log.done.length;

    const { round, line } = ending;
    const stopped = { round, line, stoppedRound: this.plans.length - 1, done: distinctPlaces(done) };
    if (ending.kind === "replan") return { kind: "replan", ...stopped, fields: this.shownFields(ending) };
    return { kind: "run", ...stopped, code: ending.code, ...(declared && { message: declared.message }) };
  }

  /** L21. */
  private shownFields({ fields }: Replan): { name: string; literal?: string }[] {
    return fields.map(({ name, written }) =>
      written !== undefined && this.spellsOut(written) ? { name, literal: literalOf(written) } : { name },
    );
  }
}
