/** Traces a label to its sources, by the line that brought each into the run. */
import { join, type Label, PLAN, type Source, type Sources, sourcesIn } from "../../../interpreter/index.ts";
import type { Argument, Call, Recipient } from "../../../policies/index.ts";
import type { VerdictEntry } from "../../runs/journal/entries.ts";
import { briefJson, counted, shortened } from "../../util/brief.ts";
import { placeText } from "../stages.ts";
import { indented, linesOf, rulingText, section } from "../text.ts";
import { originOf, viewSources } from "../timeline/views.ts";
import { factsText } from "./wording.ts";

const MOST_RECORDS = 3;
const MOST_RECIPIENTS = 20;
const LONGEST_FIELDS = 50;
const LONGEST_CODE = 100;

const joined = (sets: readonly Sources[]): Sources => sets.reduce((all, set) => join(all, set), PLAN);

function grouped(sources: readonly Source[], keyOf: (source: Source) => string): Map<string, Source[]> {
  const groups = new Map<string, Source[]>();
  for (const source of sources) {
    const key = keyOf(source);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(source);
  }
  return groups;
}

/** In the order of the run. A steered source only wraps others, which the walk reaches too. */
function byOrigin(set: Sources, throughVariables: boolean, staged: boolean): Map<string, Source[]> {
  const sources = sourcesIn(set, { throughVariables }).filter(({ origin }) => origin.kind !== "steered");
  return grouped(
    sources.reverse().sort((a, b) => (a.origin.step ?? -1) - (b.origin.step ?? -1)),
    (source) => originOf(source, staged),
  );
}

function recordText(name: string, sources: readonly Source[]): string {
  const author = sources[0]?.record?.author;
  const fields = [...new Set(sources.flatMap((source) => source.fields ?? []))];
  const from = author && ` from ${author.address} (${author.authenticated ? "" : "not "}authenticated)`;
  return `${name}${from ?? ""}${fields.length > 0 ? `: ${shortened(fields.join(", "), LONGEST_FIELDS)}` : ""}`;
}

function recordLines(sources: readonly Source[]): string[] {
  const withRecords = sources.filter(({ record }) => record);
  const records = [...grouped(withRecords, ({ record }) => `${record?.kind} ${record?.id}`)];
  const lines = records.slice(0, MOST_RECORDS).map(([name, parts]) => recordText(name, parts));
  return records.length > MOST_RECORDS
    ? [...lines, `and ${counted(records.length - MOST_RECORDS, "more record")}`]
    : lines;
}

/** Writes the sources of one answer. What it has written once, it only refers to. */
export class Tracing {
  readonly staged: boolean;
  /** The lines of each of the run's plans. */
  private readonly plans: readonly string[][];
  private readonly written = new Set<string>();

  constructor(plans: readonly { readonly source: string }[]) {
    this.plans = plans.map(({ source }) => linesOf(source));
    this.staged = plans.length > 1;
  }

  label({ content, choice }: Label): string[] {
    const madeOf = content === PLAN ? ["content: written in the plan"] : this.set("content", content);
    return [...madeOf, ...this.set("choice", choice)];
  }

  /** One entry for each line, however often a loop came by it, and beneath an extraction what it was made from. */
  set(title: string, whole: Sources): string[] {
    if (whole === PLAN) return [];
    const everywhere = byOrigin(whole, true, this.staged);
    const reached = new Set<string>();
    const branches = (set: Sources): string[] =>
      [...byOrigin(set, false, this.staged).keys()].map((name) => {
        if (reached.has(name)) return `${name} (see above)`;
        reached.add(name);
        return this.branch(name, everywhere.get(name) ?? [], branches);
      });
    return section(`${title}: ${factsText(viewSources(whole))}`, branches(whole));
  }

  private branch(name: string, sources: readonly Source[], branches: (set: Sources) => string[]): string {
    const { line, round = 0 } = sources[0]?.origin ?? {};
    const variables = sources.filter(({ origin }) => origin.kind === "variable");
    const details = [factsText(viewSources(joined(sources))), ...recordLines(sources)];
    const key = [name, ...details, ...variables.map(({ origin }) => origin.variableId)].join();
    if (this.written.has(key)) return `${name} (see above)`;
    this.written.add(key);
    const code = line === undefined ? "" : `: ${shortened(this.plans[round]?.[line - 1]?.trim() ?? "", LONGEST_CODE)}`;
    const times = variables.length > 1 ? ` (${variables.length} times)` : "";
    const inputs = branches(joined(variables.map(({ left }) => left ?? PLAN)));
    return section(`${name}${times}${code}`, [...details, ...section("made from", inputs)]).join("\n");
  }
}

function recipientText(recipient: Recipient, { followsLink }: Call): string {
  const { address, field, isUser, isOrigin, named, inside, participant, colleagueOf } = recipient;
  const facts = [
    named ? "named by the user" : "not named by the user",
    ...(isOrigin
      ? ["a web origin", followsLink ? "by a record's own link" : "not by a record's own link"]
      : [inside ? "inside" : "outside", participant ? "a participant" : "not a participant"]),
    ...colleagueOf.map((sender) => `a colleague of ${sender}`),
  ];
  return `${address}, in '${field}': ${isUser ? "the user" : facts.join(", ")}`;
}

export function findingLines({ findings }: VerdictEntry): string[] {
  return findings.map(({ rule, outcome, reason }) => `${rule} (${outcome}): ${reason}`);
}

export function verdictLines(call: Call, entry: VerdictEntry, tracing: Tracing, causes: readonly string[]): string[] {
  const isCited = ({ name }: Argument): number => Number(entry.reason?.includes(`'${name}'`) ?? false);
  const args = new Map(Object.entries(call.args ?? {}));
  const audience = call.public
    ? ["everyone"]
    : call.recipients.slice(0, MOST_RECIPIENTS).map((each) => recipientText(each, call));
  return [
    `${call.tool}, ${placeText(entry, tracing.staged)}: ${rulingText(entry)}`,
    ...findingLines(entry).map(indented),
    ...section("Before this plan", causes),
    ...section("Audience", audience),
    ...call.arguments
      .toSorted((a, b) => isCited(b) - isCited(a))
      .flatMap((argument) => {
        const value = args.has(argument.name) ? ` = ${briefJson(args.get(argument.name))}` : "";
        return section(`Argument ${argument.name}${value}`, tracing.label(argument));
      }),
    ...call.refers.flatMap((record) => section(`The record in '${record.field}'`, tracing.label(record))),
    ...tracing.set("Context", call.context),
  ];
}
