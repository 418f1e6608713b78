/**
 * L7. Gives the pieces of plain data their labels, each when the plan first reaches it. For a tool's result, that means
 * finding which piece of the tool's declaration covers it.
 */
import type { Facts, Labelling, StoredLabel } from "./facts.ts";
import { asSelector, asShape, bothSets, FROM_PLAN, type Label, labelOf } from "./label.ts";
import { joinContent } from "./mixing.ts";
import { type CallFacts, DeclaredRecord } from "./new-sources.ts";
import { join, PLAN, type Sources } from "./sources.ts";
import { restore } from "./stored.ts";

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
  readonly declaredKeys: readonly string[];
  /** The label of a primitive field, with what its presence rests on in its choice. Nothing if that takes longer. */
  present(key: string): Label | undefined;
}

/** Gives one label to everything, and is that label. */
export class UniformLabeller implements Labeller, Label {
  readonly content: Sources;
  readonly choice: Sources;
  private knownShape: Label | undefined = undefined;
  private field: Label | undefined = undefined;

  constructor(content: Sources, choice: Sources) {
    this.content = content;
    this.choice = choice;
  }

  get own(): Label {
    return this;
  }

  get reference(): Label {
    return this;
  }

  get shape(): Label {
    this.knownShape ??= asShape(this);
    return this.knownShape;
  }

  child(): Labeller {
    return this;
  }

  keyLabel(): Label {
    return this;
  }

  declares(): boolean {
    return false;
  }

  get declaredKeys(): readonly string[] {
    return [];
  }

  present(): Label {
    this.field ??= new UniformLabeller(this.content, join(this.choice, this.shape.content));
    return this.field;
  }
}

type Part = NonNullable<Labelling["parts"]>[number];

const isStructured = ({ shape, parts, fields, items, presence }: Labelling): boolean =>
  Boolean(shape ?? parts ?? fields ?? items ?? presence);

const withDecision = (set: Sources, { content, choice }: StoredLabel, tool: string | undefined): Sources =>
  join(set, asSelector(labelOf(restore(content, tool), restore(choice, tool))));

/** `neverNull` says that the tool always returns an object here, and never a null. */
export function labellerFor(labelling: Labelling, call: CallFacts, neverNull = false, isItem = false): Labeller {
  const labeller = new RecordLabeller(labelling, call, neverNull, isItem);
  return isStructured(labelling) ? labeller : labeller.rest;
}

/** The pieces of a record, apart from the parts, which go by their index. */
const [REST, SHAPE] = [-1, -2];

/** The labeller of one piece, in a list of those that the plan has reached. */
class PieceLabeller extends UniformLabeller {
  readonly piece: number;
  readonly earlier: PieceLabeller | undefined;

  constructor(content: Sources, choice: Sources, piece: number, earlier: PieceLabeller | undefined) {
    super(content, choice);
    this.piece = piece;
    this.earlier = earlier;
  }
}

export class RecordLabeller extends DeclaredRecord implements Labeller {
  private readonly neverNull: boolean;
  private reached: PieceLabeller | undefined = undefined;

  constructor(labelling: Labelling, call: CallFacts, neverNull = false, isItem = false) {
    super(labelling, call, isItem);
    this.neverNull = neverNull;
  }

  /** Labels whatever no part covers. */
  get rest(): UniformLabeller {
    return this.labellerOf(REST);
  }

  get own(): Label {
    return this.rest;
  }

  /** That there is a record or a list here at all, and not a null, is data too. */
  get reference(): Label {
    const { presence } = this.labelling;
    const restricted = presence?.restricted || this.labelling.restricted;
    if (presence) return labelOf(PLAN, bothSets(labellerFor({ ...presence, restricted }, this.call).own));
    if (this.neverNull) return FROM_PLAN;
    return labelOf(PLAN, bothSets(this.labelling.parts ? this.own : this.shape));
  }

  get shape(): Label {
    return this.labellerOf(this.labelling.shape ? SHAPE : REST).shape;
  }

  /** The whole record, as a call that refers to it sends it. */
  get whole(): Label {
    const { parts = [], fields = {}, items = [] } = this.labelling;
    const nested = [...Object.values(fields), ...items].map((inner) => new RecordLabeller(inner, this.call).whole);
    return [...parts.map((_, index) => this.labellerOf(index)), this.shape, ...nested].reduce(
      (all, next) => ({ content: join(all.content, next.content), choice: join(all.choice, next.choice) }),
      this.own,
    );
  }

  child(key: string | number): Labeller {
    const { fields, items, onlyObjects } = this.labelling;
    const isItem = typeof key === "number";
    const inner = isItem ? items?.[key] : fields && Object.hasOwn(fields, key) && fields[key];
    if (inner) return labellerFor(inner, this.call, onlyObjects && isItem, isItem);
    return this.labellerOf(this.pieceWith(key));
  }

  /** A part's fields are named by the tool's declaration. Any other key may be data. */
  keyLabel(key: string): Label {
    return this.declares(key) ? FROM_PLAN : this.own;
  }

  declares(key: string): boolean {
    return this.pieceWith(key) !== REST;
  }

  get declaredKeys(): readonly string[] {
    return this.labelling.parts?.flatMap(({ fields }) => fields) ?? [];
  }

  present(key: string): Label | undefined {
    const piece = this.labelling.fields ? REST : this.pieceWith(key);
    return piece === REST ? undefined : this.labellerOf(piece);
  }

  private pieceWith(key: string | number): number {
    const { parts = [] } = this.labelling;
    for (let index = 0; index < parts.length; index++) {
      const { fields } = parts[index] as Part;
      for (let at = 0; at < fields.length; at++) {
        if (fields[at] === key) return index;
      }
    }
    return REST;
  }

  private labellerOf(piece: number): UniformLabeller {
    let { reached } = this;
    while (reached !== undefined && reached.piece !== piece) reached = reached.earlier;
    return reached === undefined ? this.reach(piece) : reached;
  }

  private reach(piece: number): PieceLabeller {
    const { labelling } = this;
    const part = piece < 0 ? undefined : labelling.parts?.[piece];
    const facts = part ?? (piece === SHAPE ? (labelling.shape as Facts) : labelling);
    const { stored, decidedBy } = facts;
    const readers = piece === REST ? undefined : facts.readers;
    const source = this.source(facts, readers, piece === (labelling.shape ? SHAPE : REST), part?.fields);
    const { tool } = this.call.origin;
    const written = stored ? restore(stored.choice, tool) : PLAN;
    const choice = decidedBy ? decidedBy.reduce((set, label) => withDecision(set, label, tool), written) : written;
    this.reached = new PieceLabeller(joinContent(source, this.call.argumentContent), choice, piece, this.reached);
    return this.reached;
  }
}
