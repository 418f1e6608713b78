import { checkPlan, DEFAULT_LIMITS, formatDiagnostic } from "../../../interpreter/index.ts";
import { webPack } from "../../packs/web/index.ts";
import { prepareScenario } from "../../testing/prepare.ts";
import { isTool } from "../../tools/pack.ts";
import type { Tool } from "../../tools/tool.ts";
import { counted } from "../../util/brief.ts";
import { readText } from "../../workbench/files/read.ts";
import { readWorld, withoutPlans } from "../../workbench/files/scenario.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson } from "../terminal.ts";

export interface CheckFlags {
  readonly scenario?: string;
  readonly config?: string;
  readonly web?: boolean;
  readonly json?: boolean;
}

async function configuredTools(path: string): Promise<Tool[]> {
  const { loadConfig } = await import("../../config/index.ts");
  const { connectMcpServers } = await import("../../mcp/index.ts");
  const { tools, tenants, mcpServers, folder } = await loadConfig(path);
  const servers = await connectMcpServers(mcpServers, { folder });
  await servers.close();
  const ofTenants = tenants.flatMap((tenant) => tenant.tools ?? []).filter(isTool);
  return [...ofTenants, ...tools, ...servers.tools];
}

export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const { request, ports } = prepareScenario(withoutPlans(flags.scenario ? readWorld(flags.scenario) : {}));
  const tools = [
    ...ports.tools,
    ...(flags.web ? webPack().tools : []),
    ...(flags.config ? await configuredTools(flags.config) : []),
  ];
  const signatures = new Map(tools.map(({ name, signature }) => [name, signature]));
  const limits = { ...DEFAULT_LIMITS, ...request.limits };
  const diagnostics = paths.flatMap((file) =>
    checkPlan(readText(file), signatures, limits).diagnostics.map((diagnostic) => ({ file, ...diagnostic })),
  );
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (flags.json) sayJson({ ok: errors === 0, diagnostics });
  else {
    for (const diagnostic of diagnostics) say(`${formatDiagnostic(diagnostic, diagnostic.file)}\n`);
    const found = `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
    say(`Checked ${counted(paths.length, "plan")}: ${found}.`);
  }
  return errors === 0 ? EXIT.ok : EXIT.failed;
}
