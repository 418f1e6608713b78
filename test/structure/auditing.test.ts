import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listedFiles, trustedFiles } from "../docs/auditing.ts";

test("docs/auditing.md lists the files that a run reaches, and `npm run docs` mends it", () => {
  expect(listedFiles()).toEqual(trustedFiles());
});

test("the files that the linter lets make sources exist, and are those that docs/auditing.md names", () => {
  const exemptions = readFileSync("label-construction.grit", "utf8").matchAll(/not r"\.\*\/(.*)\(\?:(.*)\)\\\.ts"/g);
  const exempt = [...exemptions].flatMap(([, folder, names]) => names.split("|").map((name) => `${folder}${name}.ts`));
  expect(exempt.filter((file) => !existsSync(file))).toEqual([]);
  const section = readFileSync("docs/auditing.md", "utf8").split("\n## Where labels come from\n")[1].split("\n## ")[0];
  const named = [...section.matchAll(/^\| `(.+?)` \|/gm)].map(([, file]) => file);
  expect(named.sort()).toEqual(exempt.sort());
});
