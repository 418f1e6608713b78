import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packList, unpackList } from "../../src/runs/journal/packing.ts";

const throughJson = (value) => JSON.parse(JSON.stringify(value));
/** With this seed, the first key of "a list and a part of it in turn" collides with another in a table of 2^15 slots. */
const SEED = 25;
const item = (index) => `Order ${index}: ${createHash("sha256").update(`${SEED} ${index}`).digest("hex").slice(0, 36)}`;

test("whatever is packed unpacks to the same records", () => {
  const part = fc.string({
    unit: fc.constantFrom("a", "b", '"', "\\", "\0", "😀", "\ud800"),
    minLength: 200,
    maxLength: 600,
  });
  const picks = fc.array(fc.array(fc.nat(4), { maxLength: 12 }), { maxLength: 12 });
  let packedRecords = 0;
  fc.assert(
    fc.property(fc.array(part, { minLength: 5, maxLength: 5 }), picks, (parts, lists) => {
      const records = lists.map((list) => ({
        a: list.map((at) => parts[at]),
        b: list.map((at) => parts[at]).join(""),
      }));
      const packed = packList(records, ["a", "b", "absent"]);
      packedRecords += packed.filter((record) => "packed" in record).length;
      expect(unpackList(throughJson(packed))).toEqual(records);
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(packedRecords).toBeGreaterThan(100);
});

test.each([
  ["a list that grows at its end", (items) => items],
  ["a list that grows at its start", (items) => items.toReversed()],
  ["a list that is kept sorted", (items) => items.map((each) => each.slice(-36)).sort()],
  [
    "a text that changes at both ends",
    (items) => `${items.length} orders:\n${items.join("\n")}\nThat is ${items.length}.`,
  ],
  ["a text that repeats itself", (items) => `${items.length}: ${"and again ".repeat(5 * items.length)}`],
  ["two lists in turn", (items) => items.filter((_, index) => index % 2 === items.length % 2)],
  ["a list and a part of it in turn", (items) => (items.length % 2 ? items : items.filter((_, index) => index % 3))],
])("%s takes room in step with the calls", (_name, argsOf) => {
  const items = Array.from({ length: 1000 }, (_, index) => item(index));
  const records = items.map((_, index) => ({ args: argsOf(items.slice(0, index + 1)) }));
  const packed = packList(records, ["args"]);
  const size = (from, to) => JSON.stringify(packed.slice(from, to)).length;
  // Unpacked, the last calls take three times the room of the earlier ones, and 20 KB or more each.
  expect(size(800, 1000)).toBeLessThan(1.6 * size(200, 400));
  expect(size(800, 1000) / 200).toBeLessThan(600);
  expect(JSON.stringify(unpackList(packed)) === JSON.stringify(records)).toBe(true);
});

test("a quote of nothing is refused", () => {
  expect(() => unpackList([{ args: 1 }, { packed: { args: [[1, "args", 0, 5]] } }])).toThrow("not there");
  expect(() => unpackList([{ packed: { args: [[0, "args", 0, 5]] } }])).toThrow("not there");
});
