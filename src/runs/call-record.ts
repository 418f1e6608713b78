import { type Delivery, SENDING_TOOLS } from "../tools/delivery.ts";
import type { ResultEntry, VerdictEntry } from "./journal.ts";
import type { CallRecord } from "./run.ts";

export interface Ruling extends Pick<VerdictEntry, "outcome" | "reason" | "held"> {
  readonly approvable?: boolean;
  readonly bypass?: readonly unknown[];
}

/** The result of a call that was allowed and of which the journal says no more. */
export const UNANSWERED = { performed: true, answer: { kind: "unknown" } } as const;

const FATES = { value: "done", error: "failed", unknown: "unknown" } as const;

type Result = Pick<ResultEntry, "performed" | "answer" | "notice" | "delivery">;

/** Whether a call's mail has left. Nothing, if the call is no send or its store does not say. */
export function deliveryOf(tool: string, { performed, answer, delivery }: Result): Delivery | undefined {
  if (!performed || !SENDING_TOOLS.includes(tool)) return undefined;
  if (answer.kind === "value") return delivery;
  return { state: answer.kind === "error" ? "refused" : "unknown" };
}

/** A call as the caller is told of it. What does not apply is left out. */
export function callRecord(
  { tool, args, audience, effect }: Pick<VerdictEntry, "tool" | "args" | "audience" | "effect">,
  { outcome, reason, approvable, bypass, held }: Ruling,
  result?: Result,
): CallRecord {
  const record: { -readonly [Field in keyof CallRecord]: CallRecord[Field] } = { tool, args, outcome, audience };
  if (reason !== undefined) record.reason = reason;
  if (outcome === "hard_blocked") record.approvable = approvable;
  if (bypass) record.trust_list_bypass = true;
  if (held) record.held = true;
  if (result?.performed && effect === "write") record.write = FATES[result.answer.kind];
  const delivery = result && deliveryOf(tool, result);
  if (delivery) record.delivery = delivery;
  if (result?.notice) record.notice = result.notice;
  return record;
}
