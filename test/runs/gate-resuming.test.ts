/** What the gate and `extract()` count, try again and take from the journal. */
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { BOSS, EVE, run, tool, toolsOf } from "../policies/world.ts";
import { session } from "./harness.ts";

const SEND = `email.send({ to: ["${BOSS}"], subject: "S", body: "B" });`;
const BLOCKED = 'email.send({ to: [extract("Who?", "x", z.string())], subject: "S", body: "B" });';

test("only a call with an audience counts towards the limit on those", async () => {
  const limits = { audienceCalls: 1 };
  expect((await run(`email.search({}); email.search({}); ${SEND}`, { limits })).status).toBe("completed");
  const { status, calls } = await run(SEND + SEND, { limits });
  expect([status, calls.length]).toEqual(["failed", 1]);
});

test.each([
  [[1, "text"], "text", 2],
  [[1, 2, "text"], "NotEnoughInformationError", 2],
  [[{ $fail: true }, "text"], "NotEnoughInformationError", 1],
])("an extractor that answers %j gives %s, after %i tries", async (answers, printed, tries) => {
  const extract = vi.fn(() => answers[extract.mock.calls.length - 1]);
  const program = 'try { print(extract("Read.", "x", z.string())); } catch (error) { print(error.name); }';
  const { output } = await run(program, { extract });
  expect([output[0].text, extract.mock.calls.length]).toEqual([printed, tries]);
});

test("a failed extraction leaves no variable, and fails again when the run resumes", async () => {
  const extract = vi.fn(({ instruction }) => (instruction === "Who?" ? EVE : { $fail: true }));
  const plan = session({ program: `try { extract("Read.", "x", z.string()); } catch { ${BLOCKED} }`, extract });
  const done = await plan.approve(await plan.go());
  expect([done.status, done.variables.length, extract.mock.calls.length]).toEqual(["completed", 1, 2]);
});

test("arguments that did not fit before a write do not fit when the run resumes, though the tool has changed", async () => {
  let fits = false;
  const pay = vi.fn(() => null);
  const tools = toolsOf(tool("bank.pay", { to: z.string().refine(() => fits) }, { audience: "nobody", run: pay }));
  const program = `try { bank.pay({ to: "X" }); } catch {} ${SEND} ${BLOCKED}`;
  const plan = session({ program, tools, extract: () => EVE });
  const parked = await plan.go();
  fits = true;
  expect((await plan.approve(parked)).status).toBe("completed");
  expect([pay.mock.calls.length, plan.store.sent.length]).toEqual([0, 2]);
});

test("a schema that throws fails the run, and the plan cannot catch that", async () => {
  const broken = z.string().refine(() => {
    throw new Error("A bug");
  });
  const tools = toolsOf(tool("bank.pay", { to: broken }, { audience: "nobody" }));
  const { error, output } = await run('try { bank.pay({ to: "X" }); } catch { print("Caught"); }', { tools });
  expect([error?.code, output]).toEqual(["tool-failed", []]);
});
