/** Random plans and random votes. The bank keeps its own books, which are held against what the people said. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { allow, block, defaultPolicy, policy, rule } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { z } from "../../src/index.ts";
import { settle, voteOf } from "../../src/runs/approvals/votes.ts";
import { executeRun } from "../../src/runs/execute.ts";
import { NOW, tool } from "../conversations/support.ts";

const USER = { address: "emma@corp.example", name: "emma", timeZone: "UTC" };
const MANAGER = { address: "lee@corp.example", roles: ["lead"] };
const RULES = policy("bank", [
  defaultPolicy,
  rule("large", "bank.pay", ({ args }) => (args.amount > 100 ? block("Large.", { approver: "lead" }) : allow())),
  rule("odd", "bank.pay", ({ args }) => (args.amount % 2 ? block("Odd.", { approvable: true }) : allow())),
]);

/** Runs on from a journal, with the books as they were. `crashes` has the books as they were at each of its prefixes. */
async function goOn(request, past, booked) {
  const [books, entries, crashes] = [[...booked], [...past], []];
  const run = ({ line, amount }) => books.push(`${line} ${amount}`) && null;
  const tools = [
    tool("bank.pay", { line: z.number(), amount: z.number() }, { open: "all", run }),
    tool("bank.count", {}, { effect: "read", labels: { trusted: true }, run: () => books.length }),
  ];
  function append(entry) {
    crashes.push({ past: [...entries], books: [...books] });
    entries.push(JSON.parse(JSON.stringify(entry)));
  }
  const journal = { append, commit: async () => {} };
  const result = await executeRun(request, { tools, judge: judgeBy(RULES, tools), journal, past, looksAhead: true });
  return { ...result, tools, books, entries, crashes };
}

const amount = fc.constantFrom(2, 4, 3, 200, 201);
const say = fc.oneof({ weight: 5, arbitrary: fc.constant("approve") }, fc.constant("deny"), {
  weight: 2,
  arbitrary: amount,
});
const story = fc.record({
  amounts: fc.array(fc.oneof(amount, amount, fc.constant("bank.count({})")), { minLength: 2, maxLength: 5 }),
  propose: fc.boolean(),
  says: fc.infiniteStream(say),
  isPlain: fc.infiniteStream(fc.boolean()),
});

test("nothing runs twice, denied, unsigned or as it was before an edit, from any prefix of the journal", async () => {
  const property = fc.asyncProperty(story, async ({ amounts, propose, says, isPlain }) => {
    const program = amounts.map((each, line) => `bank.pay({ line: ${line}, amount: ${each} });`).join("\n");
    const request = { program, propose, user: USER, now: NOW, mode: "STRICT" };
    const [signed, approved, denied, edits] = [new Set(), new Set(), new Set(), new Map()];
    let isAfterDenial = false;

    function check(books, before) {
      expect(new Set(books.map((each) => each.split(" ")[0])).size).toBe(books.length);
      for (const paid of books.slice(before.length)) {
        const [line, sum] = paid.split(" ").map(Number);
        expect(denied.has(line)).toBe(false);
        if (sum > 100) expect(signed).toContain(paid);
        if (sum % 2 || propose || isAfterDenial) expect(approved).toContain(paid);
        if (edits.has(line) && typeof amounts[line] === "number") expect(sum).toBe(edits.get(line));
      }
    }

    let [past, before] = [[], []];
    for (let question = 0; question < 6; question++) {
      const run = await goOn(request, past, before);
      check(run.books, before);
      for (const crash of run.crashes) {
        const resumed = await goOn(request, crash.past, crash.books);
        check(resumed.books, before);
        if (resumed.error?.code !== "write-fate-unknown") expect(resumed.books).toEqual(run.books);
      }
      if (run.pending.length === 0) return;

      const parked = { request, pending: run.pending };
      const shown = run.pending.map(({ args, sent }) => sent ?? args);
      const large = shown.filter((args) => args.amount > 100);
      const theirs = large.map(() => ({ decision: says.next().value === "deny" ? "deny" : "approve" }));
      const votes = large.length > 0 ? [voteOf(parked, MANAGER, theirs, run.tools)] : [];
      let own = shown.map(({ line }) => {
        const said = says.next().value;
        return typeof said === "string" ? { decision: said } : { decision: "approve", args: { line, amount: said } };
      });
      const plainly = isPlain.next().value && shown[0].amount % 2 && !propose;
      let settled = plainly && settle(parked, [...votes, voteOf(parked, USER, "approve", run.tools)], `${question}`);
      if (settled?.type) own = [{ decision: "approve" }];
      else settled = settle(parked, [...votes, voteOf(parked, USER, own, run.tools)], `${question}`);

      for (const [index, { decision, args }] of own.entries()) {
        const { line, amount: sum } = args ?? shown[index];
        if (decision === "deny") denied.add(line);
        else approved.add(`${line} ${sum}`);
        if (args) edits.set(line, sum);
      }
      for (const [index, args] of large.entries()) {
        if (own[shown.indexOf(args)]?.args) continue;
        if (theirs[index].decision === "deny") denied.add(args.line);
        else signed.add(`${args.line} ${args.amount}`);
      }
      isAfterDenial = denied.size > 0;
      [past, before] = [[...run.entries, settled], run.books];
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
