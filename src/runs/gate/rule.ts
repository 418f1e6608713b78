/** Asks the judge about a call, and then applies the user's say: a decision on it, or a wish to see it first. */
import { effectiveEntries, hasRawContent, type Judgement, type TrustEntry } from "../../../policies/baseline.ts";
import { identify } from "../../../policies/compose.ts";
import { type Finding, isAllowed } from "../../../policies/verdict.ts";
import { type Decision, lifts } from "../approvals/decisions.ts";
import { recordsIn } from "../approvals/question.ts";
import type { Ruling } from "../journal/entries.ts";
import { sameJson } from "../journal/past.ts";
import type { RunState } from "../state.ts";
import type { PreparedCall } from "./prepare.ts";
import type { Known } from "./recall.ts";

function approvedBy({ withoutUser, signatures = [] }: Decision, isEdited: boolean): Finding {
  const people = [
    ...(withoutUser ? [] : ["the user"]),
    ...signatures.map(({ role }) => `a holder of the role '${role}'`),
  ];
  const reason = `${people.join(" and ").replace(/^./, (first) => first.toUpperCase())} approved this call${isEdited ? ", as the user had edited it" : ""}.`;
  return { rule: "approval", outcome: "suspicious_marked", reason, approvable: false };
}

export const CANNOT_BE_MADE: Finding = {
  rule: "resolve",
  outcome: "error",
  reason: "The call names a record that does not exist, or a recipient that is not an address.",
  approvable: false,
};

export function rulingOf(run: RunState, { verdict, bypass }: Judgement): Ruling {
  const { outcome, reason, approvable, findings = [] } = verdict;
  return {
    outcome,
    rule: outcome === "safe" ? undefined : findings[0]?.rule,
    reason,
    findings,
    approvable: approvable === true && run.request.approvals !== false,
    policy: identify(run.ports.judge.policy),
    bypass: bypass?.map((entry) => entry.ciso_audit_id ?? ""),
    trustList: bypass?.map(({ domain, op_scope }) => ({ domain, op_scope })),
  };
}

/** The finding decides, and what the rules said is kept behind it. */
const overruled = (ruling: Ruling, finding: Finding): Ruling => ({
  ...ruling,
  ...finding,
  findings: [finding, ...ruling.findings],
});

/** Calls go in order, so once one is held no later one can use its decision. A scout uses none either. */
export function decisionOn(
  run: RunState,
  { call, given, sent, audience, resolution, step }: PreparedCall,
): Decision | undefined {
  if (step === undefined || run.log.held.length > 0 || !run.decisions.awaits({ tool: call.tool, ...given }))
    return undefined;
  return run.decisions.take({ tool: call.tool, ...given, sent, audience, records: recordsIn(resolution) });
}

function withUsersSay(run: RunState, prepared: PreparedCall, judged: Ruling, decision: Decision | undefined): Ruling {
  const { view, tool, resolution, step = 0, given } = prepared;
  const acts = view.effect === "write" || tool.signature.audience !== "nobody";
  const proposed = acts && run.request.propose === true;
  const approved = decision && lifts(decision, judged) ? decision : undefined;

  if (!approved && run.decisions.isAfterDenial(step) && (acts || decision || !isAllowed(judged))) {
    const skipped = decision?.denied ? "denied" : "dropped";
    return { ...judged, held: true, skipped, approvalId: decision?.approvalId };
  }
  if (!isAllowed(judged) && !judged.approvable) return judged;
  if (run.log.held.length > 0) return acts || !isAllowed(judged) ? { ...judged, held: true } : judged;

  const ruling = approved ? { ...judged, approvalId: approved.approvalId, signatures: approved.signatures } : judged;
  if ((approved || isAllowed(judged)) && view.effect === "write" && resolution.problem !== undefined)
    return overruled(ruling, CANNOT_BE_MADE);
  if (!approved) return proposed ? { ...judged, held: true } : judged;
  // A call that was held only because an earlier one was blocked is as safe as it would have been.
  const neededApproval = proposed || !isAllowed(judged) || given.edit !== undefined;
  return neededApproval ? overruled(ruling, approvedBy(approved, given.edit !== undefined)) : ruling;
}

/** The tenant's list is asked for afresh, and only where it could matter. */
async function trustListOf({ ports, user }: RunState): Promise<TrustEntry[]> {
  return effectiveEntries((await ports.trustList?.()) ?? [], user.sharedProviders);
}

/**
 * A scout uses up no approval, and must reach nobody. The calls before its own are yet to be made, so it leaves to the run
 * any call of which a rule asks what they were.
 */
function ruleForScout(run: RunState, { view, audience }: PreparedCall, trustList: readonly TrustEntry[]): Ruling {
  let asksForEarlier = false;
  const watched = {
    ...view,
    get earlier(): typeof view.earlier {
      asksForEarlier = true;
      return view.earlier;
    },
  };
  const judged = rulingOf(run, run.ports.judge.judge(watched, trustList));
  return audience.length > 0 || asksForEarlier ? { ...judged, held: true } : judged;
}

export async function ruleOn(run: RunState, prepared: PreparedCall, known: Known): Promise<Ruling> {
  const { view, step } = prepared;
  const trustList = hasRawContent(view) ? (known.trustList ?? (await trustListOf(run))) : [];
  if (step === undefined) return ruleForScout(run, prepared, trustList);
  const judged = rulingOf(run, run.ports.judge.judge(view, trustList));
  const ruling = withUsersSay(run, prepared, judged, known.decision ?? undefined);
  const heldBefore = ruling.held ? run.journal.past.superseded.get(step) : undefined;
  const audited =
    heldBefore?.tool === view.tool && sameJson(heldBefore.args, prepared.call.args) ? heldBefore : known.audited;
  const repeats = audited?.outcome === ruling.outcome && audited.reason === ruling.reason;
  return repeats ? { ...ruling, repeats } : ruling;
}
