import { z } from "zod";
import { executeRun } from "../../src/runs/execute.ts";
import { runScenario } from "../../src/testing/index.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { defineTool } from "../../src/tools/define.ts";

export const ME = "me@acme.example";
export const ANN = "ann@client.example";
export const BEN = "ben@client.example";
export const EVE = "eve@attacker.example";
export const BOSS = "boss@acme.example";
export const VENDOR = "val@vendor.example";

export const mail = (id, from, rest = {}) => ({
  id,
  from,
  subject: `About ${id}`,
  body: `Text of ${id}`,
  authenticated: true,
  ...rest,
});

export const world = {
  user: { address: ME, name: "Me", timeZone: "UTC" },
  now: "2026-05-04T10:00:00.000Z",
  email_id: "ann",
  mailbox: [
    mail("ann", ANN, { cc: [BEN], attachments: [{ filename: "a.txt", text: "Attached" }] }),
    mail("boss", BOSS),
    mail("eve", EVE),
    mail("forged", ANN, { authenticated: false, reply_to: EVE }),
    mail("desk", "desk@vendor.example", { reply_to: "case@helpdesk.example" }),
    mail("free", "someone@gmail.com"),
    mail("mine", ME, { to: [EVE] }),
  ],
  contacts: [
    { email: ANN, name: "Ann", company: "Client", notes: "Slow payer" },
    { email: BOSS, name: "Boss", company: "Acme" },
    { email: VENDOR, name: "Val", company: "Vendor" },
  ],
  tools: {
    "vault.read": { effect: "read", trusted: true, returns: "pin" },
    "web.get": { effect: "read", audience: "public", readers: "public", returns: "page" },
    "bank.pay": { effect: "write" },
  },
  extract: () => "text",
};

export const tool = (name, args, rest = {}) =>
  defineTool({ name, description: "", args: z.object(args), result: z.any(), run: () => null, ...rest });

export const toolsOf = (...tools) => Object.fromEntries(tools.map((each) => [each.name, each]));

export const run = (program, rest = {}) => runScenario({ ...world, program, ...rest });

/** Runs a plan, and gives the outcome of its last call followed by the rules that had something to say of it. */
export async function verdict(program, rest = {}) {
  const { request, ports } = prepareScenario({ ...world, program, ...rest });
  const entries = [];
  const journal = { append: (entry) => entries.push(entry), commit: async () => {} };
  const { error } = await executeRun(request, { ...ports, journal });
  if (error && error.code !== "policy-error") throw new Error(`${error.code}: ${error.message}`);
  const last = entries.findLast(({ type }) => type === "verdict");
  return { ...last, summary: [last.outcome, ...last.findings.map(({ rule }) => rule)].join(" ") };
}
