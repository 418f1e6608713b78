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
 *
 * What does not happen leaves no label, so an outsider can decide a write and not be in its conditions:
 *
 *     let ok = true; if (theySay) ok = false;
 *     if (ok) total += 1;
 *     try { extract(...); total += 2; } catch {}
 *
 * L25. Such code is marked `UNSEEN`, and what it writes is kept. hidden-picks.ts covers every other way. Wherever the outsider
 * decides otherwise, a label does show it, and that is a *sign* of them. A test of a kept value takes in all the signs.
 */
import { answerToAddress, isEnvelope } from "./addresses.ts";
import { isCount, mayBeCount } from "./counts.ts";
import { measuresClosedData, newHiddenPick } from "./hidden-picks.ts";
import type { History } from "./history.ts";
import { LatestLookUp } from "./keys.ts";
import { asSelector, type Label } from "./label.ts";
import type { Loop } from "./loop.ts";
import type { Operand } from "./questions.ts";
import { join, PLAN, type Sources, twinOf, withFlag, withoutFlag } from "./sources.ts";
import type { State } from "./state.ts";
import { CLOSED_COUNT, STEERED, TEXT, UNANSWERED, UNFAILED, UNSEEN } from "./summary.ts";

/** Whether an outsider has a say in this condition, seen or unseen. */
export const mayBeTheirs = (condition: Sources): boolean => (condition.flags & (TEXT | UNSEEN)) !== 0;

/** Each branch has a mark of its own, so that no two have one program counter. */
const newUnseen = (): Sources => withFlag(PLAN, UNSEEN);
export const newUnfailed = (): Sources => withFlag(PLAN, UNSEEN | UNFAILED);

const BRANCHES_LOOKED_AT = 24;

/** Whether one of the branches that lead from `outer` to `pc` is unseen. Where a short look cannot tell, it is. */
function isUnseenSince(outer: Sources, pc: Sources): boolean {
  let node: Sources | undefined = pc;
  for (let looked = 0; node !== outer; node = node.left)
    if (node === undefined || (node.right?.flags ?? 0) & UNSEEN || ++looked > BRANCHES_LOOKED_AT) return true;
  return false;
}

export class ControlFlow {
  readonly strict: boolean;
  readonly history: History;
  /** Code that enters a branch puts the old one back when it leaves. */
  pc: Sources;
  readonly state: State;
  readonly lookUp = new LatestLookUp();

  constructor(strict: boolean, history: History, pc: Sources) {
    this.strict = strict;
    this.history = history;
    this.pc = pc;
    this.state = history.state;
    this.state.leaveLoops(undefined);
  }

  /** What decides that a call made now happens: the history in STRICT (L18), and the conditions in NORMAL (L17). */
  get context(): Sources {
    return this.strict ? this.history.sources : join(this.history.inherited, this.pc);
  }

  /** L18. Records that the path taken rests on a value with this label, and returns what that is. */
  decide(label: Label): Sources {
    const selector = asSelector(label);
    this.history.add(selector);
    this.test(label);
    return selector;
  }

  /** The same, where nothing needs the selector. It is then made only if it is an answer, which the history keeps whole. */
  restOn(label: Label): void {
    const { content, choice } = label;
    if ((content.flags | choice.flags) & (UNANSWERED | STEERED)) this.history.add(asSelector(label));
    else {
      this.history.add(content);
      this.history.add(choice);
    }
    this.test(label);
  }

  /** As `decide`, for the test of a branch. A value of the plan's own may be a flag that an outsider left as it was. */
  condition(label: Label): Sources {
    const selector = this.decide(label);
    const { state } = this;
    if (label.content !== PLAN || !state.isFollowed || !this.history.sources.outsiderText) return selector;
    if (!selector.outsiderText) return join(selector, newUnseen());
    state.tally.signs.add(selector);
    return selector;
  }

  /** Begins code whose failure the plan will catch. Each step of it runs only because none before it failed. */
  enterAttempt(): void {
    if (this.state.isFollowed) this.enterBranch(newUnfailed());
  }

  /** Goes back to where such code began, once it has thrown an error with this choice. */
  recover(pc: Sources, loop: Loop | undefined, choice: Sources): void {
    this.pc = pc;
    this.state.leaveLoops(loop);
    if (choice.outsiderText) this.state.tally.signs.add(choice);
  }

  /** L17. Adds a condition for as long as a branch runs. Returns the program counter to put back afterwards. */
  enterBranch(selector: Sources, mayCount = selector.outsiderText): Sources {
    const outer = this.pc;
    const pc = join(outer, selector);
    // L19 tells branches apart by their program counters, and two tests of one answer would give them the same.
    const mustDiffer = this.strict && mayCount;
    this.pc = mustDiffer && (pc === outer || pc.hasBeenEntered) ? twinOf(pc) : pc;
    if (mustDiffer) this.pc.hasBeenEntered = true;
    return outer;
  }

  /** The same for each turn of a loop that began under `outer`. All its turns are one branch. */
  enterTurn(test: Sources, outer: Sources): void {
    // L26: what a turn writes is no count just because the loop's test has one.
    const selector = withoutFlag(test, CLOSED_COUNT);
    if (this.pc === outer) this.enterBranch(selector, !selector.empty);
    else this.pc = join(this.pc, selector);
  }

  /** L25. Call when an operation tells values with this label apart, as a branch or a comparison does. */
  test(tested: Operand): void {
    this.history.add(this.state.answerInTable(tested));
    if (this.state.isKept(tested.choice)) this.testKept(tested, tested);
    else this.testHiddenPicks(tested, tested);
  }

  private testHiddenPicks(tested: Operand, other: Label): void {
    if (this.state.addsUpPicks(tested.choice) && measuresClosedData(tested, other)) this.testKept(tested, other, true);
  }

  /** L25. The same for a value that is known to be kept. `other` is what it meets. */
  testKept(tested: Operand, other: Label, counts = false): void {
    if (this.state.isFollowed) this.history.add(this.state.answerTo(tested, other, counts));
  }

  /** L25. The same where an operation tells more of a count than whether it is none, one or several. */
  testCount(count: Operand, other: Label): void {
    const { state } = this;
    if (!state.isFollowed) return;
    this.history.add(state.answerToRow(count.content, other.content));
    this.history.add(state.answerInTable(count));
    this.testHiddenPicks(count, other);
    // L16: a place in their address may be a count of closed data.
    if (typeof count.raw === "number" && isEnvelope(other.content) && isCount(count))
      this.testAddress(other, join(other.content, count.choice), false);
    if (mayBeCount(count)) this.history.add(state.answerToCount(count, other));
    else if (state.isKept(count.choice)) this.testKept(count, other);
  }

  /** L16. Call with each operand of a test, and the content that it meets. */
  testAddress(operand: Operand, met: Sources, matchesWhole: boolean): void {
    if (isEnvelope(operand.content) && this.state.isFollowed)
      this.history.add(answerToAddress(operand, met, matchesWhole));
  }

  /** Begins a loop whose turns `selector` decides. Returns the loop to go back to afterwards. */
  enterLoop(selector: Sources, callee?: object): Loop | undefined {
    const outer = this.state.enterLoop(callee);
    this.history.add(selector);
    return outer;
  }

  /** L19. What a value's choice takes on when it goes from a branch to a place that was there under the `outer` pc. */
  conditionsSince(outer: Sources, pc = this.pc): Sources {
    if (!this.strict || pc === outer) return PLAN;
    // A `try` around the whole plan is no condition of what is declared inside it.
    return outer.flags & UNSEEN && !isUnseenSince(outer, pc) ? withoutFlag(pc, UNSEEN | UNFAILED) : pc;
  }

  /** L25. The mark of a write that is not kept, if an outsider may have decided it and these conditions do not show that. */
  hiddenPickUnder(conditions: Sources): Sources {
    const mayBeHidden = this.state.isFollowed && !this.history.sources.trusted && !conditions.outsiderText;
    return mayBeHidden ? newHiddenPick() : PLAN;
  }
}
