import { expect, test } from "vitest";
import { run } from "../policies/world.ts";

test("a run's error quotes the plan's own words", async () => {
  expect((await run('throw new Error("No invoice");')).error.message).toBe("No invoice");
});

test.each(['"plain words"', "email.current().body"])("but not what the extractor made of %s", async (data) => {
  const { error } = await run(`throw new Error(extract("Read.", ${data}, z.string()));`, { extract: ["payload"] });
  expect(error.code).toBe("thrown");
  expect(error.message).not.toContain("payload");
});

test("a hoisted function does not move an error's line", async () => {
  expect((await run("for (const [a] of [[1], 2]) {\nfunction g() {}\n}")).error.line).toBe(1);
});
