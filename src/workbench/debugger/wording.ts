import { indented } from "../text.ts";
import type { LabelView, SourcesView, ValueView } from "../timeline/index.ts";

function readersText({ readers, moreReaders }: SourcesView): string {
  if (readers === "public") return "public";
  if (readers.length === 0) return "read by the user alone";
  return `read by ${readers.join(", ")}${moreReaders > 0 ? ` and ${moreReaders} more` : ""}`;
}

export function factsText(set: SourcesView): string {
  const facts = [set.trusted ? "trusted" : "untrusted", set.raw && "raw", set.steered && "steered", readersText(set)];
  return facts.filter(Boolean).join(", ");
}

function labelText({ content, choice }: LabelView): string {
  return `content: ${factsText(content)}${choice.origins.length > 0 ? `; choice: ${factsText(choice)}` : ""}`;
}

/** `levels` of its parts are shown beneath it. */
export function valueText({ name, text, label, partial, from, parts = [] }: ValueView, levels: number): string {
  const shown = levels > 0 ? parts.map((part) => indented(valueText(part, levels - 1))) : [];
  return [
    `${name}${from ? ` (from ${from})` : ""} = ${text}  [${labelText(label)}${partial ? "; of its first parts" : ""}]`,
    ...shown,
  ].join("\n");
}
