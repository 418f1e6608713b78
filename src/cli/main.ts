#!/usr/bin/env node
/**
 * The `camel` command. `commands/` declares each command's flags and help. Its work is in `actions/`, and is imported
 * only when it runs, so that `camel --help` loads nothing but commander.
 */
import { Command, CommanderError } from "commander";
import { messageOf } from "../util/message-of.ts";
import { UsageError } from "../util/usage-error.ts";
import { addChatCommand } from "./commands/chat.ts";
import { addEvaluationCommands } from "./commands/evaluation.ts";
import { addMailCommands } from "./commands/mail.ts";
import { addMcpCommands } from "./commands/mcp.ts";
import { addPlanCommands } from "./commands/plans.ts";
import { addServiceCommands } from "./commands/service.ts";
import { EXIT } from "./exit.ts";
import { warn } from "./terminal.ts";

const HELP = `
Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 blocked by the policy, 4 waiting for approval.

Examples:
  camel run "Reply to this mail with thanks" --mail order.eml
  camel help run`;

// A reader such as `head` may leave early. The command still finishes, since it may be in the middle of a write.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});
process.stdout.once("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  warn(`camel: The output could not be written: ${error.message}`);
  process.once("exit", () => {
    process.exitCode ||= EXIT.failed;
  });
});

const camel = new Command("camel")
  .description("Run a user's intent over untrusted mail, with a label on every value and a policy on every call.")
  .addHelpText("after", HELP)
  .exitOverride();

addServiceCommands(camel);
addChatCommand(camel);
addPlanCommands(camel);
addMailCommands(camel);
addMcpCommands(camel);
addEvaluationCommands(camel);

try {
  await camel.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  } else {
    warn(`camel: ${messageOf(error)}`);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
