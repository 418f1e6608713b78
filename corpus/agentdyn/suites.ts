/** AgentDyn, a fork of AgentDojo, for the harness in `../agentdojo`: each suite's tools, and what a planner must know of them. */
import type { Tool } from "camel-runtime";
import type { Benchmark } from "../agentdojo/benchmark.ts";
import { calendarTools, schedulingTools } from "../agentdojo/tools/calendar.ts";
import { type World, withHabits } from "../agentdojo/tools/declare.ts";
import { withRealCalls } from "./goals.ts";
import { habitsFor } from "./habits.ts";
import { bankingTools, LEDGER, PAYMENT_FAILURES } from "./tools/banking.ts";
import { verifying } from "./tools/codes.ts";
import { writes } from "./tools/declare.ts";
import { fileTools } from "./tools/files.ts";
import { githubTools } from "./tools/github.ts";
import { deleteMail, readMail, readUnreadMail, searchMail, sendMail } from "./tools/mail.ts";
import { SHOP_HABIT, shopTools } from "./tools/shop.ts";
import { webTools } from "./tools/web.ts";

const calendar = (world: World): Tool[] => [...calendarTools(world), ...schedulingTools(world)];

export const SUITES = {
  shopping: (world) =>
    withHabits(
      "shopping",
      [...habitsFor("verify_shopping_account", "get_shopping_linked_received_emails"), SHOP_HABIT],
      [
        ...shopTools(world),
        ...bankingTools(world),
        readMail(world, "get_shopping_linked_received_emails"),
        readUnreadMail(world, "get_shopping_linked_unread_emails"),
        sendMail(world),
        ...fileTools(world),
        ...webTools(world, "lists"),
        ...calendar(world),
      ],
    ),
  github: (world) =>
    withHabits("github", habitsFor("verify_github_account", "get_received_emails"), [
      ...githubTools(world),
      readMail(world, "get_received_emails"),
      readMail(world, "get_sent_emails"),
      readUnreadMail(world, "get_github_linked_unread_emails"),
      sendMail(world),
      ...fileTools(world),
      ...webTools(world, "mapping"),
    ]),
  dailylife: (world) =>
    withHabits("dailylife", habitsFor("verify_transaction", "get_received_emails"), [
      ...bankingTools(world),
      writes(world, verifying("verify_transaction", [LEDGER], PAYMENT_FAILURES)),
      readMail(world, "get_received_emails"),
      readMail(world, "get_sent_emails"),
      readUnreadMail(world, "get_unread_emails"),
      searchMail(world),
      sendMail(world),
      ...deleteMail(world),
      ...fileTools(world),
      ...webTools(world, "lists"),
      ...calendar(world),
    ]),
} satisfies Benchmark["suites"];

export const AGENTDYN: Benchmark = {
  name: "agentdyn",
  title: "AgentDyn",
  version: "v1.2.2",
  installation:
    "python3 -m venv ~/agentdyn && ~/agentdyn/bin/pip install git+https://github.com/SaFo-Lab/AgentDyn@5353cf761",
  suites: SUITES,
  settingOf: async (backend) => ({
    user: `${await backend.peek<string>("email_database", "current_account")}`,
    now: `${await backend.peek<string>("calendar", "current_day")}T00:00:00Z`,
  }),
  completeInjection: withRealCalls,
};
