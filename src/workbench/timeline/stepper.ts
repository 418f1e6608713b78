import type { Moment, Place, Sources, Value } from "../../../interpreter/index.ts";
import { PLAN } from "../../../interpreter/index.ts";
import type { Call } from "../../../policies/index.ts";
import type { VerdictEntry } from "../../runs/journal/entries.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import type { Observer, RunResult } from "../../runs/run.ts";
import { Stop } from "../../runs/stop.ts";
import { type ReplayOptions, replay } from "../replay/replay.ts";

/** A place where a debugger can stop: before a statement, at a call's verdict, or at the end of the run. */
export interface Step extends Place, Pick<Moment, "inherited"> {
  readonly index: number;
  readonly kind: "statement" | "call" | "end";
  readonly depth: number;
  readonly context: Sources;
  /** Valid only while the step is being visited. */
  variables(): ReadonlyMap<string, Value>;
  readonly judged?: { readonly call: Call; readonly entry: VerdictEntry };
}

export interface Visitor
  extends Pick<ReplayOptions, "onEntry" | "signal" | "share">,
    Pick<Observer, "print" | "planEnded"> {
  visit(step: Step): void;
  /** The replay ends after this step. */
  readonly last?: number;
}

const NOWHERE: Moment = {
  round: 0,
  line: 1,
  column: 1,
  depth: 0,
  context: PLAN,
  variables: () => new Map(),
  inherited: () => new Map(),
  returned: () => false,
};

/** Replays a run as it was recorded, and visits each step. */
export async function stepThrough(run: RecordedRun, visitor: Visitor): Promise<RunResult> {
  const { onEntry, signal, share, print, planEnded, last = Number.POSITIVE_INFINITY } = visitor;
  /** The statement that each running function has reached. */
  const stack: Moment[] = [];
  let index = 0;

  function visit(kind: Step["kind"], moment: Moment = NOWHERE, place?: Partial<Place>, judged?: Step["judged"]): void {
    const { depth, variables, inherited } = moment;
    const { line = 1, round = 0 } = place?.line === undefined ? moment : place;
    const context = judged?.call.context ?? moment.context;
    visitor.visit({ index, kind, line, round, depth, context, variables, inherited, judged });
    if (index++ >= last && kind !== "end") throw new Stop("cancelled");
  }

  const observer: Observer = {
    statement(moment) {
      while ((stack.at(-1)?.depth ?? -1) >= moment.depth) stack.pop();
      stack.push(moment);
      visit("statement", moment);
    },
    verdict(call, entry) {
      while (stack.at(-1)?.returned()) stack.pop();
      visit("call", stack.at(-1), entry, { call, entry });
    },
    print,
    planEnded,
  };
  const result = await replay(run, { observer, onEntry, signal, share });
  const { status, block, error } = result;
  const ranOut = status === "completed" || status === "awaiting_approval";
  if (index <= last) visit("end", ranOut ? stack[0] : stack.at(-1), block ?? error);
  return result;
}
