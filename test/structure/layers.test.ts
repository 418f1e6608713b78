import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as shipped from "../../src/packs/index.ts";
import { isPack } from "../../src/tools/pack.ts";
import { codeLinesOf, importsOf, sourceFilesIn } from "./source-files.ts";

/** The order stands once, in the manual: the block under its heading on layers, from the bottom up. */
const section = readFileSync("docs/architecture.md", "utf8").split("\n## Layers\n")[1].split("\n## ")[0];
const LAYERS = section.split("```")[1].match(/[\w.-]+/g);
const layerOf = (file) => LAYERS.indexOf(file.split("/")[1]);

const importsWhere = (folder, isWrong) =>
  sourceFilesIn(folder).flatMap((file) =>
    importsOf(file)
      .filter((target) => isWrong(target, file))
      .map((target) => `${file} imports ${target}`),
  );

test("docs/architecture.md gives each folder of src/ one place in the order", () => {
  expect(LAYERS.toSorted()).toEqual(readdirSync("src").sort());
});

test("imports are found in each of their forms", () => {
  expect(importsOf("src/index.ts")).toEqual(expect.arrayContaining(["src/tools/index.ts", "src/runs/run.ts"]));
  expect(importsOf("src/cli/commands/plans.ts")).toContain("src/cli/actions/run.ts");
  expect(sourceFilesIn("corpus").flatMap(importsOf)).toContain("src/testing/index.ts");
});

test("a folder of src/ imports only from those before it, so no two import each other", () => {
  expect(importsWhere("src", (target, file) => target.startsWith("src/") && layerOf(target) > layerOf(file))).toEqual(
    [],
  );
});

test("the interpreter is built as one module, so others take only types and helpers without labels from inside it", () => {
  const valueImports = ["src", "policies", "corpus"].flatMap(sourceFilesIn).flatMap((file) => {
    const code = readFileSync(file, "utf8");
    return [...code.matchAll(/^(?:import|export) (?!type )[^;]*? from "[./]+interpreter\/(.+)";/gm)].map(
      ([, it]) => it,
    );
  });
  expect([...new Set(valueImports)].sort()).toEqual(["index.ts", "runtime/limits.ts", "time/index.ts"]);
});

test("the shipped packs import only what the package exports to everyone's", () => {
  const isPublic = (target) => ["src/tools/index.ts", "policies/index.ts"].includes(target);
  expect(importsWhere("src/packs", (target) => !target.startsWith("src/packs/") && !isPublic(target))).toEqual([]);
  expect(readFileSync("src/index.ts", "utf8")).toContain('export * from "./tools/index.ts"');
  expect(readFileSync("src/library/policy.ts", "utf8")).toContain('export * from "../../policies/index.ts"');
});

test("a run and the rules name no tool and no kind of record, except for the specification's source email", () => {
  const tools = Object.values(shipped)
    .filter(isPack)
    .flatMap((pack) => pack.tools.map(({ name }) => name));
  const families = new Set(tools.map((name) => name.split(".")[0]));
  expect([...families]).toEqual(expect.arrayContaining(["email", "crm"]));
  const namesTool = new RegExp(`["'\`/^](${[...families].join("|")})\\\\?\\.`);
  const namesKind = /["'`](mail|contact|event|page|ticket)["'`]|record\??\.kind [!=]==/;
  const offenders = ["interpreter", "policies", "src/runs"]
    .flatMap(sourceFilesIn)
    .filter((file) => codeLinesOf(file).some((line) => namesTool.test(line) || namesKind.test(line)));
  expect(offenders).toEqual(["policies/specified.ts"]);
});
