/** The label rules are numbered in docs/security.md. The code that keeps one, and the model of it, cite its number. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const distinct = (numbers: string[]) => [...new Set(numbers)].sort();

const PAGE = readFileSync("docs/security.md", "utf8");

/** A rule begins a row of a table, or a paragraph in bold. */
const rulesIn = (text: string) => distinct(text.match(/(?<=^\| |\*\*)L\d+\b/gm) ?? []);

function citedIn(files: string[]) {
  const comments = files.flatMap((file) => readFileSync(file, "utf8").match(/\/\*\*[\s\S]*?\*\/|^ *\/\/.*/gm) ?? []);
  return distinct(comments.flatMap((comment) => comment.match(/\bL\d+\b/g) ?? []));
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join(folder, name));

test.each([
  ["the source", ["interpreter", "policies", "src"].flatMap(filesIn), rulesIn(PAGE)],
  // The later rules say which labels pass from one plan to the next, and add nothing to what a label means.
  ["the model", ["test/labels/model.ts"], rulesIn(PAGE.split("\n## Stages\n")[0])],
])("%s cites each label rule, and no other number", (_name, files, rules) => {
  expect(rules).toContain("L1");
  expect(citedIn(files)).toEqual(rules);
});
