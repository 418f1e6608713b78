/** Asks the judge about a call, and then applies the user's say: an approval of it, or a wish to see it first. */
import { effectiveEntries, hasRawContent, type Judgement, type TrustEntry } from "../../../policies/baseline.ts";
import { identify } from "../../../policies/compose.ts";
import { type Finding, isAllowed } from "../../../policies/verdict.ts";
import type { Ruling } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import type { PreparedCall } from "./prepare.ts";
import type { Known } from "./recall.ts";

const APPROVED: Finding = {
  rule: "approval",
  outcome: "suspicious_marked",
  reason: "The user approved this call.",
  approvable: false,
};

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
const overruled = (ruling: Ruling, finding: Finding, approvalId: string | undefined): Ruling => ({
  ...ruling,
  ...finding,
  findings: [finding, ...ruling.findings],
  approvalId,
});

function withUsersSay(
  run: RunState,
  { call, view, tool, sent, audience, resolution }: PreparedCall,
  ruling: Ruling,
): Ruling {
  if (!isAllowed(ruling) && !ruling.approvable) return ruling;
  const proposed = run.request.propose && (view.effect === "write" || tool.signature.audience !== "nobody");
  // Calls go in order, so once one is held all later ones are. They may well refer to its placeholder.
  if (proposed && run.log.held.length > 0) return { ...ruling, held: true };
  const { findings } = ruling;
  const approvalId = run.journal.past.takeApproval({ tool: call.tool, args: call.args, sent, audience, findings });
  const passes = approvalId !== undefined || isAllowed(ruling);
  if (passes && view.effect === "write" && resolution.problem !== undefined)
    return overruled(ruling, CANNOT_BE_MADE, approvalId);
  if (approvalId !== undefined) return overruled(ruling, APPROVED, approvalId);
  return proposed ? { ...ruling, held: true } : ruling;
}

/** The tenant's list is asked for afresh, and only where it could matter. */
async function trustListOf({ ports, user }: RunState): Promise<TrustEntry[]> {
  return effectiveEntries((await ports.trustList?.()) ?? [], user.sharedProviders);
}

export async function ruleOn(run: RunState, prepared: PreparedCall, known: Known): Promise<Ruling> {
  const { view, step, audience } = prepared;
  const trustList = hasRawContent(view) ? (known.trustList ?? (await trustListOf(run))) : [];
  const judged = rulingOf(run, run.ports.judge.judge(view, trustList));
  // A scout uses up no approval, and must reach nobody.
  if (step === undefined) return audience.length > 0 ? { ...judged, held: true } : judged;
  const ruling = withUsersSay(run, prepared, judged);
  const repeats = known.audited?.outcome === ruling.outcome && known.audited.reason === ruling.reason;
  return repeats ? { ...ruling, repeats } : ruling;
}
