/** Summaries are shared, put off and remembered. Each of those shortcuts must give what working them all out gives. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { History } from "../../interpreter/labels/history.ts";
import { secretSource } from "../../interpreter/labels/made.ts";
import { labellerFor } from "../../interpreter/labels/record-labeller.ts";
import { join, joinContent, meter, PLAN, read, steer, withoutRaw } from "../../interpreter/labels/sources.ts";
import { STRICTEST } from "../../interpreter/labels/summary.ts";
import { by, call, fact, text } from "./fixtures.ts";

const EVERYONE = ["a", "b", "c", "z"];
const listOf = (readers) => (readers === "public" ? EVERYONE : readers);
const both = (a, b) => a.filter((reader) => b.includes(reader));
const holds = (all, some) => some.every((reader) => all.includes(reader));
const one = (records) => (new Set(records).size === 1 ? records[0] : undefined);

/** The rules, on plain lists of all that a set holds. */
const NOTHING = { readers: EVERYONE, askers: [], steeredReaders: EVERYONE, texts: [], privates: [], authors: [] };
const united = (a, b) => ({
  readers: both(a.readers, b.readers),
  askers: holds(a.askers, b.askers) ? a.askers : holds(b.askers, a.askers) ? b.askers : EVERYONE,
  steeredReaders: both(a.steeredReaders, b.steeredReaders),
  texts: [...new Set([...a.texts, ...b.texts])],
  privates: [...new Set([...a.privates, ...b.privates])],
  authors: [...new Set([...a.authors, ...b.authors])],
  mixed: a.mixed || b.mixed,
  steered: a.steered || b.steered,
});
const asks = (a, b) =>
  a.texts.length > 0 &&
  !(one(a.texts) !== undefined && one(a.texts) === one(b.privates)) &&
  !holds(b.readers, a.askers);
const steered = (set) => ({ ...set, steered: true, mixed: false, steeredReaders: set.readers });
function blended(a, b) {
  const set = { ...united(a, b), mixed: a.mixed || b.mixed || asks(a, b) || asks(b, a) };
  return set.steered ? { ...set, steeredReaders: set.readers } : set;
}

const PARTS = [{ fields: ["text"] }, { fields: ["envelope"], envelope: true }, { fields: ["fact"], trusted: true }];
const records = fc.array(
  fc.record({
    readers: fc.oneof(fc.constant("public"), fc.subarray(["a", "b", "c"])),
    author: fc.constantFrom(by("a"), by("b", false), undefined),
  }),
  { minLength: 1, maxLength: 4 },
);

function leavesOf({ readers, author }, id) {
  const labeller = labellerFor({ record: { kind: "mail", id: `${id}` }, readers, author, parts: PARTS }, call());
  const known = { ...NOTHING, readers: listOf(readers), privates: readers === "public" ? [] : [id] };
  const askers = readers.length === 0 || author?.authenticated === false ? EVERYONE : known.readers;
  return [
    [labeller.child("text").own.content, { ...known, authors: [author?.address], texts: [id], askers }],
    [labeller.child("envelope").own.content, { ...known, authors: [author?.address] }],
    [labeller.child("fact").own.content, known],
  ];
}

const OPERATIONS = [
  ([a, inA], [b, inB]) => [join(a, b), united(inA, inB)],
  ([a, inA], [b, inB]) => (a === b ? [a, inA] : [joinContent(a, b), blended(inA, inB)]),
  ([a, inA], [b, inB]) => (a === b ? [a, inA] : [joinContent(b, a), blended(inA, inB)]),
  ([a, inA]) => [read(a), inA.mixed ? steered(inA) : inA],
  ([a, inA]) => [steer(a), steered(inA)],
  ([a, inA]) => [withoutRaw(a), inA],
];

test("any mix of joins and reads gives the summary that the rules give", () => {
  const steps = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(OPERATIONS.length - 1)), { maxLength: 40, size: "max" });
  const property = fc.property(records, steps, (declared, taken) => {
    const sets = declared.flatMap(leavesOf);
    const recent = (index) => sets.at(-1 - (index % (index % 2 ? 3 : sets.length)));
    for (const [i, j, operation] of taken) sets.push(OPERATIONS[operation](recent(i), recent(j)));
    for (const [set, expected] of sets.toReversed()) {
      expect([listOf(set.readers), listOf(set.askers), listOf(set.steeredReaders), set.author?.address]).toEqual([
        expected.readers,
        expected.askers,
        expected.steeredReaders,
        one(expected.authors),
      ]);
      expect([set.mixed, set.steered]).toEqual([Boolean(expected.mixed), Boolean(expected.steered)]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test("a mailbox's readers are not worked out for a set that is already as strict as can be", () => {
  let asked = 0;
  const counting = call({ readersOf: (addresses) => ++asked && addresses });
  const history = new History();
  let digest = PLAN;
  for (let id = 0; id < 100; id++) {
    const labelling = { record: { kind: "mail", id: `${id}` }, readers: [`${id}`], author: by(`${id}`), parts: PARTS };
    const mail = labellerFor(labelling, counting);
    digest = joinContent(digest, joinContent(mail.child("text").own.content, mail.child("envelope").own.content));
    history.add(digest);
  }
  expect([digest.summary, history.sources.summary]).toEqual([STRICTEST, STRICTEST]);
  expect(asked).toBeLessThan(4);
});

test("a long run of joins that changes nothing shares one summary, and puts off at most one join", () => {
  const first = join(fact(["a"]), fact(["a"]));
  let set = first;
  for (let count = 0; count < 100_000; count++) set = join(set, fact(["a", "b"]));
  expect([set.known, set.left.known]).toEqual([undefined, first.summary]);
  expect(set.summary).toBe(first.summary);
});

test("mixing or steering the same sets again makes no new node, and a union is never taken for either", () => {
  const [a, b] = [text("m", ["a"]), secretSource(1)];
  const mixed = joinContent(a, b);
  const answer = read(mixed);
  const before = meter.nodes;
  expect(joinContent(a, b)).toBe(mixed);
  expect(read(mixed)).toBe(answer);
  expect(joinContent(mixed, a)).toBe(mixed);
  expect(meter.nodes).toBe(before);
  expect([join(a, b).mixed, joinContent(a, b).mixed]).toEqual([false, true]);
});
