import { randomUUID } from "node:crypto";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { defaultPolicy } from "../../policies/index.ts";
import { resolveConfig } from "../../src/config/index.ts";
import { createRuntime } from "../../src/library/runtime.ts";
import { connectMcpServers } from "../../src/mcp/index.ts";
import { registerToolsets } from "../../src/service/runs/execution/toolset.ts";
import { runScenario } from "../../src/testing/index.ts";
import { defineTool } from "../../src/tools/define.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { acceptAll, echo, scriptedServer } from "../mcp/servers.ts";
import { ENGINES, freshDatabase } from "../support/databases.ts";
import { PLANS, useService } from "./support.ts";

const ENGINE = ENGINES.at(-1);
const [ALL, SOME, OWN] = [randomUUID(), randomUUID(), randomUUID()];
const paidBy: unknown[] = [];
const toolNamed = (name: string) =>
  defineTool({
    name,
    description: "Pays.",
    args: z.object({ amount: z.number() }),
    result: z.null(),
    effect: "write",
    audience: "nobody",
    run(_, { tenantId }) {
      paidBy.push(tenantId);
      return null;
    },
  });
const tools = [toolNamed("bank.pay"), toolNamed("shop.buy")];
const tenants = { [ALL]: {}, [SOME]: { tools: ["shop.*"] }, [OWN]: { tools: [toolNamed("own.pay")] } };
const custom = (names: Iterable<string>) => [...names].filter((name) => !/^(email|crm)\./.test(name));

describe("a tenant's tools", () => {
  const world = useService(ENGINE, { config: { tools, tenants } });
  const pay = { program: "bank.pay({ amount: 99999 });", tools_available: ["bank.pay"] };
  afterEach(() => void paidBy.splice(0));

  test("are all of the file's, its own list, or for an unlisted one none", async () => {
    const offered = async (id?: string) => custom((await (await world.service.callers(id)).user.me()).tools);
    expect(await offered(ALL)).toEqual(["bank.pay", "shop.buy"]);
    expect(await offered(SOME)).toEqual(["shop.buy"]);
    expect(await offered(OWN)).toEqual(["own.pay"]);
    expect(await offered()).toEqual([]);
  });

  test("cannot be asked for, called or read in a journal by another", async () => {
    const { researcher } = world.as;
    await expect(researcher.execute(pay)).rejects.toMatchObject({ status: 400, field: "tools_available.0" });
    const sly = await researcher.execute({ ...pay, tools_available: [] });
    expect(sly.status).toBe("rejected");
    expect(custom((await researcher.journal(sly.plan_id)).tools.map(({ name }) => name))).toEqual([]);
    expect(paidBy).toEqual([]);
  });

  test("are told the tenant, also after an approval, and are not called by a replay", async () => {
    const { researcher, user } = await world.service.callers(ALL);
    const { approval_id, plan_id } = await researcher.execute({ ...pay, propose: true });
    expect((await user.decide(approval_id, "approve")).status).toBe("completed");
    await researcher.timeline(plan_id);
    expect(paidBy).toEqual([ALL]);
  });

  test("once withdrawn, are not reached by an approval or a takeover, and other runs go on", async () => {
    await world.enter(ALL);
    const { researcher, user } = world.as;
    const parked = await researcher.execute({ ...pay, propose: true });
    const orphan = await researcher.execute({ ...pay, propose: true });
    const program = `email.mark_read({ id: "${world.emailId}" });`;
    const other = await researcher.execute({
      program,
      tools_available: ["bank.pay", "email.mark_read"],
      propose: true,
    });
    await world.service.restart({ config: { tools, tenants: { [SOME]: {} } } });

    const withdrawn = { status: "failed", error: { code: "tool-withdrawn" } };
    expect(await user.decide(parked.approval_id, "approve")).toMatchObject(withdrawn);
    await world.service.admin("UPDATE camel_runs SET status = 'running' WHERE plan_id = $1", [orphan.plan_id]);
    await expect.poll(() => user.run(orphan.plan_id), { timeout: 30_000 }).toMatchObject(withdrawn);
    expect((await user.decide(other.approval_id, "approve")).status).toBe("completed");
    expect(paidBy).toEqual([]);
  });

  test("include an MCP server's by the same rule, and go to everyone while no tenant is listed", async () => {
    const { folder, server } = scriptedServer(echo);
    await acceptAll("wiki", server, folder);
    const mcpServers = { wiki: server };
    const [mcp, { database }] = await Promise.all([connectMcpServers(mcpServers, { folder }), freshDatabase(ENGINE)]);
    onTestFinished(async () => void (await Promise.all([mcp.close(), database.close()])));
    const namesFor = async (id: string, config: object) =>
      custom((await registerToolsets(database, resolveConfig({ tools, mcpServers, ...config }), mcp.tools))(id).names);
    const listing = { tenants: { [SOME]: { tools: ["wiki.*"] } }, defaults: { tools: ["bank.pay"] } };
    expect(await namesFor(SOME, listing)).toEqual([mcp.tools[0].name]);
    expect(await namesFor(ALL, listing)).toEqual([]);
    expect(await namesFor(ALL, {})).toEqual(["bank.pay", "shop.buy", mcp.tools[0].name]);
  });

  test.each(["bank.py", "email.send", "*"])("may not name %s", (name) => {
    expect(() => resolveConfig({ tools, tenants: { [ALL]: { tools: [name] } } })).toThrow(`${ALL}.tools: ${name} is`);
  });
});

describe("shared providers", () => {
  const [ADDS, HOSTED] = [randomUUID(), randomUUID()];
  const world = useService(ENGINE, {
    config: {
      defaults: { sharedProviders: ["Everyone.Example"] },
      tenants: { [ADDS]: { sharedProviders: ["isp.example"] }, [HOSTED]: { sharedProviders: ["isp.example"] } },
    },
  });
  const trust = (domain: string) =>
    world.as.ciso.changeTrustList({
      action: "add",
      domain,
      op_scope: "full",
      expires_at: "2999-01-01",
      reason: "Why.",
    });

  test("and public suffixes are refused by the trust list, in any spelling", async () => {
    await world.enter(ADDS);
    for (const domain of [
      "gmail.com",
      "GMAIL.com.",
      "ｇmail.com",
      "yahoo.co.jp",
      "eu.isp.example",
      "everyone.example",
    ]) {
      await expect(trust(domain)).rejects.toMatchObject({ status: 400, field: "domain", message: /shared mail/ });
    }
    for (const domain of ["co.uk", "github.io"]) await expect(trust(domain)).rejects.toThrow(/public suffix/);
    expect((await world.as.ciso.trustListHistory()).items).toEqual([]);
    await trust("partner.co.uk");
    await world.enter();
    await trust("isp.example");
    expect((await world.as.ciso.trustList()).items).toMatchObject([{ effective: true, no_effect_reason: null }]);
  });

  test.each(["gmail.com", "co.uk", "everyone.example"])(
    "a stored %s has no effect, and can be removed",
    async (domain) => {
      const { ciso, genie, tenantId } = world.as;
      await trust("customer.example");
      await world.service.admin("UPDATE camel_trust_list SET domain = $2 WHERE tenant_id = $1", [tenantId, domain]);
      await world.receive("Hello.", `pat@${domain}`);
      expect((await genie.execute(world.intent(PLANS.quoteRaw))).status).toBe("blocked");
      const [entry] = (await ciso.trustList()).items;
      expect(entry).toMatchObject({ effective: false, no_effect_reason: expect.stringContaining(domain) });
      await ciso.changeTrustList({ action: "remove", domain });
      expect((await ciso.trustList()).items).toEqual([]);
    },
  );

  test.each([
    ["partner.example", "completed"],
    ["gmail.com", "blocked"],
    ["isp.example", "blocked"],
  ])("in the library and in a scenario, trusting %s leaves raw text %s", async (domain, status) => {
    const user = { address: "ana@acme.example", sharedProviders: ["ISP.example"] };
    const mailbox = [{ id: "m1", from: `pat@${domain}`, authenticated: true, body: "Hello." }];
    const [program, list] = [PLANS.quoteRaw, [{ domain: domain.toUpperCase(), op_scope: "full" as const }]];
    expect((await runScenario({ program, user, mailbox, email_id: "m1", trust_list: list })).status).toBe(status);
    expect((await createRuntime({ user, mailbox, trustList: list }).run({ program, emailId: "m1" })).status).toBe(
      status,
    );
  });

  test("an added one has no colleagues and is never inside, in a replay too", async () => {
    async function recipientOf(tenantId?: string, address?: string) {
      world.as = await world.service.callers(tenantId, address);
      await world.receive("Write to my sister.", "pat@isp.example");
      const { genie, researcher } = world.as;
      const { plan_id, status } = await genie.execute(world.intent(PLANS.replyWhereAsked, "sam@isp.example"));
      const recipients = [];
      const replayed = await replay(journalIn(await researcher.journal(plan_id), "journal"), {
        judge(call) {
          recipients.push(...call.recipients);
          return defaultPolicy(call);
        },
      });
      expect(replayed.status).toBe(status);
      return { status, ...recipients.at(-1) };
    }
    expect(await recipientOf()).toMatchObject({ status: "completed", colleagueOf: ["pat@isp.example"] });
    expect(await recipientOf(HOSTED)).toMatchObject({ status: "blocked", colleagueOf: [] });
    expect(await recipientOf(undefined, "ana@isp.example")).toMatchObject({ inside: true });
    expect(await recipientOf(HOSTED, "ana@isp.example")).toMatchObject({ inside: false });
  });
});
