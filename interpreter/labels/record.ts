/** Turns what a tool declares about one record into sources. */
import type { Author, Facts, Labelling, Readers, RecordFacts } from "./facts.ts";
import { intersect, isPublic, USER_ALONE } from "./readers.ts";
import { allTools, asSteered, type Origin, type Provenance, Source, type Sources } from "./sources.ts";
import { restoredFlags, restoredSummary } from "./stored.ts";
import {
  allSteered,
  amended,
  DATA,
  type Identity,
  LOOSELY_MIXED,
  RAW,
  RESTRICTED,
  type Summary,
  summaryOf,
  TEXT,
  UNASKED,
  UNTRUSTED,
  UNVERIFIED,
} from "./summary.ts";

/** What all the sources of one tool call have in common. */
export interface CallFacts {
  readonly origin: Origin;
  readonly tools: readonly string[];
  /** The content of the arguments, if the result may be made from them. */
  readonly argumentContent: Sources;
  readonly steered: boolean;
  /** A lookup by the user's own words returned it. */
  readonly asked: boolean;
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
  private readonly labelling: Labelling;
  /** Nothing says that it is one record, so it may hold the text of many writers. */
  private readonly undivided: boolean;
  private readonly call: CallFacts;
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
    return askersAmong(this.readers, this.author);
  }

  get textRecord(): Identity {
    return this;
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

  /** A new source for a piece of the record. `readers` are the piece's own, if it has any. */
  source(facts: Facts, readers: Readers | undefined, fields?: readonly string[]): Source {
    const { call } = this;
    const { stored } = facts;
    const declared = readers === undefined ? this : this.readBy(readersFrom(readers, call));
    let flags = stored ? restoredFlags(stored.content) : this.flagsOf(facts, declared, fields !== undefined);
    let summary = stored ? restoredSummary(stored.content, declared.readers, call.conversation ?? this) : declared;
    if (this.labelling.restricted) {
      flags |= RESTRICTED;
      if (stored) summary = amended(summary, { restrictedTo: intersect(summary.restrictedTo, declared.readers) });
    }
    if (call.asked) flags &= ~UNASKED;
    if (call.steered) [flags, summary] = [asSteered(flags), allSteered(summary)];
    const tools = stored ? allTools(stored.content.tools, call.tools) : call.tools;
    return new Source(this, flags, tools, summary, undefined, fields);
  }

  private flagsOf(
    { raw, trusted, envelope, addressless }: Facts,
    { privateRecord }: Summary,
    isField: boolean,
  ): number {
    const flags = DATA | UNASKED | (raw ? RAW : 0);
    if (trusted) return flags;
    if (envelope)
      return flags | UNTRUSTED | (isField && !addressless && this.author?.authenticated === false ? UNVERIFIED : 0);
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
