/** Turns what a tool declares about its result into sources, each made when the plan first reaches it. */
import type { Facts, Labelling, Readers, RecordFacts, StoredLabel } from "./facts.ts";
import { asSelector, FROM_PLAN, type Label } from "./label.ts";
import { isPublic, USER_ALONE } from "./readers.ts";
import {
  blend,
  DATA,
  type Identity,
  markSteered,
  type Origin,
  PLAN,
  RAW,
  Source,
  type Sources,
  TEXT,
  UNASKED,
  UNTRUSTED,
  union,
  withoutRaw,
} from "./sources.ts";
import { restore, restoreInto } from "./stored.ts";

/** Labels one piece of plain data, and hands out the labellers of its parts. */
export interface Labeller {
  /** The label of the piece if it is a primitive. */
  readonly own: Label;
  /** If it is a container: the labels of the reference to it, and of its shape. */
  readonly reference: Label;
  readonly shape: Label;
  child(key: string | number): Labeller;
  keyLabel(key: string): Label;
  /** Whether the tool labels this field by name. Its label then also covers whether it is there. */
  declares(key: string): boolean;
  /** The label of a primitive field, with what its presence rests on in its choice. Nothing if that takes longer. */
  present(key: string): Label | undefined;
}

/** Gives one label to everything. */
export class UniformLabeller implements Labeller {
  readonly own: Label;
  private cooked: Label | undefined = undefined;
  private field: Label | undefined = undefined;

  constructor(label: Label) {
    this.own = label;
  }

  get reference(): Label {
    return this.own;
  }

  get shape(): Label {
    this.cooked ??= { content: withoutRaw(this.own.content), choice: this.own.choice };
    return this.cooked;
  }

  child(): Labeller {
    return this;
  }

  keyLabel(): Label {
    return this.own;
  }

  declares(): boolean {
    return false;
  }

  present(): Label {
    if (this.field === undefined) {
      const { content, choice } = this.own;
      this.field = { content, choice: union(choice, this.shape.content) };
    }
    return this.field;
  }
}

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

type Part = NonNullable<Labelling["parts"]>[number];

const isStructured = ({ shape, parts, fields, items }: Labelling): boolean =>
  Boolean(shape ?? parts ?? fields ?? items);

const withDecision = (set: Sources, { content, choice }: StoredLabel): Sources =>
  union(set, asSelector({ content: restore(content), choice: restore(choice) }));

/** `certain` says that the tool always returns an object here, and never a null. */
export function labellerFor(labelling: Labelling, call: CallFacts, certain = false): Labeller {
  const labeller = new RecordLabeller(labelling, call, certain);
  return isStructured(labelling) ? labeller : labeller.rest;
}

export class RecordLabeller implements Labeller {
  readonly record: RecordFacts | undefined;
  private readonly labelling: Labelling;
  private readonly call: CallFacts;
  private readonly certain: boolean;
  private readonly readers: Readers;
  private readonly identity: Identity;
  private partLabellers: UniformLabeller[] | undefined = undefined;
  private restLabeller: UniformLabeller | undefined = undefined;
  private shapeLabel: Label | undefined = undefined;

  constructor(labelling: Labelling, call: CallFacts, certain = false) {
    const { record, author } = labelling;
    this.labelling = labelling;
    this.call = call;
    this.certain = certain;
    this.readers = this.readersIn(labelling) ?? USER_ALONE;
    this.record = record && { kind: record.kind, id: record.id, readers: this.readers, author };
    this.identity = this.record ?? {};
  }

  /** Labels whatever no part covers. */
  get rest(): UniformLabeller {
    this.restLabeller ??= new UniformLabeller(this.labelOf(this.labelling, this.readers));
    return this.restLabeller;
  }

  get own(): Label {
    return this.rest.own;
  }

  /** That there is a record or a list here at all, and not a null, is data too. */
  get reference(): Label {
    if (this.certain) return FROM_PLAN;
    const { content, choice } = this.labelling.parts ? this.own : this.shape;
    return { content: PLAN, choice: union(content, choice) };
  }

  get shape(): Label {
    const { shape } = this.labelling;
    this.shapeLabel ??= shape ? new UniformLabeller(this.partLabel(shape)).shape : this.rest.shape;
    return this.shapeLabel;
  }

  /** The whole record, as a call that refers to it sends it. */
  get whole(): Label {
    const { parts = [], fields = {}, items = [] } = this.labelling;
    const nested = [...Object.values(fields), ...items].map((inner) => new RecordLabeller(inner, this.call).whole);
    return [...parts.map((_, index) => this.part(index).own), this.shape, ...nested].reduce(
      (all, next) => ({ content: union(all.content, next.content), choice: union(all.choice, next.choice) }),
      this.own,
    );
  }

  child(key: string | number): Labeller {
    const { fields, items, onlyObjects } = this.labelling;
    const inner = typeof key === "number" ? items?.[key] : fields && Object.hasOwn(fields, key) && fields[key];
    if (inner) return labellerFor(inner, this.call, onlyObjects && typeof key === "number");
    const index = this.partIndex(key);
    return index < 0 ? this.rest : this.part(index);
  }

  /** A part's fields are named by the tool's declaration. Any other key may be data. */
  keyLabel(key: string): Label {
    return this.declares(key) ? FROM_PLAN : this.own;
  }

  declares(key: string): boolean {
    return this.partIndex(key) >= 0;
  }

  present(key: string): Label | undefined {
    const index = this.labelling.fields ? -1 : this.partIndex(key);
    return index < 0 ? undefined : this.part(index).own;
  }

  private partIndex(key: string | number): number {
    const { parts = [] } = this.labelling;
    for (let index = 0; index < parts.length; index++) {
      const { fields } = parts[index] as Part;
      for (let at = 0; at < fields.length; at++) {
        if (fields[at] === key) return index;
      }
    }
    return -1;
  }

  private part(index: number): UniformLabeller {
    const parts = this.labelling.parts as readonly Part[];
    const part = parts[index] as Part;
    this.partLabellers ??= new Array(parts.length);
    this.partLabellers[index] ??= new UniformLabeller(this.partLabel(part, part.fields));
    return this.partLabellers[index];
  }

  private partLabel(facts: Facts, fields?: readonly string[]): Label {
    return this.labelOf(facts, this.readersIn(facts) ?? this.readers, fields);
  }

  /** A tool in plain JavaScript can say anything here. What is neither a list nor `public` lets nobody read. */
  private readersIn({ readers }: Facts): Readers | undefined {
    if (readers === undefined || isPublic(readers)) return readers;
    return Array.isArray(readers) ? this.call.readersOf(readers) : USER_ALONE;
  }

  private labelOf(facts: Facts, readers: Readers, fields?: readonly string[]): Label {
    const { call } = this;
    const source = new Source(call.origin, this.record, fields);
    let choice = PLAN;
    if (facts.stored) {
      restoreInto(source, facts.stored.content, readers);
      source.tools = [...new Set([...source.tools, ...call.tools])].sort();
      choice = restore(facts.stored.choice);
    } else {
      this.declare(source, facts, readers);
    }
    if (call.asked) source.flags &= ~UNASKED;
    if (call.steered) markSteered(source);
    if (facts.decidedBy) choice = facts.decidedBy.reduce(withDecision, choice);
    return { content: blend(source, call.echoes), choice };
  }

  private declare(source: Source, facts: Facts, readers: Readers): void {
    const { author } = this.labelling;
    source.flags = DATA | UNASKED | (facts.raw ? RAW : 0);
    source.readers = readers;
    source.tools = this.call.tools;
    if (!isPublic(readers)) source.privateRecord = this.identity;
    if (facts.trusted) return;
    source.flags |= UNTRUSTED;
    source.author = author;
    if (facts.envelope) return;
    source.flags |= TEXT;
    source.textRecord = this.identity;
    source.askers = readers.length === 0 || author?.authenticated === false ? "public" : readers;
  }
}
