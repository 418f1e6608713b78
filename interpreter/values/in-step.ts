/**
 * L25. A list that a loop fills as `map` would.
 *
 *     for (const mail of mails) replies.push(replyTo(mail));
 *
 * If every turn left it one entry longer, and the loop came to the end of `mails`, then it is as long as `mails` and counts
 * nothing else. So until it changes, an index into it tests the length of `mails`. That every turn did so is one fixed
 * question, as `every` asks. A length that only comes out the same in the end would be a tally, so each turn is checked.
 * Neither the index nor the length of `mails` may rest on an outsider's text or on other state.
 */
import { type Label, labelOf } from "../labels/label.ts";
import { join, PLAN } from "../labels/sources.ts";
import { GROWN, KEPT, TEXT } from "../labels/summary.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray } from "./containers.ts";
import type { Heap, Value } from "./value.ts";

const filled = new WeakMap<Heap, { readonly shape: Label; readonly length: number; readonly source: Label }>();

const isPlain = ({ content, choice }: Label): boolean => ((content.flags | choice.flags) & (KEPT | GROWN | TEXT)) === 0;

const NONE: readonly PlanArray[] = [];

/** Call after each turn of the innermost loop, with what the call before gave. Returns the lists that have kept in step. */
export function stillInStep(turns: number, lists: readonly PlanArray[] = NONE): readonly PlanArray[] {
  const grown = turns === 1 ? machine.control.state.loop?.grown : undefined;
  const all = grown === undefined ? lists : [...grown].filter((place) => place instanceof PlanArray);
  return all.length === 0 ? NONE : all.filter(({ items }) => items.length === turns);
}

/** Call when the loop has come to the end of `source`. */
export function endInStep({ raw, choice }: Value, lists: readonly PlanArray[] = NONE): void {
  if (lists.length === 0 || !(raw instanceof PlanArray)) return;
  const source = labelOf(raw.shape.content, join(raw.shape.choice, choice));
  for (const list of isPlain(source) ? lists : NONE) {
    const { shape, items } = list;
    if (items.length !== raw.items.length || shape.content !== PLAN || shape.choice.flags & (KEPT | TEXT)) continue;
    filled.set(list, { shape, length: items.length, source });
  }
}

/** The shape that a key into this container tests. */
export function testedShape(container: Heap, key: Label): Label {
  const { shape } = container;
  const known = shape.choice.flags & GROWN && isPlain(key) ? filled.get(container) : undefined;
  return known?.shape === shape && known.length === (container as PlanArray).items.length ? known.source : shape;
}
