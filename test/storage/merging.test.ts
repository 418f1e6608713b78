/** Calls that are made in one turn of the event loop go in one group, and so on PostgreSQL they merge. */
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { mergeable } from "../../src/storage/index.ts";
import { ENGINES, freshDatabase } from "../support/databases.ts";

const ECHO = mergeable(
  { words: "text", bytes: "bytea", amount: "float8" },
  (given) => `WITH given AS ${given} SELECT *, count(*) OVER () AS callers, camel_tenant() AS tenant FROM given`,
);

const SHARE = mergeable(
  { divisor: "float8" },
  (given) => `
    WITH given AS ${given}, kept AS (INSERT INTO shares SELECT camel_tenant(), 12 / divisor FROM given)
    SELECT caller FROM given`,
);

describe.each(ENGINES)("mergeable statements on %s", (engine) => {
  let fresh: Awaited<ReturnType<typeof freshDatabase>>;
  const merged = (callers: number) => (engine === "postgres" ? callers : 1);
  const echo = async (tenant: string, values: Parameters<typeof ECHO>[0]) =>
    fresh.database.tenant(tenant).query(...ECHO(values));
  const sharesOf = async (tenant: string) =>
    (await fresh.database.tenant(tenant).query("SELECT share FROM shares ORDER BY share")).map(({ share }) => share);

  beforeAll(async () => {
    fresh = await freshDatabase(engine);
    await fresh.admin.query("CREATE TABLE shares (tenant_id uuid NOT NULL, share float8)");
    await fresh.admin.query("CALL camel_isolate('shares')");
    await fresh.admin.query("GRANT SELECT, INSERT ON shares TO cyberos_app");
  });
  afterAll(() => fresh.database.close());

  test("each caller gets its own row, with its values whole", async () => {
    const tenant = randomUUID();
    const inputs = [
      { words: '{"a",\\b} NULL', bytes: Buffer.from([0, 255, 92]), amount: 0.5 },
      { words: "", bytes: Buffer.alloc(0), amount: 0 },
      { words: null, bytes: null, amount: null },
      { words: "€€€ é 😀", bytes: Buffer.from("x"), amount: -(2 ** 40) },
    ];
    const rows = await Promise.all(inputs.map((values) => echo(tenant, values)));
    expect(rows).toMatchObject(inputs.map((values) => [{ ...values, callers: merged(4) }]));
  });

  test("callers of different tenants never share a statement, and nor does a large one", async () => {
    const [first, second] = [randomUUID(), randomUUID()];
    const tenants = [first, second, first, second, first, first];
    const bytes = (index: number) => Buffer.alloc(index === 5 ? 2 ** 20 : 1);
    const rows = await Promise.all(
      tenants.map((tenant, index) => echo(tenant, { words: tenant, bytes: bytes(index), amount: index })),
    );
    expect(rows.map(([{ tenant, words, amount, callers }]) => [tenant, words, amount, callers])).toEqual(
      tenants.map((tenant, index) => [tenant, tenant, index, merged([3, 2, 3, 2, 3, 1][index])]),
    );
  });

  test("a caller whose values fail takes no other with it, and nothing is written twice", async () => {
    const tenant = randomUUID();
    const sql = fresh.database.tenant(tenant);
    const settled = await Promise.allSettled([1, 0, 2].map((divisor) => sql.query(...SHARE({ divisor }))));
    expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(await sharesOf(tenant)).toEqual([6, 12]);
  });

  test("each caller passes its own fence", async () => {
    const [tenant, planId, token] = [randomUUID(), randomUUID(), randomUUID()];
    await fresh.admin.query(
      `INSERT INTO camel_runs (plan_id, tenant_id, lease_token, user_address, session_id, trace_id, lease_until)
       VALUES ($1, $2, $3, '', $1, '', now())`,
      [planId, tenant, token],
    );
    const write = (holder: string, divisor: number) =>
      fresh.database
        .fenced(planId, holder)
        .tenant(tenant)
        .query(...SHARE({ divisor }));
    await Promise.allSettled([write(token, 1), write(randomUUID(), 2), write(token, 3)]);
    expect(await sharesOf(tenant)).toEqual([4, 12]);
  });
});
