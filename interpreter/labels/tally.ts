/**
 * L25. What a kept value (state.ts) may count, and so what a test of one answers. A run has one tally for all its state.
 *
 *     for (const seat of seats) n++;      the tally takes in the seats, which are closed
 *     n > 3                               it holds no outsider's text, so nobody asks
 *     n > theirNumber                     now it does: only those who may read all of it may learn this answer
 *     n > 3                               and this one
 */
import { measuredBy } from "./counts.ts";
import { Grounds, widened } from "./grounds.ts";
import type { Label } from "./label.ts";
import { answerForReaders, asksAbout, steer } from "./mixing.ts";
import { SEVERAL_CALLS } from "./provenance.ts";
import { isOfSeveral, type Operand } from "./questions.ts";
import { USER_ALONE } from "./readers.ts";
import { PLAN, type Sources } from "./sources.ts";
import { KEPT, sameRecord } from "./summary.ts";

export class Tally {
  /** What can have moved any state. */
  readonly movedBy = new Grounds();
  /** Outsiders' decisions that may have gone unseen elsewhere (control-flow.ts). */
  readonly signs = new Grounds();
  /** The lengths that state has gone along, and all that a measure has been held against. */
  private measured: Sources = PLAN;
  private answered: Sources = PLAN;

  fork(): Tally {
    const copy = new Tally();
    copy.measured = this.measured;
    copy.movedBy.include(this.movedBy);
    copy.signs.include(this.signs);
    return copy;
  }

  measure(length: Sources): void {
    this.measured = widened(this.measured, length);
  }

  /** The answer that a test of a kept value against `other` gives to an outsider, or `PLAN` if it gives none. */
  answerTo(tested: Operand, other: Label, isMeasure: boolean): Sources {
    this.takeIn(tested, isMeasure);
    if (other !== tested) this.takeIn(other, isMeasure);
    const all = this.behind();
    if (!asksAbout(this.movedBy.theirs, all) || this.isHarmless(isMeasure)) return PLAN;
    // Their own number, or a closed one, that has been counted on is as good as compared with the other.
    const steers = typeof tested.raw === "number" && !tested.content.written && (tested.choice.flags & KEPT) !== 0;
    return steers ? steer(all) : this.answer(all);
  }

  /** Takes in the signs, on which any kept value may rest. Returns all that one may count. */
  behind(): Sources {
    this.movedBy.include(this.signs);
    return this.movedBy.all;
  }

  private takeIn(operand: Operand, isMeasure: boolean): void {
    this.movedBy.add(operand.content);
    this.movedBy.add(operand.choice);
    if (isMeasure) this.measure(measuredBy(operand));
  }

  /** The two excuses, each only for the records of one call, such as a search. */
  private isHarmless(isMeasure: boolean): boolean {
    const { theirs, all } = this.movedBy;
    if (all.call === SEVERAL_CALLS || sameRecord(theirs.summary.textRecord, all.summary.privateRecord)) return false;
    // Records are only being sorted out: no text has been measured, so none has put a number into state.
    if (!isMeasure && !this.measured.outsiderText) return true;
    // One record is being worked on: nothing closed has been measured, so the rest only found it.
    return !isOfSeveral(theirs) && !asksAbout(theirs, this.measured);
  }

  /** A count that is no state asks too, if an outsider's text and closed data both went into it. */
  answerToCount({ content, choice }: Label, other: Operand): Sources {
    // A record's own number, such as an event's duration, does not count the texts that picked the record.
    const meetsTheirs = typeof other.raw === "number" && other.content.outsiderText;
    const isPicked =
      choice.built && (isOfSeveral(choice) || meetsTheirs) && content.summary.privateRecord?.id === undefined;
    const theirs = content.outsiderText ? content : isPicked ? choice : PLAN;
    return asksAbout(theirs, theirs) ? this.answer(theirs) : PLAN;
  }

  /** The answer that a tool gives by failing on a kept count. Nothing says what it looked at, so nobody may learn it. */
  answerToFailure(): Sources {
    this.behind();
    const { theirs } = this.movedBy;
    return theirs === PLAN ? PLAN : answerForReaders(theirs, USER_ALONE);
  }

  /** An answer that only the readers of `grounds` may learn, unless the run has given it already. */
  answer(grounds: Sources): Sources {
    if (grounds === this.answered || this.answered.readers.length === 0) return PLAN;
    this.answered = grounds;
    return answerForReaders(grounds);
  }
}
