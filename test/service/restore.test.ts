/** A backup is taken while a send waits for approval. The user approves, the mail goes, and the backup is restored. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { verifyChain } from "../../src/service/audit/chain/verify.ts";
import { type EngineName, scratchPath, sharedPostgres, skipPostgres } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import { freePort, PostgresServer, queryOnce } from "../support/postgres-server.ts";
import { spawnBuilt } from "../support/processes.ts";
import { CUSTOMER, mailFrom, startTestService } from "../support/service.ts";
import { PLANS, POLL, STRANGER, TOOLS } from "./support.ts";

async function parkedSend(engine: EngineName, environment: Record<string, string> = {}) {
  const service = await startTestService(engine, { environment });
  onTestFinished(() => service.stop());
  const as = await service.callers();
  const { email_id } = await as.genie.addMessage(mailFrom(CUSTOMER, "Hello."));
  const run = (source: string, extracted: string) => {
    service.models.script({ planner: [plan(source)], extractor: [answer(extracted)] });
    return as.genie.execute({ user_intent: randomUUID(), email_id, tools_available: TOOLS });
  };
  await run(PLANS.thank, "Thanks!");
  const { approval_id, plan_id } = await run(PLANS.replyWhereAsked, STRANGER);
  const approve = () => as.user.decide(approval_id, "approve");
  const restored = (changes: object, ...flags: string[]) =>
    spawnBuilt(["restored", "--json", ...flags], { ...service.environment, ...environment, ...changes }).exited;

  async function expectNoRepeat(changes: Record<string, string> = {}) {
    await expect(service.restart({ environment: changes })).rejects.toThrow(/camel restored/);
    const release = ["outbox", "release", "--all", "--tenant", as.tenantId, "--user", as.address];
    const withSmtp = {
      ...service.environment,
      ...environment,
      ...changes,
      CAMEL_SMTP_URL: `smtp://127.0.0.1:${await freePort()}`,
    };
    expect((await spawnBuilt(release, withSmtp).exited).stderr).toMatch(/camel restored/);
    expect(await restored(changes)).toMatchObject({ code: 0, stdout: '{"runs":1,"mails":1}\n' });
    await service.restart({ environment: changes });
    await expect(approve()).rejects.toMatchObject({ status: 409 });
    await expect.poll(async () => (await as.user.run(plan_id)).status, POLL).toBe("cancelled");
    expect(await service.outbox(as.tenantId)).toMatchObject([{ state: "unknown" }]);
    const { storage, auditKeys } = service.context;
    await expect
      .poll(() => verifyChain(storage, as.tenantId, auditKeys.of(as.tenantId)), POLL)
      .toMatchObject({ intact: expect.toSatisfy((count) => count > 10), waiting: 0, problems: [] });
  }
  return { service, approve, restored, expectNoRepeat };
}

describe("the embedded database's folder", () => {
  async function backedUp() {
    const world = await parkedSend("pglite");
    const [folder, backup] = [world.service.environment.CAMEL_DATA_DIR, scratchPath()];
    await world.service.halt();
    cpSync(folder, backup, { recursive: true, preserveTimestamps: true });
    return { ...world, folder, backup };
  }

  test("is noticed when it is copied back over the original", async () => {
    const { service, approve, expectNoRepeat, folder, backup } = await backedUp();
    await service.restart();
    expect((await approve()).status).toBe("completed");
    await service.halt();
    execFileSync("rm", ["-r", join(folder, "postgres")]);
    execFileSync("cp", ["-a", `${backup}/.`, folder]);
    await expectNoRepeat();
  }, 120_000);

  test("is noticed elsewhere, and goes on if the operator says that it was only moved", async () => {
    const { service, approve, restored, backup } = await backedUp();
    const environment = { CAMEL_DATA_DIR: backup };
    await expect(service.restart({ environment })).rejects.toThrow(/--nothing-lost/);
    expect((await restored(environment, "--nothing-lost")).code).toBe(0);
    await service.restart({ environment });
    expect((await approve()).status).toBe("completed");
  }, 120_000);
});

describe.skipIf(skipPostgres)("PostgreSQL", () => {
  test.each(["a new database", "the same one"])(
    "a dump is noticed when it is restored to %s",
    async (target) => {
      const { service, approve, expectNoRepeat } = await parkedSend("postgres");
      let { DATABASE_URL } = service.environment;
      const dump = execFileSync("pg_dump", ["--format=custom", DATABASE_URL]);
      await queryOnce(DATABASE_URL, "VACUUM (FULL, FREEZE) camel_origin");
      await service.restart();
      expect((await approve()).status).toBe("completed");
      await service.halt();
      if (target === "a new database") {
        const [server, name] = [await sharedPostgres(), `copy_${randomUUID().slice(0, 8)}`];
        await queryOnce(await server.url(), `CREATE DATABASE ${name}`);
        DATABASE_URL = await server.url(name);
      } else {
        await queryOnce(DATABASE_URL, "DROP SCHEMA pgboss, public CASCADE; CREATE SCHEMA public");
      }
      execFileSync("pg_restore", ["--dbname", DATABASE_URL], { input: dump });
      await expectNoRepeat({ DATABASE_URL });
    },
    120_000,
  );

  test("recovery to a new timeline is noticed, unless a replica served through it, as in a failover", async () => {
    const server = await new PostgresServer(scratchPath()).create();
    onTestFinished(() => server.stop());
    appendFileSync(join(server.folder, "data", "postgresql.conf"), "restore_command = 'false'\nhot_standby = off\n");
    const DATABASE_URL = await server.url();
    async function recover() {
      await server.stop();
      writeFileSync(join(server.folder, "data", "recovery.signal"), "");
      await server.start();
      await expect.poll(() => queryOnce(DATABASE_URL, "SELECT pg_current_wal_lsn()"), POLL).toHaveLength(1);
    }
    const { service, expectNoRepeat } = await parkedSend("postgres", { DATABASE_URL });
    await recover();
    await expect
      .poll(() => service.admin("SELECT timeline FROM camel_origin"), POLL)
      .toEqual([{ timeline: "00000002" }]);
    await service.restart();
    await service.halt();
    await recover();
    await expectNoRepeat();
  }, 120_000);
});
