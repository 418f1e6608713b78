import { type Command, Option } from "commander";

const CHECK_HELP = `
It exits with 1 if a plan has an error. A warning does not fail it.

Example:
  camel check plan.js`;

const RUN_HELP = `
Mail and contacts are in memory, so no mail is really sent. An intent needs a model (docs/models.md), and so does extract()
unless the scenario lists its answers. It exits with 3 if the run is blocked, and 1 if it fails. At a default limit on
calls it asks whether to go on, and exits with 4 if it may not.

Examples:
  camel run "Reply to this mail with thanks" --mail order.eml
  camel run plan.js --scenario world.json --record run.json
  camel run --scenario conversation.json --record turn.json`;

const TEST_HELP = `
It exits with 1 if a scenario fails, and 2 if it finds none. docs/policies.md has the format.

Example:
  camel test cases/ --policy policy.ts --junit report.xml`;

const DIFF_HELP = `
Stored runs are read from the database that \`camel serve\` would open. No tool or model is called.

Examples:
  camel policy diff --policy policy.ts runs/
  camel policy diff --policy policy.ts --tenant 11111111-1111-4111-8111-111111111111`;

const REPLAY_HELP = `
It needs no model, tool, key or database, and performs no write. It exits with 1 if a run diverges with nothing changed.

Examples:
  camel replay run.json
  camel replay run.json --mode NORMAL --extract '1="ann@customer.example"'`;

const DEBUG_HELP = `
It reads commands from the terminal or standard input: step, back, next, continue, reverse, goto, break, delete, where,
list, plans, vars, print, why, output, help and quit. It exits with 2 if a command in a script fails.

Example:
  echo why | camel debug run.json`;

const GRAPH_HELP = `
Example:
  camel graph run.json --format dot | dot -Tsvg > run.svg`;

const EXPORT_HELP = `
It reads the service's address from CAMEL_URL, and a researcher's token from CAMEL_TOKEN.

Example:
  camel export 0b6f6c0e-6f0b-4c7e-9d55-0c1f3f6f2a10 --out run.json`;

const POLICY = "a policy module, or default or sealed";
const CONFIG = "also offer this configuration's `tools` and `packs`, which really run";
const JOURNAL = "a file from `camel run --record`, `camel export` or the library's exportJournal()";

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
const mode = (): Option => new Option("--mode <mode>", "how decisions are tracked").choices(["STRICT", "NORMAL"]);

function addAuthorCommands(camel: Command): void {
  camel
    .command("check")
    .description("Check plans without running them: syntax, names, tools and arguments.")
    .argument("<plans...>", "files of JavaScript")
    .option("--scenario <file>", "also know this scenario's stand-in tools")
    .option("--config <file>", "also know this configuration's tools, and those of its MCP servers")
    .option("--web", "also know web.get")
    .option("--json", "report as JSON")
    .addHelpText("after", CHECK_HELP)
    .action(async (plans, flags) => {
      process.exitCode = await (await import("../actions/check.ts")).check(plans, flags);
    });

  camel
    .command("run")
    .description("Run an intent or a plan over mail files or a scenario, with no database.")
    .argument(
      "[intent|plan.js]",
      "what to do, or a plan's file if it ends in .js (default: the scenario's own plans or turns)",
    )
    .option("--mail <file>", "a mail as an .eml file; the first is the current one (repeatable)", repeated)
    .option("--scenario <file>", "the user, mail, contacts, stand-in tools and extractor's answers")
    .option("--config <file>", CONFIG)
    .option("--record <file>", "write the run's journal; those of turns are numbered, as run-1.json")
    .option("--policy <file>", POLICY)
    .addOption(mode())
    .option("--user <address>", "default: the scenario's, else the mail's first recipient")
    .option("--web", "let the plan read real web pages, with web.get")
    .option("--allow-private <origin>", "with --web: this origin may be at a private address (repeatable)", repeated)
    .option("--go-on", "go on past a default limit on calls without asking")
    .option("--json", "report as JSON")
    .addHelpText("after", RUN_HELP)
    .action(async (subject, flags) => {
      process.exitCode = await (await import("../actions/run.ts")).run(subject, flags);
    });

  camel
    .command("test")
    .description("Run scenario files, and compare each result with its `expect`.")
    .argument("<paths...>", "scenario files, or folders of them")
    .option("--policy <file>", POLICY)
    .option("--config <file>", CONFIG)
    .option("--junit <file>", "also write a JUnit report")
    .option("--json", "report as JSON")
    .addHelpText("after", TEST_HELP)
    .action(async (paths, flags) => {
      process.exitCode = await (await import("../actions/test.ts")).test(paths, flags);
    });

  camel
    .command("policy")
    .description("Try a policy on past runs.")
    .addHelpText("after", "\nExample:\n  camel policy diff --policy policy.ts runs/")
    .command("diff")
    .description("List each verdict of past runs that a policy would change.")
    .argument("[journals...]", "recorded runs, or folders of them")
    .requiredOption("--policy <file>", POLICY)
    .option("--tenant <uuid>", "this tenant's stored runs")
    .option("--fail-on-change", "exit with 1 if a verdict would change")
    .option("--json", "report as JSON")
    .addHelpText("after", DIFF_HELP)
    .action(async (paths, flags) => {
      process.exitCode = await (await import("../actions/policy-diff.ts")).policyDiff(paths, flags);
    });
}

function addJournalCommands(camel: Command): void {
  camel
    .command("replay")
    .description("Run a journal again, as it was or with a change, and show where it first diverges.")
    .argument("<journal>", JOURNAL)
    .addOption(mode())
    .option("--policy <file>", POLICY)
    .option("--extract <n=json>", "another answer for the run's nth extraction, from 1 (repeatable)", repeated)
    .option("--json", "report as JSON")
    .addHelpText("after", REPLAY_HELP)
    .action(async (path, flags) => {
      process.exitCode = await (await import("../actions/replay.ts")).replayJournal(path, flags);
    });

  camel
    .command("debug")
    .description("Step forwards and backwards through a journal, and trace values and verdicts to their sources.")
    .argument("<journal>", JOURNAL)
    .addHelpText("after", DEBUG_HELP)
    .action(async (path) => {
      process.exitCode = await (await import("../actions/debug.ts")).debug(path);
    });

  camel
    .command("graph")
    .description("Print a journal's data-flow graph, with ids and never values.")
    .argument("<journal>", JOURNAL)
    .addOption(new Option("--format <format>", "its language").choices(["mermaid", "dot", "json"]).default("mermaid"))
    .option("--no-fold", "keep every node of a large graph")
    .option("--json", "the same as --format json")
    .addHelpText("after", GRAPH_HELP)
    .action(async (path, flags) => (await import("../actions/graph.ts")).graph(path, flags));

  camel
    .command("export")
    .description("Fetch the journal of a stored run of your own from the service.")
    .argument("<plan_id>", "from the run's reply")
    .option("--out <file>", "where to write it (default: standard output)")
    .addHelpText("after", EXPORT_HELP)
    .action(async (planId, flags) => (await import("../actions/export.ts")).exportRun(planId, flags));
}

export function addPlanCommands(camel: Command): void {
  addAuthorCommands(camel);
  addJournalCommands(camel);
}
