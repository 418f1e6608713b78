import fc from "fast-check";
import { expect, test } from "vitest";
import { labelMatches } from "../../src/packs/mail/labels.ts";
import { withoutQuotes } from "../../src/packs/mail/quotes.ts";
import { storeFrom } from "../../src/packs/memory-store.ts";
import { stemOf, wordFinder } from "../../src/packs/words.ts";
import { user } from "./fixtures.ts";
import { runPlan } from "./plans.ts";

const NOW = "2026-06-01T00:00:00.000Z";
const dated = (...days: string[]) =>
  storeFrom({ mailbox: days.map((day) => ({ id: day, date: `2026-${day}T12:00:00.000Z` })) }, user, NOW);
const searched = async (store, filter: object) => {
  const program = `try { print(email.search(${JSON.stringify(filter)}).map((m) => m.id).join()); } catch (e) { print(e.message); }`;
  return (await runPlan(store, program)).printed[0];
};

test.each([
  [{ query: "after:2026/3/2 before:2026-05-31" }, /^03-02$/],
  [{ query: "newer_than:2d" }, /^05-31$/],
  [{ query: "older_than:1w after:2026-01-01", since: "2026-03-02" }, /^03-02$/],
  [{ query: "after:1/3/2026" }, /takes a day such as/],
  [{ query: "-after:2026-03-02" }, /cannot be negated/],
  [{ query: "a OR after:2026-03-02" }, /cannot be negated/],
  [{ query: "is:starred" }, /not supported/],
  [{ query: "larger:5M" }, /not supported/],
  [{ query: "invoic*" }, /no wildcard/],
  [{ query: "(".repeat(2000) }, /too many brackets/],
])("the search %j is answered, or says why not", async (filter, expected) => {
  expect(await searched(dated("03-01", "03-02", "05-31"), filter)).toMatch(expected);
});

test("a word is found by its own stem, whatever its ending", () => {
  const endings = fc.constantFrom(
    ..."y ying ies ied ing ed ly ily bility ization ational ousness fulli ivity s".split(" "),
  );
  const word = fc.tuple(fc.stringMatching(/^[a-z]{1,7}$/), endings).map((parts) => parts.join(""));
  const isFound = (each: string) => wordFinder({ words: [each], runs: [] }, false)(each);
  fc.assert(fc.property(word, isFound), { seed: 1, numRuns: 5000 });
  expect(stemOf("dying")).toBe(stemOf("died"));
});

test("a store that knows neither `archived` nor counting still gives the right answers", async () => {
  const inner = storeFrom({ mailbox: [{ id: "a", archived: true }, { id: "b" }, { id: "c" }] }, user, NOW);
  const store = { searchMail: ({ archived, ...filter }) => inner.searchMail(filter) };
  expect(await searched(store, { archived: false, limit: 1 })).toBe("b");
  expect((await runPlan(store, "print(email.count({ archived: false }));")).printed).toEqual(["2"]);
});

const from = "bo@far.example";

test.each([
  [{ from, query: "hello -refund has:attachment OR hello" }, "completed"],
  [{ from, query: "-label:Trouble" }, "blocked"],
  [{ from: "bo" }, "blocked"],
])("a sender may be told how many of their own mails match, unless a label decides it (%#)", async (filter, status) => {
  for (const count of [`email.count(${JSON.stringify(filter)})`, `email.search(${JSON.stringify(filter)}).length`]) {
    const store = storeFrom({ mailbox: [{ id: "m", from, body: "Hello", authenticated: true }] }, user, NOW);
    const program = `email.send_reply({ id: email.current().id, body: "n=" + ${count} });`;
    expect((await runPlan(store, program, "m")).status).toBe(status);
  }
});

test.each([
  [{ from }, "decision"],
  [{ archived: false }, "decision flags"],
  [{ query: "in:inbox OR is:read" }, "decision flags"],
  [{ query: "-(a subject:b)" }, "decision subject body"],
  [{ query: "has:attachment OR label:x" }, "decision labels name"],
])("the shape of %j has the labels of the writes that it looked at", (filter, expected) => {
  const written = { decision: "decision", subject: "subject", body: "body" };
  const state = { flagsDecision: "flags", labelsDecision: "labels", labels: [{ name: "x", written: "name" }] };
  expect(labelMatches([{ written, state }], filter).decidedBy.join(" ")).toBe(expected);
});

test("a date that is only the sender's word is untrusted", async () => {
  const mailbox = [{ date_claimed: true }, {}, { date_claimed: true, from: user.address, authenticated: true }];
  const trustOf = async (id: string) =>
    (await runPlan(storeFrom({ mailbox }, user, NOW), "print(email.current().date);", id)).output[0].trusted;
  expect(await Promise.all(["mail-1", "mail-2", "mail-3"].map(trustOf))).toEqual([false, true, true]);
});

test.each([
  ["Yes.\n\nOn Mon, 2 Mar 2026 at 10:00, Bo <bo@far.example>\nwrote:\n\n> Well?\n>\n>> Hm", "Yes."],
  [
    "Am 02.03.26 um 10:00 schrieb Bo:\n> 5 oder 6?\nSechs.\n> Wann?\nHeute.\n\nGruß\nAda",
    "Sechs.\nHeute.\n\nGruß\nAda",
  ],
  ["Fine.\n\n---\nFrom: Bo\nSent: Monday\nTo: Ada\nSubject: Plan\n\nWell?", "Fine."],
  ["Fine.\n-----Original Message-----\nWell?", "Fine."],
  ["Your train\nFrom: Oslo\nDate: Monday\nPrices:\n> 10 seats: 5% off", undefined],
  ["See below.\n\nBegin forwarded message:\n\n> From: Bo\n> Well?", undefined],
  ["> All quoted", undefined],
])("the new text of a mail is found (%#)", (body, expected) => {
  expect(withoutQuotes(body)).toBe(expected ?? body);
});

test("megabytes of would-be attributions and headers are got through", () => {
  for (const piece of ["On 1:11 a wrote ", "From: a\n", "a@b:\n\n> q\n", " ", "\n", "- "]) {
    expect(withoutQuotes(`Hi\n${piece.repeat(2 ** 20 / piece.length)}`)).toMatch(/^Hi/);
  }
});
