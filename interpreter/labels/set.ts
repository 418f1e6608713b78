/**
 * A set of sources, and what a rule can ask of one. test/labels/model.ts says the same with lists and loops.
 *
 * No rule needs the members. A set has *flags*, which say what any of its sources is, and a *summary*, which says who may
 * read it, who wrote it and which record it is from. Both follow from those of the two sets that it joins (summary.ts):
 *
 *                  Ann's mail    the user's budget    both
 *     trusted      no            yes                  no
 *     readers      Ann           the user alone       the user alone
 *
 * Where a summary cannot tell, as when a set holds several records, it assumes the worst. It is worked out when it is first
 * needed, since most joins are asked only for their flags, or only go into a set that is already as strict as can be.
 */
import type { Author, Readers, RecordFacts } from "./facts.ts";
import { commonCall, type Origin, type Provenance } from "./provenance.ts";
import { isPublic, USER_ALONE } from "./readers.ts";
import {
  ANSWER,
  BESIDE_DECISION,
  BUILT,
  DATA,
  FLAGS_IN_SUMMARY,
  HIDDEN_PICK,
  joinSummaries,
  LOOSELY_MIXED,
  LOOSELY_STEERED,
  MIXED,
  NOT_LOOKED_UP,
  PLACEHOLDER,
  POSED,
  RAW,
  RESTRICTED,
  STEERED,
  STRICTEST,
  SUMMED,
  type Summary,
  sameRecord,
  TEXT,
  UNANSWERED,
  UNTRUSTED,
  UNVERIFIED,
  VARIABLE,
} from "./summary.ts";

/** The mark that a new set with `HIDDEN_PICK` has from its operands. If they have none, it is the mark of a write itself. */
function hiddenPickOf(set: Sources): Sources | "several" {
  const [a, b] = [set.left?.hiddenPick, set.right?.hiddenPick];
  return a !== undefined && b !== undefined && a !== b ? "several" : (a ?? b ?? set);
}

export class Sources {
  readonly flags: number;
  /** The tools whose results it is made from, however indirectly. */
  readonly tools: readonly string[];
  /** L19. Whether it has been the program counter of a loop, or of a branch that an outsider decided. */
  hasBeenEntered = false;
  /** The one call that all its data came in by, however indirectly, or `SEVERAL_CALLS`. */
  call: object | undefined;
  /** L25. The mark of the one write that an outsider may have decided unseen (hidden-picks.ts), if it holds any. */
  hiddenPick: Sources | "several" | undefined;
  /** Its summary, unless it is a join that has yet to be asked for that. */
  known: Summary | undefined;
  /** At most how many joins have to be summarised before it has one. */
  readonly backlog: number;
  readonly left: Sources | undefined;
  readonly right: Sources | undefined;
  /** Only a `Source` has these: where it is from, and which fields of its record it labels. */
  provenance: Provenance | undefined = undefined;
  fields: readonly string[] | undefined = undefined;

  /** The latest history to hold it, the latest grounds (grounds.ts) to hold it, and the latest walk to reach it. */
  inHistory = 0;
  inGrounds = 0;
  visited = 0;
  /** The latest node that was made from it. */
  lastUsedIn: Sources | undefined = undefined;

  constructor(flags: number, tools: readonly string[], known: Summary | undefined, left?: Sources, right?: Sources) {
    this.flags = flags;
    this.tools = tools;
    this.call = commonCall(left?.call, right?.call);
    this.known = known;
    this.backlog = known === undefined ? 1 + backlogOf(left as Sources) + backlogOf(right as Sources) : 0;
    this.left = left;
    this.right = right;
    this.hiddenPick = flags & HIDDEN_PICK ? hiddenPickOf(this) : undefined;
  }

  get summary(): Summary {
    this.known ??= summaryOfJoin(this.left as Sources, this.right as Sources);
    return this.known;
  }

  get readers(): Readers {
    return this.summary.readers;
  }

  /** Who may read the outsider's text in it. `public` also stands for an unknown reader. */
  get askers(): Readers {
    return this.outsiderText ? this.summary.askers : USER_ALONE;
  }

  /** Who may read every answer to an outsider's question. */
  get steeredReaders(): Readers {
    return this.flags & ANSWER ? this.summary.steeredReaders : "public";
  }

  /** The same, once the questions that it poses have been answered too. */
  get mayLearnAnswer(): Readers {
    return this.flags & (ANSWER | POSED) ? this.summary.steeredReaders : "public";
  }

  /** Who may read every restricted source. */
  get restrictedTo(): Readers {
    return this.flags & RESTRICTED ? this.summary.restrictedTo : "public";
  }

  /** Who of those may be sent it as content. */
  get contentRestrictedTo(): Readers {
    return this.flags & RESTRICTED ? this.summary.contentRestrictedTo : "public";
  }

  /** The author of every untrusted source, when they have one and the same. */
  get author(): Author | undefined {
    return this.trusted ? undefined : this.summary.author;
  }

  get trusted(): boolean {
    return (this.flags & UNTRUSTED) === 0;
  }

  get raw(): boolean {
    return (this.flags & RAW) !== 0;
  }

  get steered(): boolean {
    return (this.flags & STEERED) !== 0;
  }

  get mixed(): boolean {
    return (this.flags & MIXED) !== 0;
  }

  /** Whether an outsider's text stands beside any other private record in it, or is mixed outright. */
  get looselyMixed(): boolean {
    return (this.flags & (LOOSELY_MIXED | MIXED)) !== 0;
  }

  /** Whether reading it would answer any question of an outsider's. */
  get unanswered(): boolean {
    return (this.flags & UNANSWERED) !== 0;
  }

  /** Whether a link in it could tell which way the plan decided something private. */
  get besideDecision(): boolean {
    return (this.flags & BESIDE_DECISION) !== 0;
  }

  /** Of a shape: whether its length adds an outsider's count to one that is closed to them. */
  get summed(): boolean {
    return (this.flags & SUMMED) !== 0;
  }

  /** Whether something has read such content, or it is steered outright. */
  get looselySteered(): boolean {
    return (this.flags & (LOOSELY_STEERED | STEERED)) !== 0;
  }

  /** Whether it rests on any question of an outsider's, even a loose one or a forged address's. A link can tell them. */
  get answersOutsider(): boolean {
    return (this.flags & (LOOSELY_STEERED | ANSWER)) !== 0;
  }

  /** Whether it holds the address of a sender who is not authenticated. */
  get unverified(): boolean {
    return (this.flags & UNVERIFIED) !== 0;
  }

  /** Of a choice: whether the value was computed from several picks. */
  get built(): boolean {
    return (this.flags & BUILT) !== 0;
  }

  /** Whether some of it stands in for the result of a call that has not been made. */
  get placeholder(): boolean {
    return (this.flags & PLACEHOLDER) !== 0;
  }

  get public(): boolean {
    return isPublic(this.readers);
  }

  /** Whether some of it came out of `extract()`. */
  get extracted(): boolean {
    return (this.flags & VARIABLE) !== 0;
  }

  /** Whether it has no source, and stands for none. It may still have a mark, such as `KEPT`. */
  get empty(): boolean {
    return this.call === undefined && (this.flags & TEXT) === 0;
  }

  /** Whether the plan wrote all of it. */
  get written(): boolean {
    return (this.flags & DATA) === 0;
  }

  /** Whether it holds data, and lookups by the user's own words returned all of that. */
  get lookedUp(): boolean {
    return (this.flags & (DATA | NOT_LOOKED_UP)) === DATA;
  }

  /** Whether it holds an outsider's text: untrusted, and more than an envelope. */
  get outsiderText(): boolean {
    return (this.flags & TEXT) !== 0;
  }

  /** For a normalised address other than the user's. */
  readableBy(address: string): boolean {
    return this.readers === "public" || this.readers.includes(address);
  }

  get origin(): Origin | undefined {
    return this.provenance?.origin;
  }

  get record(): RecordFacts | undefined {
    return this.provenance?.record;
  }

  /** Whether both are pieces of one record. */
  sharesRecordWith(this: Source, other: Source): boolean {
    return this.provenance === other.provenance || sameRecord(this.record, other.record);
  }
}

/** One origin of data, which is also the set that holds only it. As a subclass it would slow down every look at a set. */
export interface Source extends Sources {
  readonly provenance: Provenance;
  readonly origin: Origin;
}

export const isSource = (set: Sources): set is Source => set.provenance !== undefined;

/**
 * A choice that a great many decisions made, such as which of 10,000 mails a filter kept. It has their exact flags and
 * summary, and so gives every rule the same answers. In place of a node for each decision it points at the run's history,
 * which holds all their sources, and maybe more. So a walk must not look inside one for a source that excuses something.
 */
export class StandIn extends Sources {}

const LONGEST_BACKLOG = 64;

const backlogOf = (set: Sources): number => (set.known === undefined ? set.backlog : 0);

/** Whether nothing in `part` could make the summary of `set` any stricter. */
export const absorbs = (set: Sources, part: Sources): boolean =>
  set.known === STRICTEST && (part.flags & ~set.flags & FLAGS_IN_SUMMARY) === 0;

export function summaryOfJoin(a: Sources, b: Sources): Summary {
  if (absorbs(b, a)) return STRICTEST;
  const ofA = a.summary;
  if (absorbs(a, b)) return STRICTEST;
  const ofB = b.summary;
  return ofA === ofB ? ofA : joinSummaries(ofA, a.flags, ofB, b.flags);
}

/** The summary of a join, if that takes no work or can be put off no longer. */
export function readySummary(a: Sources, b: Sources): Summary | undefined {
  if (absorbs(a, b) || absorbs(b, a)) return STRICTEST;
  if (backlogOf(a) + backlogOf(b) >= LONGEST_BACKLOG) return summaryOfJoin(a, b);
  return a.known === b.known ? a.known : undefined;
}
