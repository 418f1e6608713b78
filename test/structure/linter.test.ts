import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";

/** Lints one file with the project's own configuration, in a folder of its own, and returns the complaints. */
function lint(file, code) {
  const root = temporaryFolder();
  for (const name of ["biome.json", "label-construction.grit"]) cpSync(name, join(root, name));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), code);
  return spawnSync(resolve("node_modules/.bin/biome"), ["lint", "--vcs-enabled=false"], { cwd: root, encoding: "utf8" })
    .stderr;
}

test.each([
  ["interpreter", "../src/index.ts", "refused"],
  ["interpreter", "../policies/index.ts", "refused"],
  ["interpreter", "node:fs", "refused"],
  ["interpreter", "acorn", "allowed"],
  ["policies", "../src/runs/run.ts", "refused"],
  ["policies", "node:fs", "refused"],
  ["policies", "../interpreter/index.ts", "allowed"],
  ["corpus", "../src/runs/run.ts", "refused"],
  ["corpus", "camel-runtime/testing", "allowed"],
])("in %s, the linter finds an import of %s %s", (folder, specifier, expected) => {
  const complaints = lint(`${folder}/a.ts`, `import { a } from "${specifier}";\n\nexport const b = a;\n`);
  expect(/noRestrictedImports|noNodejsModules/.test(complaints) ? "refused" : "allowed").toBe(expected);
});

test.each([
  ["interpreter/values/a.ts", "newSource(origin, 0);", "refused"],
  ["interpreter/labels/questions.ts", "sourceFrom(set, origin, 0, summary);", "refused"],
  ["interpreter/labels/new-sources.ts", "newSource(origin, 0);", "allowed"],
  ["interpreter/values/a.ts", 'import { secretSource } from "../labels/new-sources.ts";', "refused"],
  ["policies/a.ts", 'import { restore as back } from "../interpreter/index.ts";', "refused"],
  ["policies/a.ts", 'import { join } from "../interpreter/index.ts";', "allowed"],
  ["src/a.ts", 'import * as all from "../interpreter/index.ts";', "refused"],
  ["src/a.ts", 'export { labellerFor } from "../interpreter/index.ts";', "refused"],
  ["src/a.ts", 'import { restore } from "./backups.ts";', "allowed"],
  ["src/runs/extraction/extract.ts", 'import { variableSource } from "../../../interpreter/index.ts";', "allowed"],
])("in %s, the linter finds %s %s", (file, code, expected) => {
  expect(/built only in|may make new sources/.test(lint(file, code)) ? "refused" : "allowed").toBe(expected);
});
