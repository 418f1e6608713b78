import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listedFiles, trustedFiles } from "../docs/auditing.ts";

test("docs/auditing.md lists the files that a run reaches, and `npm run docs` mends it", () => {
  expect(listedFiles()).toEqual(trustedFiles());
});

test("the files that the linter lets make sources exist, and its opening comment says what each may do", () => {
  const rule = readFileSync("label-construction.grit", "utf8");
  const exemptions = rule.matchAll(/not r"\.\*\/(.*)\(\?:(.*)\)\\\.ts"/g);
  const exempt = [...exemptions].flatMap(([, folder, names]) => names.split("|").map((name) => `${folder}${name}.ts`));
  expect(exempt.filter((file) => !existsSync(file))).toEqual([]);
  const named = [...rule.matchAll(/^\/\/ - (\S+): /gm)].map(([, file]) => file);
  expect(named.sort()).toEqual(exempt.sort());
});
