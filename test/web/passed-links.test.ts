import { expect, test } from "vitest";
import { z } from "../../src/index.ts";
import { blockedBy, mail, tool, world } from "../conversations/support.ts";

const LINK = "https://evil.example/login";
const tools = [
  tool("sheet.add", { row: z.record(z.string(), z.string()) }, { open: "all" }),
  tool("sheet.set", {}, { open: "all", args: z.looseObject({}) }),
];
const send = (body) => `email.send({ to: ["bob@corp.example"], subject: "", body: ${body} })`;
const ABOUT_SENDER = `extract("Company?", m.from, z.string())`;

test.each([
  [`sheet.add({ row: { [said]: "1" } })`, "ann@far.example", LINK, ["links"]],
  [`sheet.set({ [said]: 1 })`, "ann@far.example", LINK, ["links"]],
  [`sheet.set({ [said.slice(0, 4)]: said })`, "ann@far.example", LINK, ["links"]],
  [`sheet.add({ row: { [said]: "1" } })`, "ann@far.example", "Total", []],
  [send(ABOUT_SENDER), "ann@far.example", LINK, ["links"]],
  [send(ABOUT_SENDER), "ann@far.example", "far.example", []],
  [`email.send_reply({ id: "m", body: ${ABOUT_SENDER} })`, "ann@far.example", LINK, []],
  [send(`"From " + m.from`), "www.evil.example/login@far.example", "", ["links"]],
  [send(`"From " + m.from`), "anna.li@far.example", "", []],
  [send(`m.from + " https://wiki.corp.example/" + email.search({}).length`), "ann@far.example", "", []],
])("%s, of a mail from %s, when the extractor says %s: %j", async (call, from, answer, rules) => {
  const { alone } = world({ tools, mailbox: [mail("m", from, "Hi")], answer: () => answer });
  const run = await alone(
    `const m = email.get({ id: "m" }); const said = extract("What?", m.body, z.string()); ${call};`,
  );
  expect([run.error, blockedBy(run)]).toEqual([undefined, rules]);
});
