/**
 * What the path that a run takes does to labels.
 *
 * The *program counter* (`pc`) holds the conditions of the branches and loops that the run is in, and shrinks again when
 * it leaves them. The *history* holds everything that the run has ever decided on. In
 *
 *     if (mail.unread) count++;
 *     send(...);
 *
 * `mail.unread` is in the program counter while `count` is written, so the new count has it in its choice. By the time
 * of `send` it has left the program counter, but it is still in the history.
 */
import { answerOfTurn, nestedBounds, outlivesTurn } from "./counts.ts";
import type { History } from "./history.ts";
import { asSelector, type Label } from "./label.ts";
import { join, PLAN, type Sources, withFlag } from "./sources.ts";
import { LEFT_BY_TURN } from "./summary.ts";

export class ControlFlow {
  readonly strict: boolean;
  readonly history: History;
  /** Code that enters a branch puts the old one back when it leaves. */
  pc: Sources;
  /** L25. The part of it that says how often the loops that the run is in go round. It is put back likewise. */
  bounds: Sources = PLAN;
  private leftByTurn: Sources | undefined = undefined;

  constructor(strict: boolean, history: History, pc: Sources) {
    this.strict = strict;
    this.history = history;
    this.pc = pc;
  }

  /** What decides that a call made now happens: the history in STRICT (L18), and the conditions in NORMAL (L17). */
  get context(): Sources {
    return this.strict ? this.history.sources : join(this.history.inherited, this.pc);
  }

  /** L18. Records that the path taken rests on a value with this label, and returns what that is. */
  decide(label: Label): Sources {
    const selector = asSelector(label);
    this.history.add(selector);
    return selector;
  }

  /** L17. Adds a condition for as long as a branch runs. Returns the program counter to put back afterwards. */
  enterBranch(selector: Sources): Sources {
    const outer = this.pc;
    this.pc = join(outer, this.tested(selector));
    return outer;
  }

  /** L25. What a test rests on, with the answer that it gives to an outsider whose loop it is in. */
  tested(selector: Sources): Sources {
    const answer = answerOfTurn(selector, this.bounds);
    this.history.add(answer);
    return join(selector, answer);
  }

  /** L25. What joins the choice of a value that goes to a place which was there under the `outer` pc. */
  leftForLaterTurns(outer: Sources): Sources {
    if (!this.strict || !outlivesTurn(this.bounds, this.pc, outer)) return PLAN;
    this.leftByTurn ??= withFlag(PLAN, LEFT_BY_TURN);
    return this.leftByTurn;
  }

  /** Adds what a loop runs over, or tests. Returns the bounds to put back afterwards. */
  enterLoop(selector: Sources): Sources {
    const outer = this.bounds;
    this.bounds = nestedBounds(outer, selector);
    return outer;
  }

  /** L19. What a value's choice takes on when it goes from a branch to a place that was there under the `outer` pc. */
  conditionsSince(outer: Sources, pc = this.pc): Sources {
    return this.strict && pc !== outer ? pc : PLAN;
  }
}
