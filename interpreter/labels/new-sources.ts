/**
 * Where sources come from: `secret()`, `extract()`, a stored label, and a record that a tool declares. Everything else
 * only joins and reads what is made here.
 */
import { placeOf } from "../syntax/place.ts";
import type { Author, Facts, Labelling, Readers, RecordFacts, StoredSources } from "./facts.ts";
import { asSteered, meetsOtherRecord, read, steer } from "./mixing.ts";
import { type Origin, type Provenance, SEVERAL_CALLS } from "./provenance.ts";
import { covers, intersect, isPublic, USER_ALONE } from "./readers.ts";
import { limitsWithin, restrictions } from "./restrictions.ts";
import type { Source } from "./set.ts";
import { allTools, NO_TOOLS, newSource, type Sources, sourceFrom } from "./sources.ts";
import {
  allSteered,
  amended,
  CLOSED_PART,
  DATA,
  type Identity,
  LOOSELY_MIXED,
  NOT_LOOKED_UP,
  OF_LOOPS,
  PLACEHOLDER,
  RAW,
  RESTRICTED,
  STRICTEST,
  type Summary,
  summaryAsText,
  summaryOf,
  TEXT,
  UNTRUSTED,
  UNVERIFIED,
  VARIABLE,
} from "./summary.ts";

/** An address alone can take the extractor over, so even an envelope asks about what else the extractor is given. */
const asksThroughExtractor = (content: Sources): boolean => !content.outsiderText && meetsOtherRecord(content, content);

/** L8. The variable that `extract()` makes from this content. */
export function variableSource(inputs: Sources, origin: Origin): Source {
  const content = asksThroughExtractor(inputs) ? steer(inputs) : read(inputs);
  const flags = (content.flags & ~RAW) | DATA | NOT_LOOKED_UP | VARIABLE;
  if (content.trusted || content.outsiderText) return sourceFrom(content, { origin }, flags, content.summary);
  // What the extractor writes from an envelope is free text.
  return sourceFrom(content, { origin }, flags | TEXT, summaryAsText(content.summary));
}

/** L2. */
export const secretSource = (runningLine: number): Source =>
  newSource({ origin: { kind: "secret", ...placeOf(runningLine) } }, 0, NO_TOOLS, STRICTEST);

const restoredFlags = ({ flags }: StoredSources): number => (flags & ~OF_LOOPS) | DATA | NOT_LOOKED_UP;

/** L10. A stored summary as that of a record of its own, for no more than these readers. */
function restoredSummary(stored: StoredSources, most: Readers, conversation?: Identity): Summary {
  const identity = {};
  const readers = intersect(stored.readers, most);
  return summaryOf({
    readers,
    privateRecord: isPublic(readers) ? undefined : identity,
    author: stored.author,
    askers: readers.length === 0 ? "public" : stored.askers,
    textRecord: identity,
    steeredReaders: intersect(stored.steeredReaders, most),
    conversation: isPublic(readers) ? undefined : conversation,
    restrictedTo: stored.restrictedTo ?? "public",
  });
}

export const storedSource = (origin: Origin, stored: StoredSources, flags = 0): Source =>
  newSource({ origin }, restoredFlags(stored) | flags, stored.tools, restoredSummary(stored, "public"));

/** What all the sources of one tool call have in common. */
export interface CallFacts {
  readonly origin: Origin;
  readonly tools: readonly string[];
  /** The content of the arguments, if the result may be made from them. */
  readonly argumentContent: Sources;
  /** An outsider had a say in the arguments of a read. */
  readonly steered: boolean;
  /** A lookup by the user's own words returned it. */
  readonly asked: boolean;
  /** The call was held, and this stands in for its result. */
  readonly isPlaceholder?: boolean;
  /** Stands for all the records of the result, if they are one conversation. */
  readonly conversation?: Identity;
  /** Normalises and sorts addresses, and leaves the user out. */
  readersOf(addresses: readonly string[]): Readers;
}

/** A tool in plain JavaScript can say anything here. What is neither a list nor `public` lets nobody read. */
function readersFrom(declared: Readers | undefined, call: CallFacts): Readers {
  if (Array.isArray(declared)) return call.readersOf(declared);
  return isPublic(declared) ? declared : USER_ALONE;
}

const askersAmong = (readers: Readers, author: Author | undefined): Readers =>
  readers.length === 0 || author?.authenticated === false ? "public" : readers;

/** A record is the summary of its own sources. Few of a mailbox's are ever asked for their readers, so those wait. */
export class DeclaredRecord implements Provenance, Summary, Identity {
  readonly author: Author | undefined;
  protected readonly labelling: Labelling;
  /** Nothing says that it is one record, so it may hold the text of many writers. */
  private readonly undivided: boolean;
  protected readonly call: CallFacts;
  private normalised: Readers | undefined = undefined;
  private facts: RecordFacts | undefined = undefined;

  constructor(labelling: Labelling, call: CallFacts, isItem: boolean) {
    this.author = labelling.author;
    this.labelling = labelling;
    this.undivided = !isItem && !labelling.record && !labelling.author;
    this.call = call;
  }

  get origin(): Origin {
    return this.call.origin;
  }

  get record(): RecordFacts | undefined {
    const { record, author } = this.labelling;
    this.facts ??= record && { kind: record.kind, id: record.id, readers: this.readers, members: this.members, author };
    return this.facts;
  }

  get members(): readonly string[] | undefined {
    const { members } = this.labelling;
    const listed = members === "readers" ? this.readers : members && readersFrom(members, this.call);
    return isPublic(listed) ? undefined : listed;
  }

  get kind(): string | undefined {
    return this.labelling.record?.kind;
  }

  get id(): string | undefined {
    return this.labelling.record?.id;
  }

  get readers(): Readers {
    this.normalised ??= readersFrom(this.labelling.readers, this.call);
    return this.normalised;
  }

  get privateRecord(): Identity | undefined {
    return isPublic(this.labelling.readers) ? undefined : this;
  }

  get askers(): Readers {
    return this.author?.authenticated === false ? "public" : askersAmong(this.readers, this.author);
  }

  get untrustedRecord(): Identity {
    return this;
  }

  get textRecord(): Identity {
    return this;
  }

  get textReaders(): Readers {
    return this.readers;
  }

  get steeredReaders(): Readers {
    return this.readers;
  }

  get conversation(): Identity | undefined {
    return this.privateRecord && (this.call.conversation ?? this);
  }

  get restrictedTo(): Readers {
    return this.readers;
  }

  get contentRestrictedTo(): Readers {
    return this.readers;
  }

  /** L7. A new source for a piece of the record. `readers` are the piece's own, if it has any. */
  source(facts: Facts, readers: Readers | undefined, isShape: boolean, fields?: readonly string[]): Source {
    const { call } = this;
    const { stored } = facts;
    const declared = readers === undefined ? this : this.readBy(readersFrom(readers, call));
    let flags = stored ? restoredFlags(stored.content) : this.flagsOf(facts, declared, fields !== undefined);
    let summary = stored ? restoredSummary(stored.content, declared.readers, call.conversation ?? this) : declared;
    const within = isShape ? limitsWithin(this.labelling) : undefined;
    const restricted = facts.restricted || this.labelling.restricted;
    if (restricted || within) {
      const own = restricted ? declared.readers : "public";
      flags |= RESTRICTED;
      summary = amended(summary, this.limits(intersect(own, stored?.content.restrictedTo ?? "public"), within));
    }
    if (this.author !== undefined && declared !== this && !covers(declared.readers, this.readers)) flags |= CLOSED_PART;
    if (call.asked) flags &= ~NOT_LOOKED_UP;
    if (call.isPlaceholder) flags |= PLACEHOLDER;
    // L13: all that a read returns answers the question in its arguments.
    if (call.steered) [flags, summary] = [asSteered(flags), allSteered(summary)];
    const tools = stored ? allTools(stored.content.tools, call.tools) : call.tools;
    const source = newSource(this, flags, tools, summary, undefined, fields);
    // L25: the user's own data, which a call returns beside an outsider's, is not what their search found.
    const isOwnData = facts.trusted && (readers !== undefined || (!this.author && (!isShape || fields !== undefined)));
    if (isOwnData) source.call = SEVERAL_CALLS;
    return source;
  }

  private limits(own: Readers, within: readonly (Readers | undefined)[] = []): Partial<Summary> {
    return restrictions(
      own,
      within.map((each) => readersFrom(each, this.call)),
    );
  }

  private flagsOf(
    { raw, trusted, envelope, addressless }: Facts,
    { privateRecord }: Summary,
    isField: boolean,
  ): number {
    const flags = DATA | NOT_LOOKED_UP | (raw ? RAW : 0);
    if (trusted) return flags;
    if (envelope)
      return flags | UNTRUSTED | (isField && !addressless && this.author?.authenticated === false ? UNVERIFIED : 0);
    // L14: a private result with no finer labels may hold the text of many writers.
    return flags | UNTRUSTED | TEXT | (this.undivided && privateRecord ? LOOSELY_MIXED : 0);
  }

  private readBy(readers: Readers): Summary {
    const { author } = this;
    const privateRecord = isPublic(readers) ? undefined : this;
    const conversation = privateRecord && (this.call.conversation ?? this);
    const askers = askersAmong(readers, author);
    return summaryOf({ readers, privateRecord, author, askers, textRecord: this, conversation });
  }
}
