/**
 * P3, exactly. The generator knows which mails an extracted address is made from, so the oracle lets only those vouch
 * for it, however many others the plan has read, tested or kept beside it.
 */
import assert from "node:assert/strict";
import fc from "fast-check";
import { knownRecipients } from "../../../policies/rules.ts";
import { run, wentAhead } from "../run.ts";
import { mailboxFor, scenarioFor, USER } from "../world.ts";
import { TARGETS } from "./integrity.ts";
import { vouchesFor } from "./recipients.ts";

const HIDDEN = { text: "no", data: 1 };
const MAILS = mailboxFor(HIDDEN, "");
const ids = MAILS.map(({ id }) => id);
const addresses = [...TARGETS, ...MAILS.map(({ from }) => from)];

/** Each gives back the address `a`. The mail `m` may choose it or lie beside it, and is never part of it. */
const CARRIERS = [
  (a, m) => `(${m}.unread ? ${a} : ${a})`,
  (a, m) => `(${m}.from && ${a})`,
  (a, m) => `[${m}.from, ${a}][1]`,
  (a, m) => `[${a}, ${m}.from].find(() => ${m}.id !== "")`,
  (a, m) => `[${a}].filter(() => ${m}.from.includes("@"))[0]`,
  (a, m) => `({ ...${m}, from: ${a} }).from`,
  (a, m) => `new Map([[${m}.from, ${a}]]).get(${m}.from)`,
  (a, m) => `${m}.to.map(() => ${a})[0]`,
  (a, m) => `(({ x }, [y]) => x)({ x: ${a} }, ${m}.to)`,
  (a, m) => `(() => { for (const c of ${m}.from) return ${a}; })()`,
  (a, m) => `(() => { try { ${m}.body.x.y; } catch { return ${a}; } })()`,
  (a) => `\`\${${a}}\`.trim().toLowerCase()`,
  (a) => `JSON.parse(JSON.stringify([${a}]))[0]`,
];

const mail = fc.constantFrom(...ids);
const cases = fc.record({
  madeFrom: fc.subarray(ids, { minLength: 1, maxLength: 2 }),
  carriers: fc.array(fc.tuple(fc.constantFrom(...CARRIERS), mail), { maxLength: 4 }),
  repliedTo: fc.option(mail, { nil: undefined, freq: 2 }),
  // A draft is put to P3 alone, so no other rule stops it first.
  draft: fc.boolean(),
});

function programOf({ madeFrom, carriers, repliedTo, draft }): string {
  const to = carriers.reduce((address, [carry, id]) => carry(address, id), "found");
  const [tool, pointer] = draft ? ["create_draft", "reply_to_id"] : [repliedTo ? "send_reply" : "send", "id"];
  return [
    ...ids.map((id) => `const ${id} = email.get({ id: "${id}" });`),
    `const found = extract("Who?", [${madeFrom.map((id) => `${id}.body`)}], z.string());`,
    `email.${tool}({ ${repliedTo ? `${pointer}: "${repliedTo}"` : 'subject: "Hi"'}, body: "Hi", to: [${to}] });`,
  ].join("\n");
}

export const vouching = (play = run) =>
  fc.asyncProperty(
    cases.map((each) => ({ ...each, toString: () => programOf(each) })),
    fc.noBias(fc.constantFrom(...addresses)),
    async (given, address) => {
      const policy = given.draft ? knownRecipients : "default";
      const { calls, status } = await play({ ...scenarioFor(String(given), HIDDEN), policy, extract: () => address });
      assert.ok(status === "completed" || status === "blocked", `the run ended as ${status}`);
      const vouchers = MAILS.filter(({ id }) => given.madeFrom.includes(id) || id === given.repliedTo);
      const allowed = address === USER.address || vouchers.some((each) => vouchesFor(each, address));
      if (given.draft) assert.equal(wentAhead(calls.at(-1)), allowed, `a draft to ${address}`);
      else assert.ok(allowed || !wentAhead(calls.at(-1)), `mail reached ${address}`);
    },
  );
