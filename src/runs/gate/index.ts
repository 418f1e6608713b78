/**
 * The gate. No tool is called but from `passGate`, whether the run is live, resumed or replayed, or a scout is reading
 * ahead of it. These differ only in what is known of a call before it arrives, and a known stage is not done again.
 */
import { Abandoned, type ToolCall, type ToolOutcome } from "../../../interpreter/index.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import { endOfPretence, isPretending, requireReasonToGoOn } from "../approvals/look-ahead.ts";
import type { RunState } from "../state.ts";
import { Stop } from "../stop.ts";
import { conclude, type Passage } from "./conclude.ts";
import { edited, type GateCall } from "./edit.ts";
import { performOrWait } from "./perform.ts";
import { prepare } from "./prepare.ts";
import { type Known, recall, scoutedRequest } from "./recall.ts";
import { afterRedirect, MOST_REDIRECTS } from "./redirect.ts";
import { InvalidArguments, resolve } from "./resolve.ts";
import { decisionOn, ruleOn } from "./rule.ts";

/** `step` is the call's place in the journal. A scout's call has none. */
async function passGate(run: RunState, call: GateCall, step: number | undefined, known: Known): Promise<Passage> {
  const resolution = known.resolution ?? (await resolve(run, call));
  if (resolution instanceof InvalidArguments) return resolution;
  const prepared = await prepare(run, call, step, resolution, known.verdict);

  const decision = known.decision === undefined ? decisionOn(run, prepared) : known.decision;
  const newArgs = decision ? decision.newArgs : known.latestEdit;
  if (newArgs !== undefined && newArgs !== call.args)
    return passGate(run, edited(call, newArgs), step, { decision: decision ?? null });

  const ruling = known.verdict ?? (await ruleOn(run, prepared, { ...known, decision }));
  if (ruling.held || !isAllowed(ruling)) return { prepared, ruling };

  const at = prepared.view.effect === "write" ? run.waits.writeBegins(known.at) : undefined;
  if (!known.verdict) {
    // Before the call, so that none goes unaudited. The commit is also how a run hears of a cancellation elsewhere.
    run.interruption.check();
    if (run.ports.journal || run.ports.observer) prepared.record(ruling, run.ports.replay ? known.at : at);
    if (!ruling.repeats) await run.journal.commit();
    run.interruption.check();
  }
  if (known.wait) run.waits.passOver(known.wait);
  return { prepared, ruling, result: known.result ?? (await performOrWait(run, prepared, known.wait)) };
}

async function callInTurn(run: RunState, planned: ToolCall, redirectsLeft = MOST_REDIRECTS): Promise<ToolOutcome> {
  const { audience, waits } = run.tools.named(planned.tool).signature;
  requireReasonToGoOn(run, planned, planned.arguments);
  // Nothing will answer a call that has not been made.
  if (waits && isPretending(run)) throw endOfPretence(run);
  const step = run.journal.nextStep();
  run.counter.count("toolCalls");
  if (audience !== "nobody") run.counter.count("audienceCalls");
  const known = await recall(run, planned, step);
  const call = known.edit === undefined ? planned : edited(planned, known.edit);
  const passage = await passGate(run, call, step, known);
  const outcome = await conclude(run, call, step, passage, known);
  return afterRedirect(passage, outcome, redirectsLeft, (next) => callInTurn(run, next, redirectsLeft - 1));
}

/** A scout may make a read that nobody sees and that does not wait. It gives up at anything else, which the run then meets in its turn. */
async function readAhead(run: RunState, call: ToolCall): Promise<ToolOutcome> {
  const { effect, audience, waits } = run.tools.named(call.tool).signature;
  if (effect === "write" || audience !== "nobody" || waits || !run.counter.mayRunAhead("toolCalls"))
    throw new Abandoned(true);
  const early = await run.early.start(call.position, scoutedRequest(run, call), async (): Promise<Known> => {
    run.interruption.check();
    const passage = await passGate(run, call, undefined, {}).catch((fault) =>
      fault instanceof Stop ? undefined : Promise.reject(fault),
    );
    if (!passage || passage instanceof InvalidArguments || !passage.result) return {};
    return { resolution: passage.prepared.resolution, audited: passage.ruling, result: passage.result };
  });
  const { resolution, result } = early;
  if (!resolution || resolution instanceof InvalidArguments || !result || result.answer.kind === "unknown")
    throw new Abandoned(true);
  // Each scout that gets here has labels of its own.
  const { labels, view } = await prepare(run, call, undefined, resolution);
  return labels.outcome(result.answer, view);
}

export const callTool = (run: RunState, call: ToolCall): Promise<ToolOutcome> =>
  call.ahead ? readAhead(run, call) : callInTurn(run, call);
