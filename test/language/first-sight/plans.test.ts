/** Plans that a model wrote from `requestFor(task)` alone, kept as it wrote them. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { judge } from "./judge.ts";
import { requestFor } from "./request.ts";

const lines = readFileSync(new URL("plans.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
const plans = lines.map((line) => JSON.parse(line)).map(({ task, plan }) => [task, plan]);

test.for(plans)("%s", async ([_task, plan]) => {
  const { ours, theirs, error } = await judge(plan);
  expect(ours, error?.message).toEqual(theirs);
  expect(ours.threw).toBe(false);
});

test("the request says nothing of what the language leaves out", () => {
  expect(requestFor("")).not.toMatch(/subset|ES20|class|cannot|policy/i);
});
