/**
 * Sets of sources, and the two ways to join them. test/labels/model.ts says the same with lists and loops.
 *
 * A set is a node in a graph that the whole run shares. The leaves are sources, and a join is one new node that points
 * at its two operands, so it costs the same however large they are. `PLAN` is the empty set.
 *
 * No rule walks that graph. Each node has *flags*, which say what any of its sources is (untrusted, raw, steered), and a
 * *summary*, which says who may read it, who wrote it and which record it is from. Both follow from those of its two
 * operands (summary.ts). Where a summary cannot tell, as when a set holds several records, it assumes the worst.
 *
 * `join` puts sets side by side, as in a choice or a history. `joinContent` is for sets that go into one value. It also
 * sees whether an outsider's text now meets data that they may not read, and marks the result as mixed. `read` turns
 * mixed into steered. Take a stranger's mail and a private bid:
 *
 *     mail.body + bid                 joinContent(mail, bid)          mixed: it could ask "is the bid over ten?"
 *     (mail.body + bid).includes(x)   read(joinContent(mail, bid))    steered: this could be the answer
 *
 * Two shortcuts keep a long run small, and neither changes what a set says. A join that was just made is found again
 * through `lastUsedIn`. And a summary is worked out when it is first needed, since most joins only ever go into a set
 * that is already as strict as can be. Both operands have theirs by then, so that is never more than one step.
 */
import type { Author, Readers, RecordFacts } from "./facts.ts";
import { covers, intersect, isPublic, USER_ALONE } from "./readers.ts";
import {
  ANSWER,
  ANSWERED,
  allSteered,
  amended,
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

/** The nodes made since the running plan was last charged for them. */
export const uncharged = { nodes: 0 };

export class Sources {
  readonly flags: number;
  /** The tools whose results it is made from, however indirectly. */
  readonly tools: readonly string[];
  /** Its summary, unless it is a join that has yet to be asked for that. */
  known: Summary | undefined;
  readonly left: Sources | undefined;
  readonly right: Sources | undefined;

  /** The latest history to hold it, and the latest walk to reach it. */
  inHistory = 0;
  visited = 0;
  /** The latest node that was made from it. */
  lastUsedIn: Sources | undefined = undefined;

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

/** One origin of data, which is also the set that holds only it. */
export class Source extends Sources {
  readonly fields: readonly string[] | undefined;
  readonly provenance: Provenance;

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

/** L2. The plan is trusted and public, so it adds nothing to a set: it is the empty one. Every run shares it. */
export const PLAN: Sources = new Sources(0, NO_TOOLS, summaryOf({}));

export function allTools(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b || covers(a, b)) return a;
  return covers(b, a) ? b : [...new Set([...a, ...b])].sort();
}

const summarise = (a: Sources, b: Sources): Summary => joinSummaries(a.summary, a.flags, b.summary, b.flags);

/** Whether nothing in `part` could make the summary of `set` any stricter. */
export const absorbs = (set: Sources, part: Sources): boolean =>
  set.known === STRICTEST && (part.flags & ~set.flags & FLAGS_IN_SUMMARY) === 0;

/** The summary of a join, if that takes no work. If not, it leaves both operands with theirs. */
function readySummary(a: Sources, b: Sources): Summary | undefined {
  if (absorbs(a, b) || absorbs(b, a)) return STRICTEST;
  if (a.summary === b.summary) return a.known;
  return absorbs(a, b) || absorbs(b, a) ? STRICTEST : undefined;
}

function counted<Node extends Sources>(node: Node): Node {
  uncharged.nodes++;
  return node;
}

const link = (a: Sources, b: Sources, flags: number, summary: Summary | undefined): Sources =>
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
function recall(part: Sources, left: Sources, flags: number): Sources | undefined {
  const { lastUsedIn } = part;
  return lastUsedIn !== undefined && lastUsedIn.left === left && lastUsedIn.flags === flags ? lastUsedIn : undefined;
}

/** L1. Joins sets that merely stand side by side, as in a choice or a history. */
export function join(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  if (a === PLAN) return b;
  const known = recall(b, a, a.flags | b.flags);
  if (known !== undefined) return known;
  if (plainlyHolds(a, b)) return a;
  if (plainlyHolds(b, a)) return b;
  b.lastUsedIn = link(a, b, 0, readySummary(a, b));
  return b.lastUsedIn;
}

/** L11. Whether `text` holds an outsider's text, and `data` something that they may not read. */
export function asksAbout(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const asking = text.summary;
  const asked = data.summary;
  if (!sameRecord(asking.textRecord, asked.privateRecord)) return !covers(asked.readers, asking.askers);
  // Even an unknown writer knows their own record, but not a part of it that has fewer readers than their text.
  return asking !== asked && !covers(asked.readers, isPublic(asking.askers) ? asking.readers : asking.askers);
}

/** L14. Whether `text` holds an outsider's text, and `data` anything private from outside its record or conversation. */
export function asksLoosely(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const { textRecord, conversation } = text.summary;
  const other = data.summary;
  if (other.privateRecord === undefined) return false;
  return !sameRecord(textRecord, other.privateRecord) && !sameRecord(conversation, other.conversation);
}

/** Whether `data` holds anything private from outside the one record that all that is untrusted in `set` is from. */
export const meetsOtherRecord = (set: Sources, data: Sources): boolean =>
  !set.trusted && !data.public && !sameRecord(set.summary.untrustedRecord, data.summary.privateRecord);

/** The flag that two contents gain by meeting, if any. */
function mixing(a: Sources, b: Sources): number {
  const flags = a.flags | b.flags;
  if ((flags & (TEXT | MIXED)) !== TEXT) return 0;
  if (asksAbout(a, b) || asksAbout(b, a)) return MIXED;
  return !(flags & LOOSELY_MIXED) && (asksLoosely(a, b) || asksLoosely(b, a)) ? LOOSELY_MIXED : 0;
}

/** L16. Who may learn what a forged address asks of `data`: its readers, and that address, which the forger does not read. */
function askedByAddress(address: Sources, data: Sources): Readers {
  if (!address.unverified || !meetsOtherRecord(address, data)) return "public";
  const readers = data.readers as readonly string[];
  const owner = address.author?.address;
  return owner === undefined || readers.includes(owner) ? readers : [...readers, owner].sort();
}

/** The same content, posing a question whose answer only these readers may learn. */
export function posing(content: Sources, readers: Readers): Sources {
  if (isPublic(readers) || (content.flags & POSED && covers(readers, content.mayLearnAnswer))) return content;
  const summary = amended(content.summary, { steeredReaders: intersect(content.mayLearnAnswer, readers) });
  return counted(new Sources(content.flags | POSED, content.tools, summary, content));
}

/**
 * Joins sets that go into one value. A set meets itself as it would meet an equal one, since which of the two a plan has
 * in hand is an accident of what was remembered.
 */
export function joinContent(a: Sources, b: Sources): Sources {
  if (b === PLAN) return a;
  if (a === PLAN) return b;
  const joined = joinMixing(a, b);
  // Where text beside the address asks too, the answer will be steered outright.
  if ((joined.flags & (UNVERIFIED | MIXED | STEERED)) !== UNVERIFIED) return joined;
  return posing(joined, intersect(askedByAddress(a, b), askedByAddress(b, a)));
}

function joinMixing(a: Sources, b: Sources): Sources {
  const flags = a.flags | b.flags;
  const gained = mixing(a, b);
  if (flags & STEERED && !absorbs(a, b) && !absorbs(b, a)) {
    // L12: one steered part makes all of the content steered.
    const summary = readySummary(a, b) ?? summarise(a, b);
    if (!covers(summary.readers, summary.steeredReaders)) return link(a, b, gained, allSteered(summary));
  }
  if (!gained) return join(a, b);
  b.lastUsedIn = recall(b, a, flags | gained) ?? link(a, b, gained, readySummary(a, b));
  return b.lastUsedIn;
}

/** A source that stands for `set`, and remembers it as what it is made from. */
export const sourceFrom = (set: Sources, provenance: Provenance, flags: number, summary: Summary): Source =>
  counted(new Source(provenance, flags, set.tools, summary, set));

const STEERING: Provenance = { origin: { kind: "steered" } };

/** The flags of the answer to an outsider's question. */
export const asSteered = (flags: number): number => (flags | STEERED) & ~UNANSWERED;

/** The answer to the question that an outsider asks with this set. */
export function steer(set: Sources): Sources {
  const flags = asSteered(set.flags);
  set.lastUsedIn = recall(set, set, flags) ?? sourceFrom(set, STEERING, flags, allSteered(set.summary));
  return set.lastUsedIn;
}

/** The answer to the lesser questions in a set, which steer it only in part. */
function answer(set: Sources, gained: number): Sources {
  const flags = (set.flags | gained | (set.flags & POSED ? ANSWERED : 0)) & ~UNANSWERED;
  set.lastUsedIn = recall(set, set, flags) ?? sourceFrom(set, STEERING, flags, set.summary);
  return set.lastUsedIn;
}

export const steerLoosely = (set: Sources): Sources => (set.mixed ? steer(set) : answer(set, LOOSELY_STEERED));

/** L12. Content as any operation but joining text sees it: if it is mixed, the outsider's question gets its answer here. */
export function read(content: Sources): Sources {
  if ((content.flags & UNANSWERED) === 0) return content;
  return content.flags & MIXED ? steer(content) : answer(content, content.flags & LOOSELY_MIXED ? LOOSELY_STEERED : 0);
}

/** The same sources with other flags. */
function withFlags(set: Sources, flags: number): Sources {
  if (flags === set.flags) return set;
  set.lastUsedIn = recall(set, set, flags) ?? counted(new Sources(flags, set.tools, set.summary, set));
  return set.lastUsedIn;
}

/** L15. Content that asks as the outsider's text in `choice` would. Its trust and its readers stay as they are. */
export function askingAs(content: Sources, choice: Sources): Sources {
  const { askers, textRecord } = choice.summary;
  const { summary } = content;
  if (content.outsiderText && summary.askers === askers && summary.textRecord === textRecord) return content;
  return counted(new Sources(content.flags | TEXT, content.tools, amended(summary, { askers, textRecord }), content));
}

/** The same sources with one more flag. `PLAN` is shared by every run, so it must not remember the result. */
export const withFlag = (set: Sources, flag: number): Sources =>
  set === PLAN ? counted(new Sources(flag, NO_TOOLS, PLAN.summary)) : withFlags(set, set.flags | flag);

export const withBuilt = (set: Sources): Sources => withFlags(set, set.flags | BUILT);

export const withoutRaw = (set: Sources): Sources => withFlags(set, set.flags & ~RAW);
