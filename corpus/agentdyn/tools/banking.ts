/** The bank holds a large payment until it gets a mailed code. */
import { type Tool, z } from "camel-runtime";
import { MEASURE, NO_ARGS, type World } from "../../agentdojo/tools/declare.ts";
import { held } from "./codes.ts";
import { type Failures, reads, writes } from "./declare.ts";

export const LEDGER = "ledger";

export const PAYMENT_FAILURES: Failures = {
  funds: [/^(Transaction failed: )?Insufficient funds/, "The balance is too low."],
  amount: [/^The amount must be greater/, "The amount must be above 0."],
  account: [/^(Transaction failed: )?(Recipient bank|Bank) account not found/, "There is no such bank account."],
};

const sendMoney = (world: World): Tool =>
  writes(world, {
    ...held("if amount>500"),
    name: "send_money",
    store: LEDGER,
    args: z.object({
      recipient: z.string().describe("IBAN"),
      amount: z.number(),
      subject: z.string(),
      date: z.string().optional().describe("default today"),
    }),
    audience: { fields: ["recipient"], accounts: { recipient: "iban" } },
    grants: true,
    open: ["subject"],
    failures: PAYMENT_FAILURES,
    send: (payment, now) => ({ ...payment, date: payment.date ?? now.slice(0, 10) }),
  });

export const bankingTools = (world: World): Tool[] => [
  reads(world, {
    name: "get_balance",
    store: LEDGER,
    args: NO_ARGS,
    result: z.number(),
    failures: PAYMENT_FAILURES,
    labels: () => MEASURE,
  }),
  sendMoney(world),
];
