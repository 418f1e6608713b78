import { randomBytes } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { describe, expect, onTestFinished, test } from "vitest";
import { openEngine } from "../../src/storage/index.ts";
import { PLANS, POLL, STRANGER, useService } from "../service/support.ts";
import { freshLocation } from "../support/databases.ts";
import { filesHolding } from "../support/folders.ts";

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

describe("the embedded service", () => {
  const world = useService("pglite");

  /** Makes two runs, and gives a piece of each encrypted value that is then stored. */
  async function storeValues() {
    await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    await world.as.genie.execute(world.intent(PLANS.summarise, randomBytes(20_000).toString("hex")));
    const sealed = await world.service.admin(
      `SELECT substr(value, 37, 24) AS piece FROM (
         SELECT request FROM camel_runs UNION SELECT reply FROM camel_runs UNION SELECT entries FROM camel_journal
         UNION SELECT variable FROM camel_variables UNION SELECT calls FROM camel_approvals) AS stored (value)`,
    );
    return sealed.map(({ piece }) => piece);
  }

  test("takes expired values off the disk while it runs, log included", async () => {
    const folder = world.service.environment.CAMEL_DATA_DIR;
    // The service purges once soon after it starts, which may drop the log of the first values.
    let pieces = [];
    await expect
      .poll(async () => {
        pieces = await storeValues();
        return filesHolding(folder, pieces).join();
      }, POLL)
      .toMatch(/pg_wal/);
    await world.ageByADay();
    await expect.poll(() => filesHolding(folder, pieces), { timeout: 90_000, interval: 1000 }).toEqual([]);
    expect((await world.as.ciso.auditLog()).items).not.toEqual([]);
  }, 120_000);
});

test("the folder stays small while rows are written over and over", async () => {
  const { location } = await freshLocation("pglite");
  const engine = await openEngine(location);
  onTestFinished(() => engine.close());
  const before = bytesIn(location.folder);
  const sql = engine.statements([]);
  await sql.query("CREATE TABLE churn AS SELECT ''::bytea AS value");
  for (let round = 0; round < 8; round++) {
    for (let write = 0; write < 10; write++) await sql.query("UPDATE churn SET value = $1", [randomBytes(500_000)]);
    const logged = async () =>
      (await sql.query("SELECT pg_current_wal_lsn() - redo_lsn AS n FROM pg_control_checkpoint()"))[0].n;
    await expect.poll(async () => Number(await logged()), POLL).toBeLessThan(4 * 2 ** 20);
  }
  // 40 MB were written, to the table and again to the log.
  expect(bytesIn(location.folder) - before).toBeLessThan(35 * 2 ** 20);
}, 120_000);

test("a purge also removes what PostgreSQL's own settings left in log files that wait for reuse", async () => {
  const { location } = await freshLocation("pglite");
  const secret = randomBytes(24);
  const old = await PGlite.create(join(location.folder, "postgres"));
  await old.exec("CREATE TABLE notes (value bytea)");
  await old.query("INSERT INTO notes SELECT $1 FROM generate_series(1, 60000)", [secret]);
  await old.exec("DELETE FROM notes");
  await old.close();
  expect(filesHolding(location.folder, [secret]).filter((file) => /pg_wal/.test(file)).length).toBeGreaterThan(1);
  const engine = await openEngine(location);
  engine.purger.purgeSoon(["notes"]);
  await engine.close();
  expect(filesHolding(location.folder, [secret])).toEqual([]);
}, 60_000);
