/** The pages that teach are run as they stand. */
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { executeRun } from "../../src/runs/execute.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { temporaryFolder } from "../support/folders.ts";
import { camel, folderWith } from "../workbench/support.ts";

const blocksOf = (page, language) =>
  Array.from(
    readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\r?\n(.*?)^\`\`\``, "gms")),
    ([, code]) => code,
  );

const world = {
  ...JSON.parse(blocksOf("docs/concepts.md", "json")[0]),
  tools: { "site.ping": { effect: "read", audience: "public" } },
};

test.for(blocksOf("docs/concepts.md", "js"))("plan %# of the concepts ends as its comment says", async (program) => {
  const extract = Array.from(program.matchAll(/\/\/ answers (.*)/g), ([, answer]) => JSON.parse(answer));
  const { request, ports } = prepareScenario({ ...world, program, extract });
  const { status, output, block } = await executeRun(request, ports);
  const endings = {
    completed: ["completes", `prints ${JSON.stringify(output[0]?.text)}`],
    blocked: [`blocked by ${block?.rule}`],
  };
  expect(endings[status]).toContain(program.trim().split("// ").at(-1));
});

test("the scenario that teaches the format passes", async () => {
  const at = folderWith({ "case.json": blocksOf("docs/policies.md", "json")[1] });
  expect(await camel("test", at("case.json"))).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed") });
});

test("the tutorial prints what it says", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/camel-runtime"));
  writeFileSync(join(folder, "assistant.ts"), blocksOf("docs/tutorial.md", "ts").join("\n"));
  const jiti = resolve("node_modules/.bin/jiti");
  const { stdout } = await promisify(execFile)(process.execPath, [jiti, "assistant.ts"], { cwd: folder });
  expect(stdout).toBe(blocksOf("docs/tutorial.md", "text").join(""));
});
