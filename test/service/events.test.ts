import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { CamelClient, type ProgressEvent } from "../../src/client/index.ts";
import { API_PREFIX } from "../../src/client/paths.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { issueToken } from "../../src/service/identity/tokens.ts";
import { ENGINES, skipPostgres } from "../support/databases.ts";
import { killSpawned, spawnReplica } from "../support/processes.ts";
import { callersOf, USER } from "../support/service.ts";
import { PLANS, POLL, STRANGER, useService } from "./support.ts";

/** Gathers a stream's events, and resolves once it is ready. */
async function listen(client: CamelClient, lastEventId?: string) {
  const events: ProgressEvent[] = [];
  const leaving = new AbortController();
  const ended = (async () => {
    for await (const event of client.events({ lastEventId, signal: leaving.signal })) events.push(event);
  })().catch((error) => leaving.signal.aborted || Promise.reject(error));
  const leave = () => {
    leaving.abort();
    return ended;
  };
  onTestFinished(async () => void (await leave()));
  const until = (expected: object) =>
    vi.waitFor(() => expect(events).toContainEqual(expect.objectContaining(expected)), POLL);
  await Promise.race([until({ type: "ready" }), ended]);
  return { events, ended, leave, until };
}

const briefly = (event: ProgressEvent) =>
  Object.entries(event)
    .filter(([field]) => ["type", "kind", "tool", "outcome", "state", "status", "reason"].includes(field))
    .map(([, value]) => value)
    .join(" ");

describe.each(ENGINES)("GET /events on %s", (engine) => {
  const world = useService(engine);
  const block = () => world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));

  test("tells a run's steps while it runs, and then its end, with no value", async () => {
    const { events, until } = await listen(world.as.genie);
    const { request, open } = world.slowIntent();
    const { plan_id } = await world.as.genie.execute(request, { respondAsync: true });
    await until({ type: "step", kind: "verdict", tool: "email.current", plan_id });
    await until({ type: "run", status: "running", plan_id });
    open();
    await until({ type: "run", status: "completed", plan_id });
    expect(events.map(briefly).filter((line) => line !== "run running")).toEqual([
      "ready",
      "step plan",
      "step verdict email.current safe",
      "step result email.current",
      "step extraction",
      "step verdict email.send_reply safe",
      "step result email.send_reply",
      "run completed",
    ]);
    for (const event of events) expect(Api.ProgressEvent.parse(event)).toEqual(event);
    expect(JSON.stringify(events)).not.toMatch(/Thanks|parcel|Intent|Replied|@/);
  });

  test("misses none of many short runs, and tells each end once", async () => {
    const { events } = await listen(world.as.researcher);
    const run = () => world.as.researcher.execute({ program: "print(1);", tools_available: [] });
    const runs = await Promise.all(Array.from({ length: 40 }, run));
    const ends = () => events.flatMap((event) => (briefly(event) === "run completed" ? event.plan_id : [])).sort();
    await expect.poll(ends, POLL).toEqual(runs.map(({ plan_id }) => plan_id).sort());
  });

  test("tells of an approval and of its decision, also to a stream that opens in between", async () => {
    const early = await listen(world.as.user);
    const { plan_id, approval_id } = await block();
    await early.until({ type: "run", status: "awaiting_approval" });
    const late = await listen(world.as.user);
    expect(late.events.map(briefly)).toEqual(["approval pending", "run awaiting_approval", "ready"]);
    await world.as.user.decide(approval_id, "approve");
    for (const { until } of [early, late]) {
      await until({ type: "approval", state: "pending", approval_id, plan_id });
      await until({ type: "approval", state: "approved", approval_id, plan_id });
      await until({ type: "run", status: "completed", plan_id });
    }
  });

  test("tells nothing of another user's runs, or of the same address in another tenant", async () => {
    const others = [await world.service.callers(world.as.tenantId, "bo@acme.example"), await world.service.callers()];
    await block();
    const streams = await Promise.all(others.map(({ user }) => listen(user, "1")));
    await block();
    for (const [index, { events, until }] of streams.entries()) {
      const { plan_id } = await others[index].researcher.execute({ program: "print(1);", tools_available: [] });
      await until({ type: "run", status: "completed", plan_id });
      expect(new Set(events.map((event) => event.plan_id))).toEqual(new Set([undefined, plan_id]));
    }
  });

  test("with Last-Event-ID, tells what ended meanwhile and not what ended long before", async () => {
    const old = await world.as.genie.execute(world.intent(PLANS.summarise));
    const [decided, lapsed] = [await block(), await block()];
    const older = "UPDATE camel_runs SET lease_until = lease_until - interval '1 hour' WHERE tenant_id = $1";
    await world.service.admin(older, [world.as.tenantId]);
    const first = await listen(world.as.user);
    await first.leave();
    await world.as.user.decide(decided.approval_id, "deny");
    const missed = await world.as.genie.execute(world.intent(PLANS.summarise));
    await world.service.admin("UPDATE camel_runs SET expires_at = now() WHERE plan_id = $1", [lapsed.plan_id]);
    await expect.poll(async () => (await world.as.user.run(lapsed.plan_id)).status, POLL).toBe("cancelled");

    const { events } = await listen(world.as.user, first.events.at(-1).id);
    expect(events.filter(({ type }) => type === "run")).toMatchObject([
      { plan_id: decided.plan_id, status: "denied" },
      { plan_id: lapsed.plan_id, status: "cancelled", error_code: "approval-expired" },
      { plan_id: missed.plan_id, status: "completed" },
    ]);
    expect(JSON.stringify(events)).not.toContain(old.plan_id);
    expect((await listen(world.as.user)).events.map(briefly)).toEqual(["ready"]);
  });

  test("refuses a ninth stream until one closes, and a bad id, and the CISO", async () => {
    const streams = await Promise.all(Array.from({ length: 8 }, () => listen(world.as.user)));
    await expect(world.as.genie.events().next()).rejects.toMatchObject({ status: 429, code: "concurrency-budget" });
    await listen((await world.service.callers(world.as.tenantId, "bo@acme.example")).user);
    await streams[0].leave();
    await vi.waitFor(async () => {
      for await (const _ of world.as.genie.events()) break;
    }, POLL);
    const { status, body } = await world.as.send("user", "GET", "/events", undefined, { "last-event-id": "1; --" });
    expect([status, body.error.field]).toEqual([400, "last-event-id"]);
    expect((await world.as.send("ciso", "GET", "/events")).status).toBe(403);
  });

  test("speaks the wire format, and beats while nothing happens", async () => {
    const headers = { authorization: `Bearer ${world.as.tokens.user}` };
    const response = await fetch(`${world.service.url}${API_PREFIX}/events`, { headers });
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toMatch(/^id: (\d+)\nevent: ready\ndata: {"type":"ready","id":"\1"}\n\n$/);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 16_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect((await reader.read()).value).toBe(": heartbeat\n\n");
    await reader.cancel();
  });

  test("ends when the token expires", async () => {
    const caller = { tenantId: world.as.tenantId, address: USER, role: "user" } as const;
    const token = await issueToken(world.service.context.keyring, caller, "2s");
    const { events, ended } = await listen(new CamelClient({ url: world.service.url, token }));
    await ended;
    expect(events.map(briefly)).toEqual(["ready", "end token-expired"]);
  });

  test("ends at shutdown", async () => {
    const { events, ended } = await listen(world.as.user);
    await world.service.restart();
    await ended;
    expect(events.map(briefly)).toEqual(["ready", "end shutdown"]);
  });
});

describe.skipIf(skipPostgres)("GET /events with a second replica in a process of its own", () => {
  const world = useService("postgres");
  afterAll(killSpawned);

  test("one tells what the other runs, with more streams than it has connections", async () => {
    const other = await spawnReplica({ ...world.service.environment, CAMEL_POOL_SIZE: "2" });
    const there = await callersOf(() => other.url, world.service.context.keyring, world.as.tenantId);
    const streams = await Promise.all(Array.from({ length: 8 }, () => listen(there.user)));
    const { plan_id, approval_id } = await world.as.genie.execute(world.intent(PLANS.replyWhereAsked, STRANGER));
    for (const { until } of streams) await until({ type: "approval", state: "pending", approval_id });
    await there.user.decide(approval_id, "approve");
    for (const { until } of streams) await until({ type: "run", status: "completed", plan_id });
    await other.kill("SIGTERM");
    for (const { until } of streams) await until({ type: "end", reason: "shutdown" });
  });
});
