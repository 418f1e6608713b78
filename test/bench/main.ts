/** `npm run bench` runs every benchmark, each in a process of its own. `npm run bench -- NAME [ARGUMENT…]` runs one. */
import { spawnSync } from "node:child_process";
import { cpus, loadavg, totalmem } from "node:os";

const BENCHMARKS = [
  "interpreter",
  "growth",
  "labels",
  "interfaces",
  "features",
  "command",
  "cost",
  "requests",
  "service",
  "tenants",
  "mail",
  "accounts",
  "sizes",
  "debugger",
  "hostile",
];

const [chosen, ...rest] = process.argv.slice(2);
if (chosen && !BENCHMARKS.includes(chosen)) {
  console.error(`There is no benchmark "${chosen}". There are: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of chosen ? [chosen] : BENCHMARKS) {
  console.log(`\n## ${name} (load ${loadavg()[0].toFixed(1)})`);
  const args = ["--expose-gc", "node_modules/jiti/lib/jiti-cli.mjs", `test/bench/${name}.ts`, ...rest];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
