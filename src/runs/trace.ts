/** Describes labels by id and never by value, for the audit log and the dashboard. */
import { type Label, type Source, type Sources, sourcesIn } from "../../interpreter/index.ts";
import { domainOf } from "../../policies/addresses.ts";
import { isSourceEmail } from "../../policies/specified.ts";
import type { LabelTrace, SourcesTrace, SourceTrace } from "./journal.ts";

const MOST_SOURCES = 12;
/** Bounds the work for each call, so that a trace costs the same however much data the run has seen. */
const EFFORT = 400;

export class Tracer {
  private readonly ids = new Map<Source, string>();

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

  private source(source: Source): SourceTrace {
    const { origin, record, fields, trusted, raw, steered, author } = source;
    const id = origin.variableId ?? this.ids.get(source) ?? `s${this.ids.size + 1}`;
    if (!origin.variableId) this.ids.set(source, id);
    const { kind, tool, step, line } = origin;
    const senderDomain = author?.address.includes("@") ? domainOf(author.address) : undefined;
    const named = record && { kind: record.kind, id: record.id };
    return {
      id,
      kind,
      tool,
      record: named,
      fields,
      step,
      line,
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

/** The latest mail that these sources are made from. */
export function mailIn(set: Sources): string | undefined {
  const records = sourcesIn(set, { effort: EFFORT }).flatMap(({ record, origin }) => record ?? origin.records ?? []);
  return records.find(isSourceEmail)?.id;
}
