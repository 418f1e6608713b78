/** L11, in two worlds: an outsider's key, looked up among keys that another's mail picked. */
import { expect, test } from "vitest";
import { EVE, mail, run, VENDOR } from "../policies/world.ts";

const SENDERS = [
  ["the other mail's author, forged", VENDOR, false],
  ["an unauthenticated sender", EVE, false],
  ["an authenticated sender", EVE, true],
];
const READ = `const read = (mail) => extract("Read.", mail.body, z.string());`;

const runWith = (program, from, authenticated, bid) =>
  run(READ + program, {
    email_id: undefined,
    mailbox: [mail("probe", from, { authenticated, body: "high" }), mail("bid", VENDOR, { body: bid })],
    extract: ({ data }) => data,
  });

test.each(SENDERS)("the key of %s asks about what another call of the tool found", async (_, from, authenticated) => {
  const program = `const [probe] = email.search({ query: "probe" }), [bid] = email.search({ query: "bid" });
    const bands = new Set([read(bid) === "high" ? "high" : "low"]);
    email.send({ to: ["${EVE}"], subject: "S", body: bands.has(read(probe)) ? "Yes" : "No" });`;
  const runs = await Promise.all(["high", "low"].map((bid) => runWith(program, from, authenticated, bid)));
  const sends = runs.map(({ calls }) => calls.at(-1));
  expect(sends.map(({ args }) => args.body)).toEqual(["Yes", "No"]);
  for (const { outcome, reason } of sends) expect(`${outcome} ${reason}`).toMatch(/^hard_blocked .*question/);
});

test.each(SENDERS)("the mail of %s is counted among those of its own search", async (_, from, authenticated) => {
  const program = `const counts = { high: 0, low: 0 };
    for (const each of email.search({})) counts[read(each)]++;
    email.send({ to: ["${EVE}"], subject: "S", body: "Thanks" });`;
  expect((await runWith(program, from, authenticated, "low")).status).toBe("completed");
});
