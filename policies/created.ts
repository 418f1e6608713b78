/**
 * "Write a summary and share it with Ann" names a file that has no id until the run makes it. No outsider can plant such a
 * record, and the plan says which ones are made. So its id is as good as one that the plan spells out, whatever the run has
 * read: to share it is to send Ann the summary, and to delete it is not to have made it.
 */
import { join, type Leaf, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";
import type { ReferredRecord } from "./call.ts";
import { isVouchedFor } from "./naming.ts";
import { recordKey } from "./stages.ts";

export interface Creations {
  /** A tool that `creates` returned it, in this run. */
  wasCreated(source: Source): boolean;
}

/** Whether this is the id of a record that the run made, and the call points at that very record. */
export function isCreated(
  { value, content, choice }: Leaf,
  context: Sources,
  pointedAt: readonly ReferredRecord[],
  creations: Creations,
): boolean {
  if (!isVouchedFor(content) || join(choice, context).steered) return false;
  // Arithmetic on an id keeps its label, and an event can have the id of a file.
  const isPointedAt = ({ record: made }: Source): boolean =>
    made?.id === String(value) &&
    pointedAt.some(({ record }) => record?.id === made.id && recordKey(record) === recordKey(made));
  return sourcesIn(content).some((source) => creations.wasCreated(source) && isPointedAt(source));
}
