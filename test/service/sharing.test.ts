/** What one tenant's runs and requests may take of a replica, and of the tenant's own places. */
import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { API_PREFIX } from "../../src/client/paths.ts";
import { RunShare } from "../../src/service/sharing/share.ts";
import { skipPostgres } from "../support/databases.ts";
import { answer } from "../support/model-server.ts";
import { callersOf, USER } from "../support/service.ts";
import { gate, POLL, useService, WAITING_FOR_LOCKS } from "./support.ts";

const [APPROVES, TAKEN_OVER, RACES] = [randomUUID(), randomUUID(), randomUUID()];
const tenants = Object.fromEntries([APPROVES, TAKEN_OVER, RACES].map((id) => [id, { budgets: { concurrentRuns: 2 } }]));

const SEND = `email.send({ to: ["${USER}"], subject: "Hello", body: "Hello." });`;
const WAIT = 'extract("Say something.", "data", z.string());';
const request = (program: string, more = {}) => ({
  program,
  tools_available: ["email.send", "email.mark_read"],
  ...more,
});
const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

describe.skipIf(skipPostgres)("tenants on one replica", () => {
  const world = useService("postgres", { config: { tenants } });
  const waitingForModel = () => world.service.models.requestsTo("extractor").length;

  function holdExtractor() {
    const { open, opened } = gate();
    world.service.models.script({ extractor: () => opened.then(() => answer("Something.")) });
    return open;
  }

  async function startReplica(environment = {}) {
    const replica = await world.service.startReplica({ environment });
    onTestFinished(() => replica.stop());
    return { replica, as: await callersOf(() => replica.url, replica.context.keyring, world.as.tenantId) };
  }

  test("a tenant whose statements hang has half of the connections, and its other runs wait without failing", async () => {
    const locker = new pg.Client(world.service.environment.DATABASE_URL);
    await locker.connect();
    onTestFinished(() => locker.end());
    await locker.query(`BEGIN; SELECT FROM mail WHERE id = '${world.emailId}' FOR UPDATE`);
    const markRead = request(`email.mark_read({ id: "${world.emailId}" });`);
    const stuck = times(24, () => world.as.researcher.execute(markRead));
    await expect.poll(() => world.service.admin(WAITING_FOR_LOCKS), POLL).toHaveLength(8);

    const other = await world.service.callers();
    const runs = await Promise.all(times(8, () => other.researcher.execute(request(SEND))));
    expect(runs.map(({ calls }) => calls[0].write)).toEqual(Array(8).fill("done"));
    // Longer than the time limit for reaching the server.
    await sleep(5500);
    expect(await world.service.admin(WAITING_FOR_LOCKS)).toHaveLength(8);
    await locker.query("COMMIT");
    expect((await Promise.all(stuck)).map(({ status }) => status)).toEqual(Array(24).fill("completed"));
  });

  test("two busy tenants leave places on a replica for a third", async () => {
    const { replica } = await startReplica({ CAMEL_MAX_RUNS: "8" });
    const open = holdExtractor();
    async function accepted(count: number) {
      const { send } = await callersOf(() => replica.url, replica.context.keyring);
      const ask = () => send("researcher", "POST", "/execute", request(WAIT), { prefer: "respond-async" });
      return (await Promise.all(times(count, ask))).filter(({ status }) => status === 202).length;
    }
    const counts = [await accepted(4), await accepted(4), await accepted(4)];
    open();
    expect(counts).toEqual([4, 3, 1]);
  });

  test("a large reply counts against its tenant until it is read, or its connection breaks", async () => {
    const { url, context } = world.service;
    const { plan_id } = await world.as.researcher.execute(request('print("x".repeat(9e6)); print("y".repeat(9e6));'));
    const counted = () => context.scheduler.memory.bytes;
    await expect.poll(counted, POLL).toBe(0);
    const socket = connect(Number(new URL(url).port), "127.0.0.1").pause();
    const headers = `Host: camel\r\nAuthorization: Bearer ${world.as.tokens.researcher}`;
    socket.write(`GET ${API_PREFIX}/runs/${plan_id} HTTP/1.1\r\n${headers}\r\n\r\n`.repeat(2));
    await expect.poll(counted, POLL).toBeGreaterThan(2 * 18e6);
    await sleep(1000);
    expect(counted()).toBeGreaterThan(2 * 18e6);
    socket.destroy();
    await expect.poll(counted, POLL).toBe(0);
  });

  test("a share that is ended twice takes no other share's place with it", async () => {
    const { scheduler } = world.service.context;
    const tenantId = randomUUID();
    const [ended, other] = [new RunShare(scheduler, tenantId), new RunShare(scheduler, tenantId)];
    ended.end();
    ended.end();
    await expect(other.turn()).resolves.toBeUndefined();
    other.end();
  });

  test("a page of large approvals ends early, and its cursor leads to the rest", async () => {
    const large = request(SEND.replace('"Hello."', '"x".repeat(4e6)'), { propose: true });
    const ids = [];
    for (let count = 0; count < 5; count++) ids.unshift((await world.as.researcher.execute(large)).approval_id);
    const pages = [await world.as.user.approvals()];
    for (const { next_cursor: cursor } of pages) if (cursor) pages.push(await world.as.user.approvals({ cursor }));
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.flatMap(({ items }) => items.map(({ approval_id }) => approval_id))).toEqual(ids);
  });

  test("no transaction writes for two tenants", async () => {
    const all = await Promise.all(times(6, () => world.service.callers()));
    await Promise.all(all.flatMap(({ researcher }) => times(4, () => researcher.execute(request(SEND)))));
    const written = ["camel_runs", "camel_journal", "camel_audit_log", "outbox"]
      .map((table) => `SELECT xmin::text, tenant_id FROM ${table}`)
      .join(" UNION ");
    const counts = `SELECT DISTINCT count(*) AS tenants FROM (${written}) AS written GROUP BY xmin`;
    expect(await world.service.admin(counts)).toEqual([{ tenants: 1 }]);
  });

  test("an approval past concurrentRuns gets a 429 on any replica, and stays open; a denial needs no place", async () => {
    await world.enter(APPROVES);
    const { researcher, send } = world.as;
    const { as: elsewhere } = await startReplica();
    const propose = async () => (await researcher.execute(request(SEND, { propose: true }))).approval_id;
    const [first, second] = [await propose(), await propose()];
    const open = holdExtractor();
    const busy = times(2, () => researcher.execute(request(WAIT)));
    await expect.poll(waitingForModel, POLL).toBe(2);

    for (const there of [send, elsewhere.send]) {
      const refused = await there("user", "POST", `/approvals/${first}`, { decision: "approve" });
      expect([refused.status, await world.sent()]).toEqual([429, []]);
    }
    expect((await send("user", "POST", `/approvals/${second}`, { decision: "deny" })).body.status).toBe("denied");
    open();
    await Promise.all(busy);
    expect((await send("user", "POST", `/approvals/${first}`, { decision: "approve" })).body.status).toBe("completed");
  });

  test("replicas that are asked at the same instant admit no more than concurrentRuns between them", async () => {
    await world.enter(RACES);
    const open = holdExtractor();
    const sides = [world.as, (await startReplica()).as];
    const asked = sides.flatMap(({ send }) =>
      times(6, () => send("researcher", "POST", "/execute", request(WAIT), { prefer: "respond-async" })),
    );
    const statuses = (await Promise.all(asked)).map(({ status }) => status);
    open();
    expect(statuses.sort()).toEqual([202, 202, ...Array(10).fill(429)]);
  });

  test("queued and orphaned runs are resumed no more than concurrentRuns at a time, over all replicas", async () => {
    await world.enter(TAKEN_OVER);
    const { admin, models } = world.service;
    await startReplica({ CAMEL_LEASE_SECONDS: "2" });
    const planIds = [];
    // Each fails with no answer in its journal, and is then made to look queued or orphaned.
    for (let count = 0; count < 8; count++) {
      models.script({ extractor: [{ status: 400 }] });
      planIds.push((await world.as.researcher.execute(request(WAIT))).plan_id);
    }
    let [now, most] = [0, 0];
    models.script({
      async extractor() {
        most = Math.max(most, ++now);
        await sleep(400);
        now--;
        return answer("Something.");
      },
    });
    await admin(
      `UPDATE camel_runs SET status = 'running', reply = NULL, lease_until = now(),
         lease_token = CASE WHEN seq % 2 = 0 THEN plan_id END WHERE tenant_id = $1`,
      [TAKEN_OVER],
    );
    for (const planId of planIds) expect((await world.as.researcher.waitForRun(planId)).status).toBe("completed");
    expect(most).toBe(2);
  });
});
