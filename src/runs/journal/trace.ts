/** Describes labels by id and never by value, for the audit log and the dashboard. */
import { type Label, type Source, type Sources, sourcesIn } from "../../../interpreter/index.ts";
import { domainOf } from "../../../policies/addresses.ts";
import { isOrigin } from "../../../policies/origins.ts";
import { isSourceEmail } from "../../../policies/specified.ts";
import type { JournalEntry, LabelTrace, SourcesTrace, SourceTrace } from "./entries.ts";

/** An account names a person, so a trace keeps nothing of it. */
export function siteOf(author: string): string | undefined {
  if (author.includes("@")) return domainOf(author);
  return isOrigin(author) ? author : undefined;
}

const MOST_SOURCES = 12;
/** Bounds the work for each call, so that a trace costs the same however much data the run has seen. */
const EFFORT = 400;

function setsIn(entry: JournalEntry): SourcesTrace[] {
  if (entry.type === "extraction") return [entry.trace.content, entry.trace.choice];
  if (entry.type !== "verdict") return [];
  return [entry.trace.context, ...Object.values(entry.trace.args).flatMap(({ content, choice }) => [content, choice])];
}

type Described = Pick<SourceTrace, "kind" | "step" | "line" | "turn" | "record" | "fields">;

const descriptionOf = ({ kind, step, line, turn, record, fields }: Described): string =>
  JSON.stringify([kind, step, line, turn, record?.kind, record?.id, fields]);

export class Tracer {
  private readonly ids = new Map<Source, string>();
  /** A resumed run gives its sources the ids that they have in its journal, and numbers new ones on from there. */
  private readonly pastIds = new Map<string, Set<string>>();
  private lastNumber = 0;

  constructor(past: readonly JournalEntry[]) {
    for (const source of past.flatMap(setsIn).flatMap((set) => set.sources)) {
      if (source.kind === "variable") continue;
      const description = descriptionOf(source);
      this.pastIds.set(description, (this.pastIds.get(description) ?? new Set<string>()).add(source.id));
      this.lastNumber = Math.max(this.lastNumber, Number(source.id.slice(1)));
    }
  }

  label({ content, choice }: Label): LabelTrace {
    return { content: this.sources(content), choice: this.sources(choice) };
  }

  sources(set: Sources): SourcesTrace {
    const found = sourcesIn(set, { throughVariables: false, limit: MOST_SOURCES + 1, effort: EFFORT });
    const sources = found.slice(0, MOST_SOURCES).map((source) => this.source(source));
    return {
      trusted: set.trusted,
      public: set.public,
      raw: set.raw,
      steered: set.steered,
      sources,
      more: found.length > MOST_SOURCES,
    };
  }

  private newId(source: Source): string {
    const { origin, record, fields } = source;
    const unclaimed =
      this.pastIds.size > 0 ? this.pastIds.get(descriptionOf({ ...origin, record, fields })) : undefined;
    const [id = `s${++this.lastNumber}`] = unclaimed ?? [];
    unclaimed?.delete(id);
    this.ids.set(source, id);
    return id;
  }

  private source(source: Source): SourceTrace {
    const { origin, record, fields, trusted, raw, steered, author } = source;
    const id = origin.variableId ?? this.ids.get(source) ?? this.newId(source);
    const { kind, tool, step, line, round, turn } = origin;
    const senderDomain = author && siteOf(author.address);
    const named = record && { kind: record.kind, id: record.id };
    return {
      id,
      kind,
      tool,
      record: named,
      fields,
      step,
      line,
      round: round || undefined,
      turn,
      trusted,
      raw,
      steered,
      public: source.public,
      senderDomain,
    };
  }
}

/** The ids of the variables that these sources hold directly. */
export function variablesIn(set: Sources): string[] {
  const found = sourcesIn(set, { where: (node) => node.extracted, throughVariables: false });
  return [...new Set(found.flatMap(({ origin }) => origin.variableId ?? []))].reverse();
}

/** For the audit log's `source_email_id`: the latest that these sources are made from. */
export function sourceEmailIn(set: Sources): string | undefined {
  const records = sourcesIn(set, { effort: EFFORT }).flatMap(({ record, origin }) => record ?? origin.records ?? []);
  return records.find(isSourceEmail)?.id;
}
