import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "./support/folders.ts";

/** Lints one file with the project's own configuration, in a folder of its own. */
function lint(folder, specifier) {
  const root = temporaryFolder();
  cpSync("biome.json", join(root, "biome.json"));
  mkdirSync(join(root, folder));
  writeFileSync(join(root, folder, "a.ts"), `import { a } from "${specifier}";\n\nexport const b = a;\n`);
  const { stderr } = spawnSync(resolve("node_modules/.bin/biome"), ["lint", "--vcs-enabled=false"], {
    cwd: root,
    encoding: "utf8",
  });
  return /noRestrictedImports|noNodejsModules/.test(stderr) ? "refused" : "allowed";
}

test.each([
  ["interpreter", "../src/index.ts", "refused"],
  ["interpreter", "../policies/index.ts", "refused"],
  ["interpreter", "node:fs", "refused"],
  ["interpreter", "acorn", "allowed"],
  ["policies", "../src/runs/run.ts", "refused"],
  ["policies", "node:fs", "refused"],
  ["policies", "../interpreter/index.ts", "allowed"],
  ["policies", "../interpreter/labels/walk.ts", "refused"],
  ["src", "../interpreter/labels/sources.ts", "refused"],
  ["src", "../interpreter/plan.ts", "refused"],
  ["src", "../interpreter/time/index.ts", "allowed"],
  ["corpus", "../src/runs/run.ts", "refused"],
  ["corpus", "camel-runtime/testing", "allowed"],
])("in %s, the linter finds an import of %s %s", (folder, specifier, expected) => {
  expect(lint(folder, specifier)).toBe(expected);
});
