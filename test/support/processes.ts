/** The built command, in processes of its own. Each is ended by its own handle. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const DIST = fileURLToPath(new URL("../../dist/src", import.meta.url));
const children = new Set<ChildProcess>();

/** It inherits none of this process's settings, and starts in a folder that has no configuration. */
export function spawnBuilt(
  args: string[],
  environment: Record<string, string>,
  script = "cli/main.js",
  wrapper: string[] = [],
) {
  const [program, ...rest] = [...wrapper, process.execPath, join(DIST, script), ...args];
  const child = spawn(program, rest, {
    env: { PATH: process.env.PATH, ...environment },
    cwd: tmpdir(),
  });
  children.add(child);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (chunk) => {
      output[stream] = (output[stream] + chunk).slice(-100_000);
    });
  }
  const exited = once(child, "close").then(([code]) => {
    children.delete(child);
    return { code: code as number | null, ...output };
  });

  /** The first group of `pattern`, once it has been printed. */
  const printed = (pattern: RegExp) =>
    new Promise<string>((resolve, reject) => {
      const look = () => {
        const found = pattern.exec(output.stdout);
        if (!found) return;
        child.stdout.off("data", look);
        resolve(found[1]);
      };
      child.stdout.on("data", look);
      exited.then(({ stderr }) => reject(new Error(`It ended before printing ${pattern}: ${stderr}`)));
      look();
    });

  function kill(signal: NodeJS.Signals = "SIGKILL") {
    child.kill(signal);
    return exited;
  }
  return { child, output, exited, printed, kill };
}

export async function spawnReplica(environment: Record<string, string>, wrapper?: string[]) {
  const replica = spawnBuilt(["serve"], { PORT: "0", ...environment }, undefined, wrapper);
  return { ...replica, url: await replica.printed(/listening at (http:[\d.:/]+)"/) };
}

export type Replica = Awaited<ReturnType<typeof spawnReplica>>;

export async function killSpawned() {
  await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "close")));
}
