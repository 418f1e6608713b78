/**
 * Audit rows never change, so what becomes of a call is written later, and points back: the row of an approved call at
 * the row that blocked it, and an event at the row of the call that ran or was denied. A row goes by its verdict's place
 * in the journal, which a resumed run can work out again.
 */
import { hash } from "node:crypto";
import { isAllowed } from "../../../policies/verdict.ts";
import type { ApprovalEntry, DecidedCall, VerdictEntry } from "../../runs/journal/entries.ts";

/** A call is known again as a decision knows it: by its tool and the plan's arguments, and then by its order. */
const nameOf = ({ tool, args }: Pick<DecidedCall, "tool" | "args">): string =>
  hash("sha256", JSON.stringify([tool, args]));

type Queues = Map<string, number[]>;

function enqueue(queues: Queues, name: string, rows: readonly number[]): void {
  if (!queues.has(name)) queues.set(name, []);
  for (const row of rows) queues.get(name)?.push(row);
}

function dequeue(queues: Queues, name: string): number | undefined {
  const row = queues.get(name)?.shift();
  if (queues.get(name)?.length === 0) queues.delete(name);
  return row;
}

export interface Denial {
  readonly row: number | undefined;
  readonly tool: string;
}

export class FollowUps {
  /** The rows of calls that wait for a decision, and of those that the run will come to again. */
  readonly #undecided: Queues = new Map();
  readonly #expected: Queues = new Map();
  readonly #rowsByStep = new Map<number | undefined, number>();

  /** The row of the call that was last judged at this step. */
  rowAt(step: number): number | undefined {
    return this.#rowsByStep.get(step);
  }

  /** Gives the earlier row of the same call, if there is one. */
  addVerdict(verdict: VerdictEntry, place: number): number | undefined {
    const isAhead = verdict.step === undefined;
    const earlier = !isAhead && this.#expected.size > 0 ? dequeue(this.#expected, nameOf(verdict)) : undefined;
    const row = verdict.repeats ? (earlier ?? place) : place;
    this.#rowsByStep.set(verdict.step, row);
    if (isAhead) enqueue(this.#expected, nameOf(verdict), [row]);
    else if ((verdict.held || !isAllowed(verdict)) && !verdict.skipped)
      enqueue(this.#undecided, nameOf(verdict), [row]);
    return earlier;
  }

  /** Gives the calls that it denies. */
  addDecision({ calls }: ApprovalEntry): Denial[] {
    if (calls.length === 0) return [];
    for (const [name, rows] of this.#undecided) enqueue(this.#expected, name, rows);
    const denials = calls.flatMap((call) => {
      const row = dequeue(this.#undecided, nameOf(call));
      return call.denied ? { row, tool: call.tool } : [];
    });
    this.#undecided.clear();
    return denials;
  }
}
