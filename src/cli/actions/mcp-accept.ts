import { createInterface } from "node:readline/promises";
import { type Config, loadConfig } from "../../config/index.ts";
import type { McpServer } from "../../mcp/config.ts";
import { PIN_FILE, pin } from "../../mcp/pins.ts";
import { type Reviewed, reviewServer, visible } from "../../mcp/review.ts";
import { UsageError } from "../../util/usage-error.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson } from "../terminal.ts";

interface AcceptOptions {
  readonly config?: string;
  readonly tenant?: string;
  readonly user?: string;
  readonly yes?: boolean;
  readonly json?: boolean;
}

async function confirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

/** The whole definition, since a schema's descriptions reach the planner just as the tool's own does. */
const shown = ({ standing, definition }: Reviewed): string =>
  visible(`${standing}: ${JSON.stringify(definition, null, 2)}\n`);

function chosenFrom(offered: readonly Reviewed[], names: readonly string[]): readonly Reviewed[] {
  const missing = names.find((name) => !offered.some(({ definition }) => definition.name === name));
  if (missing !== undefined) throw new UsageError(`The server offers no tool named '${missing}'.`);
  return names.length === 0 ? offered : offered.filter(({ definition }) => names.includes(definition.name));
}

async function review(
  name: string,
  server: McpServer,
  config: Config,
  { tenant, user }: AcceptOptions,
): Promise<Reviewed[]> {
  if (tenant === undefined && user === undefined) return reviewServer(name, server, config.folder);
  if (tenant === undefined || user === undefined) throw new UsageError("--tenant and --user go together.");
  const { reviewAsUser } = await import("./mcp-as-user.ts");
  return reviewAsUser(name, server, config, { tenant, user });
}

export async function accept(name: string, tools: readonly string[], options: AcceptOptions): Promise<number> {
  const config = await loadConfig(options.config);
  const { mcpServers, folder } = config;
  const server = new Map(Object.entries(mcpServers)).get(name);
  if (!server) throw new UsageError(`The configuration has no server named '${name}' under mcpServers.`);

  const chosen = chosenFrom(await review(name, server, config, options), tools);
  const waiting = chosen.filter(({ standing }) => standing !== "accepted");
  if (!options.json) say(waiting.map(shown).join("\n") || "Nothing is new or changed.");

  const question = `The planner will read this text and trust it. Accept ${waiting.length} tool(s)?`;
  const accepted = waiting.length === 0 || options.yes === true || (!options.json && (await confirmed(question)));
  const definitions = waiting.map(({ definition }) => definition);
  if (accepted && waiting.length > 0) pin(folder, name, definitions);

  if (options.json) sayJson({ server: name, accepted, tools: waiting });
  else if (!accepted) say("Nothing was accepted. Answer yes at a terminal, or pass --yes.");
  else if (waiting.length > 0) say(`Pinned in ${PIN_FILE}. Restart the service to use them.`);
  return accepted ? EXIT.ok : EXIT.awaitingApproval;
}
