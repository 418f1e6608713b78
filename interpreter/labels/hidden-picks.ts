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
import { StandIn } from "./set.ts";
import { PLAN, type Sources, withFlag } from "./sources.ts";
import { HIDDEN_PICK } from "./summary.ts";

export const newHiddenPick = (): Sources => withFlag(PLAN, HIDDEN_PICK);

const NODES_LOOKED_AT = 200;

const hasMark = (set: Sources | undefined): set is Sources => set !== undefined && (set.flags & HIDDEN_PICK) !== 0;

/** Whether this choice holds the marks of two writes. Where a short look cannot tell, it does. */
export function holdsTwoHiddenPicks(choice: Sources): boolean {
  if (!hasMark(choice)) return false;
  const nodes = new Set([choice]);
  let marks = 0;
  for (const node of nodes) {
    const marked = [node.left, node.right].filter(hasMark);
    if (marked.length === 0) marks++;
    if (marks > 1 || node instanceof StandIn || nodes.size > NODES_LOOKED_AT) return true;
    for (const part of marked) nodes.add(part);
  }
  return false;
}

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
