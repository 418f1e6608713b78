/** Each call exactly as it would be made. Nothing is cut short, since the user approves all of it. */
import { ruleWords } from "../../../policies/explanations.ts";
import type { Preview, RecordPreview } from "../../client/index.ts";
import type { LabelTrace, SourcesTrace } from "../../runs/journal/entries.ts";
import { lines, plainAddress, remark } from "./layout.ts";
import type { PendingCall, Question } from "./turn.ts";
import { audienceText } from "./turn-text.ts";

function sendersIn({ sources }: SourcesTrace): string {
  const senders = new Set(sources.flatMap(({ trusted, senderDomain }) => (trusted ? [] : (senderDomain ?? []))));
  return senders.size > 0 ? ` (from ${[...senders].map(plainAddress).join(", ")})` : "";
}

/** A value whose label is missing is not taken on trust. */
function doubtAbout(label: LabelTrace | undefined): string {
  if (!label?.content.trusted)
    return ` UNTRUSTED, an outsider could have written it${label ? sendersIn(label.content) : ""}`;
  return label.choice.trusted ? "" : ` an outsider may have had a say in choosing it${sendersIn(label.choice)}`;
}

const authorText = ({ author, verified }: { author?: string; verified?: boolean }): string =>
  author === undefined ? "" : ` from ${plainAddress(author)} (${verified ? "verified" : "NOT VERIFIED"})`;

function recordLines(record: RecordPreview): string[] {
  const { kind = "record", title, date, text, attachments = [], cut } = record;
  return [
    ...remark(`The ${kind}${authorText(record)}${cut ? ", shown in part" : ""}:`, "  "),
    ...[title, date, text].flatMap((each) => (each ? lines("    │ ", each) : [])),
    ...attachments.flatMap((name) => lines("    Attached │ ", name, "             │ ")),
  ];
}

function placeLines(place: Preview["addresses"][number]): string[] {
  const { address, kind = "record", excerpt } = place;
  if (!excerpt) return remark(`${plainAddress(address)} is not written in the text that it was taken from.`, "  ");
  return [
    ...remark(`${plainAddress(address)} was taken from the ${kind}${authorText(place)}:`, "  "),
    ...lines("    │ ", excerpt.before + excerpt.match + excerpt.after),
  ];
}

function callLines({ tool, args, audience, findings, trace, preview }: PendingCall, place: string): string[] {
  const isObject = typeof args === "object" && args !== null && !Array.isArray(args);
  const fields = Object.entries(isObject ? args : { value: args }).flatMap(([name, value]) => [
    ...remark(
      `${plainAddress(name)}:${doubtAbout(Object.hasOwn(trace.args, name) ? trace.args[name] : undefined)}`,
      "  ",
    ),
    ...lines("    │ ", typeof value === "string" && value !== "" ? value : String(JSON.stringify(value))),
  ]);
  const objections = findings
    .filter(({ outcome }) => outcome === "hard_blocked")
    .flatMap(({ rule, reason, approver }) => [
      ...remark(`Why it asks: ${ruleWords(rule).title}. ${reason}`, "  "),
      ...(approver === undefined
        ? []
        : remark(`Someone else must approve it: a holder of the role ${approver}.`, "  ")),
    ]);
  return [
    ...remark(`Needs your approval${place}: ${tool}`),
    ...lines("  │ ", preview.summary),
    ...preview.records.flatMap(recordLines),
    ...fields,
    ...preview.addresses.flatMap(placeLines),
    ...objections,
    ...remark(`Goes to: ${audienceText(audience)}`, "  "),
  ];
}

/** The recipients come last, where no long text can push them off the screen. */
export function questionLines({ calls, limit }: Question): string[] {
  if (limit) return remark(limit);
  if (calls.length === 1) return callLines(calls[0] as PendingCall, "");
  const audiences = calls.map(({ audience }) => audience);
  const everyone = audiences.includes("public") ? "public" : [...new Set(audiences.flat())];
  return [
    ...calls.flatMap((call, index) => callLines(call, ` (${index + 1} of ${calls.length})`)),
    ...remark(`Together, these ${calls.length} calls go to: ${audienceText(everyone)}`),
  ];
}
