import { describe, expect, test, vi } from "vitest";
import { allow, block, defaultPolicy, policy, rule } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { ANN, BOSS, EVE } from "../policies/world.ts";
import { session } from "./harness.ts";

const TO_STRANGER = `const m = email.current();
  email.send_reply({ id: m.id, body: "First" });
  const to = [extract("Who?", m.body, z.string())];
  email.send({ to, subject: "S", body: "Second" });`;

const bodies = (run) => run.store.sent.map(({ body }) => body);

describe("an approvable block", () => {
  test("resumes without repeating a write or an extraction, and adds one marked row", async () => {
    const extract = vi.fn(() => EVE);
    const run = session({ program: TO_STRANGER, extract });
    const parked = await run.go();
    expect(parked).toMatchObject({ status: "blocked", pending: [{ tool: "email.send", audience: [EVE], rule: "P3" }] });

    const done = await run.approve(parked);
    expect(done).toMatchObject({ status: "completed", variables: parked.variables });
    expect(bodies(run)).toEqual(["First", "Second"]);
    expect(extract).toHaveBeenCalledTimes(1);
    expect(run.rows().map(({ outcome }) => outcome)).toEqual(["safe", "safe", "hard_blocked", "suspicious_marked"]);
    expect(run.rows().at(-1).approvalId).toBe("approval-1");
  });

  test("stays blocked, with no new row, when it resumes unapproved", async () => {
    const run = session({ program: TO_STRANGER, extract: () => EVE });
    await run.go();
    expect((await run.go()).status).toBe("blocked");
    expect(run.rows()).toHaveLength(3);
  });

  test("is covered once, though the plan makes the same call again", async () => {
    const run = session({
      program: `${TO_STRANGER} email.send({ to, subject: "S", body: "Second" });`,
      extract: () => EVE,
    });
    expect((await run.approve(await run.go())).status).toBe("blocked");
    expect((await run.go()).status).toBe("blocked");
    expect(bodies(run)).toEqual(["First", "Second"]);
  });

  test.each([true, false])("is judged again by the current policy (approvable: %s)", async (approvable) => {
    const run = session({ program: TO_STRANGER, extract: () => EVE });
    const stricter = policy("new", [defaultPolicy, rule("new", "email.send", () => block("No.", { approvable }))]);
    const again = await run.approve(await run.go(), { judge: judgeBy(stricter, []) });
    expect(again.status).toBe("blocked");
    expect(again.pending).toHaveLength(approvable ? 1 : 0);
    expect(bodies(run)).toEqual(["First"]);
  });

  test("is final when approvals are off", async () => {
    const result = await session({ program: TO_STRANGER, extract: () => EVE }, { approvals: false }).go();
    expect(result).toMatchObject({ status: "blocked", pending: [], block: { approvable: false } });
  });
});

describe("a proposal", () => {
  const propose = (program, rest) => session({ program, ...rest }, { propose: true });

  test("holds every write and public call, and performs them in order once approved", async () => {
    const returns = vi.fn(() => "page");
    const run = propose(
      `web.get({ url: "a" }); print(email.send({ to: ["${BOSS}"], subject: "S", body: "One" }).id);
       email.send_reply({ id: "ann", body: "Two" });`,
      { tools: { "web.get": { effect: "read", audience: "public", returns } } },
    );
    const held = await run.go();
    expect(held).toMatchObject({ status: "awaiting_approval", output: [{ text: "(pending approval)" }] });
    expect(held.calls.map((call) => call.held)).toEqual([true, true, true]);
    expect([bodies(run), returns.mock.calls]).toEqual([[], []]);

    expect((await run.approve(held)).status).toBe("completed");
    expect([bodies(run), returns.mock.calls.length]).toEqual([["One", "Two"], 1]);
  });

  test("asks again for a call whose arguments then differ, and keeps later ones behind it", async () => {
    const run = propose(`const { id } = email.send({ to: ["${ANN}"], subject: "S", body: "One" });
      email.label({ id, label: "sent" });
      email.send({ to: ["${ANN}"], subject: "S", body: "Two" });`);
    const second = await run.approve(await run.go());
    expect(second.pending.map(({ tool }) => tool)).toEqual(["email.label", "email.send"]);
    expect(bodies(run)).toEqual(["One"]);

    expect((await run.approve(second)).status).toBe("completed");
    expect(bodies(run)).toEqual(["One", "Two"]);
  });

  test("still blocks raw text for good", async () => {
    const result = await propose(`email.label({ id: "ann", label: email.current().subject });`).go();
    expect(result).toMatchObject({ status: "blocked", pending: [], block: { rule: "P2" } });
  });
});

describe("a write", () => {
  const PAY = `try { bank.pay({ amount: 1 }); } catch { print("caught"); }`;
  const bank = (returns) => ({ program: PAY, tools: { "bank.pay": { effect: "write", returns } } });

  test("does not start unless its audit row is committed", async () => {
    const returns = vi.fn();
    const run = session(bank(returns));
    const journal = { ...run.journal, commit: () => Promise.reject(new Error("down")) };
    await expect(run.go({ journal })).rejects.toThrow("down");
    expect(returns).not.toHaveBeenCalled();
  });

  test("that has a verdict and no result is reported as unknown, and never repeated", async () => {
    const returns = vi.fn();
    const run = session(bank(returns));
    await run.go();
    const resumed = await run.go({ past: run.entries.filter(({ type }) => type !== "result") });
    expect(resumed).toMatchObject({
      status: "failed",
      error: { code: "write-fate-unknown" },
      calls: [{ write: "unknown" }],
    });
    expect(returns).toHaveBeenCalledTimes(1);
  });

  test("is not made again by a run that has left its journal", async () => {
    const returns = vi.fn();
    const run = session(bank(returns));
    await run.go();
    const other = session({
      ...bank(returns),
      program: `vault.read({}); ${PAY}`,
      tools: { ...bank(returns).tools, "vault.read": { effect: "read" } },
    });
    expect((await other.go({ past: run.entries })).error.code).toBe("journal-mismatch");
    expect(returns).toHaveBeenCalledTimes(1);
  });

  test("finishes when the run is cancelled, and nothing follows it", async () => {
    const cancel = new AbortController();
    const returns = vi.fn(async () => cancel.abort());
    const result = await session({ ...bank(returns), program: `${PAY} ${PAY}` }).go({ signal: cancel.signal });
    expect(result).toMatchObject({ status: "cancelled", calls: [{ write: "done" }] });
    expect(returns).toHaveBeenCalledTimes(1);
  });

  test("that outlasts the time limit has an unknown fate", async () => {
    const result = await session({ ...bank(() => new Promise(() => {})), limits: { milliseconds: 200 } }).go();
    expect(result).toMatchObject({ error: { code: "write-fate-unknown" }, calls: [{ write: "unknown" }] });
  });

  test("to a missing mail is audited as an error, does nothing, and can be caught", async () => {
    const program = `try { email.send_reply({ id: "none", body: "x" }); } catch (e) { print(e.message); }`;
    const run = session({ program, policy: allow });
    const result = await run.go();
    expect(result).toMatchObject({
      status: "completed",
      calls: [{ outcome: "error" }],
      output: [{ text: "There is no such mail." }],
    });
    expect((await run.go()).calls).toEqual(result.calls);
    expect(bodies(run)).toEqual([]);
  });
});
