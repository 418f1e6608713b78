import { expect, test } from "vitest";
import { camel, folderWith } from "./support.ts";

const PLAN = `for (let i = 0; i < 150; i++) email.send({ to: [user.address], subject: "Note " + i, body: "Hi" });`;

test.each([
  [[], 4, "awaiting_approval", 100],
  [["--go-on"], 0, "completed", 150],
])("camel run %j at a default limit exits with %i, and its journal replays", async (flags, code, status, calls) => {
  const at = folderWith({ "plan.js": PLAN });
  const run = await camel("run", at("plan.js"), "--record", at("run.json"), "--json", ...flags);
  const report = JSON.parse(run.stdout);
  expect([run.code, report.status, report.calls.length]).toEqual([code, status, calls]);
  const replayed = await camel("replay", at("run.json"), "--json");
  expect([replayed.code, JSON.parse(replayed.stdout)]).toEqual([0, report]);
});

test("it says what is done, and how to go on", async () => {
  const { stdout, stderr } = await camel("run", folderWith({ "plan.js": PLAN })("plan.js"));
  expect(stdout).toMatch(/awaiting_approval: .*100 × email\.send\b/);
  expect(stderr).toContain("--go-on");
});
