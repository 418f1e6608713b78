import type { Command } from "commander";

export function addMcpCommands(camel: Command): void {
  const mcp = camel
    .command("mcp")
    .description("Offer the service to an MCP host, over standard input and output, as one `execute` tool.")
    .option("--tools <names>", "the tools that plans may call, separated by commas (default: the built-in ones)")
    .option("--dashboard <url>", "the dashboard in the user's browser, for links (default: CAMEL_URL/dashboard/)")
    .addHelpText(
      "after",
      `
It reads the service's address from CAMEL_URL and a token from CAMEL_TOKEN. Every run is a proposal.

Example:
  CAMEL_URL=http://127.0.0.1:8080 CAMEL_TOKEN=$(camel token --tenant UUID --user ana@corp.example --role genie) camel mcp`,
    )
    .action(async (options) => (await import("../actions/mcp.ts")).serve(options));

  mcp
    .command("accept")
    .description("Review the new and changed tools of a configured MCP server, and pin them in camel.mcp.json.")
    .argument("<server>", "its name under mcpServers")
    .argument("[tools...]", "only these, by the server's own names for them")
    .option("--config <file>", "the configuration (default: camel.config.ts)")
    .option("--tenant <uuid>", "with --user, for a server that lists its tools only to someone signed in")
    .option("--user <address>", "ask with the account that this user has connected")
    .option("--yes", "accept without being asked")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `
It exits with 4 when tools still wait to be accepted.

Example:
  camel mcp accept files read_text_file list_directory`,
    )
    .action(async (server, tools, options) => {
      const { accept } = await import("../actions/mcp-accept.ts");
      process.exitCode = await accept(server, tools, options);
    });
}
