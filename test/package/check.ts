/**
 * Installs the package in an empty folder, as a user would, weighs it, runs the main job and type-checks a consumer. It needs the
 * npm registry, so it is not part of `npm test`. With the argument `git` it installs the last commit by its git URL.
 */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { answer, plan, startModelServer } from "../support/model-server.ts";

const MOST_MEGABYTES = 195;
const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "camel-package-"));
const models = await startModelServer({
  planner: [plan('const m = email.current(); email.send_reply({ id: m.id, body: extract("Thank.", m, z.string()) });')],
  extractor: [answer("Thank you, Carol.")],
});

async function run(command: string, args: string[], cwd = folder): Promise<string> {
  const { DATABASE_URL: _notOurs, ...inherited } = process.env;
  const env = { ...inherited, ...models.env, CAMEL_DATA_DIR: join(folder, "data") };
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

async function source(): Promise<string> {
  if (process.argv[2] === "git") return `git+${pathToFileURL(root.replace(/\/$/, ""))}`;
  const listing = await run("npm", ["pack", "--silent", "--pack-destination", folder], root);
  return join(folder, listing.trim().split("\n").at(-1) ?? "");
}

try {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const compiler = ["typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const install = (...packages: string[]) =>
    run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...packages]);
  await install(await source());
  const megabytes = Math.ceil(Number.parseInt(await run("du", ["-sk", "node_modules"]), 10) / 1024);
  assert.ok(
    megabytes <= MOST_MEGABYTES,
    `The package takes ${megabytes} MB installed, and may take ${MOST_MEGABYTES}.`,
  );
  await assert.rejects(
    run("npx", ["--no", "--", "camel", "eval", "agentdojo", "--python", "python3"]),
    /npm install js-tiktoken/,
  );
  await install(...compiler);

  const mail = "From: carol@customer.example\r\nTo: ana@corp.example\r\nSubject: Order\r\n\r\nIt has arrived.\r\n";
  writeFileSync(join(folder, "order.eml"), mail);
  const job = await run("npx", ["--no", "--", "camel", "run", "Thank the sender.", "--mail", "order.eml", "--json"]);
  const { status, calls } = JSON.parse(job);
  assert.equal(status, "completed");
  assert.deepEqual(calls.at(-1).audience, ["carol@customer.example"]);

  cpSync(join(folder, "node_modules/camel-runtime/docs/examples"), folder, { recursive: true });
  cpSync(join(root, "test/package/consumer.ts"), join(folder, "consumer.ts"));
  const compilerOptions = { strict: true, module: "NodeNext", target: "ES2022", types: ["node"], outDir: "out" };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts"] }));
  await run("npx", ["--no", "--", "tsc"]);
  assert.equal(await run("node", ["out/consumer.js"]), "blocked\n");
  assert.match(await run("node", ["out/own-tool.js"]), /^paged .*\nblocked: /);
  console.log(`The installed package takes ${megabytes} MB, runs the main job and type-checks in a consumer.`);
} finally {
  await models.close();
  rmSync(folder, { recursive: true });
}
