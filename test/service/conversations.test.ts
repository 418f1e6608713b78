import { randomUUID } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { eraseUser } from "../../src/service/erase.ts";
import { eraseExpired } from "../../src/service/jobs/expiry.ts";
import { endUnfinishedWork } from "../../src/service/restore/unfinished.ts";
import { RunShare } from "../../src/service/sharing/share.ts";
import { ENGINES, skipPostgres } from "../support/databases.ts";
import { answer, rateLimited } from "../support/model-server.ts";
import { callersOf, USER } from "../support/service.ts";
import { conversationWith, extractorOfTurns, receiveRanked, SECOND, TURNS } from "./chat-support.ts";
import { gate, POLL, useService } from "./support.ts";

type World = ReturnType<typeof useService>;

const textsOf = ({ output }) => output.map(({ text }) => text);
const promptOf = (world: World) => JSON.stringify(world.service.models.requestsTo("planner")[0].body.messages);
const subjectsSent = async (world: World) => (await world.sent()).map(({ message }) => JSON.parse(message).subject);
const SLOW = 'const said = extract("Say.", "data", z.string());';

function slowExtractor() {
  const { open, opened } = gate();
  return { open, extractor: () => opened.then(() => answer("late")) };
}

describe.each(ENGINES)("conversations on %s", (engine) => {
  const world = useService(engine);
  const begin = (id?: string) => conversationWith(world.service.models, id);
  const rowsKept = () =>
    world.service.admin("SELECT * FROM camel_turn_values WHERE tenant_id = $1", [world.as.tenantId]);

  test("a list, a draft, a shorter draft and a send need no approval, with a restart after each", async () => {
    await receiveRanked(world.as);
    const turn = begin();
    const replies = [];
    for (const source of [TURNS.list, TURNS.draft, TURNS.shorten, TURNS.send]) {
      replies.push(await world.as.genie.execute(turn(source)));
      if (engine === "postgres" || replies.length === 2) await world.service.restart();
    }
    expect(replies.map(({ status }) => status)).toEqual(Array(4).fill("completed"));
    expect(replies[0].output[0].list[1]).toMatchObject({ number: 2, author: SECOND, verified: true, title: "Rank 5" });
    expect((await world.sent()).map(({ message }) => JSON.parse(message))).toMatchObject([
      { to: [SECOND], body: "Thursday works." },
    ]);
    expect(promptOf(world)).toContain("Shorten this.");
    expect(promptOf(world)).not.toMatch(/Thursday|Rank|second\.example/);

    const { conversation_id } = turn("");
    const stored = [...(await world.as.user.runs()).items, await world.as.user.run(replies[2].plan_id)];
    expect([...replies, ...stored]).toMatchObject(Array(9).fill({ conversation_id }));
    expect(JSON.stringify(await world.as.user.run(replies[2].plan_id))).not.toContain("carried");
    expect((await world.as.researcher.timeline(replies[3].plan_id)).status).toBe("completed");
  }, 60_000);

  test("a user lists their own conversations and each one's turns, until they expire", async () => {
    const [first, second] = [begin(), begin()];
    const opening = await world.as.user.execute(first("print(1);", { user_intent: "SECRET opening" }));
    await world.as.user.execute(second("print(2);", { user_intent: "Another" }));
    await world.as.user.execute(second("print(3);", { conversation_id: undefined }));
    const parked = await world.as.user.execute(first(TURNS.parks));
    const { conversation_id } = opening;

    const page = await world.as.user.conversations({ limit: 1 });
    expect(page.items).toMatchObject([
      { conversation_id, title: "SECRET opening", turns: 2, status: "awaiting_approval" },
    ]);
    const turns = await world.as.user.runs({ conversation_id });
    expect(turns.items.map(({ plan_id }) => plan_id)).toEqual([parked.plan_id, opening.plan_id]);
    await world.as.user.execute(first("print(4);", { user_intent: "Latest" }));
    expect(await world.as.user.conversations({ cursor: page.next_cursor })).toMatchObject({
      items: [{ title: "Another", turns: 1, status: "completed" }],
      next_cursor: null,
    });

    const colleague = await world.service.callers(world.as.tenantId, "bo@acme.example");
    expect((await colleague.user.runs({ conversation_id })).items).toEqual([]);
    await colleague.user.execute(first("print(5);", { user_intent: "Bo's" }));
    expect((await colleague.user.conversations()).items).toMatchObject([{ title: "Bo's", turns: 1 }]);
    expect((await world.as.user.conversations()).items).toMatchObject([{ turns: 3 }, { turns: 1 }]);

    await world.ageByADay();
    expect((await world.as.user.conversations()).items).toEqual([]);
    await world.as.user.execute(first("print(6);", { user_intent: "Next day" }));
    expect((await world.as.user.conversations()).items).toMatchObject([{ title: "Next day", turns: 4 }]);
  });

  test("another user's id, or another tenant's, is a new conversation", async () => {
    const turn = begin();
    await world.as.genie.execute(turn('const code = "PRIVATE";', { user_intent: "PRIVATE" }));
    const parked = await world.as.genie.execute(turn(TURNS.parks));
    for (const other of [
      await world.service.callers(world.as.tenantId, "bo@acme.example"),
      await world.service.callers(),
    ]) {
      const reply = await other.genie.execute(turn("print(code);"));
      expect(reply).toMatchObject({ status: "rejected", error: { code: "unknown-name" } });
      expect(reply.session_id).not.toBe(parked.session_id);
      expect(promptOf(world)).not.toContain("PRIVATE");
    }
    expect((await world.as.user.approvals()).items).toHaveLength(1);
    expect(textsOf(await world.as.genie.execute(turn("print(code);")))).toEqual(["PRIVATE"]);
  });

  test("turns share a session, so a later one can name an earlier one's variable", async () => {
    const turn = begin();
    const first = await world.as.genie.execute(turn(TURNS.shorten.replace("draft, z", '"text", z')));
    const name = `$${first.variables[0]}`;
    const next = await world.as.genie.execute(turn(`print(${name});`, { user_intent: `Show ${name}` }));
    expect([next.session_id, textsOf(next)]).toEqual([first.session_id, ["Thursday works."]]);
    const apart = turn(`print(${name});`, { user_intent: `Show ${name}`, session_id: randomUUID() });
    expect((await world.as.genie.execute(apart)).status).toBe("blocked");
  });

  test("a turn gets a 409 while the last one runs, unless it repeats that one's idempotency key", async () => {
    const turn = begin();
    const { open, extractor } = slowExtractor();
    const request = turn(SLOW, {}, extractor);
    const options = { idempotencyKey: "key", respondAsync: true };
    const [first, twin] = await Promise.all([1, 2].map(() => world.as.genie.execute(request, options)));
    expect(twin).toEqual(first);
    await expect(world.as.genie.execute(request)).rejects.toMatchObject({ status: 409, code: "turn-running" });
    open();
    await world.as.genie.waitForRun(first.plan_id);
    expect(textsOf(await world.as.genie.execute(turn("print(said);")))).toEqual(["late"]);
    expect(await world.as.genie.execute(request, { idempotencyKey: "key" })).toMatchObject({ plan_id: first.plan_id });
    expect((await world.as.user.runs()).items).toHaveLength(2);
  });

  test("a new turn cancels the pending approval, and one that is refused does not", async () => {
    const turn = begin();
    const parked = await world.as.genie.execute(turn(TURNS.parks));
    await expect(world.as.genie.execute(turn("1;", { email_id: randomUUID() }))).rejects.toMatchObject({ status: 404 });
    expect((await world.as.user.approvals()).items).toHaveLength(1);

    expect(textsOf(await world.as.genie.execute(turn("print(note);")))).toEqual(["kept"]);
    expect((await world.as.user.run(parked.plan_id)).status).toBe("cancelled");
    await expect(world.as.user.decide(parked.approval_id, "approve")).rejects.toMatchObject({ status: 409 });
    expect(await subjectsSent(world)).toEqual(["First"]);
  });

  test.each([
    ["deny", "stopped", "blocked"],
    ["approve", "completed", "completed"],
  ] as const)("after %s a turn counts as %s", async (decision, ending, repeated) => {
    const turn = begin();
    const parked = await world.as.genie.execute(turn(TURNS.parks));
    await world.as.user.decide(parked.approval_id, decision);
    const again = turn('email.send({ to: ["bo@acme.example"], subject: "First", body: note });');
    expect((await world.as.genie.execute(again)).status).toBe(repeated);
    expect(promptOf(world).match(/completed|stopped/g)).toEqual([ending]);
  });

  test("a turn that is cancelled in the queue loses its names, and its write is not repeated unasked", async () => {
    const turn = begin();
    await world.as.genie.execute(turn('const note = "older";'));
    const queued = await world.as.genie.execute(turn(TURNS.parks, {}, [rateLimited(60)]));
    expect(queued.status).toBe("running");
    await expect(world.as.genie.execute(turn("1;"))).rejects.toMatchObject({ status: 409 });
    expect((await world.as.genie.cancel(queued.plan_id)).status).toBe("cancelled");

    expect((await world.as.genie.execute(turn("print(note);"))).error?.code).toBe("name-expired");
    const again = turn('email.send({ to: ["bo@acme.example"], subject: "First", body: "Again" });');
    expect((await world.as.genie.execute(again)).status).toBe("blocked");
    expect(await subjectsSent(world)).toEqual(["First"]);
  });

  test("no older list stands in for that of a turn which was approved and then lost", async () => {
    await receiveRanked(world.as);
    const turn = begin();
    await world.as.genie.execute(turn(TURNS.list));
    // Looking ahead finds only the first mail sent, and so does not get to it.
    const afterTheWrite = `if (email.search({ from: user.address }).length > 1) { ${SLOW} }`;
    const parked = await world.as.genie.execute(
      turn(`printList(email.search({ limit: 1 }));\n${TURNS.parks}\n${afterTheWrite}`),
    );
    turn("", {}, [rateLimited(60)]);
    expect((await world.as.user.decide(parked.approval_id, "approve")).status).toBe("running");
    await world.as.genie.cancel(parked.plan_id);
    expect((await world.as.genie.execute(turn("print(listed(2).from);"))).error?.code).toBe("not-listed");
    expect((await world.as.genie.execute(turn("print(note);"))).error?.code).toBe("name-expired");
  });

  test("a withheld list counts as not printed, and after such a caller every turn is a proposal", async () => {
    await receiveRanked(world.as);
    const turn = begin();
    await world.as.genie.execute(
      turn(`const to = "x@evil.example";\n${TURNS.list}`, { untouched_output_only: true, propose: true }),
    );
    expect((await world.as.genie.execute(turn(TURNS.draft))).error?.code).toBe("not-listed");
    const planted = await world.as.genie.execute(turn('email.send({ to: [to], subject: "Hi", body: "Hi" });'));
    expect(planted.status).toBe("awaiting_approval");
    expect(await world.sent()).toEqual([]);
  });

  test("text and values are encrypted, and go when they expire", async () => {
    const turn = begin();
    await world.as.genie.execute(turn('const quokka = "quokka";', { user_intent: "quokka" }));
    const rows = await rowsKept();
    expect(rows).toHaveLength(2);
    expect(
      rows.flatMap(Object.values).filter((value) => Buffer.from(value.buffer ? value : `${value}`).includes("quokka")),
    ).toEqual([]);
    const elsewhere = world.service.context.storage.tenant(randomUUID());
    expect(await elsewhere.query("SELECT FROM camel_turn_values")).toEqual([]);

    await world.ageByADay();
    await eraseExpired(world.service.context.storage);
    expect(await rowsKept()).toEqual([]);
    expect((await world.as.genie.execute(turn("print(quokka);"))).error?.code).toBe("unknown-name");
    expect(promptOf(world)).not.toContain("quokka");
  });

  test("a conversation goes on empty after its user is erased", async () => {
    const turn = begin();
    await world.as.genie.execute(turn('const code = "quokka";', { user_intent: "quokka" }));
    await eraseUser(world.service.context.storage, world.service.context.auditKeys, {
      tenantId: world.as.tenantId,
      address: USER,
    });
    expect((await world.as.genie.execute(turn("print(1);"))).status).toBe("completed");
    expect(promptOf(world)).not.toContain("quokka");
  });

  test("after a restore, no name or row stands for what later turns may have replaced", async () => {
    await receiveRanked(world.as);
    const turn = begin();
    for (const source of [TURNS.list, TURNS.draft]) await world.as.genie.execute(turn(source));
    await endUnfinishedWork(world.service.context.storage);
    expect((await world.as.genie.execute(turn(TURNS.send))).error?.code).toBe("name-expired");
    expect((await world.as.genie.execute(turn("print(listed(2).from);"))).error?.code).toBe("not-listed");
  });

  test("a value waits for room in its tenant's memory, and only if a plan reads it", async () => {
    const turn = begin();
    await world.as.genie.execute(turn('const big = "x".repeat(900000);'));
    const fetched = vi.spyOn(RunShare.prototype, "fetch");
    const mostFetched = () => Math.max(...fetched.mock.calls.map(([bytes]) => bytes));
    await world.as.genie.execute(turn("print(1);"));
    expect(mostFetched()).toBe(0);
    expect(textsOf(await world.as.genie.execute(turn("print(big.length);")))).toEqual(["900000"]);
    expect(mostFetched()).toBeGreaterThan(900_000);
    fetched.mockRestore();
  });

  test("a run gives each of its plans, and says in which one it failed", async () => {
    const sources = ['print("one");\nreplan({ next: "two" });', "print(1);\nlisted(9);"];
    const { plan_id, error } = await world.as.genie.execute(begin()(sources));
    expect(error).toMatchObject({ code: "not-listed", line: 2, round: 1 });
    const { plan, plans } = await world.as.user.run(plan_id);
    expect(plans.map(({ source }) => source.trim())).toEqual(sources);
    expect([plan, plans[1].after]).toEqual([
      plans[1].source,
      { code: "replan", round: 0, line: 2, needs_approval: false },
    ]);
  });
});

describe.skipIf(skipPostgres)("a conversation on two replicas", () => {
  const world = useService("postgres");

  async function onBoth(work: (there: World["as"]) => Promise<void>) {
    const other = await world.service.startReplica();
    await work(await callersOf(() => other.url, other.context.keyring, world.as.tenantId)).finally(other.stop);
  }

  test("of turns that arrive together, one starts", () =>
    onBoth(async (there) => {
      const turn = conversationWith(world.service.models);
      for (const _round of ["first", "later"]) {
        const { open, extractor } = slowExtractor();
        const request = turn(SLOW, {}, extractor);
        const sent = [world.as, there, world.as, there, world.as, there].map(({ genie }) =>
          genie.execute(request, { respondAsync: true }).catch((error) => error),
        );
        const replies = await Promise.all(sent);
        expect(replies.map(({ status }) => status).sort()).toEqual([409, 409, 409, 409, 409, "running"]);
        open();
        await there.genie.waitForRun(replies.find(({ status }) => status === "running").plan_id);
      }
    }));

  test("an approval that races a new turn either sends or is cancelled", () =>
    onBoth(async (there) => {
      let approved = 0;
      for (let delay = 0; delay < 12; delay++) {
        const turn = conversationWith(world.service.models);
        const parked = await world.as.genie.execute(turn(TURNS.parks, {}, extractorOfTurns));
        const next = turn("print(note);");
        const [decided, started] = await Promise.all([
          there.user.decide(parked.approval_id, "approve").catch((error) => error),
          new Promise((wake) => setTimeout(wake, delay))
            .then(() => world.as.genie.execute(next))
            .catch((error) => error),
        ]);
        expect(["completed 409", "completed completed", "409 completed"]).toContain(
          `${decided.status} ${started.status}`,
        );
        const status = decided.status === 409 ? "cancelled" : "completed";
        await expect.poll(async () => (await there.user.run(parked.plan_id)).status, POLL).toBe(status);
        if (status === "completed") approved++;
        // A turn that started after the approval must know that the one before it went on.
        if (started.status === "completed")
          expect(promptOf(world)).toContain(status === "completed" ? status : "stopped");
      }
      expect((await subjectsSent(world)).filter((subject) => subject === "Second")).toHaveLength(approved);
    }));
});
