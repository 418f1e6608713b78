/** The parts of docs/reference.md: the tools as they declare themselves, and the rules as the dashboard words them. */
import { RULE_GROUPS, RULES } from "../../policies/explanations.ts";
import { calendarPack, contactsPack, mailPack, memoryCalendar, webPack } from "../../src/index.ts";
import { TypeWriter } from "../../src/models/planner/type-writer.ts";
import { table } from "./markdown.ts";

const PACKS = [mailPack, contactsPack, calendarPack(() => memoryCalendar([])), webPack()];

const listed = (fields) =>
  [fields]
    .flat()
    .map((field) => `\`${field}\``)
    .join(", ");
const spaced = (type) => type.replace(/[,:]/g, "$& ");
const inCell = (type) => `\`${spaced(type).replaceAll("|", "\\|")}\``;

function whatItDeclares({ effect, audience, draft, organises, speaksFor, picks, waits }) {
  return [
    effect === "read" ? "Reads" : "Writes",
    audience.fields && `reaches ${audience.fields.length > 0 ? listed(audience.fields) : "its record's people"}`,
    audience.origin && `reaches the origin of ${listed(audience.origin)}`,
    draft && "is a draft",
    organises && (organises === "adds" ? "organises by adding" : "organises"),
    speaksFor && `speaks for ${listed(speaksFor)}`,
    picks?.length > 0 && `picks ${listed(picks)}`,
    waits && "waits",
  ]
    .filter(Boolean)
    .join("; ");
}

function packSection({ name, tools }) {
  const types = new TypeWriter();
  const rows = tools.map(({ signature: tool }) => [
    `\`${tool.name}\``,
    inCell(types.write({ ...tool.args, title: undefined }, tool.args)),
    inCell(types.write(tool.result)),
    whatItDeclares(tool),
    tool.description,
  ]);
  const declared = types.declarations().map((each) => spaced(each).replace("=", " = "));
  return [
    `### The ${name} pack`,
    table(["Tool", "Takes", "Gives", "Declares", "Notes"], rows),
    ...(declared.length > 0 ? [["```ts", ...declared, "```"].join("\n")] : []),
  ].join("\n\n");
}

function ruleSection([group, { title, about }]) {
  const rules = [...RULES].filter(([, words]) => words.group === group);
  const rows = rules.map(([name, words]) => [`\`${name}\``, words.title, words.explanation]);
  return [`### ${title}`, about, table(["Rule", "Finds", "Meaning"], rows)].join("\n\n");
}

export const referenceParts = {
  tools: () => PACKS.map(packSection).join("\n\n"),
  rules: () => Object.entries(RULE_GROUPS).map(ruleSection).join("\n\n"),
};
