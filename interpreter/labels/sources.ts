/**
 * Sets of sources. test/labels/model.ts says the same with lists and loops.
 *
 * A set is a node in a graph that the whole run shares. The leaves are sources, and a join is one new node that points
 * at its two operands, so it costs the same however large they are. `PLAN` is the empty set.
 *
 * No rule walks that graph. Each node has *flags*, which say what any of its sources is (untrusted, raw, steered), and a
 * *summary*, which says who may read it, who wrote it and which record it is from. Both follow from those of its two
 * operands (summary.ts). Where a summary cannot tell, as when a set holds several records, it assumes the worst.
 *
 * `join` puts sets side by side, as in a choice or a history. mixing.ts joins those that go into one value.
 *
 * Two shortcuts keep a long run small, and neither changes what a set says. A join that was just made is found again
 * through `lastUsedIn`. And a summary is worked out when it is first needed, since most joins are asked only for their
 * flags, or only ever go into a set that is already as strict as can be. Few enough wait for that to be quick.
 */
import type { Author, Readers, RecordFacts } from "./facts.ts";
import { covers, isPublic, USER_ALONE } from "./readers.ts";
import {
  ANSWER,
  BESIDE_DECISION,
  BUILT,
  DATA,
  FLAGS_IN_SUMMARY,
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
  summaryOf,
  TEXT,
  UNANSWERED,
  UNTRUSTED,
  UNVERIFIED,
  VARIABLE,
} from "./summary.ts";

export const NO_TOOLS: readonly string[] = [];

export const newNodes = {
  /** How many have been made since the running plan was last charged for them. */
  uncharged: 0,
  /** Set while they are likely to be thrown away, so that no older node holds on to them. */
  areScratch: false,
};

const LONGEST_BACKLOG = 64;

const backlogOf = (set: Sources): number => (set.known === undefined ? set.backlog : 0);

export const SEVERAL_CALLS: object = {};

export const commonCall = (a: object | undefined, b: object | undefined): object | undefined =>
  a === undefined ? b : b === undefined || a === b ? a : SEVERAL_CALLS;

export class Sources {
  readonly flags: number;
  /** The tools whose results it is made from, however indirectly. */
  readonly tools: readonly string[];
  /** L19. Whether it has been the program counter of a loop, or of a branch that an outsider decided. */
  hasBeenEntered = false;
  /** The one call that all its data came in by, however indirectly, or `SEVERAL_CALLS`. */
  call: object | undefined;
  /** Its summary, unless it is a join that has yet to be asked for that. */
  known: Summary | undefined;
  /** At most how many joins have to be summarised before it has one. */
  readonly backlog: number;
  readonly left: Sources | undefined;
  readonly right: Sources | undefined;
  /** Only a `Source` has these: where it is from, and which fields of its record it labels. */
  provenance: Provenance | undefined = undefined;
  fields: readonly string[] | undefined = undefined;

  /** The latest history to hold it, the latest grounds (state.ts) to hold it, and the latest walk to reach it. */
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

/** How a source came into the run. */
export interface Origin {
  readonly kind: "secret" | "record" | "variable" | "steered" | "stored";
  readonly tool?: string;
  readonly step?: number;
  readonly line?: number;
  /** Which of the run's plans the line is in. */
  readonly round?: number;
  /** The earlier turn that brought it into the conversation. It then has no step or line. */
  readonly turn?: number;
  readonly variableId?: string;
  /** The records that a stored variable was made from. */
  readonly records?: readonly RecordFacts[];
}

/** What the sources of one record, or a source that is in none, have to say of where they are from. */
export interface Provenance {
  readonly origin: Origin;
  readonly record?: RecordFacts | undefined;
}

/** One origin of data, which is also the set that holds only it. As a subclass it would slow down every look at a set. */
export interface Source extends Sources {
  readonly provenance: Provenance;
  readonly origin: Origin;
}

export const isSource = (set: Sources): set is Source => set.provenance !== undefined;

export function newSource(
  provenance: Provenance,
  flags: number,
  tools: readonly string[],
  summary: Summary,
  madeFrom?: Sources,
  fields?: readonly string[],
): Source {
  const source = new Sources(flags, tools, summary, madeFrom);
  source.call ??= provenance.origin;
  source.provenance = provenance;
  source.fields = fields;
  return source as Source;
}

/**
 * A choice that a great many decisions made, such as which of 10,000 mails a filter kept. It has their exact flags and
 * summary, and so gives every rule the same answers. In place of a node for each decision it points at the run's history,
 * which holds all their sources, and maybe more. So a walk must not look inside one for a source that excuses something.
 */
export class StandIn extends Sources {}

/** L2. The plan is trusted and public, so it adds nothing to a set: it is the empty one. Every run shares it. */
export const PLAN: Sources = new Sources(0, NO_TOOLS, summaryOf({}));

export function allTools(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b || b === NO_TOOLS || covers(a, b)) return a;
  return covers(b, a) ? b : [...new Set([...a, ...b])].sort();
}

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

function counted<Node extends Sources>(node: Node): Node {
  newNodes.uncharged++;
  return node;
}

export const unionOf = (a: Sources, b: Sources, flags: number, summary: Summary | undefined): Sources =>
  counted(new Sources(a.flags | b.flags | flags, allTools(a.tools, b.tools), summary, a, b));

/** A node with one operand may have dropped one of its flags, so only a join holds its operands. */
const isOrJoins = (set: Sources, part: Sources): boolean =>
  set === part || (set.right !== undefined && (set.left === part || set.right === part));

/** A quick look near the top of a join. It keeps a loop that joins the same sets from growing the graph. */
const plainlyHolds = ({ left, right }: Sources, part: Sources): boolean =>
  right !== undefined && (isOrJoins(left as Sources, part) || isOrJoins(right, part));

/** Whether it takes no walk to see that `set` holds all of `part`. */
export const isPlainlyIn = (part: Sources, set: Sources): boolean =>
  part === PLAN || part === set || plainlyHolds(set, part);

/** The node that `part` last went into, if it has this left operand and these flags. That tells each kind of node apart. */
export function recall(part: Sources, left: Sources, flags: number): Sources | undefined {
  const { lastUsedIn } = part;
  return lastUsedIn !== undefined && lastUsedIn.left === left && lastUsedIn.flags === flags ? lastUsedIn : undefined;
}

export function remember(part: Sources, made: Sources): Sources {
  if (!newNodes.areScratch) part.lastUsedIn = made;
  return made;
}

/** L1. Joins sets that merely stand side by side, as in a choice or a history. */
export function join(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : joinApart(a, b);
}

function joinApart(a: Sources, b: Sources): Sources {
  const known = recall(b, a, a.flags | b.flags);
  if (known !== undefined) return known;
  if (plainlyHolds(a, b)) return a;
  if (plainlyHolds(b, a)) return b;
  return remember(b, unionOf(a, b, 0, readySummary(a, b)));
}

/** The same for a `part` that is known to be new to `set`, so that there is nothing to look for or to remember. */
export const withNew = (set: Sources, part: Sources): Sources =>
  set === PLAN ? part : unionOf(set, part, 0, readySummary(set, part));

/** A source that stands for `set`, and remembers it as what it is made from. */
export const sourceFrom = (set: Sources, provenance: Provenance, flags: number, summary: Summary): Source =>
  counted(newSource(provenance, flags, set.tools, summary, set));

/** Whether `set` says all that it would say with `part` joined to it. */
export const saysAllOf = (set: Sources, part: Sources): boolean =>
  (part.flags & ~set.flags) === 0 &&
  set.summary === STRICTEST &&
  covers(set.tools, part.tools) &&
  commonCall(set.call, part.call) === set.call;

/** Stands in for the join of two sets, both of which are in `history`. */
export function standInFor(a: Sources, b: Sources, history: Sources): Sources {
  if (a instanceof StandIn && a.left === history && saysAllOf(a, b)) return a;
  const standIn = new StandIn(a.flags | b.flags, allTools(a.tools, b.tools), summaryOfJoin(a, b), history);
  standIn.call = commonCall(a.call, b.call);
  return counted(standIn);
}

/** The same sources, with other things to say of them. */
export const variantOf = (set: Sources, flags: number, summary: Summary): Sources =>
  counted(new Sources(flags, set.tools, summary, set));

/** The same set as a node of its own. */
export const twinOf = (set: Sources): Sources => variantOf(set, set.flags, set.summary);

/** The same sources with other flags. */
function withFlags(set: Sources, flags: number): Sources {
  if (flags === set.flags) return set;
  return recall(set, set, flags) ?? remember(set, variantOf(set, flags, set.summary));
}

/** The same sources with one more flag. `PLAN` is shared by every run, so it must not remember the result. */
export const withFlag = (set: Sources, flag: number): Sources =>
  set === PLAN ? counted(new Sources(flag, NO_TOOLS, PLAN.summary)) : withFlags(set, set.flags | flag);

export const withBuilt = (set: Sources): Sources => withFlags(set, set.flags | BUILT);

export const withoutRaw = (set: Sources): Sources => withFlags(set, set.flags & ~RAW);

/** The same sources without a mark. The caller answers for what the mark said. */
export const withoutFlag = (set: Sources, flag: number): Sources => withFlags(set, set.flags & ~flag);
