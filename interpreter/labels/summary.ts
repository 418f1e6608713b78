/** What is known of a set of sources without a walk: its flags, and a summary of who wrote it and who may read it. */
import type { Author, Readers } from "./facts.ts";
import { covers, intersect, USER_ALONE } from "./readers.ts";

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
export const NOT_LOOKED_UP = 64;
export const VARIABLE = 128;
/** As `MIXED` and `STEERED`, but whoever may read the other record: two strangers can write through one sender. */
export const LOOSELY_MIXED = 256;
export const LOOSELY_STEERED = 512;
/** The envelope of a record whose author is not authenticated. Anyone may have put that address there. */
export const UNVERIFIED = 1024;
/** The answer to a question that was `POSED`. */
export const ANSWERED = 2048;
/** In a choice: the value was computed from several picks, as a counter is, and is not just one of them. */
export const BUILT = 4096;
/** From a record whose readers are a hard limit. */
export const RESTRICTED = 8192;
/** As `MIXED`, for a question whose answer has other readers than the content, such as a forged address's. */
export const POSED = 16_384;
/** Untrusted content that stands beside a private decision of the plan's, which a link in it could tell. */
export const BESIDE_DECISION = 32_768;
/** In a shape: its length adds an outsider's count to one that is closed to them. */
export const SUMMED = 65_536;
/** In a choice: the value comes from state that a loop has moved, or is a number that a loop handed to a turn. */
export const KEPT = 131_072;
/** In a choice: from a list or a set that a loop has only added to. Its length is kept, and its entries are not. */
export const GROWN = 262_144;
/** In a choice, beside `KEPT`: the value can say how far a loop has come, as a counter or a cursor does. */
export const MEASURE = 524_288;
/** In a choice: an outsider may have decided it in a way that leaves no label (control-flow.ts). */
export const UNSEEN = 2 ** 23;
/** In a choice: the mark of one write, which may have been an outsider's pick (hidden-picks.ts). */
export const HIDDEN_PICK = 2 ** 25;
/** In a choice, beside `UNSEEN`: it is so because nothing failed, and closed data could have made that fail. */
export const UNFAILED = 2 ** 26;
/** The flags that mean nothing outside their run. */
export const OF_LOOPS = KEPT | GROWN | MEASURE | UNSEEN | HIDDEN_PICK | UNFAILED;

/** What a held call gave in the place of its result. */
export const PLACEHOLDER = 2 ** 20;
/** Computed from a sender's address, whose first part they choose. */
export const FROM_ADDRESS = 2 ** 21;
/** In a choice: the value counts private data, as a position in a search does, whatever else picked it. */
export const CLOSED_COUNT = 2 ** 22;

/** A part of a record that has fewer readers than the rest, such as notes that its author may not read. */
export const CLOSED_PART = 2 ** 24;

/** The answer to either kind of question. */
export const ANSWER = STEERED | ANSWERED;
/** A question that whatever reads the content will answer. */
export const UNANSWERED = MIXED | LOOSELY_MIXED | POSED;

/** Tells one record from another. Without an `id`, it is equal only to itself. */
export type Identity = { readonly kind?: string; readonly id?: string };
export const SEVERAL: Identity = {};

/** Most members count only in a set that has their flag, so that all the sources of a record can share one summary. */
export interface Summary {
  readonly readers: Readers;
  /** The record that all that is not public is from. */
  readonly privateRecord: Identity | undefined;
  /** `UNTRUSTED`: the author of every untrusted source, when they have one and the same. */
  readonly author: Author | undefined;
  /** `UNTRUSTED`: the record that all that is untrusted is from. */
  readonly untrustedRecord: Identity | undefined;
  /** `TEXT`: who may read the outsider's text. `public` also stands for an unknown reader. */
  readonly askers: Readers;
  /** `TEXT`: the record that all of that text is from. */
  readonly textRecord: Identity | undefined;
  /** `TEXT`, of one record: who may read any of that text. Its writer knows whatever of the record they all may read. */
  readonly textReaders: Readers;
  /** `ANSWER` or `POSED`: who may read every answer to an outsider's question. */
  readonly steeredReaders: Readers;
  /** The record, or else the conversation, that all that is not public is from. */
  readonly conversation: Identity | undefined;
  /** `RESTRICTED`: who may read every restricted source. */
  readonly restrictedTo: Readers;
  /** `RESTRICTED`: who may be sent it as content. A list's length tells of all its records, and a pick of only one. */
  readonly contentRestrictedTo: Readers;
}

/** The flags that make a member of a summary count. */
export const FLAGS_IN_SUMMARY = UNTRUSTED | TEXT | ANSWER | POSED | RESTRICTED;

/** A class, for the reason that values/new-list.ts gives. */
class PlainSummary implements Summary {
  readonly readers: Readers;
  readonly privateRecord: Identity | undefined;
  readonly author: Author | undefined;
  readonly untrustedRecord: Identity | undefined;
  readonly askers: Readers;
  readonly textRecord: Identity | undefined;
  readonly textReaders: Readers;
  readonly steeredReaders: Readers;
  readonly conversation: Identity | undefined;
  readonly restrictedTo: Readers;
  readonly contentRestrictedTo: Readers;

  /** Where a member does not count it takes its most cautious value, so that more summaries are equal. */
  constructor(given: Partial<Summary>) {
    this.readers = given.readers ?? "public";
    this.privateRecord = given.privateRecord;
    this.author = given.author;
    this.askers = given.askers ?? "public";
    this.textRecord = given.textRecord ?? SEVERAL;
    this.textReaders = this.textRecord === SEVERAL ? USER_ALONE : (given.textReaders ?? this.readers);
    this.untrustedRecord = given.untrustedRecord ?? this.textRecord;
    this.steeredReaders = given.steeredReaders ?? this.readers;
    this.conversation = given.conversation ?? this.privateRecord;
    this.restrictedTo = given.restrictedTo ?? this.readers;
    this.contentRestrictedTo = given.contentRestrictedTo ?? this.restrictedTo;
  }
}

export const summaryOf = (given: Partial<Summary>): Summary => new PlainSummary(given);

type Amendable = "askers" | "textRecord" | "textReaders" | "steeredReaders" | "restrictedTo" | "contentRestrictedTo";

/** A copy with some members changed. It is `STRICTEST` where it can be. */
export function amended(summary: Summary, changes: Partial<Pick<Summary, Amendable>>): Summary {
  const changed: Summary = {
    readers: summary.readers,
    privateRecord: summary.privateRecord,
    author: summary.author,
    untrustedRecord: summary.untrustedRecord,
    askers: changes.askers ?? summary.askers,
    textRecord: changes.textRecord ?? summary.textRecord,
    textReaders: changes.textReaders ?? summary.textReaders,
    steeredReaders: changes.steeredReaders ?? summary.steeredReaders,
    conversation: summary.conversation,
    restrictedTo: changes.restrictedTo ?? summary.restrictedTo,
    contentRestrictedTo: changes.contentRestrictedTo ?? summary.contentRestrictedTo,
  };
  return isSame(changed, STRICTEST) ? STRICTEST : summaryOf(changed);
}

/** The summary of an envelope, once it counts as its writer's text. */
export function summaryAsText(summary: Summary): Summary {
  const { readers, untrustedRecord, author } = summary;
  const askers = author?.authenticated && readers.length > 0 ? readers : "public";
  return amended(summary, { askers, textRecord: untrustedRecord, textReaders: readers });
}

/** The most cautious summary. A few unrelated mails are enough to reach it, and no further source can change it. */
export const STRICTEST: Summary = summaryOf({ readers: USER_ALONE, privateRecord: SEVERAL });

export function sameRecord(a: Identity | undefined, b: Identity | undefined): boolean {
  if (a === undefined || b === undefined || a === SEVERAL) return false;
  return a === b || (b !== SEVERAL && a.id !== undefined && a.id === b.id && a.kind === b.kind);
}

function commonRecord(a: Identity | undefined, b: Identity | undefined): Identity | undefined {
  if (a === undefined) return b;
  return b === undefined || sameRecord(a, b) ? a : SEVERAL;
}

function commonAuthor(a: Author | undefined, b: Author | undefined): Author | undefined {
  if (a === undefined || b === undefined || a.address !== b.address) return undefined;
  return a.authenticated ? b : a;
}

/** Exact when one side includes the other, and otherwise anyone, which keeps the summary small. */
function allAskers(a: Readers, b: Readers): Readers {
  if (covers(a, b)) return a;
  return covers(b, a) ? b : "public";
}

const isSame = (a: Summary, b: Summary): boolean =>
  a.readers === b.readers &&
  a.privateRecord === b.privateRecord &&
  a.author === b.author &&
  a.untrustedRecord === b.untrustedRecord &&
  a.askers === b.askers &&
  a.textRecord === b.textRecord &&
  (a.textRecord === SEVERAL || a.textReaders === b.textReaders) &&
  a.steeredReaders === b.steeredReaders &&
  a.conversation === b.conversation &&
  a.restrictedTo === b.restrictedTo &&
  a.contentRestrictedTo === b.contentRestrictedTo;

/** The summary of a set, if it has one of these flags. */
const ifHas = (wanted: number, summary: Summary, flags: number): Summary | undefined =>
  flags & wanted ? summary : undefined;

/** L1. The summary of two sets with these flags. It is `a` or `STRICTEST` where it can be, so a long run of joins keeps none. */
export function joinSummaries(a: Summary, inA: number, b: Summary, inB: number): Summary {
  const both = inA & inB;
  const either = inA | inB;
  const untrusted = inA & UNTRUSTED ? a : inB & UNTRUSTED ? b : STRICTEST;
  const text = inA & TEXT ? a : inB & TEXT ? b : STRICTEST;
  const readers = intersect(a.readers, b.readers);
  const joined = {
    readers,
    privateRecord: commonRecord(a.privateRecord, b.privateRecord),
    author: both & UNTRUSTED ? commonAuthor(a.author, b.author) : untrusted.author,
    untrustedRecord: both & UNTRUSTED ? commonRecord(a.untrustedRecord, b.untrustedRecord) : untrusted.untrustedRecord,
    askers: both & TEXT ? allAskers(a.askers, b.askers) : text.askers,
    textRecord: both & TEXT ? commonRecord(a.textRecord, b.textRecord) : text.textRecord,
    textReaders: USER_ALONE as Readers,
    steeredReaders: readers,
    conversation: commonRecord(a.conversation, b.conversation),
    restrictedTo: readers,
    contentRestrictedTo: readers,
  };
  if (joined.textRecord !== SEVERAL)
    joined.textReaders = both & TEXT ? allAskers(a.textReaders, b.textReaders) : text.textReaders;
  if (either & (ANSWER | POSED)) {
    const [ofA, ofB] = [ifHas(ANSWER | POSED, a, inA), ifHas(ANSWER | POSED, b, inB)];
    joined.steeredReaders = intersect(ofA?.steeredReaders ?? "public", ofB?.steeredReaders ?? "public");
  }
  if (either & RESTRICTED) {
    const [ofA, ofB] = [ifHas(RESTRICTED, a, inA), ifHas(RESTRICTED, b, inB)];
    joined.restrictedTo = intersect(ofA?.restrictedTo ?? "public", ofB?.restrictedTo ?? "public");
    joined.contentRestrictedTo = intersect(ofA?.contentRestrictedTo ?? "public", ofB?.contentRestrictedTo ?? "public");
  }
  return isSame(joined, STRICTEST) ? STRICTEST : isSame(joined, a) ? a : summaryOf(joined);
}

/** The summary of the same set, once all of it is steered. */
export function allSteered(summary: Summary): Summary {
  const { readers, steeredReaders } = summary;
  return covers(readers, steeredReaders)
    ? summary
    : amended(summary, { steeredReaders: intersect(readers, steeredReaders) });
}
