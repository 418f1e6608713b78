import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { freshLocation, scratchPath } from "../support/databases.ts";
import { killSpawned, spawnBuilt, spawnReplica } from "../support/processes.ts";
import { CUSTOMER, callersOf, mailFrom } from "../support/service-callers.ts";

const CAMEL_SECRET = randomUUID();
const UNSHARE = ["--user", "--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;
afterEach(killSpawned);

/** A real file system, mounted in a namespace. We reach it at `disk`, and a command run by `enter` at `folder`. */
async function smallDisk(megabytes: number) {
  const point = scratchPath();
  mkdirSync(point);
  const script = `mount -t tmpfs -o size=${megabytes}m none "$0" && echo && exec cat`;
  const holder = spawn("unshare", [...UNSHARE, "sh", "-c", script, point]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "data");
  const enter = ["nsenter", "--target", String(holder.pid), "--user", "--mount", "--preserve-credentials"];
  return { disk: `/proc/${holder.pid}/root${point}`, folder: `${point}/camel`, enter };
}

async function serve(CAMEL_DATA_DIR: string, wrapper?: string[]) {
  const replica = await spawnReplica({ CAMEL_DATA_DIR, CAMEL_SECRET }, wrapper);
  const as = await callersOf(() => replica.url, new Keyring([CAMEL_SECRET]), "11111111-1111-4111-8111-111111111111");
  const upload = (bytes: number) => as.genie.addMessage(mailFrom(CUSTOMER, randomBytes(bytes).toString("base64")));
  const count = async () => {
    const program = "print(email.search({ limit: 100 }).length);";
    return Number((await as.researcher.execute({ program, tools_available: ["email.search"] })).output[0].text);
  };
  return { ...replica, as, upload, count };
}

test.runIf(canMount)(
  "as the disk fills, writes are refused, the rest answers, and nothing is lost",
  async () => {
    const { disk, folder, enter } = await smallDisk(80);
    execFileSync("cp", ["-r", (await freshLocation("pglite")).environment.CAMEL_DATA_DIR, `${disk}/camel`]);
    writeFileSync(`${disk}/ballast`, Buffer.alloc(15 * 2 ** 20));
    const service = await serve(folder, enter);
    let stored = 0;
    const fill = async () => {
      for (; ; stored++) await service.upload(500_000);
    };
    await expect(fill()).rejects.toMatchObject({ status: 503, code: "disk-full" });
    expect(stored).toBeGreaterThan(0);

    // Now something else takes every last byte.
    expect(() => writeFileSync(`${disk}/rest`, Buffer.alloc(80 * 2 ** 20))).toThrow(/ENOSPC/);
    expect(statfsSync(disk).bavail).toBe(0);
    await expect(service.upload(10)).rejects.toMatchObject({ code: "disk-full" });
    expect((await fetch(`${service.url}/healthz`)).status).toBe(200);
    expect((await service.as.user.runs()).items).toEqual([]);

    rmSync(`${disk}/rest`);
    rmSync(`${disk}/ballast`);
    expect(await service.count()).toBe(stored);

    expect(() => writeFileSync(`${disk}/rest`, Buffer.alloc(80 * 2 ** 20))).toThrow(/ENOSPC/);
    expect((await service.kill("SIGTERM")).code).not.toBeNull();
    const refused = await spawnBuilt(["serve"], { CAMEL_DATA_DIR: folder, CAMEL_SECRET, PORT: "0" }, undefined, enter)
      .exited;
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/is full|no space left/i) });
    rmSync(`${disk}/rest`);
    expect(await (await serve(folder, enter)).count()).toBe(stored);
  },
  180_000,
);

test.runIf(process.platform === "linux")(
  "a log that cannot be written ends the process with the cause",
  async () => {
    const folder = (await freshLocation("pglite")).environment.CAMEL_DATA_DIR;
    const service = await serve(folder);
    await service.upload(10);
    // A limit on the size of files leaves the disk looking empty, as a quota does.
    execFileSync("prlimit", ["--pid", String(service.child.pid), "--fsize=1"]);
    await expect(service.upload(10)).rejects.toThrow();
    expect(await service.exited).toMatchObject({ code: 1, stderr: expect.stringMatching(/has stopped: .*too large/i) });
    expect(await (await serve(folder)).count()).toBe(1);
  },
  120_000,
);
