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
 * Nearly every loop over a search holds both, so a few uses are excused. Whatever is not listed here asks.
 *
 * - What only grew, tested for none, one or several. It is `GROWN` and not `KEPT`.
 * - The number of a turn, and a list that is filled in step: compile/turn-numbers.ts and values/in-step.ts.
 * - Sorting out the records of one search, and working on one of them: `isHarmless`. For these, a kept value is a *measure*
 *   unless its write only filed it away (`Store`, in values/updates.ts).
 */
import { contentAgainstCount } from "./addresses.ts";
import type { Label } from "./label.ts";
import { answerForReaders, asksAbout, steer } from "./mixing.ts";
import { isFieldOfPrivateRecord, isOfSeveral, type Operand } from "./questions.ts";
import { covers, USER_ALONE } from "./readers.ts";
import { commonCall, join, PLAN, SEVERAL_CALLS, type Sources, withFlag } from "./sources.ts";
import { BUILT, GROWN, type Identity, KEPT, MEASURE, SEVERAL, STRICTEST, sameRecord, TEXT } from "./summary.ts";
import { beyond } from "./walk.ts";

/** A join that leaves out a part which says nothing new, so that a long loop adds no nodes. */
function widened(set: Sources, part: Sources): Sources {
  if (part === PLAN) return set;
  if (set === PLAN || (part.flags & ~set.flags & TEXT) !== 0 || commonCall(set.call, part.call) !== set.call)
    return join(set, part);
  return set.known === STRICTEST || set === part || saysNoLess(set, part) ? set : join(set, part);
}

const standsFor = (record: Identity | undefined, other: Identity | undefined): boolean =>
  record === SEVERAL || other === undefined || sameRecord(record, other);

/** Whether `part` would change nothing that `asksAbout` looks at. Its own summary is not worked out unless that can matter. */
function saysNoLess({ summary }: Sources, part: Sources): boolean {
  const { readers, privateRecord, askers, textRecord, textReaders } = summary;
  if (readers.length > 0 && !covers(part.readers, readers)) return false;
  if (privateRecord !== SEVERAL && !standsFor(privateRecord, part.summary.privateRecord)) return false;
  if (!part.outsiderText) return true;
  if (!covers(askers, part.askers) || !standsFor(textRecord, part.summary.textRecord)) return false;
  return textRecord === SEVERAL || covers(textReaders, part.summary.textReaders);
}

let lastId = 0;

/** What some decisions have rested on. */
class Grounds {
  all: Sources = PLAN;
  /** Those of them that hold an outsider's text. */
  theirs: Sources = PLAN;
  /** Marks the sets that are in already. */
  private readonly id = ++lastId;

  add(set: Sources): void {
    if (set.inGrounds === this.id || set.empty) return;
    set.inGrounds = this.id;
    this.all = widened(this.all, set);
    if (set.outsiderText) this.theirs = widened(this.theirs, set);
  }

  include({ theirs, all }: Grounds): void {
    this.add(theirs);
    this.all = widened(this.all, all);
  }
}

/** One run of a loop, a recursion, or a builtin that calls the plan back. */
export class Loop {
  readonly outer: Loop | undefined;
  /** The function, if this is a recursion. */
  readonly callee: object | undefined;
  /** All that has joined the history since it began, until it moves state. */
  readonly decided = new Grounds();
  /** What decides how many turns it has. */
  over: Sources = PLAN;
  /** Whether it has tested a measure. What it makes is then a table of the answers, though some may have no label. */
  tabulates = false;
  /** Whether it, or a loop around it, has written to a place that outlives its turns. */
  movesState: boolean;
  /** The lists and sets that it has added to. */
  grown: Set<unknown> | undefined = undefined;
  /** The last set that it took note of. The next is often the same. */
  latest: Sources = PLAN;
  isOver = false;

  constructor(outer: Loop | undefined, callee?: object) {
    this.outer = outer;
    this.callee = callee;
    this.movesState = outer?.movesState ?? false;
  }
}

/** Stands for the making of many containers at once, as by `JSON.parse`. */
export const AMONG_MANY: Loop = Object.assign(new Loop(undefined), { isOver: true });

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
}

/** What a length or an operand is a measure of. The plan's own value measures what picked it, unless state made it. */
const measuredBy = ({ content, choice }: Label): Sources =>
  content.written && (choice.flags & (KEPT | GROWN)) === 0 ? choice : content;

/** Whether this is a number, or a text made of one, that state or an outsider's text can have moved. */
export function mayBeCount(operand: Operand): boolean {
  const { raw, content, choice } = operand;
  if (((content.flags | choice.flags) & (KEPT | GROWN | TEXT)) === 0) return false;
  if (typeof raw === "number") return !isFieldOfPrivateRecord(operand);
  // L15: a number that is written into a text brings the outsiders' say in it along.
  return content.written ? (choice.flags & (BUILT | KEPT)) !== 0 : typeof raw === "string" && isOfSeveral(content);
}

/** "None, one or several" is a fixed question. */
export const isZeroOrOne = ({ raw, content, choice }: Operand): boolean =>
  (raw === 0 || raw === 1) && content === PLAN && choice === PLAN;

/** Whether the positions of a list with this shape, which ask nothing under L15, could measure two others against each other. */
export const isRuler = (shape: Sources): boolean => !shape.outsiderText && (shape.public || shape.readers.length > 0);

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
  /** What can have moved any state. */
  private readonly movedBy = new Grounds();
  /** The lengths that state has gone along, and all that a measure has been held against. */
  private measured: Sources = PLAN;
  /** Whether a write has gone to one of many places. */
  private isScattered = false;
  /** The places in the plan at which an outsider has decided a write. */
  private picks = new Set<unknown>();
  private flagged: Marks | undefined = undefined;
  private answered: Sources = PLAN;

  /** A copy for work that may be thrown away. */
  fork(): State {
    const copy = new State();
    [copy.isScattered, copy.picks] = [this.isScattered, new Set(this.picks)];
    [copy.isFollowed, copy.measured] = [this.isFollowed, this.measured];
    copy.movedBy.include(this.movedBy);
    return copy;
  }

  private get hasManyPicks(): boolean {
    return this.picks.size > 1;
  }

  /** L23. Once outsiders have decided two writes: what a later turn that reads this one's names must `resume` from. */
  get unfinished(): Sources | undefined {
    return this.hasManyPicks ? this.movedBy.all : undefined;
  }

  /** Their picks go on adding up in this turn, even through flags that they left as they were, which have no label. */
  resume(movedBy: Sources): void {
    this.picks.add(EARLIER_TURN).add(movedBy);
    this.movedBy.add(movedBy);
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
    (loop.movesState ? this.movedBy : loop.decided).add(set);
  }

  /** Call with the shape of a list that the innermost loop goes over, or with its test. */
  goOver(length: Label): void {
    const { loop } = this;
    if (loop === undefined || !this.isFollowed) return;
    loop.over = widened(loop.over, measuredBy(length));
    if (loop.movesState) this.measured = widened(this.measured, measuredBy(length));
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
    this.measured = widened(this.measured, length);
    return this.marks.kept;
  }

  /** Says that the loops which began since `since` move state. Returns whether there are any. */
  moves(since: Loop | undefined): boolean {
    for (let { loop } = this; loop !== undefined && loop !== since; loop = loop.outer) {
      if (loop.movesState) continue;
      loop.movesState = true;
      this.movedBy.include(loop.decided);
      this.measured = widened(this.measured, loop.over);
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
    const isPlanMade = place.shape?.content.written ?? true;
    if (conditions.outsiderText && site !== undefined) this.picks.add(site);
    if (place.madeIn?.isOver && (isRepeated || (isPlanMade && (via !== PLAN || conditions !== PLAN)))) {
      this.isScattered = true;
      this.movedBy.add(via);
      if (!isRepeated) this.movedBy.add(conditions);
    } else if (!isRepeated) {
      // One write that they decide is a pick from the plan's menu. Several spell a number, as the turns of a loop do.
      if (site === undefined || !this.hasManyPicks) return PLAN;
      if (conditions.outsiderText) this.movedBy.add(conditions);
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

  /** Call when the outsider's text in `selector` adjusts content that is closed to it. Returns what joins the result's choice. */
  adjusting(selector: Sources, content: Sources): Sources {
    this.movedBy.add(selector);
    this.movedBy.add(content);
    return this.marks.kept;
  }

  isKept(choice: Sources): boolean {
    return ((choice.flags & KEPT) !== 0 || this.isScattered) && this.isFollowed;
  }

  /** The answer that a test of a kept value against `other` gives to an outsider, or `PLAN` if it gives none. */
  answerTo(tested: Operand, other: Label, isCount = false): Sources {
    const isMeasure = isCount || ((tested.choice.flags | other.choice.flags) & MEASURE) !== 0;
    this.takeIn(tested, isMeasure);
    if (other !== tested) this.takeIn(other, isMeasure);
    const { theirs, all } = this.movedBy;
    if (!asksAbout(theirs, all) || this.isHarmless(isMeasure)) return PLAN;
    // Their own number, or a closed one, that has been counted on is as good as compared with the other.
    const steers = typeof tested.raw === "number" && !tested.content.written && (tested.choice.flags & KEPT) !== 0;
    return steers ? steer(all) : this.answer(all);
  }

  private takeIn(operand: Operand, isMeasure: boolean): void {
    this.movedBy.add(contentAgainstCount(operand));
    this.movedBy.add(operand.choice);
    if (!isMeasure) return;
    this.measured = widened(this.measured, measuredBy(operand));
    for (let { loop } = this; loop !== undefined && !loop.tabulates; loop = loop.outer) loop.tabulates = true;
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

  /** The same for a count. One that is no state asks too, if an outsider's text and closed data both went into it. */
  answerToCount(count: Operand, other: Operand): Sources {
    const { content, choice } = count;
    if (this.isKept(choice) || (content.flags | choice.flags) & GROWN) return this.answerTo(count, other, true);
    // A record's own number, such as an event's duration, does not count the texts that picked the record.
    const meetsTheirs = typeof other.raw === "number" && other.content.outsiderText;
    const isPicked =
      choice.built && (isOfSeveral(choice) || meetsTheirs) && content.summary.privateRecord?.id === undefined;
    const theirs = content.outsiderText ? content : isPicked ? choice : PLAN;
    return asksAbout(theirs, theirs) ? this.answer(theirs) : PLAN;
  }

  /** The answer that a tool gives by failing on a kept count. Nothing says what it looked at, so nobody may learn it. */
  answerToFailure(): Sources {
    const { theirs } = this.movedBy;
    return theirs === PLAN ? PLAN : answerForReaders(theirs, USER_ALONE);
  }

  private answer(grounds: Sources): Sources {
    if (grounds === this.answered || this.answered.readers.length === 0) return PLAN;
    this.answered = grounds;
    return answerForReaders(grounds);
  }

  /** The choice of a value that outlives the run, with all that it may count. */
  settled(choice: Sources): Sources {
    return this.isKept(choice) || choice.flags & GROWN
      ? join(withFlag(choice, KEPT | MEASURE), this.movedBy.all)
      : choice;
  }
}
