/**
 * Sets of sources. A set is a node in a shared graph whose leaves are sources, so a union costs one node however
 * large its operands are. A node's flags and summary answer most questions at once.
 *
 * Most unions only ever go into a larger set that is as strict as a set can be, so a summary is worked out when it is
 * first needed. Both operands have theirs by then, so that is never more than one join.
 */
import type { Author, Readers, RecordFacts } from "./facts.ts";
import { covers, isPublic, USER_ALONE } from "./readers.ts";
import {
  ANSWER,
  allSteered,
  BUILT,
  DATA,
  GATES,
  joinSummaries,
  LOOSELY_MIXED,
  LOOSELY_STEERED,
  MIXED,
  RAW,
  RESTRICTED,
  STEERED,
  STRICTEST,
  type Summary,
  sameRecord,
  summaryOf,
  TEXT,
  UNASKED,
  UNTRUSTED,
  UNVERIFIED,
  VARIABLE,
} from "./summary.ts";

export const NO_TOOLS: readonly string[] = [];

/** The nodes made since the running plan was last charged for them. */
export const meter = { nodes: 0 };

export class Sources {
  readonly flags: number;
  /** The tools whose results it is made from, however indirectly. */
  readonly tools: readonly string[];
  /** Its summary, unless it is a union that has yet to be asked for that. */
  known: Summary | undefined;
  readonly left: Sources | undefined;
  readonly right: Sources | undefined;

  /** Scratch space for `History`, for `walk` and for `join`. */
  inHistory = 0;
  visited = 0;
  last: Sources | undefined = undefined;

  constructor(flags: number, tools: readonly string[], known: Summary | undefined, left?: Sources, right?: Sources) {
    this.flags = flags;
    this.tools = tools;
    this.known = known;
    this.left = left;
    this.right = right;
  }

  get summary(): Summary {
    this.known ??= summarise(this.left as Sources, this.right as Sources);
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

  /** Who may read every restricted source. */
  get restrictedTo(): Readers {
    return this.flags & RESTRICTED ? this.summary.restrictedTo : "public";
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

  /** Whether something has read such content, or it is steered outright. */
  get looselySteered(): boolean {
    return (this.flags & (LOOSELY_STEERED | STEERED)) !== 0;
  }

  /** Whether it holds the address of a sender who is not authenticated. */
  get unverified(): boolean {
    return (this.flags & UNVERIFIED) !== 0;
  }

  /** Of a choice: whether the value was computed from several picks. */
  get built(): boolean {
    return (this.flags & BUILT) !== 0;
  }

  get public(): boolean {
    return isPublic(this.readers);
  }

  /** Whether some of it came out of `extract()`. */
  get extracted(): boolean {
    return (this.flags & VARIABLE) !== 0;
  }

  /** Whether the plan wrote all of it. */
  get written(): boolean {
    return (this.flags & DATA) === 0;
  }

  /** Whether it holds data, and lookups by the user's own words returned all of that. */
  get lookedUp(): boolean {
    return (this.flags & (DATA | UNASKED)) === DATA;
  }

  /** Whether it holds an outsider's text: untrusted, and more than an envelope. */
  get outsiderText(): boolean {
    return (this.flags & TEXT) !== 0;
  }

  /** For a normalised address other than the user's. */
  readableBy(address: string): boolean {
    return this.readers === "public" || this.readers.includes(address);
  }
}

/** How a source came into the run. */
export interface Origin {
  readonly kind: "secret" | "record" | "variable" | "steered" | "stored";
  readonly tool?: string;
  readonly step?: number;
  readonly line?: number;
  readonly variableId?: string;
  /** The records that a stored variable was made from. */
  readonly records?: readonly RecordFacts[];
}

/** What the sources of one record, or a source that is in none, have to say of where they are from. */
export interface Provenance {
  readonly origin: Origin;
  readonly record?: RecordFacts | undefined;
}

/** One origin of data, which is also the set that holds only it. */
export class Source extends Sources {
  readonly fields: readonly string[] | undefined;
  private readonly provenance: Provenance;

  constructor(
    provenance: Provenance,
    flags: number,
    tools: readonly string[],
    summary: Summary,
    madeFrom?: Sources,
    fields?: readonly string[],
  ) {
    super(flags, tools, summary, madeFrom);
    this.provenance = provenance;
    this.fields = fields;
  }

  get origin(): Origin {
    return this.provenance.origin;
  }

  get record(): RecordFacts | undefined {
    return this.provenance.record;
  }

  /** Whether both are pieces of one record. */
  sharesRecordWith(other: Source): boolean {
    return this.provenance === other.provenance || sameRecord(this.record, other.record);
  }
}

/** The plan is trusted and public, so it adds nothing to a set: it is the empty one. Every run shares it. */
export const PLAN: Sources = new Sources(0, NO_TOOLS, summaryOf({}));

export function allTools(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b || covers(a, b)) return a;
  return covers(b, a) ? b : [...new Set([...a, ...b])].sort();
}

const summarise = (a: Sources, b: Sources): Summary => joinSummaries(a.summary, a.flags, b.summary, b.flags);

/** Whether nothing in `part` could make the summary of `set` any stricter. */
export const absorbs = (set: Sources, part: Sources): boolean =>
  set.known === STRICTEST && (part.flags & ~set.flags & GATES) === 0;

/** The summary of a union, if that takes no work. If not, it leaves both operands with theirs. */
function readySummary(a: Sources, b: Sources): Summary | undefined {
  if (absorbs(a, b) || absorbs(b, a)) return STRICTEST;
  if (a.summary === b.summary) return a.known;
  return absorbs(a, b) || absorbs(b, a) ? STRICTEST : undefined;
}

function counted<Node extends Sources>(node: Node): Node {
  meter.nodes++;
  return node;
}

const link = (a: Sources, b: Sources, flags: number, summary: Summary | undefined): Sources =>
  counted(new Sources(a.flags | b.flags | flags, allTools(a.tools, b.tools), summary, a, b));

/** A new node for the union, for a caller who knows that there is none to be found. */
export const extend = (set: Sources, part: Sources): Sources =>
  set === PLAN ? part : link(set, part, 0, readySummary(set, part));

/** A node with one operand may have dropped one of its flags, so only a union holds its operands. */
const isOrJoins = (set: Sources, part: Sources): boolean =>
  set === part || (set.right !== undefined && (set.left === part || set.right === part));

/** A quick look near the top of a union. It keeps a loop that joins the same sets from growing the graph. */
const plainlyHolds = ({ left, right }: Sources, part: Sources): boolean =>
  right !== undefined && (isOrJoins(left as Sources, part) || isOrJoins(right, part));

/** Joins sets that merely stand side by side, as in a choice or a history. */
export function join(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : unite(a, b);
}

/** The node that `part` last went into, if it has this left operand and these flags. That tells each kind of node apart. */
function recall(part: Sources, left: Sources, flags: number): Sources | undefined {
  const { last } = part;
  return last !== undefined && last.left === left && last.flags === flags ? last : undefined;
}

/** The rarer half of `join`, kept apart so that V8 can inline the rest everywhere. */
function unite(a: Sources, b: Sources): Sources {
  const known = recall(b, a, a.flags | b.flags);
  if (known !== undefined) return known;
  if (plainlyHolds(a, b)) return a;
  if (plainlyHolds(b, a)) return b;
  b.last = extend(a, b);
  return b.last;
}

/** Whether `text` holds an outsider's text, and `data` something from another record that they may not read. */
export function questions(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const asking = text.summary;
  const asked = data.summary;
  return !sameRecord(asking.textRecord, asked.privateRecord) && !covers(asked.readers, asking.askers);
}

/** Whether `text` holds an outsider's text, and `data` anything private from outside its record or conversation. */
function standsBeside(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const { textRecord, conversation } = text.summary;
  const other = data.summary;
  if (other.privateRecord === undefined) return false;
  return !sameRecord(textRecord, other.privateRecord) && !sameRecord(conversation, other.conversation);
}

/** The flag that two contents gain by meeting, if any. */
function mixing(a: Sources, b: Sources): number {
  const flags = a.flags | b.flags;
  if ((flags & (TEXT | MIXED)) !== TEXT) return 0;
  if (questions(a, b) || questions(b, a)) return MIXED;
  return !(flags & LOOSELY_MIXED) && (standsBeside(a, b) || standsBeside(b, a)) ? LOOSELY_MIXED : 0;
}

/**
 * Joins content. The result is mixed if an outsider's text meets data that they may not read. Nothing new meets when a
 * set is joined with itself, though the same sources in two nodes are treated with more caution.
 */
export function joinContent(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : meet(a, b);
}

function meet(a: Sources, b: Sources): Sources {
  const flags = a.flags | b.flags;
  const mixes = mixing(a, b);
  // One steered part makes all of the content steered.
  if (flags & STEERED && !absorbs(a, b) && !absorbs(b, a))
    return link(a, b, mixes, allSteered(readySummary(a, b) ?? summarise(a, b)));
  if (!mixes) return unite(a, b);
  b.last = recall(b, a, flags | mixes) ?? link(a, b, mixes, readySummary(a, b));
  return b.last;
}

/** A source that stands for `set`, and remembers it as what it is made from. */
export const sourceFrom = (set: Sources, provenance: Provenance, flags: number, summary: Summary): Source =>
  counted(new Source(provenance, flags, set.tools, summary, set));

export const STEERING: Provenance = { origin: { kind: "steered" } };

/** The flags of the answer to an outsider's question. */
export const asSteered = (flags: number): number => (flags | STEERED) & ~(MIXED | LOOSELY_MIXED);

export function steer(set: Sources): Sources {
  const flags = asSteered(set.flags);
  set.last = recall(set, set, flags) ?? sourceFrom(set, STEERING, flags, allSteered(set.summary));
  return set.last;
}

function steerLoosely(set: Sources): Sources {
  const flags = (set.flags | LOOSELY_STEERED) & ~LOOSELY_MIXED;
  set.last = recall(set, set, flags) ?? sourceFrom(set, STEERING, flags, set.summary);
  return set.last;
}

/** Content as any operation but joining text sees it: if it is mixed, the outsider's question gets its answer here. */
export function read(content: Sources): Sources {
  if ((content.flags & (MIXED | LOOSELY_MIXED)) === 0) return content;
  return content.flags & MIXED ? steer(content) : steerLoosely(content);
}

/** The same sources with other flags. */
function withFlags(set: Sources, flags: number): Sources {
  if (flags === set.flags) return set;
  set.last = recall(set, set, flags) ?? counted(new Sources(flags, set.tools, set.summary, set));
  return set.last;
}

export const flagged = (set: Sources, flag: number): Sources => withFlags(set, set.flags | flag);

export const withoutRaw = (set: Sources): Sources => withFlags(set, set.flags & ~RAW);

/** The earlier name of `join`. */
export const union = join;
