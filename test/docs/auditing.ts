/** The list of files in docs/auditing.md. */
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { codeLinesOf, importsOf } from "../structure/source-files.ts";

const PAGE = "docs/auditing.md";
const ROOTS = ["src/runs/execute.ts", "policies/shipped.ts", "src/tools/define.ts"];

/** In the order of reading. A file belongs to the first group that it matches. */
const GROUPS: [title: string, files: RegExp, question: string][] = [
  ["The gate", /^src\/runs\/gate\//, "Is every call judged and audited before it is made, as it is made?"],
  ["The rules", /^policies\//, "Do they require what the security model says, and are links defused?"],
  ["Labels", /^interpreter\/(labels|carry)\//, "Does a join keep every fact of its operands?"],
  ["Declarations", /^src\/tools\//, "Does what a tool leaves unsaid come out as untrusted and private?"],
  ["The run", /^src\//, "Does the planner see no data, and does a resumed run repeat no write?"],
  [
    "Propagation",
    /^interpreter\/(values|compile|builtins|runtime|resolve)\/|^interpreter\/run\.ts/,
    "Does each operation pass on the labels of all that it read?",
  ],
  ["Parsing and helpers", /^interpreter\//, "Can a plan reach the host, or escape its limits?"],
];

/** A set's iterator also visits what is added on the way. */
export function trustedFiles(): string[] {
  const files = new Set(ROOTS);
  for (const file of files) for (const target of importsOf(file)) files.add(target);
  return [...files].sort();
}

const linesIn = (files: string[]) =>
  files.reduce((sum, file) => sum + codeLinesOf(file).length, 0).toLocaleString("en-US");

function folderRows(files: string[]): string[] {
  return [...new Set(files.map(dirname))].map((folder) => {
    const sizes = files
      .filter((file) => dirname(file) === folder)
      .map((file) => `\`${basename(file)}\` ${linesIn([file])}`);
    return `| \`${folder}/\` | ${sizes.join(", ")} |`;
  });
}

function listing(): string {
  const all = trustedFiles();
  const groups = GROUPS.map((group) => {
    const [title, , question] = group;
    return { title, question, files: all.filter((file) => GROUPS.find(([, files]) => files.test(file)) === group) };
  });
  return [
    "| Read | What to ask of it | Files | Lines |",
    "|---|---|---:|---:|",
    ...groups.map(
      ({ title, question, files }, index) =>
        `| ${index + 1}. ${title} | ${question} | ${files.length} | ${linesIn(files)} |`,
    ),
    `| All | | ${all.length} | ${linesIn(all)} |`,
    ...groups.flatMap(({ title, files }, index) => [
      `\n### ${index + 1}. ${title}\n`,
      "| Folder | Files and their lines |",
      "|---|---|",
      ...folderRows(files),
    ]),
  ].join("\n");
}

export const listedFiles = (): string[] =>
  [...readFileSync(PAGE, "utf8").matchAll(/^\| `(.+\/)` \| (`.+` \d+) \|$/gm)]
    .flatMap(([, folder, cell]) => [...cell.matchAll(/`(.+?)`/g)].map(([, name]) => folder + name))
    .sort();

export const auditingParts = { files: listing };
