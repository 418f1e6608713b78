/**
 * Sets of sources. A set is a node in a shared graph whose leaves are sources, so a union costs one node however
 * large its operands are. Each node carries a summary of everything beneath it, which answers most questions at once.
 */
import type { Author, Readers, RecordFacts } from "./facts.ts";
import { covers, intersect, isPublic, USER_ALONE } from "./readers.ts";

// A flag is set when any source has it. Stored labels hold these numbers, so they never change.
export const UNTRUSTED = 1;
export const RAW = 2;
export const STEERED = 4;
export const MIXED = 8;
/** An outsider's text: untrusted, and free enough to ask a question. */
export const TEXT = 16;
/** Not written in the plan. */
export const DATA = 32;
/** Data that no lookup by the user's own words returned. */
export const UNASKED = 64;
export const VARIABLE = 128;

/** Tells one record from another. Without an `id`, it is equal only to itself. */
export type Identity = { readonly kind?: string; readonly id?: string };
export const SEVERAL: Identity = {};

const NO_TOOLS: readonly string[] = [];

/** The nodes made since the running plan was last charged for them. */
export const meter = { nodes: 0 };

export class Sources {
  flags = 0;
  readers: Readers = "public";
  /** Who may read the outsider's text in it. `public` also stands for an unknown reader. */
  askers: Readers = USER_ALONE;
  /** Who may read every steered source. */
  steeredReaders: Readers = "public";
  /** The record that all the outsider's text is from, and the one that all that is not public is from. */
  textRecord: Identity | undefined = undefined;
  privateRecord: Identity | undefined = undefined;
  /** The author of every untrusted source, when they have one and the same. */
  author: Author | undefined = undefined;
  /** The tools whose results it is made from, however indirectly. */
  tools: readonly string[] = NO_TOOLS;

  left: Sources | undefined = undefined;
  right: Sources | undefined = undefined;

  /** Scratch space for `History`, for `walk` and for `union`. */
  inHistory = 0;
  visited = 0;
  lastPartner: Sources | undefined = undefined;
  lastUnion: Sources | undefined = undefined;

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

  /** Takes on the summary of `set`, and remembers it as what this is made from. */
  wrap(set: Sources): this {
    meter.nodes++;
    this.flags = set.flags;
    this.readers = set.readers;
    this.askers = set.askers;
    this.steeredReaders = set.steeredReaders;
    this.textRecord = set.textRecord;
    this.privateRecord = set.privateRecord;
    this.author = set.author;
    this.tools = set.tools;
    this.left = set;
    return this;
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

/** One origin of data, which is also the set that holds only it. */
export class Source extends Sources {
  readonly origin: Origin;
  readonly record: RecordFacts | undefined;
  readonly fields: readonly string[] | undefined;

  constructor(origin: Origin, record?: RecordFacts, fields?: readonly string[]) {
    super();
    this.origin = origin;
    this.record = record;
    this.fields = fields;
  }
}

/** The plan is trusted and public, so it adds nothing to a set: it is the empty one. Every run shares it. */
export const PLAN: Sources = new Sources();

function sameRecord(a: Identity | undefined, b: Identity | undefined): boolean {
  if (a === undefined || b === undefined || a === SEVERAL) return false;
  return a === b || (a.id !== undefined && a.id === b.id && a.kind === b.kind);
}

function commonRecord(a: Identity | undefined, b: Identity | undefined): Identity | undefined {
  if (a === undefined) return b;
  return b === undefined || sameRecord(a, b) ? a : SEVERAL;
}

function commonAuthor(a: Sources, b: Sources): Author | undefined {
  if (a.trusted) return b.author;
  if (b.trusted) return a.author;
  if (a.author === undefined || b.author === undefined || a.author.address !== b.author.address) return undefined;
  return a.author.authenticated ? b.author : a.author;
}

/** Exact when one side includes the other, and otherwise anyone, which keeps the summary small. */
function allAskers(a: Readers, b: Readers): Readers {
  if (covers(a, b)) return a;
  return covers(b, a) ? b : "public";
}

function allTools(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b || covers(a, b)) return a;
  return covers(b, a) ? b : [...new Set([...a, ...b])].sort();
}

function link(a: Sources, b: Sources): Sources {
  meter.nodes++;
  const set = new Sources();
  set.flags = a.flags | b.flags;
  set.readers = intersect(a.readers, b.readers);
  set.askers = allAskers(a.askers, b.askers);
  set.steeredReaders = intersect(a.steeredReaders, b.steeredReaders);
  set.textRecord = commonRecord(a.textRecord, b.textRecord);
  set.privateRecord = commonRecord(a.privateRecord, b.privateRecord);
  set.author = commonAuthor(a, b);
  set.tools = allTools(a.tools, b.tools);
  set.left = a;
  set.right = b;
  return set;
}

/** A quick look near the top of a union. It keeps a loop that joins the same sets from growing the graph. */
function plainlyHolds(set: Sources, part: Sources): boolean {
  const { left, right } = set;
  if (right === undefined) return false;
  return (
    left === part || right === part || (right.right !== undefined && (right.left === part || right.right === part))
  );
}

/** Joins sets that merely stand side by side, as in a choice or a history. */
export function union(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : unite(a, b);
}

/** The rarer half of `union`, kept apart so that V8 can inline the rest everywhere. */
function unite(a: Sources, b: Sources): Sources {
  if (b.lastPartner === a) return b.lastUnion as Sources;
  if (plainlyHolds(a, b)) return a;
  if (plainlyHolds(b, a)) return b;
  b.lastPartner = a;
  b.lastUnion = link(a, b);
  return b.lastUnion;
}

/** Whether `text` holds an outsider's text, and `data` something from another record that they may not read. */
export function questions(text: Sources, data: Sources): boolean {
  if ((text.flags & TEXT) === 0) return false;
  return !sameRecord(text.textRecord, data.privateRecord) && !covers(data.readers, text.askers);
}

/** Joins content. The result is mixed if an outsider's text meets data that they may not read. */
export function blend(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : meet(a, b);
}

function meet(a: Sources, b: Sources): Sources {
  const mixes = questions(a, b) || questions(b, a);
  if (!mixes && !a.steered && !b.steered) return unite(a, b);
  const set = link(a, b);
  if (mixes) set.flags |= MIXED;
  // One steered part makes all of the content steered.
  if (set.steered) set.steeredReaders = set.readers;
  return set;
}

const STEERING: Origin = { kind: "steered" };

/** Marks a source as the answer to an outsider's question. */
export function markSteered(source: Source): Source {
  source.flags = (source.flags | STEERED) & ~MIXED;
  source.steeredReaders = source.readers;
  return source;
}

export const steer = (set: Sources): Sources => markSteered(new Source(STEERING).wrap(set));

/** Content as any operation but joining text sees it: if it is mixed, the outsider's question gets its answer here. */
export const read = (content: Sources): Sources => (content.flags & MIXED ? steer(content) : content);

export function withoutRaw(set: Sources): Sources {
  if (!set.raw) return set;
  const cooked = new Sources().wrap(set);
  cooked.flags &= ~RAW;
  return cooked;
}
