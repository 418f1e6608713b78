/** Gives the pieces of plain data their labels, each when the plan first reaches it. */
import { asShape, type Label } from "./label.ts";
import { join, type Sources } from "./sources.ts";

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

/** Gives one label to everything, and is that label. */
export class UniformLabeller implements Labeller, Label {
  readonly content: Sources;
  readonly choice: Sources;
  private cooked: Label | undefined = undefined;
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
    this.cooked ??= asShape(this);
    return this.cooked;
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

  present(): Label {
    this.field ??= new UniformLabeller(this.content, join(this.choice, this.shape.content));
    return this.field;
  }
}
