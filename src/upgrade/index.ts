/**
 * Brings what an older version stored up to today's form, as it is read. Nothing is rewritten, since the rows are sealed
 * and a journal file is its owner's. Every reader of stored runs and variables comes through here.
 *
 * In version 1 the runtime knew mail: a record of the kind `mail` had its readers as participants, and rules matched the
 * built-in tools by name. Today both are declared, so this step adds the declarations that were implied.
 */
import type { Labelling, RecordFacts } from "../../interpreter/labels/facts.ts";
import { builtinTools } from "../packs/index.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { CallRecord, OutputPart, StoredVariable } from "../runs/run.ts";
import type { ToolSignature } from "../tools/tool.ts";

/** `JOURNAL_VERSION` at the time of writing. The service stored none with version 1. */
export interface Versioned {
  readonly version?: number;
}

const impliesMail = ({ version = 1 }: Versioned): boolean => version === 1;

function labellingWithMembers(labels: Labelling): Labelling {
  const { record, items, fields } = labels;
  const eachField = Object.entries(fields ?? {}).map(([name, field]) => [name, labellingWithMembers(field)]);
  return {
    ...labels,
    ...(record?.kind === "mail" && { members: "readers" }),
    ...(items && { items: items.map(labellingWithMembers) }),
    ...(fields && { fields: Object.fromEntries(eachField) }),
  };
}

const recordWithMembers = (record: RecordFacts): RecordFacts =>
  record.kind === "mail" && record.readers !== "public" ? { ...record, members: record.readers } : record;

function variableWithMembers(variable: StoredVariable): StoredVariable {
  const { content, choice } = variable.label;
  return { ...variable, label: { content: { ...content, records: content.records.map(recordWithMembers) }, choice } };
}

function entryWithMembers(entry: JournalEntry): JournalEntry {
  if ((entry.type === "input" || entry.type === "extraction") && entry.variable)
    return { ...entry, variable: variableWithMembers(entry.variable) };
  if (entry.type === "result" && entry.answer.kind === "value")
    return { ...entry, answer: { ...entry.answer, labels: labellingWithMembers(entry.answer.labels) } };
  if (entry.type !== "verdict" || !entry.resolution.refers) return entry;
  const refers = entry.resolution.refers.map((reference) =>
    reference.labels ? { ...reference, labels: labellingWithMembers(reference.labels) } : reference,
  );
  return { ...entry, resolution: { ...entry.resolution, refers } };
}

/** What the tool declared then still holds. The built-in tool of its name says what could not yet be declared. */
function withImpliedDeclarations(recorded: ToolSignature): ToolSignature {
  const today = builtinTools.find(({ name }) => name === recorded.name)?.signature;
  if (!today) return recorded;
  const [then, now] = [recorded.audience, today.audience];
  const audience = typeof then === "object" && typeof now === "object" ? { ...now, ...then } : then;
  return { ...today, ...recorded, audience };
}

export const upgradeEntries = (entries: readonly JournalEntry[], written: Versioned): JournalEntry[] =>
  impliesMail(written) ? entries.map(entryWithMembers) : [...entries];

export const upgradeTools = (tools: readonly ToolSignature[], written: Versioned): readonly ToolSignature[] =>
  impliesMail(written) ? tools.map(withImpliedDeclarations) : tools;

export const upgradeVariable = ({ version, ...variable }: StoredVariable & Versioned): StoredVariable =>
  impliesMail({ version }) ? variableWithMembers(variable) : variable;

interface ParkedReply {
  readonly calls: readonly Pick<CallRecord, "held">[];
  readonly output: readonly OutputPart[];
}

/** Version 1 did not say which of a proposal's output came after a held call, so any of it may have. */
export function upgradeParkedReply<Reply extends ParkedReply>(reply: Reply, { version = 1 }: Versioned): Reply {
  if (version > 1 || !reply.calls.some(({ held }) => held)) return reply;
  return { ...reply, output: reply.output.map((part) => ({ ...part, provisional: true })) };
}
