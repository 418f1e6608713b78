/** L10. Labels that outlive their run. */
import type { Readers, RecordFacts, StoredLabel, StoredSources } from "./facts.ts";
import type { Label } from "./label.ts";
import { secretSource, storedSource } from "./new-sources.ts";
import type { Origin } from "./provenance.ts";
import { isPublic } from "./readers.ts";
import { join, PLAN, type Sources } from "./sources.ts";
import { GROWN, KEPT, TEXT, VARIABLE } from "./summary.ts";
import { recordsOf, sourcesIn } from "./walk.ts";

/** A variable made from more sources than this forgets its records, and so vouches for no recipient. */
const REMEMBERED_SOURCES = 128;

function summarise(set: Sources, restrictedTo: Readers, records: readonly RecordFacts[] = []): StoredSources {
  const { flags, readers, askers, mayLearnAnswer: steeredReaders, author, tools } = set;
  const limit = isPublic(restrictedTo) ? {} : { restrictedTo };
  return { flags, readers, askers, steeredReaders, ...limit, ...(author && { author }), tools, records };
}

const summariseLabel = ({ content, choice }: Label, records?: readonly RecordFacts[]): StoredLabel => ({
  content: summarise(content, content.contentRestrictedTo, records),
  choice: summarise(choice, choice.restrictedTo),
});

/**
 * L25. The content of a value that is about to be stored. No later run knows what a kept count in it counts, so it asks as
 * the outsider's text in `history` does, and has no other readers than the history.
 */
export function contentToStore({ content, choice }: Label, history: Sources): Sources {
  const isKept =
    (choice.flags & KEPT) !== 0 ||
    (choice.built && ((choice.flags & GROWN) !== 0 || (content.public && !choice.public)));
  if (!isKept) return content;
  const { flags, readers, askers } = history;
  const counted = { flags: flags & TEXT, readers, askers, steeredReaders: readers, tools: [], records: [] };
  return join(content, restore(counted));
}

/** For what a tool stores. It keeps no records: a name in the CRM must not make its author a valid recipient. */
export const storeLabel = (label: Label): StoredLabel => summariseLabel(label);

/** The label of text that the user entered, and that nobody else may read. */
export const STORED_BY_USER: StoredLabel = storeLabel({ content: secretSource(0), choice: PLAN });

export function storeVariableLabel(label: Label): StoredLabel {
  const sources = sourcesIn(label.content, { limit: REMEMBERED_SOURCES });
  const records = sources.length < REMEMBERED_SOURCES ? recordsOf(sources) : [];
  return summariseLabel(label, records);
}

/** `tool` is the one whose result brings the label back. */
export function restore(stored: StoredSources, tool?: string): Sources {
  const onlyThePlan = stored.flags === 0 && stored.readers === "public";
  return onlyThePlan ? PLAN : storedSource({ kind: "stored", ...(tool !== undefined && { tool }) }, stored);
}

/** What a tool may ask of one half of a stored label. */
export function factsOfStored(stored: StoredSources): Pick<Sources, "outsiderText" | "answersOutsider"> {
  const { outsiderText, answersOutsider } = restore(stored);
  return { outsiderText, answersOutsider };
}

export function restoreVariableLabel(variableId: string, { content, choice }: StoredLabel): Label {
  const origin: Origin = { kind: "variable", variableId, records: content.records };
  return { content: storedSource(origin, content, VARIABLE), choice: restore(choice) };
}

/** An argument that is stored for a later call keeps its records, as a variable does, so their members stay valid recipients. */
export function restoreArgumentLabel({ content, choice }: StoredLabel): Label {
  const { records } = content;
  const restored = records.length === 0 ? restore(content) : storedSource({ kind: "stored", records }, content);
  return { content: restored, choice: restore(choice) };
}
