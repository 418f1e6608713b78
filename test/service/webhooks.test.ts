import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import PgBoss from "pg-boss";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { block, defaultPolicy, policy, rule } from "../../policies/index.ts";
import { resolveConfig } from "../../src/config/index.ts";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { renewEndpoints } from "../../src/service/webhooks/endpoints.ts";
import { ENGINES } from "../support/databases.ts";
import { temporaryFolder } from "../support/folders.ts";
import { CUSTOMER, mailFrom, USER } from "../support/service.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

const KEYS = [randomBytes(32), randomBytes(24)];
const SECRETS = KEYS.map((key) => `whsec_${key.toString("base64")}`);
const RUN_EVENTS = ["approval.requested", "approval.waiting", "run.blocked", "run.finished"];

/** From the specification, with nothing of the signer's. */
const signatureBy = (key, { headers, body }) =>
  `v1,${createHmac("sha256", key).update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`).digest("base64")}`;

const TENANTS = ["runs", "approver", "flaky", "hung", "healthy", "crash", "mail", "erased", "given up"];

describe.each(ENGINES)("webhooks on %s", (engine) => {
  const ids = Object.fromEntries(TENANTS.map((name) => [name, randomUUID()]));
  const config = { tenants: {} };
  const requests = [];
  /** By path. */
  const answers = { "/hung": () => {} };
  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    const path = decodeURI(request.url);
    requests.push({ path, headers: request.headers, body, ...JSON.parse(body || "{}") });
    (answers[path] ?? (() => response.end()))(response);
  });
  const heard = (name, type?) => requests.filter((each) => each.path === `/${name}` && (!type || each.type === type));
  const hear = (name, count) => expect.poll(() => heard(name).length, POLL).toBe(count);

  beforeAll(async () => {
    await once(receiver.listen(0, "127.0.0.1"), "listening");
    for (const name of TENANTS) {
      const url = `http://127.0.0.1:${receiver.address().port}/${encodeURI(name)}`;
      const events = name === "mail" ? undefined : RUN_EVENTS;
      config.tenants[ids[name]] = { webhooks: [{ url, secret: name === "runs" ? SECRETS : SECRETS[0], events }] };
    }
    const needsLead = rule("lead", "email.send_reply", () => block("Needs a lead.", { approver: "lead" }));
    config.tenants[ids.approver].policy = policy("lead", [needsLead, defaultPolicy]);
  });
  const world = useService(engine, { config, environment: { CAMEL_PUBLIC_URL: "https://camel.acme.example/" } });
  afterAll(() => {
    receiver.closeAllConnections();
    receiver.close();
  });

  const stored = () => world.service.admin("SELECT * FROM camel_webhooks WHERE tenant_id = $1", [world.as.tenantId]);
  const drained = () => expect.poll(stored, POLL).toEqual([]);
  const finishRun = () => world.as.researcher.execute({ program: "print(1);", tools_available: [] });
  const retryNow = () => world.service.admin("UPDATE pgboss.job SET start_after = now() WHERE state = 'retry'");

  test("tell of a block, an approval and each way to end, signed, with ids and no value", async () => {
    await world.enter(ids.runs);
    const parked = await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    await hear("runs", 2);
    const { plan_id, trace_id, approval_id } = parked;
    const run = { tenant_id: ids.runs, user: USER, plan_id, trace_id };
    const link = `https://camel.acme.example/dashboard/#/runs/${plan_id}`;
    const [{ log_id }] = (await world.as.ciso.auditLog({ outcome: "hard_blocked" })).items;
    expect(heard("runs", "run.blocked")[0].data).toEqual({
      ...run,
      status: "awaiting_approval",
      log_ids: [log_id],
      link,
    });
    expect(heard("runs", "approval.requested")[0].data).toEqual({
      ...run,
      approval_id,
      approver_roles: [],
      link: "https://camel.acme.example/dashboard/#/approvals",
    });
    await world.as.user.decide(approval_id, "approve");
    await hear("runs", 3);
    expect(heard("runs", "run.finished")[0].data).toEqual({ ...run, status: "completed", link });

    const blocked = await world.as.genie.execute(world.intent(PLANS.quoteRaw));
    const lapsed = await world.as.genie.execute(world.intent(PLANS.thank, "Thanks!", { propose: true }));
    await world.ageByADay();
    await hear("runs", 7);
    const about = ({ plan_id }) =>
      heard("runs").flatMap(({ type, data }) =>
        data.plan_id === plan_id ? `${type} ${data.error_code ?? data.status}` : [],
      );
    expect(about(blocked).sort()).toEqual(["run.blocked blocked", "run.finished blocked"]);
    expect(about(lapsed).sort()).toEqual(["approval.requested undefined", "run.finished approval-expired"]);

    await drained();
    for (const request of heard("runs")) {
      expect(request.headers["webhook-signature"].split(" ")).toEqual(KEYS.map((key) => signatureBy(key, request)));
      expect(Math.abs(request.headers["webhook-timestamp"] - Date.now() / 1000)).toBeLessThan(300);
      expect(request.body).not.toMatch(/evil|customer|Intent|Thank|parcel/);
    }
    expect(new Set(heard("runs").map(({ headers }) => headers["webhook-id"])).size).toBe(7);
  });

  test("name the role that must approve, and whom a half-decided approval waits for", async () => {
    await world.enter(ids.approver);
    const { approval_id } = await world.as.genie.execute(world.intent(PLANS.thank, "Thanks!", { propose: true }));
    await world.as.user.decide(approval_id, "approve");
    await hear("approver", 3);
    expect(heard("approver", "approval.requested")[0].data).toMatchObject({ approval_id, approver_roles: ["lead"] });
    expect(heard("approver", "approval.waiting")[0].data).toMatchObject({
      approval_id,
      waiting_for: { user: false, roles: ["lead"] },
    });
  });

  test("are sent again after an error and after a redirect, which is not followed", async () => {
    const statuses = [500, 307, 204];
    answers["/flaky"] = (response) => response.writeHead(statuses.shift(), { location: "/elsewhere" }).end();
    await world.enter(ids.flaky);
    await finishRun();
    await expect.poll(() => retryNow().then(stored), POLL).toEqual([]);
    const attempts = heard("flaky").map(({ headers, body }) => headers["webhook-id"] + body);
    expect(attempts).toEqual(Array(3).fill(attempts[0]));
    expect(heard("elsewhere")).toEqual([]);
    expect(world.service.logs.join()).toMatch(/"status":307.*will be sent again/);
    expect(world.service.logs.join()).not.toMatch(/flaky|whsec/);
  });

  test("are dropped after the last retry, with an error in the log", async () => {
    answers["/given up"] = (response) => response.writeHead(500).end();
    await world.enter(ids["given up"]);
    await finishRun();
    const nearlySpent =
      "UPDATE pgboss.job SET retry_count = retry_limit - 1, start_after = now() WHERE state = 'retry'";
    await expect.poll(() => world.service.admin(nearlySpent).then(stored), POLL).toEqual([]);
    expect(world.service.logs.join()).toContain("never accepted");
  });

  test("gather an import into one, and leave out what was there already", async () => {
    world.as = await world.service.callers(ids.mail);
    const mails = Array.from({ length: 450 }, (_, index) => mailFrom(CUSTOMER, `Order ${index}`));
    const file = join(temporaryFolder(), "inbox.mbox");
    writeFileSync(file, mails.map((mail) => `From x Mon Jan  4 10:00:00 2027\n${mail}\n\n`).join(""));
    const load = () => importMail(world.service.context.storage, mailboxOf(ids.mail, USER), { paths: [file] });
    await load();
    await drained();
    // A machine that stalls between two batches makes two.
    expect(heard("mail").length).toBeLessThan(3);
    expect(heard("mail").reduce((sum, { data }) => sum + data.count, 0)).toBe(450);
    expect(Math.max(...heard("mail").map(({ data }) => data.email_ids.length))).toBe(100);

    await load();
    await world.receive("One more.");
    await drained();
    expect(heard("mail").at(-1)).toMatchObject({
      type: "mail.received",
      data: { user: USER, count: 1, email_ids: [world.emailId] },
    });
  });

  test("that were stored while nothing could send them, or whose sender died, are sent later", async () => {
    await world.service.restart({ config: {} });
    await world.enter(ids.crash);
    await finishRun();
    expect(await stored()).toMatchObject([{ type: "run.finished", queued: false }]);
    // What a replica leaves when it dies with a job in hand.
    const { jobs } = world.service.context;
    await jobs.webhooks.admit([(await stored())[0].endpoint.replaceAll("-", "")]);
    expect(await jobs.webhooks.take()).toHaveLength(1);
    await finishRun();
    await world.service.admin("UPDATE pgboss.job SET started_on = now() - interval '2 minutes' WHERE state = 'active'");
    await world.service.restart();
    await hear("crash", 1);
    // The service's own maintenance does this every two minutes.
    const executeSql = (sql) => world.service.context.storage.asWorker(async (db) => ({ rows: await db.script(sql) }));
    await new PgBoss({ db: { executeSql } }).expire();
    await hear("crash", 2);
  });

  test("of an erased user, and of an endpoint that is gone, are dropped", async () => {
    await world.service.restart({ config: {} });
    await world.enter(ids.erased);
    await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    expect(await stored()).toHaveLength(2);
    const { context } = world.service;
    await eraseUser(context.storage, context.auditKeys, { tenantId: ids.erased, address: USER });
    expect(await stored()).toEqual([]);

    await finishRun();
    await renewEndpoints(context);
    expect(await stored()).toHaveLength(1);
    await world.service.admin("UPDATE camel_webhook_endpoints SET renewed_at = now() - interval '2 hours'");
    await renewEndpoints(context);
    await finishRun();
    expect(await stored()).toEqual([]);
    await world.service.restart();
  });

  test("are not stored for a tenant that has no endpoint", async () => {
    await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    expect(await stored()).toEqual([]);
    expect(requests.filter(({ data }) => data.tenant_id === world.as.tenantId)).toEqual([]);
  });

  test("of one tenant do not wait behind another's endpoint that hangs", async () => {
    await world.service.admin("SELECT camel_announce($1, $2, 'run.finished', '{}') FROM generate_series(1, 2000)", [
      ids.hung,
      USER,
    ]);
    await hear("hung", 32);
    await world.enter(ids.healthy);
    await finishRun();
    await hear("healthy", 1);
    expect(heard("hung").length).toBeLessThan(100);
  });
});

test.each([
  [{ url: "http://hooks.example/" }, "url: must be https"],
  [{ url: "https://ana:hunter2@hooks.example/" }, "url: must not hold a user name"],
  [{ secret: "hunter2" }, "must be whsec_"],
  [{ secret: undefined }, "secret"],
  [{ events: ["run.done"] }, "events.0"],
])("the setting %j is refused without being quoted", (wrong, message) => {
  const webhooks = [{ url: "https://hooks.example/", secret: SECRETS[0], ...wrong }];
  const resolve = () => resolveConfig({ tenants: { [randomUUID()]: { webhooks } } });
  expect(resolve).toThrow(message);
  expect(resolve).not.toThrow("hunter2");
});

test("webhooks cannot be a default, since any UUID is a tenant", () => {
  expect(() => resolveConfig({ defaults: { webhooks: [] } })).toThrow("must be given for each tenant");
});
