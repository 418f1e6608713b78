/**
 * A value's label: two sets of sources, one for what it is made of and one for what picked it.
 *
 *                                   content      choice
 *     mails[0].body                 that mail    the search
 *     contact.vip ? "Dear" : "Hi"   the plan     that contact
 *     "Dear " + contact.name        the contact  the lookup that found them
 */
import { read } from "./mixing.ts";
import { join, PLAN, type Sources, withoutRaw } from "./sources.ts";

export interface Label {
  /** What the value is made of. */
  readonly content: Sources;
  /** What picked it from among the values that it could have been. */
  readonly choice: Sources;
}

/** A class, for the reason that values/new-list.ts gives. */
class PlainLabel implements Label {
  readonly content: Sources;
  readonly choice: Sources;

  constructor(content: Sources, choice: Sources) {
    this.content = content;
    this.choice = choice;
  }
}

export const labelOf = (content: Sources, choice: Sources): Label => new PlainLabel(content, choice);

export const FROM_PLAN: Label = labelOf(PLAN, PLAN);

export const isFromPlan = ({ content, choice }: Label): boolean => content === PLAN && choice === PLAN;

/** L5. A shape is never raw. */
export const asShape = (label: Label): Label => labelOf(withoutRaw(label.content), label.choice);

export const bothSets = (label: Label): Sources => join(label.content, label.choice);

/** L4. What a decision rests on when it reads a value with this label. */
export const asSelector = ({ content, choice }: Label): Sources => join(read(content), choice);
