import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const page = readFileSync("docs/language.md", "utf8");

test.for([
  ["runtime/halt.ts", /\| "(limit-[\w-]+)"/g],
  ["syntax/diagnostic.ts", /^ {2}\| "([\w-]+)"/gm],
  ["run.ts", /Error: "([\w-]+)",/g],
] as const)("the language reference explains every code in %s", ([file, declared]) => {
  const source = readFileSync(new URL(`../../interpreter/${file}`, import.meta.url), "utf8");
  const codes = Array.from(source.matchAll(declared), ([, code]) => code);
  expect(codes).not.toEqual([]);
  expect(codes.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});
