import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import Postgrator from "postgrator";
import { describe, expect, onTestFinished, test } from "vitest";
import * as Api from "../../src/client/schemas/index.ts";
import { openEngine, storageLocation } from "../../src/storage/index.ts";
import { MIGRATIONS_FOLDER } from "../../src/storage/migrate.ts";
import { ENGINES, type EngineName, scratchPath, sharedPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { startTestService } from "../support/service.ts";

/** Those under which the rows were written. */
const CAMEL_SECRET = "a secret for tests, which protects nothing";
const TENANT = "11111111-1111-4111-8111-111111111111";

async function emptyDatabase(engine: EngineName): Promise<Record<string, string>> {
  if (engine === "pglite") return { CAMEL_DATA_DIR: scratchPath() };
  const server = await sharedPostgres();
  const name = `old_${randomUUID().replaceAll("-", "")}`;
  await queryOnce(await server.url(), `CREATE DATABASE ${name}`);
  return { DATABASE_URL: await server.url(name) };
}

async function fillAtMigration(version: number, environment: Record<string, string>): Promise<void> {
  const engine = await openEngine(storageLocation(environment));
  await engine.transaction([], async (session) => {
    await new Postgrator({
      driver: "pg",
      migrationPattern: `${MIGRATIONS_FOLDER}/*.sql`,
      newline: "LF",
      currentSchema: "public",
      execQuery: async (text) => ({ rows: await session.script(text) }),
    }).migrate(`${version}`);
    await session.script(readFileSync(new URL(`migration-${version}.sql`, import.meta.url), "utf8"));
    await session.script("UPDATE camel_runs SET expires_at = now() + interval '1 hour'");
  });
  await engine.close();
}

describe.each(ENGINES)("on %s, a released version's database", (engine) => {
  test.each([12, 13])(
    "at migration %i opens whole, and its parked run goes on with nothing repeated",
    async (version) => {
      const environment = { ...(await emptyDatabase(engine)), CAMEL_SECRET };
      await fillAtMigration(version, environment);
      const service = await startTestService(engine, { environment });
      onTestFinished(() => service.stop());
      const { migrated } = service.context.storage;
      expect(migrated.applied).toHaveLength(migrated.version - version);

      const { user, ciso } = await service.callers(TENANT);
      const [{ plan_id, status }] = (await user.runs()).items;
      expect(status).toBe("awaiting_approval");
      const stored = await service.admin("SELECT steps FROM camel_journal ORDER BY seq");
      const before = stored.flatMap(({ steps }) => steps);
      expect((await ciso.trace(plan_id)).steps).toEqual(before);

      const [{ approval_id }] = (await user.approvals()).items;
      expect(await user.decide(approval_id, "approve")).toMatchObject({ status: "completed" });
      expect(await service.outbox(TENANT)).toHaveLength(1);
      expect(service.models.requests).toEqual([]);
      expect((await ciso.auditLog()).items.map(({ tool_name, outcome }) => `${tool_name} ${outcome}`)).toEqual([
        "email.send_reply suspicious_marked",
        "email.send_reply hard_blocked",
        "email.mark_read safe",
        "email.current safe",
      ]);

      // The same call, traced before the upgrade and after it.
      const { steps } = Api.RunTrace.parse(await ciso.trace(plan_id));
      const [blocked, approved] = steps.filter((step) => step.type === "verdict").slice(-2);
      expect(approved.trace.args.to.content.sources).toEqual(blocked.trace.args.to.content.sources);
    },
  );
});
