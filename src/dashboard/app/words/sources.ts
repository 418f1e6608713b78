import type { SourcesTrace, SourceTrace } from "../../../runs/journal/entries.ts";
import { shortId } from "./format.ts";
import type { Tone } from "./outcomes.ts";

export type Facts = Pick<SourcesTrace, "trusted" | "raw" | "steered" | "public">;

interface FactWords {
  readonly label: string;
  readonly tone: Tone;
  readonly meaning: string;
  holds(facts: Facts): boolean;
}

export const FACT_WORDS: readonly FactWords[] = [
  { label: "trusted", tone: "good", meaning: "No outsider could have written it.", holds: (facts) => facts.trusted },
  { label: "untrusted", tone: "warn", meaning: "An outsider could have written it.", holds: (facts) => !facts.trusted },
  { label: "private", tone: "plain", meaning: "Only certain people may read it.", holds: (facts) => !facts.public },
  {
    label: "raw",
    tone: "danger",
    meaning: "A mail's own words, which have not been through the quarantined model.",
    holds: (facts) => facts.raw,
  },
  {
    label: "steered",
    tone: "danger",
    meaning: "It may answer an outsider's question about data that they cannot read.",
    holds: (facts) => facts.steered,
  },
];

const MOST_NAMED = 3;

function listed(names: readonly (string | undefined)[]): string {
  const distinct = [...new Set(names)].filter(Boolean);
  const others = distinct.length - MOST_NAMED;
  return distinct.slice(0, MOST_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

/** Empty when no author is known. */
export const sendersOf = (sources: readonly SourceTrace[]): string =>
  listed(sources.map(({ trusted, senderDomain }) => (trusted ? undefined : senderDomain)));

const KIND_NAMES = {
  variable: "Extracted value",
  secret: "A secret in the request",
  steered: "An outsider's question of private data",
  stored: "Data that an earlier run stored",
} as const;

function nameOf({ kind, record, tool }: SourceTrace): string {
  if (kind !== "record") return KIND_NAMES[kind];
  return record ? record.kind.replace(/^./, (first) => first.toUpperCase()) : `Result of ${tool}`;
}

function kindOf(source: SourceTrace): string {
  return `${source.turn === undefined ? "" : `Turn ${source.turn + 1}: `}${nameOf(source)}`;
}

/** A line for each kind of source, such as `Mail 37276150, from customer.example`. None for what the plan alone made. */
export function describeSources({ sources, more }: SourcesTrace): string[] {
  const lines = [...new Set(sources.map(kindOf))].map((name) => {
    const alike = sources.filter((source) => kindOf(source) === name);
    const ids = listed(alike.map(({ kind, id, record }) => shortId(kind === "variable" ? id : (record?.id ?? ""))));
    const senders = sendersOf(alike);
    return [`${name} ${ids}`.trim(), senders && `from ${senders}`].filter(Boolean).join(", ");
  });
  return more ? [...lines, "Earlier sources, which the trace does not keep"] : lines;
}
