/** Turns what a tool declares about one record into sources. */
import type { Author, Facts, Labelling, Readers, RecordFacts, RecordName } from "./facts.ts";
import { isPublic, USER_ALONE } from "./readers.ts";
import { allTools, asSteered, type Origin, type Provenance, Source, type Sources } from "./sources.ts";
import { restoredFlags, restoredSummary } from "./stored.ts";
import { allSteered, DATA, type Identity, RAW, type Summary, summaryOf, TEXT, UNASKED, UNTRUSTED } from "./summary.ts";

/** What all the sources of one tool call have in common. */
export interface CallFacts {
  readonly origin: Origin;
  readonly tools: readonly string[];
  /** The content of the arguments, if the result may be made from them. */
  readonly echoes: Sources;
  readonly steered: boolean;
  /** A lookup by the user's own words returned it. */
  readonly asked: boolean;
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

function flagsOf({ raw, trusted, envelope }: Facts): number {
  const flags = DATA | UNASKED | (raw ? RAW : 0);
  if (trusted) return flags;
  return flags | UNTRUSTED | (envelope ? 0 : TEXT);
}

/** A record is the summary of its own sources. Few of a mailbox's are ever asked for their readers, so those wait. */
export class DeclaredRecord implements Provenance, Summary, Identity {
  readonly author: Author | undefined;
  private readonly name: RecordName | undefined;
  private readonly declared: Readers | undefined;
  private readonly call: CallFacts;
  private normalised: Readers | undefined = undefined;
  private facts: RecordFacts | undefined = undefined;

  constructor({ record, author, readers }: Labelling, call: CallFacts) {
    this.author = author;
    this.name = record;
    this.declared = readers;
    this.call = call;
  }

  get origin(): Origin {
    return this.call.origin;
  }

  get record(): RecordFacts | undefined {
    const { name, author } = this;
    this.facts ??= name && { kind: name.kind, id: name.id, readers: this.readers, author };
    return this.facts;
  }

  get kind(): string | undefined {
    return this.name?.kind;
  }

  get id(): string | undefined {
    return this.name?.id;
  }

  get readers(): Readers {
    this.normalised ??= readersFrom(this.declared, this.call);
    return this.normalised;
  }

  get privateRecord(): Identity | undefined {
    return isPublic(this.declared) ? undefined : this;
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

  /** A new source for a piece of the record. `readers` are the piece's own, if it has any. */
  source(facts: Facts, readers: Readers | undefined, fields?: readonly string[]): Source {
    const { call } = this;
    const { stored } = facts;
    let flags = stored ? restoredFlags(stored.content) : flagsOf(facts);
    let summary = readers === undefined ? this : this.readBy(readersFrom(readers, call));
    if (stored) summary = restoredSummary(stored.content, summary.readers);
    if (call.asked) flags &= ~UNASKED;
    if (call.steered) [flags, summary] = [asSteered(flags), allSteered(summary)];
    const tools = stored ? allTools(stored.content.tools, call.tools) : call.tools;
    return new Source(this, flags, tools, summary, undefined, fields);
  }

  private readBy(readers: Readers): Summary {
    const { author } = this;
    const privateRecord = isPublic(readers) ? undefined : this;
    return summaryOf({ readers, privateRecord, author, askers: askersAmong(readers, author), textRecord: this });
  }
}
