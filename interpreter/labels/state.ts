/**
 * L25. Questions that are put through the state of a plan.
 *
 *     let n = 0;
 *     for (const seat of seats) { if (seat.taken) break; n++; }
 *     n > theirNumber
 *
 * The label of `n` cannot say what it counts: the test that ended the loop came after its last write, and a write that did
 * not happen leaves no label. But the history misses nothing. So the run keeps the part of its history that can have moved
 * any state, and a value says only that it is *kept*: that it comes from such state. If that part holds both an outsider's
 * text and data that is closed to them, then a test of a kept value answers their question.
 *
 * Why that is enough: a plan has finitely many lines, so only repetition gives it more questions than it spells out. A turn
 * can tell a later one, or what follows the loop, how far the loop has come only by a write that outlives it, or by a number
 * that it was handed. Both are kept. A write that never ran is one case of the plan's, unless its target is one of many,
 * whose siblings then tell of it by being untouched. From such a write on, every value counts as kept.
 *
 * This file says what is kept, and tally.ts what a test of it answers. Nearly every loop over a search holds both sides, so a
 * write leaves one of three marks, of which the weaker two have an excuse:
 *
 *     done.push(id), n++      grown    no test for none, one or several asks, and nor does reading an entry
 *     seen[mail.from] = x     filed    no test asks while the records of one call are only being sorted out
 *     any other write         kept     a *measure*, which can say how far a loop has come
 *
 * compile/turn-numbers.ts and values/in-step.ts excuse the number of a turn, and a list that is filled in step.
 */
import { isOpenData, isRuler, measuredBy } from "./counts.ts";
import { Grounds, widened } from "./grounds.ts";
import type { Label } from "./label.ts";
import { Loop } from "./loop.ts";
import { askingAs, asksAbout } from "./mixing.ts";
import { SEVERAL_CALLS } from "./provenance.ts";
import { isOfSeveral, type Operand } from "./questions.ts";
import { covers } from "./readers.ts";
import { join, PLAN, type Sources, withFlag } from "./sources.ts";
import { GROWN, HIDDEN_PICK, KEPT, MEASURE, SEVERAL, TEXT, UNSEEN } from "./summary.ts";
import { Tables } from "./tables.ts";
import { Tally } from "./tally.ts";
import { beyond } from "./walk.ts";

/** A scope or a container, and the loop that made it. */
export interface Place {
  readonly madeIn: Loop | undefined;
  readonly shape?: Label;
}

export interface Write {
  /** Tells it from the plan's other writes. A cursor that moves on has none. */
  readonly site?: unknown;
  /** It only adds entries at the end of a list or a set. */
  readonly appends?: boolean;
  /** It only files a value away, and so is no step of a count. */
  readonly files?: boolean;
  /** It puts data where there was none, and so adds nothing up. */
  readonly fetches?: boolean;
}

/** Sets with no source but their flags. `kept` is a measure, and `filed` is kept but no measure. */
interface Marks {
  readonly kept: Sources;
  readonly filed: Sources;
  readonly grown: Sources;
}

/** Stands for the first of an earlier turn's picks. */
const EARLIER_TURN = {};

export class State {
  /** The innermost loop that the run is in. */
  loop: Loop | undefined = undefined;
  /** Only STRICT follows state, in a plan that can meet data, and until the history holds an answer that nobody may learn. */
  isFollowed = false;
  tally = new Tally();
  private tables = new Tables();
  /** Whether a write has gone to one of many places. */
  private isScattered = false;
  /** The places in the plan at which an outsider has decided a write. */
  private picks = new Set<unknown>();
  /** L16. The records that a filter has kept or dropped by their own address. */
  private readonly sifted = new Set<unknown>();
  private flagged: Marks | undefined = undefined;

  /** A copy for work that may be thrown away. */
  fork(): State {
    const copy = new State();
    [copy.isScattered, copy.picks] = [this.isScattered, new Set(this.picks)];
    [copy.isFollowed, copy.tally, copy.tables] = [this.isFollowed, this.tally.fork(), this.tables.fork()];
    return copy;
  }

  private get hasManyPicks(): boolean {
    return this.picks.size > 1;
  }

  /** L23. Once outsiders have decided two writes: what a later turn that reads this one's names must `resume` from. */
  get unfinished(): Sources | undefined {
    return this.hasManyPicks ? this.tally.movedBy.all : undefined;
  }

  /** Their picks go on adding up in this turn, even through flags that they left as they were, which have no label. */
  resume(movedBy: Sources): void {
    this.picks.add(EARLIER_TURN).add(movedBy);
    this.tally.movedBy.add(movedBy);
  }

  /** L16. Call when a filter tests this record's address. Returns whether it is the first to, since several spell a number. */
  siftsFirst({ summary: { privateRecord } }: Sources): boolean {
    const { size } = this.sifted;
    return this.sifted.add(privateRecord?.id ?? privateRecord).size > size;
  }

  /** Each run has its own, since a set remembers its joins. */
  get marks(): Marks {
    this.flagged ??= {
      kept: withFlag(PLAN, KEPT | MEASURE),
      filed: withFlag(PLAN, KEPT),
      grown: withFlag(PLAN, GROWN),
    };
    return this.flagged;
  }

  /** Returns the loop to go back to afterwards. */
  enterLoop(callee?: object): Loop | undefined {
    const outer = this.loop;
    this.loop = new Loop(outer, callee);
    return outer;
  }

  leaveLoops(until: Loop | undefined): void {
    for (let { loop } = this; loop !== undefined && loop !== until; loop = loop.outer) {
      loop.isOver = true;
      loop.grown = undefined;
      loop.outer?.decided.include(loop.decided);
    }
    this.loop = until;
  }

  /** Call with all that joins the history inside a loop. */
  note(loop: Loop, set: Sources): void {
    if (set === loop.latest) return;
    loop.latest = set;
    (loop.movesState ? this.tally.movedBy : loop.decided).add(set);
  }

  /** Call with the shape of a list that the innermost loop goes over, or with its test. */
  goOver(length: Label): void {
    const { loop } = this;
    if (loop === undefined || !this.isFollowed) return;
    loop.over = widened(loop.over, measuredBy(length));
    if (loop.movesState) this.tally.measure(measuredBy(length));
    if (!length.content.trusted || length.content.written) return;
    loop.rowsMet ??= new Grounds();
    if (isRuler(length.content)) loop.ruler = length.content;
  }

  /** The answer that an operation on a table's row gives (tables.ts). `met` is the content of its other side. */
  answerToRow(content: Sources, met: Sources): Sources {
    if (content.written || !content.trusted || met === PLAN) return PLAN;
    const asked = this.tables.compare(content, met, this.loop?.rowsMet);
    return asked === PLAN ? PLAN : this.tally.answer(asked);
  }

  /**
   * The same for any test in a loop over a table. A row may be inside what is tested, as for `extract()`. And an outsider's text
   * that never meets a row can still say at which one the loop goes on.
   */
  answerInTable({ content, choice }: Label): Sources {
    const ruler = this.loop?.ruler;
    if (ruler === undefined || !this.isFollowed) return PLAN;
    if (content.call === SEVERAL_CALLS && covers(content.tools, ruler.tools)) return this.answerToRow(ruler, content);
    // The tests of several mails that found the data are in all that is done with it.
    const text = content.outsiderText || isOfSeveral(choice) ? content : choice;
    return text.outsiderText ? this.answerToRow(ruler, askingAs(PLAN, text)) : PLAN;
  }

  /** An index that walks an outsider's list meets its length at every turn, and that is no test of how long it is. */
  walks({ content, choice }: Label, length: Label): boolean {
    if (content !== PLAN || (choice.flags & (KEPT | GROWN | TEXT)) !== TEXT) return false;
    if (!length.content.outsiderText && !length.choice.outsiderText) return false;
    // Their text may be in its choice only as a condition, while it walks something that is closed to them.
    if (this.loop !== undefined && asksAbout(measuredBy(length), this.loop.over)) return false;
    return beyond(length.content, choice) === PLAN && beyond(length.choice, choice) === PLAN;
  }

  /** Call when the plan's own words are written once for each entry of a closed list. Returns what joins the text's choice. */
  tallying(length: Sources): Sources {
    if (!this.isFollowed) return PLAN;
    this.tally.measure(length);
    return this.marks.kept;
  }

  /** Says that the loops which began since `since` move state. Returns whether there are any. */
  moves(since: Loop | undefined): boolean {
    for (let { loop } = this; loop !== undefined && loop !== since; loop = loop.outer) {
      if (loop.movesState) continue;
      loop.movesState = true;
      this.tally.movedBy.include(loop.decided);
      this.tally.measure(loop.over);
    }
    return this.loop !== since && this.loop !== undefined;
  }

  /**
   * Call before a write. `via` picked the place, and `conditions` are those that the place outlives. Returns what joins
   * the choice of the value and the shape.
   */
  write(place: Place, via: Sources, conditions: Sources, write: Write): Sources {
    if (!this.isFollowed) return PLAN;
    const { site } = write;
    const isRepeated = this.moves(place.madeIn);
    const entries = place.shape?.content ?? PLAN;
    if (conditions.outsiderText && site !== undefined) {
      this.picks.add(site);
      this.tally.signs.add(conditions);
    }
    const isDecided = via !== PLAN || conditions !== PLAN;
    if (place.madeIn?.isOver && (isRepeated || (isDecided && (entries.written || isOpenData(entries))))) {
      this.isScattered = true;
      this.tally.movedBy.add(via);
      if (!isRepeated) this.tally.movedBy.add(conditions);
    } else if (!isRepeated) {
      // One write that they decide is a pick from the plan's menu. Several spell a number, as the turns of a loop do.
      const isUnseen = (conditions.flags & UNSEEN) !== 0 && !write.fetches;
      if (site === undefined || !(this.hasManyPicks || isUnseen)) return PLAN;
      if (conditions.outsiderText) this.tally.movedBy.add(conditions);
    }
    if (this.loop?.tabulates) return this.marks.kept;
    if (!write.appends) return write.files ? this.marks.filed : this.marks.kept;
    for (let { loop } = this; loop !== undefined && loop !== place.madeIn; loop = loop.outer) {
      loop.grown ??= new Set();
      loop.grown.add(place);
    }
    return this.marks.grown;
  }

  /** What joins the choice of whatever is read from a container. One that is still growing is state like any other. */
  reading(container: unknown, asksIfThere = false): Sources {
    for (let { loop } = this; loop !== undefined; loop = loop.outer)
      if (loop.grown?.has(container)) return asksIfThere ? this.marks.filed : this.marks.kept;
    return PLAN;
  }

  /** Runs a write whose label is known to say all that decided it. */
  unfollowed<T>(write: () => T): T {
    const { isFollowed } = this;
    this.isFollowed = false;
    try {
      return write();
    } finally {
      this.isFollowed = isFollowed;
    }
  }

  /** What joins the choice of a result. To compute on closed data, once an outsider has picked it, adjusts it further. */
  computingOn({ raw, content, choice }: Operand): Sources {
    if (!choice.outsiderText || content.written || !this.isFollowed) return PLAN;
    const { privateRecord } = content.summary;
    const isOwn = content.trusted && privateRecord !== SEVERAL;
    // Plans work on a record that a list's tests have picked all the time.
    const isAdjustable =
      choice.built ||
      ((isOwn || content.outsiderText) && !isOfSeveral(choice)) ||
      (isOwn && (privateRecord?.id === undefined || (typeof raw === "number" && content.call === SEVERAL_CALLS)));
    return isAdjustable && asksAbout(choice, content) ? this.adjusting(choice, content) : PLAN;
  }

  /** What joins the choice of a cut of a text or a list. If that is closed, and may have been cut unseen before, the cuts add up. */
  cutting({ content, choice }: Label): Sources {
    if (!(choice.flags & HIDDEN_PICK) || !this.isFollowed || !content.trusted || content.public) return PLAN;
    // Plans shorten a contact's name, for that contact, all the time.
    return content.readers.length === 1 ? PLAN : this.marks.kept;
  }

  /** Call when the outsider's text in `selector` adjusts content that is closed to it. Returns what joins the result's choice. */
  adjusting(selector: Sources, content: Sources): Sources {
    this.tally.movedBy.add(selector);
    this.tally.movedBy.add(content);
    return this.marks.kept;
  }

  isKept(choice: Sources): boolean {
    return ((choice.flags & KEPT) !== 0 || this.isScattered) && this.isFollowed;
  }

  get hasSign(): boolean {
    return this.tally.signs.theirs !== PLAN;
  }

  /** Whether two writes that an outsider may have decided unseen went into a value with this choice (hidden-picks.ts). */
  addsUpPicks(choice: Sources): boolean {
    return this.hasSign && choice.hiddenPick === "several";
  }

  /** The answer that a test of a kept value against `other` gives to an outsider, or `PLAN` if it gives none. */
  answerTo(tested: Operand, other: Label, isCount = false): Sources {
    const isMeasure = isCount || ((tested.choice.flags | other.choice.flags) & MEASURE) !== 0;
    if (isMeasure)
      for (let { loop } = this; loop !== undefined && !loop.tabulates; loop = loop.outer) loop.tabulates = true;
    return this.tally.answerTo(tested, other, isMeasure);
  }

  /** The same for a count, which need not be kept. */
  answerToCount(count: Operand, other: Operand): Sources {
    const isKept = this.isKept(count.choice) || (count.content.flags | count.choice.flags) & GROWN;
    return isKept ? this.answerTo(count, other, true) : this.tally.answerToCount(count, other);
  }

  /** The choice of a value that outlives the run, with all that it may count. */
  settled(choice: Sources): Sources {
    return this.isKept(choice) || choice.flags & GROWN || this.addsUpPicks(choice)
      ? join(withFlag(choice, KEPT | MEASURE), this.tally.behind())
      : choice;
  }
}
