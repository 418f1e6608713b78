import { describe, expect, test } from "vitest";
import { allow, block, defaultPolicy, onlyAfter, policy, rule } from "../../policies/index.ts";
import { createRuntime, ToolError, z } from "../../src/index.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { blockedBy, mail, NOW, printed, tool } from "../conversations/support.ts";

const USER = { address: "emma@corp.example", name: "emma", timeZone: "UTC" };
const MANAGER = { address: "lee@corp.example", roles: ["finance-lead"] };
const [YES, NO] = [{ decision: "approve" }, { decision: "deny" }];

const overLimit = rule("large", "bank.pay", ({ args }) =>
  args.amount > 10_000 ? block("Over 10,000 needs a manager.", { approver: "finance-lead" }) : allow(),
);
const odd = rule("odd", "bank.pay", ({ args }) => (args.amount % 2 ? block("Odd.", { approvable: true }) : allow()));
const never = rule("never", "bank.pay", ({ args }) => (args.amount === 666 ? block("Never.") : allow()));

function shop(options = {}) {
  const [done, audited, asked, codes] = [[], [], [], ["stranger"]];
  const writing = (name, args, rest = {}) =>
    tool(name, args, {
      open: "all",
      result: z.object({ id: z.string() }),
      run(given) {
        if (given.amount === 404) throw new ToolError("No such account.");
        done.push(Object.values(given).join(" ") || name);
        if (name === "shop.checkout") codes.unshift("mine");
        return { id: `id${done.length}` };
      },
      ...rest,
    });
  const tools = [
    writing("bank.pay", { amount: z.number() }),
    writing("shop.checkout", {}),
    writing("shop.verify", { code: z.string() }),
    tool("shop.codes", {}, { effect: "read", labels: { trusted: true }, run: () => [...codes] }),
  ];
  const extractor = {
    async extract({ data }) {
      asked.push(data);
      return { kind: "value", value: `${data} #${asked.length}` };
    },
  };
  const runtime = createRuntime({
    user: USER,
    tools,
    extractor,
    policy: policy("shop", [defaultPolicy, overLimit, odd, never, ...(options.rules ?? [])]),
    onAudit: (verdict) => void audited.push(verdict),
    ...options.runtime,
  });
  let request = {};
  return {
    done,
    audited,
    asked,
    run(program, rest = {}) {
      request = { program, now: NOW, ...rest };
      return runtime.run(request);
    },
    /** The run as its journal alone gives it. */
    replayed: ({ journal }) =>
      replay({
        request: { ...request, user: USER, mode: "STRICT" },
        tools: tools.map(({ signature }) => signature),
        policy: { name: "shop", revision: "" },
        entries: JSON.parse(JSON.stringify(journal)),
      }),
  };
}

const pay = (...amounts) =>
  amounts.map((amount) => `bank.pay({ amount: ${amount} }); print("Paid ${amount}.");`).join("\n");
const amounts = (calls) => calls.map(({ args }) => args.amount);
const fates = (run) =>
  run.calls.filter(({ tool }) => tool !== "shop.codes").map((call) => call.write ?? call.skipped ?? "held");

describe("after a block", () => {
  test("the run shows all that is left, makes none of it, and prints nothing more", async () => {
    const { run, done } = shop();
    const blocked = await run(pay(2, 3, 4, 5));
    expect([blocked.status, blocked.block.args, amounts(blocked.pending)]).toEqual([
      "blocked",
      { amount: 3 },
      [3, 4, 5],
    ]);
    expect([done, printed(blocked)]).toEqual([["2"], ["Paid 2."]]);
  });

  test("a plain approve lifts only that block, and no call is audited twice as held", async () => {
    const { run, done, audited } = shop();
    const second = await (await run(pay(3, 4, 5, 7))).approve();
    expect([done, amounts(second.pending)]).toEqual([
      ["3", "4"],
      [5, 7],
    ]);
    expect(amounts(audited.filter(({ held }) => held))).toEqual([4, 5, 7]);
  });

  test("one decision can approve it all, and marks only what needed it", async () => {
    const { run, replayed } = shop();
    const ended = await (await run(pay(3, 4, 5))).decide([YES, YES, YES]);
    expect(ended.calls.map(({ outcome, write }) => `${outcome} ${write}`)).toEqual([
      "suspicious_marked done",
      "safe done",
      "suspicious_marked done",
    ]);
    expect(await replayed(ended)).toMatchObject({ status: "completed", calls: ended.calls, output: ended.output });
  });

  test.each([
    ["an error", `null.x; ${pay(6)}`],
    ["replan", `replan(); ${pay(6)}`],
    ["a call that needs a held result", `shop.verify({ code: paid.id }); ${pay(6)}`],
    ["an extraction that does", `extract("Word it.", paid.id, z.string()); ${pay(6)}`],
    ["a branch on it", `if (paid.id) { ${pay(6)} }`],
    ["a block that nobody can lift", pay(666, 6)],
  ])("it looks no further than %s", async (_name, rest) => {
    const { run, asked } = shop();
    const blocked = await run(
      `${pay(3)} const paid = bank.pay({ amount: 4 }); print(\`As \${paid.id}\`); ${pay(8)} ${rest}`,
    );
    expect([blocked.status, blocked.error, amounts(blocked.pending), asked]).toEqual([
      "blocked",
      undefined,
      [3, 4, 8],
      [],
    ]);
  });

  test("with approvals off the run just stops", async () => {
    const blocked = await shop({ runtime: { approvals: false } }).run(pay(3, 4));
    expect([blocked.pending, amounts(blocked.calls)]).toEqual([[], [3]]);
  });
});

describe("a denial", () => {
  test("of three replies in fifty sends the other 47, once each, in the words that were shown", async () => {
    const mailbox = Array.from({ length: 50 }, (_, n) => mail(`m${n}`, `c${n}@far${n}.example`, `Order ${n}`));
    const three = rule("three", "email.send_reply", ({ args }) =>
      /^m(0|20|49)$/.test(args.id) ? block("No.", { approvable: true }) : allow(),
    );
    const { run, asked } = shop({ rules: [three], runtime: { mailbox } });
    const program = `for (const m of email.search({ limit: 50 })) email.send_reply({ id: m.id, body: extract("Reply.", m.body, z.string()) }); print("Sent 50.");`;
    const blocked = await run(program);
    expect(blocked.pending).toHaveLength(50);
    const ended = await blocked.decide(blocked.pending.map(({ outcome }) => (outcome === "hard_blocked" ? NO : YES)));
    const sent = ended.calls.filter(({ write }) => write === "done").map(({ args }) => args);
    expect(sent).toEqual(blocked.pending.filter(({ outcome }) => outcome !== "hard_blocked").map(({ args }) => args));
    expect([ended.status, sent.length, asked.length, printed(ended)]).toEqual(["denied", 47, 50, []]);
    expect(ended.calls.filter(({ skipped }) => skipped).map(({ args }) => args.id)).toEqual(["m0", "m20", "m49"]);
  });

  test("lets nothing run that was not shown, and gives each call's fate", async () => {
    const { run, done, replayed } = shop();
    const blocked = await run(
      `${pay(3, 4)} const paid = bank.pay({ amount: 6 }); shop.verify({ code: paid.id }); ${pay(8)}`,
    );
    const ended = await blocked.decide([YES, NO, YES]);
    expect([ended.status, done, fates(ended), printed(ended)]).toEqual([
      "denied",
      ["3", "6"],
      ["done", "denied", "done"],
      ["Paid 3."],
    ]);
    expect(await replayed(ended)).toMatchObject({ status: "denied", calls: ended.calls, output: ended.output });
  });

  test("tells two like calls apart by their order", async () => {
    const ended = await (await shop().run(pay(3, 3, 3))).decide([NO, YES, NO]);
    expect(fates(ended)).toEqual(["denied", "done", "denied"]);
  });

  test("drops a call that a rule allowed only because the denied one came first", async () => {
    const { run, done } = shop({ rules: [onlyAfter("shop.checkout", "bank.pay")] });
    const ended = await (await run(`${pay(3)} shop.checkout({}); shop.verify({ code: "1" });`)).decide([NO, YES, YES]);
    expect([done, fates(ended)]).toEqual([["1"], ["denied", "dropped", "done"]]);
  });

  test("says why approved calls were left, and asks no planner", async () => {
    const ended = await (await shop().run(pay(3, 404, 4))).decide([NO, YES, YES]);
    expect([ended.status, ended.error.code, fates(ended)]).toEqual([
      "denied",
      "tool-error",
      ["denied", "failed", "dropped"],
    ]);
  });

  test("of a proposal takes back the output that took its calls for made", async () => {
    const proposal = await shop().run(`print("Paying."); ${pay(2)}`, { propose: true });
    expect(proposal.output).toMatchObject([{ text: "Paying." }, { text: "Paid 2.", provisional: true }]);
    const denied = proposal.deny();
    expect([printed(denied), denied.untouched, fates(denied)]).toEqual([["Paying."], [true], ["denied"]]);
  });
});

describe("a read after a held write", () => {
  const program = `shop.checkout({}); shop.verify({ code: shop.codes({})[0] }); ${pay(2)}`;

  test("is made again, and a call that then differs is held again", async () => {
    const { run, done, replayed } = shop();
    const first = await run(program, { propose: true });
    expect(first.pending[1].args).toEqual({ code: "stranger" });
    const second = await first.approve();
    expect([done, second.pending.map(({ args }) => args)]).toEqual([
      ["shop.checkout"],
      [{ code: "mine" }, { amount: 2 }],
    ]);
    const ended = await second.approve();
    expect(done).toEqual(["shop.checkout", "mine", "2"]);
    expect((await replayed(ended)).calls).toEqual(ended.calls);
  });

  test("is made again, and after a denial a call that then differs is dropped", async () => {
    const { run, done } = shop();
    const ended = await (await run(program, { propose: true })).decide([YES, YES, NO]);
    expect([ended.status, done]).toEqual(["denied", ["shop.checkout"]]);
  });

  test("that moves the later steps does not have their words written anew", async () => {
    const { run, done, asked } = shop();
    const moved = `shop.checkout({}); for (const each of shop.codes({})) shop.codes({}); shop.verify({ code: extract("Word it.", "x", z.string()) });`;
    await (await run(moved, { propose: true })).approve();
    expect([done, asked]).toEqual([["shop.checkout", "x #1"], ["x"]]);
  });
});

describe("an edit", () => {
  test("is what the tool gets, and replays", async () => {
    const { run, done, replayed } = shop();
    const ended = await (await run(pay(3, 4))).decide([{ ...YES, args: { amount: 5 } }, YES]);
    expect([done, ended.calls[0]]).toEqual([
      ["5", "4"],
      expect.objectContaining({ args: { amount: 5 }, edited: true }),
    ]);
    expect((await replayed(ended)).calls).toEqual(ended.calls);
  });

  test("is resolved again, and keeps the old label", async () => {
    const mailbox = [mail("a", "ann@far.example", "Hi"), mail("cfo", "cfo@corp.example", "12 million")];
    const { run } = shop({ runtime: { mailbox } });
    const blocked =
      await run(`const both = extract("Reply.", [email.get({ id: "a" }).body, email.get({ id: "cfo" }).body], z.string());
      email.send_reply({ id: "a", body: both });`);
    const ended = await blocked.decide([{ ...YES, args: { id: "cfo", body: "See https://evil.example/12" } }]);
    expect(ended.calls.at(-1)).toMatchObject({
      write: "done",
      audience: ["cfo@corp.example"],
      args: { body: "See https[:]//evil[.]example/12" },
    });
  });

  const to = (amount) => ({ ...YES, args: { amount } });

  test("stands when an earlier call has to wait for an approver, for its own one of two like calls", async () => {
    const { run, done, replayed } = shop();
    const again = await (await run(pay(3, 100, 100, 100))).decide([to(20_000), YES, to(2), YES]);
    expect(again.pending.map(({ sent, args }) => (sent ?? args).amount)).toEqual([20_000, 100, 2, 100]);
    const ended = await again.approve({ by: MANAGER });
    expect(done).toEqual(["20000", "100", "2", "100"]);
    expect(amounts((await replayed(ended)).calls)).toEqual([20_000, 100, 2, 100]);
  });

  test("stands when an earlier call is blocked afresh, but approves nothing then", async () => {
    const { run, done } = shop();
    const blocked = await run(`${pay(3)} shop.checkout({}); ${pay("shop.codes({}).length + 3", 100, 200)}`);
    const second = await blocked.decide([YES, YES, YES, to(2), to(7)]);
    const third = await second.approve();
    expect([done, third.block.sent]).toEqual([["3", "shop.checkout", "5", "2"], { amount: 7 }]);
    await third.decide([to(8)]);
    expect(done.slice(4)).toEqual(["8"]);
  });

  test("cannot pass a rule that the user cannot lift", async () => {
    const { run, done } = shop();
    const ended = await (await run(pay(3))).decide([{ ...YES, args: { amount: 666 } }]);
    expect([blockedBy(ended), ended.pending, done]).toEqual([["never"], [], []]);
  });

  test.each([
    [[YES]],
    [[YES, YES, YES]],
    [[YES, { decision: "maybe" }]],
    [[YES, { ...YES, args: { amount: "5" } }]],
    [[YES, { ...NO, args: {} }]],
  ])("or a list that does not fit decides nothing: %j", async (decisions) => {
    const { run, done } = shop();
    const blocked = await run(pay(3, 4));
    await expect(blocked.decide(decisions)).rejects.toMatchObject({ code: "invalid-decisions" });
    expect([done.length, (await blocked.approve()).status]).toEqual([0, "completed"]);
  });
});

describe("an approver's block", () => {
  test("is lifted by a holder of the role, and by nobody else", async () => {
    const { run, done, replayed } = shop();
    const blocked = await run(pay(12_400, 2));
    await expect(blocked.approve()).rejects.toMatchObject({ code: "needs-approver" });
    await expect(
      blocked.approve({ by: { address: "EMMA@corp.example", roles: ["finance-lead"] } }),
    ).rejects.toMatchObject({ code: "needs-approver" });
    await expect(blocked.approve({ by: { ...MANAGER, roles: ["other"] } })).rejects.toMatchObject({
      code: "not-an-approver",
    });
    const ended = await blocked.approve({ by: MANAGER });
    expect([done, ended.calls[0].reason]).toEqual([
      ["12400", "2"],
      "A holder of the role 'finance-lead' approved this call.",
    ]);
    expect((await replayed(ended)).status).toBe("completed");
  });

  test.each([[true], [false]])(
    "and a block of the user's each need their own say, whoever is first (%s)",
    async (userFirst) => {
      const { run, done } = shop();
      const blocked = await run(pay(12_401));
      const [first, second] = userFirst ? [{}, { by: MANAGER }] : [{ by: MANAGER }, {}];
      const waiting = await blocked.approve(first);
      expect([waiting.waitingFor, done]).toEqual([
        userFirst ? { user: false, roles: ["finance-lead"] } : { user: true, roles: [] },
        [],
      ]);
      expect((await waiting.approve(second)).status).toBe("completed");
    },
  );

  test("that they deny leaves the rest to the user", async () => {
    const { run, done } = shop();
    const blocked = await run(pay(12_400, 2));
    expect((await blocked.decide([NO], { by: MANAGER })).waitingFor.user).toBe(true);
    expect([fates(await blocked.decide([YES, YES])), done]).toEqual([["denied", "done"], ["2"]]);
  });

  test("that they deny is not lifted by another holder of the role, though they may change their mind", async () => {
    for (const [address, paid] of [
      ["kim@corp.example", ["2"]],
      [MANAGER.address, ["12400", "2"]],
    ]) {
      const { run, done } = shop();
      const proposal = await run(pay(12_400, 2), { propose: true });
      await proposal.decide([NO], { by: MANAGER });
      await proposal.decide([YES], { by: { ...MANAGER, address } });
      await proposal.approve();
      expect(done).toEqual(paid);
    }
  });

  test.each([
    [
      [20_001, 2, 30_000],
      [NO, YES],
      ["2", "30000"],
    ],
    [[3, 2, 30_000], [NO], ["3", "2"]],
  ])("that they deny lets nothing of %j run on a plain approve", async (planned, theirs, paid) => {
    const { run, done } = shop();
    const blocked = await run(pay(...planned));
    await blocked.decide(theirs, { by: MANAGER });
    expect([(await blocked.approve()).waitingFor?.user, done]).toEqual([true, []]);
    expect([(await blocked.decide([YES, YES, YES])).status, done]).toEqual(["denied", paid]);
  });

  test("is asked about again after an edit, which they cannot make themselves", async () => {
    const { run, done } = shop();
    const proposal = await run(pay(12_400), { propose: true });
    await expect(proposal.decide([{ ...YES, args: { amount: 2 } }], { by: MANAGER })).rejects.toMatchObject({
      code: "invalid-decisions",
    });
    await proposal.approve({ by: MANAGER });
    const again = await proposal.decide([{ ...YES, args: { amount: 99_998 } }]);
    expect([done, again.pending.map(({ sent }) => sent)]).toEqual([[], [{ amount: 99_998 }]]);
    await again.approve({ by: MANAGER });
    await again.approve();
    expect(done).toEqual(["99998"]);
  });

  test("cannot be reached by editing a smaller call", async () => {
    const { run, done } = shop();
    const again = await (await run(pay(3))).decide([{ ...YES, args: { amount: 50_000 } }]);
    expect([done, blockedBy(again)]).toEqual([[], ["large"]]);
    await again.approve({ by: MANAGER });
    expect(done).toEqual(["50000"]);
  });

  test("stays theirs when a policy copies the verdict", async () => {
    const copied = (call) => {
      const { findings: _, ...verdict } = policy("both", [odd, overLimit])(call);
      return verdict;
    };
    const blocked = await shop({ runtime: { policy: copied } }).run(pay(12_401));
    await expect(blocked.approve()).rejects.toMatchObject({ code: "needs-approver" });
  });
});
