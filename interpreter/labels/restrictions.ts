/**
 * L7. The hard limit on a container of restricted records.
 *
 * The length of a list tells of every record in it, so as content it reaches only those who may read them all. But the
 * shape is also in the choice of each record that is picked from the list. There it reaches whoever may read any, so
 * that it keeps no record from its own readers.
 */
import type { Labelling, Readers } from "./facts.ts";
import { intersect, isPublic } from "./readers.ts";
import type { Summary } from "./summary.ts";

const NONE: readonly Labelling[] = [];

/** An entry that is no record may wrap some, as `{ score, file }` does. */
const wrappedIn = ({ record, items, fields }: Labelling): readonly Labelling[] =>
  record ? NONE : (items ?? Object.values(fields ?? {}));

const isRestricted = (entry: Labelling | null): boolean =>
  entry !== null && (Boolean(entry.restricted) || wrappedIn(entry).some(isRestricted));

function limitsOf(entry: Labelling): (Readers | undefined)[] {
  if (!isRestricted(entry)) return ["public"];
  return entry.restricted ? [entry.readers] : wrappedIn(entry).flatMap(limitsOf);
}

/** The declared readers of each record in a list, or in an object whose keys are data. Nothing if no record is restricted. */
export function limitsWithin({ items, fields, parts }: Labelling): (Readers | undefined)[] | undefined {
  const entries = items ?? (fields && !parts ? Object.values(fields) : undefined);
  return entries?.some(isRestricted) ? entries.flatMap(limitsOf) : undefined;
}

/** The limits of a source that has this one of its own, and is the shape of records with those. */
export function restrictions(own: Readers, within: readonly Readers[]): Partial<Summary> {
  const ofAny = within.length === 0 || within.some(isPublic) ? "public" : [...new Set(within.flat())].sort();
  return { restrictedTo: intersect(own, ofAny), contentRestrictedTo: within.reduce(intersect, own) };
}
