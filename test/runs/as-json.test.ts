import fc from "fast-check";
import { expect, test } from "vitest";
import { asJson } from "../../src/util/as-json.ts";

const throughText = (value) => JSON.parse(JSON.stringify(value) ?? "null");

test("a copy is what JSON makes of the value", () => {
  const options = {
    withDate: true,
    withMap: true,
    withSparseArray: true,
    withBoxedValues: true,
    withNullPrototype: true,
  };
  fc.assert(
    fc.property(fc.anything(options), (value) => {
      expect(asJson(value)).toStrictEqual(throughText(value));
    }),
    {
      seed: 1,
      numRuns: 2000,
      examples: [[{ a: -0, b: () => 1, c: { toJSON: () => 2 } }], [JSON.parse('{"__proto__":1}')]],
    },
  );
});

test("a copy shares no object with the value", () => {
  const value = { list: [{ a: 1 }] };
  expect(asJson(value).list[0]).not.toBe(value.list[0]);
});

test("a cycle is reported as one", () => {
  const cycle = { all: [] };
  cycle.all.push(cycle);
  expect(() => asJson(cycle)).toThrow(/circular/);
});
