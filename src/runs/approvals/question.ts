/** What a parked run asks, and of whom. */
import type { Json } from "../../../interpreter/index.ts";
import type { Finding } from "../../../policies/verdict.ts";
import type { Resolution } from "../../tools/tool.ts";
import { asJson } from "../../util/as-json.ts";
import type { ApprovalEntry, DecidedCall, VerdictEntry } from "../journal/entries.ts";
import type { LimitReached } from "../run.ts";

/** Whether to make these calls, or whether to go on past a limit. */
export type Question = readonly VerdictEntry[] | LimitReached;

export const isLimit = (question: Question): question is LimitReached => !Array.isArray(question);

export const leaveToGoOn = ({ raisesTo }: LimitReached, id: string): ApprovalEntry => ({
  type: "approval",
  id,
  calls: [],
  limits: raisesTo,
});

export const blocksOn = ({ findings }: Pick<VerdictEntry, "findings">): Finding[] =>
  findings.filter(({ outcome }) => outcome === "hard_blocked");

/** The roles whose holders must approve the call. */
export const approversOf = (call: Pick<VerdictEntry, "findings">): string[] => [
  ...new Set(blocksOn(call).flatMap(({ approver }) => approver ?? [])),
];

/** What an approval rests on of the records that a call refers to. The rest may change by the run's own earlier writes. */
export const recordsIn = ({ refers = [] }: Resolution): Json =>
  asJson(refers.map(({ field, labels }) => [field, labels?.record, labels?.author, labels?.readers]));

export function asShown({ tool, args, edit, sent, audience, findings, resolution }: VerdictEntry): DecidedCall {
  return { tool, args, edit, sent, audience, findings, records: recordsIn(resolution) };
}
