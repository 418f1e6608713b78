/** L23. Sets of sources, written out for a later turn and read back there. */
import type { Readers } from "../labels/facts.ts";
import type { Provenance } from "../labels/provenance.ts";
import { USER_ALONE } from "../labels/readers.ts";
import { isSource, type Source, StandIn } from "../labels/set.ts";
import { newSource, PLAN, Sources } from "../labels/sources.ts";
import { type Identity, PLACEHOLDER, SEVERAL, type Summary } from "../labels/summary.ts";
import {
  type CarriedIdentity,
  type CarriedNode,
  type CarriedProvenance,
  type CarriedSets,
  type CarriedSummary,
  PLAN_INDEX,
} from "./format.ts";

/**
 * A set of more nodes, such as what ranked a whole mailbox, becomes one stored source with the same flags and summary. No
 * rule is the more lenient for that: those that walk a set look there for a record that would excuse a call.
 */
const MOST_NODES = 128;

function isLarge(set: Sources): boolean {
  const reached = new Set([set]);
  for (const node of reached) {
    if (node instanceof StandIn) return true;
    const { left, right } = node;
    if (left) reached.add(left);
    if (right) reached.add(right);
    if (reached.size > MOST_NODES) return true;
  }
  return false;
}

/** Gives each key the index of its entry in a list, which is made when the key is first seen. */
class Table<Key, Entry> {
  readonly entries: Entry[] = [];
  characters = 0;
  private readonly indexes = new Map<Key, number>();

  indexOf(key: Key, makeEntry: () => Entry): number {
    let index = this.indexes.get(key);
    if (index === undefined) {
      const entry = makeEntry();
      this.characters += JSON.stringify(entry).length;
      index = this.entries.push(entry) - 1;
      this.indexes.set(key, index);
    }
    return index;
  }
}

export class SetWriter {
  /** The sources of records that it has written. */
  readonly recordSources: Source[] = [];
  private readonly summaries = new Table<Summary, CarriedSummary>();
  private readonly provenances = new Table<object, CarriedProvenance>();
  private readonly nodes = new Table<Sources, CarriedNode>();
  private readonly unnamedRecords: Map<Identity, number>;

  /** A turn's writers share `unnamedRecords`, so that two of its names can be known to hold one record. */
  constructor(unnamedRecords: Map<Identity, number>) {
    this.unnamedRecords = unnamedRecords;
  }

  get sets(): CarriedSets {
    return { summaries: this.summaries.entries, provenances: this.provenances.entries, nodes: this.nodes.entries };
  }

  get characters(): number {
    return this.summaries.characters + this.provenances.characters + this.nodes.characters;
  }

  write(set: Sources, isKnownToBeSmall = false): number {
    if (set === PLAN) return PLAN_INDEX;
    return this.nodes.indexOf(set, () => {
      const { flags, tools, left, right } = set;
      // A later turn is not waiting for this one's calls.
      const node = { flags: flags & ~PLACEHOLDER, tools, summary: this.summary(set.summary) };
      if (!isKnownToBeSmall && isLarge(set))
        return { ...node, provenance: this.provenance({ origin: { kind: "stored" } }) };
      const operands = { left: left && this.write(left, true), right: right && this.write(right, true) };
      if (!isSource(set)) return { ...node, ...operands };
      if (set.record) this.recordSources.push(set);
      return { ...node, ...operands, provenance: this.provenance(set.provenance), fields: set.fields };
    });
  }

  /** A step or a line would be taken for one of the later run's. */
  private provenance(provenance: Provenance): number {
    return this.provenances.indexOf(provenance, () => {
      const { step: _step, line: _line, round: _round, ...origin } = provenance.origin;
      return { origin, record: provenance.record };
    });
  }

  private summary(summary: Summary): number {
    return this.summaries.indexOf(summary, () => ({
      readers: summary.readers,
      askers: summary.askers,
      steeredReaders: summary.steeredReaders,
      restrictedTo: summary.restrictedTo,
      contentRestrictedTo: summary.contentRestrictedTo,
      author: summary.author,
      privateRecord: this.identity(summary.privateRecord),
      untrustedRecord: this.identity(summary.untrustedRecord),
      textRecord: this.identity(summary.textRecord),
      textReaders: summary.textReaders,
      conversation: this.identity(summary.conversation),
    }));
  }

  private identity(record: Identity | undefined): CarriedIdentity | undefined {
    if (record === undefined || record === SEVERAL) return record && "several";
    if (record.id !== undefined) return { kind: record.kind, id: record.id };
    if (!this.unnamedRecords.has(record)) this.unnamedRecords.set(record, this.unnamedRecords.size);
    return this.unnamedRecords.get(record);
  }
}

const readersFrom = (readers: Readers): Readers => (readers.length === 0 ? USER_ALONE : readers);

/** Gives the set at each index. All that is read of one turn shares `unnamedRecords`. */
export function readSets(
  sets: CarriedSets,
  turn: number,
  unnamedRecords: Map<number, Identity>,
): (index: number) => Sources {
  function identity(record: CarriedIdentity | undefined): Identity | undefined {
    if (typeof record !== "number") return record === "several" ? SEVERAL : record;
    if (!unnamedRecords.has(record)) unnamedRecords.set(record, {});
    return unnamedRecords.get(record);
  }
  const summaries = sets.summaries.map(
    (summary): Summary => ({
      readers: readersFrom(summary.readers),
      privateRecord: identity(summary.privateRecord),
      author: summary.author,
      untrustedRecord: identity(summary.untrustedRecord),
      askers: readersFrom(summary.askers),
      textRecord: identity(summary.textRecord),
      textReaders: readersFrom(summary.textReaders ?? summary.readers),
      steeredReaders: readersFrom(summary.steeredReaders),
      conversation: identity(summary.conversation),
      restrictedTo: readersFrom(summary.restrictedTo),
      contentRestrictedTo: readersFrom(summary.contentRestrictedTo),
    }),
  );
  const provenances = sets.provenances.map(({ origin, record }) => ({ origin: { turn, ...origin }, record }));
  const nodes: Sources[] = [];
  function setAt(index: number): Sources {
    const set = index === PLAN_INDEX ? PLAN : nodes[index];
    if (set === undefined) throw new TypeError("An earlier turn's value names a label that it does not hold.");
    return set;
  }
  for (const { flags, tools, summary, left, right, provenance, fields } of sets.nodes) {
    const [first, second] = [left, right].map((index) => (index === undefined ? undefined : setAt(index)));
    const known = summaries[summary] as Summary;
    const from = provenance === undefined ? undefined : provenances[provenance];
    nodes.push(
      from ? newSource(from, flags, tools, known, first, fields) : new Sources(flags, tools, known, first, second),
    );
  }
  return setAt;
}
