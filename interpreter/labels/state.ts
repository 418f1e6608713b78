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
 * text and data that is closed to them, then any test of a kept value may answer their question.
 *
 * Why that is enough: a plan has finitely many lines, so only repetition gives it more questions than it spells out. A turn
 * can tell a later one, or what follows the loop, how far the loop has come only by a write that outlives it, or by a number
 * that it was handed. Both are kept. A write that never ran is one case of the plan's, unless its target is one of many,
 * whose siblings then tell of it by being untouched. From such a write on, every value counts as kept.
 */
import type { Label } from "./label.ts";
import { answerForReaders, asksAbout, steer } from "./mixing.ts";
import { isFieldOfPrivateRecord, type Operand } from "./questions.ts";
import { covers, USER_ALONE } from "./readers.ts";
import { commonCall, join, PLAN, SEVERAL_CALLS, type Sources, withFlag } from "./sources.ts";
import { BUILT, GROWN, type Identity, KEPT, SEVERAL, STRICTEST, sameRecord, TEXT } from "./summary.ts";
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
  const { readers, privateRecord, askers, textRecord } = summary;
  if (readers.length > 0 && !covers(part.readers, readers)) return false;
  if (privateRecord !== SEVERAL && !standsFor(privateRecord, part.summary.privateRecord)) return false;
  return !part.outsiderText || (covers(askers, part.askers) && standsFor(textRecord, part.summary.textRecord));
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

  /** Whether an outsider's text meets closed data here. The search that found a mail, and its other mails, do not count. */
  get asks(): boolean {
    const { theirs, all } = this;
    if (theirs === PLAN) return false;
    const isApart = all.call === SEVERAL_CALLS || sameRecord(theirs.summary.textRecord, all.summary.privateRecord);
    return isApart && asksAbout(theirs, all);
  }
}

/** One run of a loop, a recursion, or a builtin that calls the plan back. */
export class Loop {
  readonly outer: Loop | undefined;
  /** The function, if this is a recursion. */
  readonly callee: object | undefined;
  /** All that has joined the history since it began, until it moves state. */
  readonly decided = new Grounds();
  /** The content of what it goes over, or of its tests. */
  over: Sources = PLAN;
  /** Whether it, or a loop around it, takes the records of a result in turn. */
  takesRecords: boolean;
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
    this.takesRecords = outer?.takesRecords ?? false;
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
}

const isOfSeveral = (set: Sources): boolean => set.outsiderText && set.summary.textRecord === SEVERAL;
const isOfOne = (set: Sources): boolean => set.outsiderText && !isOfSeveral(set);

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

/** An index that walks a list meets its length at every turn, and that is no test of how long it is. */
export function walks({ content, choice }: Label, length: Label): boolean {
  if (content !== PLAN || (choice.flags & (KEPT | TEXT)) !== TEXT) return false;
  const isTheirs = length.content.outsiderText || length.choice.outsiderText;
  return isTheirs && beyond(length.content, choice) === PLAN && beyond(length.choice, choice) === PLAN;
}

/** Whether the positions of a list with this shape, which ask nothing under L15, could measure two others against each other. */
export const isRuler = (shape: Sources): boolean => !shape.outsiderText && (shape.public || shape.readers.length > 0);

export class State {
  /** The innermost loop that the run is in. */
  loop: Loop | undefined = undefined;
  /** Only STRICT follows state, in a plan that can meet data, and until the history holds an answer that nobody may learn. */
  isFollowed = false;
  /** What can have moved any state. */
  private readonly movedBy = new Grounds();
  /** The part of that which loops went over, and that with what was tested itself. What only picked either is left out. */
  private goneOver: Sources = PLAN;
  private counted: Sources = PLAN;
  /** The outsiders' texts that can have met state outside any loop that takes records in turn. */
  private singledOut: Sources = PLAN;
  /** Whether one of those has met another record's text. Coming from one call is then no excuse. */
  private pairsTexts = false;
  /** Whether a loop has looked into a list or a set that it is adding to, or through closed data for each of their entries. */
  private pairsEntries = false;
  /** Whether a write has gone to one of many places. */
  private isScattered = false;
  /** The places in the plan at which an outsider has decided a write that no loop repeats. */
  private picks = new Set<unknown>();
  /** The conditions around the latest outermost loop. They are fixed questions, though L19 puts them in every write. */
  private around: Sources = PLAN;
  private flagged: { kept: Sources; grown: Sources } | undefined = undefined;
  private answered: Sources = PLAN;

  /** A copy for work that may be thrown away. */
  fork(): State {
    const copy = new State();
    [copy.isScattered, copy.picks, copy.around] = [this.isScattered, new Set(this.picks), this.around];
    copy.isFollowed = this.isFollowed;
    [copy.goneOver, copy.counted, copy.pairsEntries] = [this.goneOver, this.counted, this.pairsEntries];
    [copy.singledOut, copy.pairsTexts] = [this.singledOut, this.pairsTexts];
    copy.movedBy.include(this.movedBy);
    return copy;
  }

  /** Sets with no source but the flag. Each run has its own, since a set remembers its joins. */
  get marks(): { kept: Sources; grown: Sources } {
    this.flagged ??= { kept: withFlag(PLAN, KEPT), grown: withFlag(PLAN, GROWN) };
    return this.flagged;
  }

  /** Returns the loop to go back to afterwards. */
  enterLoop(pc: Sources, callee?: object): Loop | undefined {
    const outer = this.loop;
    if (outer === undefined) this.around = pc;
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
    const news = this.around !== PLAN && set.flags & (KEPT | GROWN) ? beyond(set, this.around) : set;
    (loop.movesState ? this.movedBy : loop.decided).add(news);
  }

  /** Call with the shape of the list that the innermost loop goes over, or with its test. */
  goOver({ content, choice }: Label): void {
    const { loop } = this;
    if (loop === undefined || !this.isFollowed) return;
    loop.takesRecords ||= content.written ? !choice.public : !isOfOne(content);
    this.goAlong(loop, content);
  }

  /** The same for a list that its counter walks. The loop may go on past that list's end, so it takes no records in turn. */
  goAlong(loop: Loop, content: Sources): void {
    loop.over = widened(loop.over, content);
    if (loop.movesState) this.countTurns(loop, content);
  }

  private countTurns({ outer, takesRecords }: Loop, over: Sources): void {
    // For each entry of an outsider's list, the plan looks through one that is closed to them.
    for (let loop = outer; loop?.movesState && !this.pairsEntries; loop = loop.outer)
      this.pairsEntries = loop.over !== over && asksAbout(loop.over, over);
    this.goneOver = widened(this.goneOver, over);
    this.counted = widened(this.counted, over);
    this.meet(over, takesRecords);
  }

  /** Call with content that can meet state, as a key does that picks an entry of a table. */
  meet(content: Sources, isInTurn = this.loop?.takesRecords): void {
    const { singledOut } = this;
    if (!content.outsiderText || content === singledOut || this.pairsTexts) return;
    // Texts of two calls need no more: if both do reach state, `movedBy` asks.
    const { call } = singledOut;
    if (singledOut !== PLAN && (call === content.call || call === SEVERAL_CALLS || content.call === SEVERAL_CALLS))
      this.pairsTexts = asksAbout(content, singledOut) || asksAbout(singledOut, content);
    if (!isInTurn && isOfOne(content)) this.singledOut = widened(singledOut, content);
  }

  /** Call when the outsider's text in `selector` adjusts content that is closed to it. Returns what joins the result's choice. */
  adjusting(selector: Sources, content: Sources): Sources {
    this.pairsTexts ||= content.outsiderText && isOfOne(selector);
    return this.marks.kept;
  }

  /** Says that the loops which began since `since` move state. Returns whether there are any. */
  moves(since: Loop | undefined): boolean {
    for (let { loop } = this; loop !== undefined && loop !== since; loop = loop.outer) {
      if (loop.movesState) continue;
      loop.movesState = true;
      this.movedBy.include(loop.decided);
      this.countTurns(loop, loop.over);
    }
    return this.loop !== since && this.loop !== undefined;
  }

  /**
   * Call before a write. `via` picked the place, and `conditions` are those that the place outlives. Returns what joins
   * the choice of the value and the shape.
   */
  write(place: Place, via: Sources, conditions: Sources, { site, appends }: Write): Sources {
    if (!this.isFollowed) return PLAN;
    const isRepeated = this.moves(place.madeIn);
    const isPlanMade = place.shape?.content.written ?? true;
    if (place.madeIn?.isOver && (isRepeated || (isPlanMade && (via !== PLAN || conditions !== PLAN)))) {
      this.isScattered = true;
      this.movedBy.add(via);
      if (!isRepeated) this.movedBy.add(conditions);
    } else if (!isRepeated) {
      // One write that they decide is a pick from the plan's menu. Several spell a number, as the turns of a loop do.
      if (site === undefined) return PLAN;
      if (conditions.outsiderText) this.picks.add(site);
      if (this.picks.size < 2) return PLAN;
      if (conditions.outsiderText) this.movedBy.add(conditions);
    }
    if (!appends) return this.marks.kept;
    for (let { loop } = this; loop !== undefined && loop !== place.madeIn; loop = loop.outer) {
      loop.grown ??= new Set();
      loop.grown.add(place);
    }
    return this.marks.grown;
  }

  /** What joins the choice of whatever is read from a container. One that is still growing is state like any other. */
  reading(container: unknown): Sources {
    for (let { loop } = this; loop !== undefined; loop = loop.outer) {
      if (!loop.grown?.has(container)) continue;
      this.pairsEntries = true;
      return this.marks.kept;
    }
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
    const isPickedAlone = (isOwn || content.outsiderText) && (choice.built || !isOfSeveral(choice));
    const isAdjustable =
      isPickedAlone ||
      (isOwn && (privateRecord?.id === undefined || (typeof raw === "number" && content.call === SEVERAL_CALLS)));
    return isAdjustable && asksAbout(choice, content) ? this.adjusting(choice, content) : PLAN;
  }

  isKept(choice: Sources): boolean {
    return ((choice.flags & KEPT) !== 0 || this.isScattered) && this.isFollowed;
  }

  /** The answer that a test of a kept value against `other` gives to an outsider, or `PLAN` if it gives none. */
  answerTo(tested: Operand, other: Label): Sources {
    const { movedBy } = this;
    this.takeIn(tested);
    if (other !== tested) this.takeIn(other);
    const isNumber = typeof tested.raw === "number";
    // A mail's own number, or its entries as they are ticked off, do count against the search that found it.
    const ticksOff = (this.isScattered || this.pairsEntries) && asksAbout(this.goneOver, this.goneOver);
    // So does one mail that adjusts a number in another of that search.
    const adjusts =
      isNumber && tested.content.outsiderText && isOfOne(tested.choice) && asksAbout(tested.choice, tested.content);
    const asks = movedBy.asks || this.pairsTexts || ticksOff || adjusts;
    if (!asks && !(isNumber && asksAbout(tested.content, this.counted))) return PLAN;
    // Their own number, or a closed one, that has been counted on is as good as compared with the other.
    const steers = isNumber && !tested.content.written && (tested.choice.flags & KEPT) !== 0;
    return steers ? steer(movedBy.all) : this.answer(movedBy.all);
  }

  private takeIn({ content, choice }: Label): void {
    this.movedBy.add(content);
    this.counted = widened(this.counted, content);
    this.meet(content);
    this.movedBy.add(this.around === PLAN ? choice : beyond(choice, this.around));
  }

  /** The same for a count, which may be no state. There even the mails of one search ask about each other. */
  answerToCount(count: Operand, other: Label): Sources {
    const { content, choice } = count;
    if (!this.isKept(choice) && ((content.flags | choice.flags) & GROWN) === 0) {
      // A record's own number, such as an event's duration, does not count the texts that picked the record.
      const isTally = choice.built && isOfSeveral(choice) && content.summary.privateRecord?.id === undefined;
      const theirs = content.outsiderText ? content : isTally ? choice : PLAN;
      return asksAbout(theirs, theirs) ? this.answer(theirs) : PLAN;
    }
    const answer = this.answerTo(count, other);
    const { theirs, all } = this.movedBy;
    return answer === PLAN && asksAbout(theirs, isOfSeveral(theirs) ? all : this.counted) ? this.answer(all) : answer;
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
    return this.isKept(choice) || choice.flags & GROWN ? join(withFlag(choice, KEPT), this.movedBy.all) : choice;
  }
}
