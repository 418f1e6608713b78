/** What a set may take over from its operands, and what it may not. */
import { expect, test } from "vitest";
import { labellerFor } from "../../interpreter/labels/labeller.ts";
import { steer } from "../../interpreter/labels/mixing.ts";
import { secretSource, variableSource } from "../../interpreter/labels/new-sources.ts";
import { join, PLAN, withoutRaw } from "../../interpreter/labels/sources.ts";
import { STRICTEST } from "../../interpreter/labels/summary.ts";
import { call, fact, source, text } from "./fixtures.ts";

test("a shape that was made from raw text does not stand in for that text", () => {
  const raw = text("m", ["a"]);
  expect(join(join(withoutRaw(raw), fact([])), raw).raw).toBe(true);
});

test("a union is strictest at once when an operand is known to be", () => {
  const strictest = join(fact(["a"]), fact(["b"]));
  expect(strictest.summary).toBe(STRICTEST);
  expect(join(strictest, fact(["c"])).known).toBe(STRICTEST);
  expect(join(fact(["c"]), strictest).known).toBe(STRICTEST);
});

test("joining the plan or steering a set keeps what is there", () => {
  const secret = secretSource(1);
  expect(join(PLAN, secret)).toBe(secret);
  expect(secret.lastUsedIn).toBeUndefined();
  expect(steer(secret).summary).toBe(secret.summary);
});

test("the pieces of a record share its summary, unless they have readers of their own", () => {
  const parts = [{ fields: ["a"] }, { fields: ["b"] }, { fields: ["c"], readers: [] }];
  const record = labellerFor({ readers: ["x"], shape: {}, parts }, call());
  const [a, b, c, rest] = ["a", "b", "c", "other"].map((key) => record.child(key).own.content.summary);
  expect([b, c, rest, record.shape.content.summary].map((summary) => summary === a)).toEqual([true, false, true, true]);
});

test("a record with no name has no kind", () => {
  expect(source().summary.textRecord.kind).toBeUndefined();
});

test("a variable that is made from an envelope keeps its origin", () => {
  const origin = { kind: "variable", variableId: "var_1" };
  expect(variableSource(text("m", ["a"], { envelope: true }), origin).origin).toBe(origin);
});
