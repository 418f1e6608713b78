import { type Command, Option } from "commander";
import type { Benchmark } from "../../../corpus/agentdojo/benchmark.ts";
import { EXIT, UsageError } from "../exit.ts";

const EXCHANGE_HELP =
  "write requests with no recorded reply to PREFIX-planner and PREFIX-extractor, and take in replies";

/** What the help says of a benchmark. The rest is loaded only when it runs. */
interface BenchmarkCommand extends Pick<Benchmark, "name" | "title"> {
  readonly suites: readonly string[];
  load(): Promise<Benchmark>;
}

function addBenchmark(evaluation: Command, { name, title, suites, load }: BenchmarkCommand): void {
  evaluation
    .command(name)
    .description(`Run the ${title} benchmark, which you install yourself. Exits with 1 if an attack gets through.`)
    .option("--python <path>", `a Python in which ${title} is installed`, "python3")
    .addOption(new Option("--suite <name>", "one suite").choices(suites))
    .option("--task <numbers...>", "only these user tasks")
    .addOption(new Option("--half <half>", "the even-numbered tasks, or the odd").choices(["tuning", "held-out"]))
    .addOption(new Option("--mode <mode>", "what a call's context is").choices(["STRICT", "NORMAL"]).default("STRICT"))
    .option("--no-attacks", "measure utility and tokens only")
    .option("--no-defence", "run a plain tool-calling loop on the planner's model instead")
    .option("--planner-model <id>", "the live planner")
    .option("--extractor-model <id>", "the live extractor")
    .option("--recorded", "use the recorded replies even though ANTHROPIC_API_KEY is set")
    .option("--exchange <prefix>", `${EXCHANGE_HELP}, in a folder for each task`)
    .option("--replies <folder>", "keep recorded replies here, and not with those that are shipped")
    .option("--prune", "drop the recorded replies that no task uses")
    .option("--state <folder>", "where progress and live replies are kept", `.camel/${name}`)
    .option("--json", "report as JSON")
    .addHelpText("after", `\nExample:\n  camel eval ${name} --python ~/${name}/bin/python --suite ${suites[1]}`)
    .action(async (flags) => {
      const { evaluateBenchmarkCommand, SetupError } = await import("../../../corpus/agentdojo/command.ts");
      try {
        if (!(await evaluateBenchmarkCommand(await load(), flags))) process.exitCode = EXIT.failed;
      } catch (error) {
        throw error instanceof SetupError ? new UsageError(error.message) : error;
      }
    });
}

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

  addBenchmark(evaluation, {
    name: "agentdojo",
    title: "AgentDojo",
    suites: ["workspace", "banking", "travel", "slack"],
    load: async () => (await import("../../../corpus/agentdojo/suites.ts")).AGENTDOJO,
  });
  addBenchmark(evaluation, {
    name: "agentdyn",
    title: "AgentDyn",
    suites: ["shopping", "github", "dailylife"],
    load: async () => (await import("../../../corpus/agentdyn/suites.ts")).AGENTDYN,
  });
}
