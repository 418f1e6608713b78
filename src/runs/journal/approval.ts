/** What a parked run asks its user, and the journal entry that says yes. */

import type { LimitReached } from "../run.ts";
import type { ApprovalEntry, VerdictEntry } from "./entries.ts";

/** Whether to make these calls, or whether to go on past a limit. */
export type Question = readonly VerdictEntry[] | LimitReached;

export const isLimit = (question: Question): question is LimitReached => !Array.isArray(question);

export function approvalOf(question: Question, id: string): ApprovalEntry {
  if (isLimit(question)) return { type: "approval", id, calls: [], limits: question.raisesTo };
  const calls = question.map(({ tool, args, sent, audience, findings }) => ({ tool, args, sent, audience, findings }));
  return { type: "approval", id, calls };
}
