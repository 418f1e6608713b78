import { type Command, Option } from "commander";

const CHAT_HELP = `
It talks to the service at CAMEL_URL, with a token of the role user in CAMEL_TOKEN. With --mail or --scenario it runs in
this process instead, over mail in memory, and needs ANTHROPIC_API_KEY or another model (docs/models.md).

Answer a question with yes or no. Any other line is a new request, which cancels it. Edits need the dashboard. Ctrl-C
cancels a turn, and Ctrl-D leaves.

Each line of piped input is a request, and never an approval. The first that does not complete ends the command: with 4
if it waits for approval, 3 if it is blocked, and otherwise 1.

Examples:
  CAMEL_URL=http://127.0.0.1:8080 CAMEL_TOKEN=$(camel token --tenant UUID --user ana@acme.example --role user) camel chat
  camel chat --mail order.eml --mail invoice.eml`;

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function addChatCommand(camel: Command): void {
  camel
    .command("chat")
    .description("Hold a conversation about your mail, with numbered lists and approvals.")
    .option("--conversation <uuid>", "go on with this one, and with its pending approval")
    .option("--tools <names>", "the tools that plans may call, separated by commas (default: all)")
    .option("--propose", "ask before every write, and every call with an audience")
    .addOption(new Option("--mode <mode>", "how decisions are tracked").choices(["STRICT", "NORMAL"]))
    .optionsGroup("Options with no service:")
    .option("--mail <file>", "a mail as an .eml file; the first is the current one (repeatable)", repeated)
    .option("--scenario <file>", "the user, mail, contacts and stand-in tools")
    .option("--policy <file>", "a policy module, or default or sealed")
    .option("--user <address>", "default: the scenario's, else the mail's first recipient")
    .option("--web", "let plans read real web pages, with web.get")
    .option("--allow-private <origin>", "with --web: this origin may be at a private address (repeatable)", repeated)
    .addHelpText("after", CHAT_HELP)
    .action(async (flags) => {
      process.exitCode = await (await import("../actions/chat.ts")).chat(flags);
    });
}
