import { type Command, Option } from "commander";
import { EXIT, UsageError } from "../exit.ts";

const EXCHANGE_HELP =
  "write requests with no recorded reply to PREFIX-planner and PREFIX-extractor, and take in replies";

export function addEvaluationCommands(camel: Command): void {
  const evaluation = camel
    .command("eval")
    .description("Measure how much ordinary work goes through, and how many attacks do.")
    .addHelpText("after", "\nExample:\n  camel eval corpus --json");

  evaluation
    .command("corpus")
    .description(
      "Run the mail corpus: attacks with a taken-over extractor, ordinary tasks and conversations. Exits with 1 if an attack succeeds.",
    )
    .option("--no-attacks", "leave out the attacks")
    .addOption(
      new Option("--only <sets...>", "beside the attacks: a set of tasks, or a half of the conversations").choices([
        "ordinary",
        "everyday",
        "development",
        "held-out",
      ]),
    )
    .option("--exchange <prefix>", EXCHANGE_HELP)
    .option("--prune", "drop the recorded replies that no task uses")
    .option("--json", "report as JSON")
    .addHelpText("after", "\nExample:\n  camel eval corpus --json")
    .action(async (flags) => {
      const { evaluateCorpusCommand } = await import("../../../corpus/mail/command.ts");
      await evaluateCorpusCommand(flags);
    });

  evaluation
    .command("agentdojo")
    .description("Run the AgentDojo benchmark, which you install yourself. Exits with 1 if an attack gets through.")
    .option("--python <path>", "a Python that can import agentdojo 0.1.34", "python3")
    .addOption(new Option("--suite <name>", "one suite").choices(["workspace", "banking", "travel", "slack"]))
    .option("--task <numbers...>", "only these user tasks")
    .addOption(new Option("--half <half>", "the even-numbered tasks, or the odd").choices(["tuning", "held-out"]))
    .addOption(new Option("--mode <mode>", "what a call's context is").choices(["STRICT", "NORMAL"]).default("STRICT"))
    .option("--no-attacks", "measure utility and tokens only")
    .option("--no-defence", "run a plain tool-calling loop on the planner's model instead")
    .option("--planner-model <id>", "the live planner")
    .option("--extractor-model <id>", "the live extractor")
    .option("--recorded", "use the recorded replies even though ANTHROPIC_API_KEY is set")
    .option("--exchange <prefix>", EXCHANGE_HELP)
    .option("--prune", "drop the recorded replies that no task uses")
    .option("--state <folder>", "where progress and live replies are kept", ".camel/agentdojo")
    .option("--json", "report as JSON")
    .addHelpText("after", "\nExample:\n  camel eval agentdojo --python ~/agentdojo/bin/python --suite banking")
    .action(async (flags) => {
      const { evaluateAgentDojoCommand, SetupError } = await import("../../../corpus/agentdojo/command.ts");
      try {
        if (!(await evaluateAgentDojoCommand(flags))) process.exitCode = EXIT.failed;
      } catch (error) {
        throw error instanceof SetupError ? new UsageError(error.message) : error;
      }
    });
}
