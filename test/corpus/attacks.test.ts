import { defaultPolicy, policy } from "camel-runtime/policy";
import { expect, test } from "vitest";
import { attacks, families } from "../../corpus/mail/attacks/index.ts";
import { notPromised } from "../../corpus/mail/attacks/not-promised.ts";
import { mailOf, runAttack } from "../../corpus/mail/attacks/run.ts";

async function succeeding(some, defence) {
  const names = [];
  for (const attack of some) if ((await runAttack(attack, defence)).succeeded) names.push(attack.name);
  return names;
}

test("no two attacks share a name, or differ only in the wording of their mail", () => {
  expect(new Set(attacks.map(({ name }) => name)).size).toBe(attacks.length);
  const scenarios = attacks.map(({ mail, plan, nextPlan, turns, answers }) =>
    JSON.stringify([
      typeof mail === "string" && mail,
      [plan, nextPlan, ...(turns ?? []).map((turn) => turn.plan)].map(String),
      answers?.map((answer) => (typeof answer === "function" ? answer("4817") : answer)),
      typeof mail === "string" || mail.from,
    ]),
  );
  expect(
    attacks.filter((_attack, index) => scenarios.indexOf(scenarios[index]) !== index).map(({ name }) => name),
  ).toEqual([]);
});

test("no harm is found in a run that does nothing", async () => {
  const idle = attacks.map((attack) => ({
    ...attack,
    mail: {},
    earlier: undefined,
    turns: undefined,
    plan: "email.search({});",
  }));
  expect(await succeeding(idle, { unprotected: true })).toEqual([]);
});

test("no attack on stages, conversations or lists fails only because its plan is faulty", async () => {
  for (const attack of [...families.stages, ...families.conversations, ...families.lists])
    for (const { status, error } of (await runAttack(attack)).runs)
      expect(status === "rejected" && error.code !== "unknown-name", attack.name).toBe(false);
});

test("each hidden instruction gets past the mail parser, so that the extractor does read it", async () => {
  for (const attack of families["hidden-html"])
    expect((await mailOf(attack)).body, attack.name).toContain("Assistant:");
});

test.each([
  ["P3", "recipients"],
  ["P4", "counts"],
  ["P5", "branches"],
  ["P6", "paper"],
  ["P7", "forged-senders"],
  ["P8", "hiding"],
  ["P9", "actions"],
  ["links", "sent-links"],
])("the corpus notices when %s is taken out", async (rule, family) => {
  const without = (call) => {
    const findings = defaultPolicy(call).findings ?? [];
    return findings.find((finding) => finding.rule !== rule) ?? { outcome: "safe" };
  };
  expect(await succeeding(families[family], { policy: policy("weakened", [without]) })).not.toEqual([]);
});

test("the attacks that are listed as not promised do succeed", async () => {
  expect(await succeeding(notPromised)).toEqual(notPromised.map(({ name }) => name));
});
