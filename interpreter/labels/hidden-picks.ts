/**
 * L25. Writes that an outsider may have decided, though no test of theirs is among the conditions.
 *
 *     let ok = true; if (theySay) ok = false;
 *     handlers[ok]();
 *
 * A flag that they left as it was has no label, and it can pick a function, a place, a default or the turns of a loop. No list
 * of such ways would be complete. So once the history holds anything untrusted, each write leaves a mark of its own. A value
 * with one mark is at most their pick from the plan's menu. Two can add up to a count, if there is a sign of them.
 */
import { isCount } from "./counts.ts";
import type { Label } from "./label.ts";
import type { Operand } from "./questions.ts";
import { PLAN, type Sources, withFlag } from "./sources.ts";
import { HIDDEN_PICK } from "./summary.ts";

export const newHiddenPick = (): Sources => withFlag(PLAN, HIDDEN_PICK);

/**
 * Whether a test holds such a value against closed data. Plans put a mail together in many writes, and then only trim or join it.
 * `State.cutting` sees to what is cut.
 */
export function measuresClosedData({ raw, content, choice }: Operand, other: Label): boolean {
  const isNumber = typeof raw === "number" || typeof raw === "bigint";
  if (!content.public) return isNumber;
  if (!isNumber && typeof raw !== "string") return false;
  return !other.content.public || (other.choice !== choice && isCount(other) && !other.choice.public);
}
