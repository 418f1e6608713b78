/** These tamper with their own database as its owner, each test with a new tenant's rows. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test } from "vitest";
import { sealAuditTrail } from "../../src/service/audit/chain/seal.ts";
import { verifyChain } from "../../src/service/audit/chain/verify.ts";
import { recordEvent } from "../../src/service/audit/events.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { ENGINES, scratchPath, skipPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { spawnBuilt } from "../support/processes.ts";
import { CUSTOMER, USER } from "../support/service.ts";
import { auditTools } from "./audit-support.ts";
import { gate, PLANS, POLL, useService } from "./support.ts";

function chainTools(world: ReturnType<typeof useService>) {
  const admin = (text: string, ...values: unknown[]) => world.service.admin(text, values);
  const own = () => `tenant_id = '${world.as.tenantId}'`;
  const verify = (options = {}) => {
    const { storage, auditKeys } = world.service.context;
    return verifyChain(storage, world.as.tenantId, auditKeys.of(world.as.tenantId), options);
  };
  async function sealed() {
    const { storage, auditKeys, log } = world.service.context;
    const waiting = () => sealAuditTrail(storage, auditKeys, log).then(() => admin("SELECT FROM camel_receipts"));
    await expect.poll(waiting, POLL).toEqual([]);
  }
  return {
    admin,
    own,
    verify,
    sealed,
    problems: async (options = {}) => (await verify(options)).problems.map(({ kind, id }) => [kind, id]),
    /** Each is sealed before the next. Gives the ids of their audit rows, two for each. */
    async runs(count: number) {
      for (let index = 0; index < count; index++) {
        await world.as.genie.execute(world.intent(PLANS.thank));
        await sealed();
      }
      return (await auditTools(world).rows()).map(({ log_id }) => log_id);
    },
  };
}

const OTHER_VALUES = {
  uuid: "gen_random_uuid()",
  text: "'error'",
  character: "repeat('0', 32)",
  boolean: "NOT coalesce(@, false)",
  integer: "coalesce(@, 0) + 1",
  bigint: "DEFAULT",
  json: "'[1]'",
  jsonb: "'[1]'",
  ARRAY: "'{00000000-0000-0000-0000-000000000000}'",
  "timestamp with time zone": "@ + interval '1 microsecond'",
};

describe.each(ENGINES)("the audit chain on %s", (engine) => {
  const world = useService(engine);
  const { admin, own, verify, sealed, problems, runs } = chainTools(world);

  test("seals every row in the background, and stays whole through an erasure", async () => {
    await world.as.genie.execute(world.intent(PLANS.thank));
    await world.as.ciso.changeTrustList({
      action: "add",
      domain: "a.example",
      op_scope: "full",
      expires_at: "2999-01-01",
      reason: "Known.",
    });
    const { storage, auditKeys } = world.service.context;
    await eraseUser(storage, auditKeys, { tenantId: world.as.tenantId, address: USER });
    const count = (await world.as.ciso.auditLog()).items.length + (await world.as.ciso.auditEvents()).items.length;
    await expect.poll(verify, POLL).toMatchObject({ intact: count, waiting: 0, problems: [] });
  });

  // Acceptance criterion 11: Even the tables' owner cannot alter it unseen.
  test.each([
    ["camel_audit_log", "log_id"],
    ["camel_audit_events", "event_id"],
    ["camel_audit_groups", "group_id"],
  ])("names a row of %s in which any one column was changed", async (table, id) => {
    const { add, run } = auditTools(world);
    for (let index = 0; index < 9; index++) await add(`s@d${index}.example`, "Hello.");
    await run(`const body = extract("Sum up.", email.search({}).map((mail) => mail.body), z.string());
      for (let count = 0; count < 40; count++) email.send({ to: ["${USER}"], subject: "No. " + count, body });`);
    await sealed();
    const columns = await admin(
      "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = $1 AND column_name NOT IN ($2, 'tenant_id')",
      table,
      id,
    );
    const [{ target }] = await admin(`SELECT ${id} AS target FROM ${table} WHERE ${own()} LIMIT 1`);
    await admin(`CREATE TABLE kept AS SELECT * FROM ${table} WHERE ${id} = '${target}'`);
    for (const { column_name: column, data_type } of columns) {
      const value = column === "kind" ? "'email.camel_failed'" : OTHER_VALUES[data_type].replace("@", column);
      await admin(`UPDATE ${table} SET ${column} = ${value} WHERE ${id} = $1`, target);
      expect(await problems(), column).toEqual([["changed", target]]);
      await admin(`DELETE FROM ${table} WHERE ${id} = $1`, target);
      await admin(`INSERT INTO ${table} OVERRIDING SYSTEM VALUE SELECT * FROM kept`);
    }
    await admin("DROP TABLE kept");
    expect(await problems()).toEqual([]);
  });

  test("names removed rows, the last one too, oldest first", async () => {
    const ids = await runs(3);
    await admin("DELETE FROM camel_audit_log WHERE log_id = $1", ids[5]);
    await admin("UPDATE camel_audit_log SET tenant_id = gen_random_uuid() WHERE log_id = $1", ids[2]);
    expect(await problems()).toEqual([
      ["removed", ids[2]],
      ["removed", ids[5]],
    ]);
    expect(await problems({ prunedBefore: new Date() })).toEqual([]);
  });

  // Acceptance criterion 11: Even the tables' owner cannot alter it unseen.
  test("never seals an inserted row, even at the end and with a receipt", async () => {
    await runs(1);
    const forged = randomUUID();
    const row =
      "INSERT INTO camel_audit_log (log_id, tenant_id, plan_id, tool_name, outcome) VALUES ($1, $2, $1, 'x', 'safe')";
    await admin(row, forged, world.as.tenantId);
    await admin("INSERT INTO camel_receipts (tenant_id, ids, tag) VALUES ($1, $2, '')", world.as.tenantId, [forged]);
    expect(await problems()).toEqual([["inserted", forged]]);
    await runs(1);
    expect(await problems()).toEqual([["inserted", forged]]);
  });

  test("notices a row that goes with its place in a seal, and a seal that goes with its rows", async () => {
    const ids = await runs(3);
    const seals = await admin(`SELECT * FROM camel_audit_seals WHERE ${own()} ORDER BY position`);
    const seal = seals.find((each) => each.ids.includes(ids[3]));
    const at = seal.ids.indexOf(ids[3]);
    const digests = Buffer.concat([seal.digests.subarray(0, at * 16), seal.digests.subarray(at * 16 + 16)]);
    const thatSeal = `${own()} AND position = ${seal.position}`;
    await admin("DELETE FROM camel_audit_log WHERE log_id = $1", ids[3]);
    await admin(
      `UPDATE camel_audit_seals SET ids = $1, digests = $2 WHERE ${thatSeal}`,
      seal.ids.toSpliced(at, 1),
      digests,
    );
    expect(await problems()).toEqual([["seal-altered", expect.any(String)]]);

    await admin("DELETE FROM camel_audit_log WHERE log_id = ANY ($1::uuid[])", seal.ids);
    await admin("DELETE FROM camel_audit_events WHERE event_id = ANY ($1::uuid[])", seal.ids);
    await admin(`DELETE FROM camel_audit_seals WHERE ${thatSeal}`);
    expect(await problems()).toEqual([["seals-removed", seals[seal.position - 2].ids.at(-1)]]);
  });

  test("an end that is cut off with its seals shows only against a checkpoint, even once the chain has grown again", async () => {
    await runs(1);
    const earlier = (await verify()).checkpoint;
    await runs(1);
    const { checkpoint } = await verify();
    const cut = await admin(
      `DELETE FROM camel_audit_seals WHERE ${own()} AND position > $1 RETURNING ids`,
      earlier.position,
    );
    const ids = cut.flatMap((seal) => seal.ids);
    await admin("DELETE FROM camel_audit_log WHERE log_id = ANY ($1::uuid[])", ids);
    await admin("DELETE FROM camel_audit_events WHERE event_id = ANY ($1::uuid[])", ids);
    await runs(2);
    expect([await problems(), await problems({ checkpoint: earlier })]).toEqual([[], []]);
    expect(await problems({ checkpoint })).toEqual([["rolled-back", undefined]]);
  });

  test("names a row that was hidden from searches", async () => {
    const ids = await runs(1);
    await admin("DELETE FROM camel_audit_terms WHERE id = $1 AND term LIKE 'sender %'", ids[1]);
    expect(await problems()).toEqual([["misindexed", ids[1]]]);
  });
});

describe.skipIf(skipPostgres)("the audit chain on a server", () => {
  const world = useService("postgres");
  const { admin, verify, sealed, problems, runs } = chainTools(world);
  const replicas = [];
  afterEach(() => Promise.all(replicas.splice(0).map((replica) => replica.stop())));

  test("a row that commits after later ones is sealed when it does", async () => {
    const { storage, auditKeys } = world.service.context;
    const [written, mayCommit] = [gate(), gate()];
    const slow = storage.asTenant(world.as.tenantId, async (sql) => {
      await recordEvent(sql, auditKeys, world.as, { kind: "email.camel_failed", traceId: "0".repeat(32), body: {} });
      written.open();
      await mayCommit.opened;
    });
    await written.opened;
    await runs(1);
    const { intact } = await verify();
    mayCommit.open();
    await slow;
    await sealed();
    expect(await verify()).toMatchObject({ intact: intact + 1, problems: [] });
  });

  test("replicas that seal at once make one chain, which can be verified meanwhile", async () => {
    replicas.push(await world.service.startReplica(), await world.service.startReplica());
    const seal = ({ context: { storage, auditKeys, log } }) => sealAuditTrail(storage, auditKeys, log);
    for (let round = 0; round < 8; round++) {
      const work = [world.as.genie.execute(world.intent(PLANS.thank)), ...[world.service, ...replicas].map(seal)];
      expect((await Promise.all([problems(), ...work]))[0]).toEqual([]);
    }
    await sealed();
    expect(await verify()).toMatchObject({ intact: 8 * 6, problems: [] });
    expect(world.service.logs.join()).not.toContain("could not be sealed");
  });

  test("the command names the first row, keeps a checkpoint, and needs the secret", async () => {
    const ids = await runs(2);
    const file = scratchPath();
    const command = (environment = {}) =>
      spawnBuilt(["audit", "verify", "--checkpoint", file], { ...world.service.environment, ...environment }).exited;
    expect(await command()).toMatchObject({ code: 0, stdout: expect.stringContaining("12 rows intact.") });
    const kept = readFileSync(file, "utf8");
    expect(await command({ CAMEL_SECRET: randomUUID() })).toMatchObject({ code: 2, stdout: "" });

    await runs(1);
    await admin("UPDATE camel_audit_log SET tool_name = 'x' WHERE log_id = ANY ($1::uuid[])", [ids[3], ids[1]]);
    const { code, stdout } = await command();
    expect(code).toBe(1);
    expect(stdout).toContain(`TAMPERED, 16 rows intact.\n  Row ${ids[1]} of camel_audit_log was changed`);
    expect(readFileSync(file, "utf8")).toBe(kept);
  });

  test("the chain and the search by sender survive a rotation of the secret", async () => {
    const [old, fresh] = [world.service.environment.CAMEL_SECRET, randomUUID()];
    await runs(1);
    const { checkpoint } = await verify();
    const steps = [
      { CAMEL_SECRET: old, CAMEL_SECRET_FALLBACK: fresh },
      { CAMEL_SECRET: fresh, CAMEL_SECRET_FALLBACK: old },
      { CAMEL_SECRET: fresh },
    ];
    for (const environment of steps) {
      if (!environment.CAMEL_SECRET_FALLBACK)
        await admin("UPDATE camel_keys SET used_at = used_at - interval '26 hours'");
      await world.service.restart({ environment });
      world.as = await world.service.callers(world.as.tenantId);
      await runs(1);
    }
    expect(await verify({ checkpoint })).toMatchObject({ intact: 4 * 6, problems: [] });
    expect(await auditTools(world).rows({ sender: CUSTOMER })).toHaveLength(4 * 2);
    expect(await admin("SELECT FROM camel_keys WHERE audit_key IS NOT NULL")).toHaveLength(1);
  });

  test("after the manual's steps for a lost secret, a new chain takes in the old rows", async () => {
    await runs(1);
    const { checkpoint } = await verify();
    await world.service.halt();
    const [, steps] = /```sql\n(UPDATE camel_runs[^`]*)```/.exec(readFileSync("docs/operations.md", "utf8"));
    await queryOnce(world.service.environment.DATABASE_URL, steps);
    await world.service.restart({ environment: { CAMEL_SECRET: randomUUID() } });
    await sealed();
    expect(await verify()).toMatchObject({ intact: 6, problems: [] });
    expect(await problems({ checkpoint })).toEqual([["rolled-back", undefined]]);
  });
});
