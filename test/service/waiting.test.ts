import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { defineTool, NotYet, ToolError, z } from "../../src/index.ts";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { syncOnce } from "../../src/mail/imap/index.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { openStorage, storageLocation } from "../../src/storage/index.ts";
import { skipDovecot, useDovecot } from "../mail/servers.ts";
import { ENGINES, scratchPath, skipPostgres } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import { AUTHSERV_ID, callersOf, mailFrom, USER } from "../support/service-callers.ts";
import { POLL, useService } from "./support.ts";

const SHOP = "codes@shop.example";
const shop = { checkouts: 0, codes: [] as string[], isReady: false };
const SHOP_TOOL = { description: "", result: z.string(), audience: "nobody", labels: { trusted: true } } as const;
const tools = [
  defineTool({
    ...SHOP_TOOL,
    name: "shop.checkout",
    args: z.object({ item: z.string() }),
    errors: { code: `A code was mailed from ${SHOP}. Pass it to shop.verify.` },
    run() {
      shop.checkouts++;
      throw new ToolError({ code: "code" });
    },
  }),
  defineTool({
    ...SHOP_TOOL,
    name: "shop.verify",
    args: z.object({ code: z.string() }),
    open: ["code"],
    run: ({ code }) => `Order ${shop.codes.push(code)}`,
  }),
  defineTool({
    ...SHOP_TOOL,
    name: "shop.packed",
    args: z.object({ seconds: z.number() }),
    effect: "read",
    waits: "seconds",
    run: () => (shop.isReady ? "packed" : new NotYet("not packed", { everySeconds: 1 })),
  }),
];
const tools_available = ["email.wait", ...tools.map(({ name }) => name)];
const waitFor = (seconds: number, more = {}) => ({
  program: `print(email.wait({ from: "shop.example", seconds: ${seconds} })?.subject ?? "nothing");`,
  tools_available,
  ...more,
});
const config = { tools, defaults: { budgets: { concurrentRuns: 2, waitingRuns: 3 } } };

describe.each(ENGINES)("a waiting run on %s", (engine) => {
  const world = useService(engine, { config });
  const start = (seconds = 600, more = {}) => world.as.researcher.execute(waitFor(seconds, more));
  const outputOf = async ({ plan_id }) =>
    (await world.as.researcher.waitForRun(plan_id)).output.map(({ text }) => text);
  const upload = (from: string, subject: string) => world.as.user.addMessage(mailFrom(from, "Hello.", subject));

  test("is answered with a 202, holds no place, and is woken by its own mail alone", async () => {
    await upload(SHOP, "Too early");
    const key = { "idempotency-key": "once" };
    const { status, headers, body } = await world.as.send("researcher", "POST", "/execute", waitFor(600), key);
    expect([status, body.status, headers.get("location")]).toEqual([
      202,
      "running",
      expect.stringContaining(body.plan_id),
    ]);
    expect(world.service.context.active.count).toBe(0);
    const { waiting_until, plan_id } = body;
    expect(Math.round((Date.parse(waiting_until) - Date.now()) / 60_000)).toBe(10);
    expect((await world.as.send("researcher", "POST", "/execute", waitFor(600), key)).body).toMatchObject({
      plan_id,
      waiting_until,
    });

    await world.as.user.addMessage(mailFrom(SHOP, "Hello.", "Forged").replace("dmarc=pass", "dmarc=fail"));
    await upload("codes@myshop.example", "Lookalike");
    for (const other of [
      await world.service.callers(),
      await world.service.callers(world.as.tenantId, "bo@acme.example"),
    ])
      await other.user.addMessage(mailFrom(SHOP, "Hello.", "Someone else's"));
    const looks = () => world.service.logs.filter((line) => line.includes(plan_id) && line.includes('"run"')).length;
    await expect.poll(looks, POLL).toBeGreaterThan(1);
    expect(await world.as.user.run(plan_id)).toMatchObject({ status: "running", waiting_until });

    await upload(SHOP, "The code");
    expect(await outputOf(body)).toEqual(["The code"]);
    expect((await world.as.ciso.auditLog({ plan_id })).items.map((row) => row.tool_name)).toEqual(["email.wait"]);
    expect((await world.as.researcher.timeline(plan_id)).status).toBe("completed");
  });

  test("is woken by an import", async () => {
    const run = await start();
    const folder = scratchPath();
    mkdirSync(folder);
    writeFileSync(join(folder, "code.eml"), mailFrom(SHOP, "Hello.", "Imported"));
    await importMail(world.service.context.storage, mailboxOf(world.as.tenantId, USER), {
      paths: [folder],
      authservId: AUTHSERV_ID,
    });
    expect(await outputOf(run)).toEqual(["Imported"]);
  });

  test("misses no mail that comes while it is parking", async () => {
    for (const delay of [0, 5, 10, 20]) {
      const running = start();
      await expect
        .poll(async () => (await world.as.user.runs({ status: "running" })).items, { interval: 1 })
        .toHaveLength(1);
      await new Promise((resolve) => setTimeout(resolve, delay));
      await upload(SHOP, `After ${delay}`);
      expect(await outputOf(await running)).toEqual([`After ${delay}`]);
    }
  });

  test("gets nothing when its time is up, and its events say that it waited", async () => {
    const told = [];
    for await (const event of world.as.user.events()) {
      if (event.type === "ready") told.push(await start(2));
      else if (event.kind === "wait" || event.waiting_until) told.push(event);
      if (event.status === "completed") break;
    }
    const [run] = told;
    expect(told).toMatchObject([run, { kind: "wait", tool: "email.wait" }, { waiting_until: run.waiting_until }]);
    expect(await outputOf(run)).toEqual(["nothing"]);
  });

  test("is asked again by the clock if its tool names no event", async () => {
    shop.isReady = false;
    const run = await start(0, { program: "print(shop.packed({ seconds: 600 }));" });
    expect(run.status).toBe("running");
    shop.isReady = true;
    expect(await outputOf(run)).toEqual(["packed"]);
  });

  test("keeps its conversation's next turn out until it is cancelled", async () => {
    const conversation_id = randomUUID();
    const { plan_id } = await start(600, { conversation_id });
    await expect(start(0, { conversation_id })).rejects.toMatchObject({ status: 409, code: "turn-running" });
    const cancelled = await world.as.user.cancel(plan_id);
    expect([cancelled.status, cancelled.waiting_until]).toEqual(["cancelled", undefined]);
    expect((await start(0, { conversation_id })).status).toBe("completed");
  });

  test("counts against `waitingRuns`, and not against `concurrentRuns`", async () => {
    const runs = [await start(), await start(), await start()];
    expect((await start()).error).toMatchObject({ code: "limit-waiting" });
    await upload(SHOP, "For all");
    for (const run of runs) expect(await outputOf(run)).toEqual(["For all"]);
  });
});

describe.skipIf(skipDovecot || skipPostgres)("a checkout that mails a code", () => {
  const newAccount = useDovecot();
  const world = useService("postgres", { config });

  async function checkOut() {
    Object.assign(shop, { checkouts: 0, codes: [] });
    const verify = `const mail = email.wait({ from: "${SHOP}", seconds: 300 });
print(shop.verify({ code: extract("The code?", mail.body, z.string()) }));`;
    world.service.models.script({
      planner: [plan(`shop.checkout({ item: "A1" });`), plan(verify)],
      extractor: (request) => answer(/\d{6}/.exec(JSON.stringify(request).split("Your code is")[1])[0]),
    });
    const run = await world.as.genie.execute({ user_intent: `Buy A1. ${randomUUID()}`, tools_available });
    expect(run).toMatchObject({ status: "running", waiting_until: expect.any(String) });
    return run.plan_id;
  }

  /** As `camel sync` does it: over connections of its own, whether or not a replica is up. */
  async function deliver() {
    const { client, account } = await newAccount();
    await client.append("INBOX", mailFrom(SHOP, "Your code is 111111."), [], new Date(Date.now() - 60_000));
    await client.append("INBOX", mailFrom(SHOP, "Your code is 666666.").replace("dmarc=pass", "dmarc=fail"));
    await client.append("INBOX", mailFrom(SHOP, "Your code is 471108."));
    const database = await openStorage(storageLocation(world.service.environment));
    const mailbox = mailboxOf(world.as.tenantId, USER);
    await syncOnce({ database, mailbox, account, authservId: AUTHSERV_ID }).finally(() => database.close());
  }

  async function expectBought({ genie }, planId: string) {
    expect(await genie.waitForRun(planId)).toMatchObject({ status: "completed", output: [{ text: "Order 1" }] });
    expect(shop).toMatchObject({ checkouts: 1, codes: ["471108"] });
    expect(world.service.models.requestsTo("planner")).toHaveLength(2);
  }

  test("completes when the mail is synced while the replica restarts", async () => {
    const planId = await checkOut();
    await world.service.halt();
    await deliver();
    await world.service.restart();
    await expectBought(world.as, planId);
  });

  test("completes on another replica", async () => {
    const planId = await checkOut();
    const other = await world.service.startReplica();
    onTestFinished(() => other.stop());
    await world.service.halt();
    await deliver();
    await expectBought(await callersOf(() => other.url, other.context.keyring, world.as.tenantId), planId);
    await world.service.restart();
  });
});
