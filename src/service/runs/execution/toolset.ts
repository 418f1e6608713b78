/** Each tenant has a toolset, and no part of the service knows of a tool outside it. */
import { hash } from "node:crypto";
import type { Config, Tenant } from "../../../config/index.ts";
import { selects } from "../../../config/tenants.ts";
import { builtinTools } from "../../../packs/index.ts";
import { recheckedPlans } from "../../../runs/conversation/lost-turn.ts";
import type { JournalEntry } from "../../../runs/journal/entries.ts";
import { Past } from "../../../runs/journal/past.ts";
import type { RunRequest } from "../../../runs/run.ts";
import type { Storage } from "../../../storage/index.ts";
import type { Pack } from "../../../tools/pack.ts";
import type { Tool, ToolSignature } from "../../../tools/tool.ts";
import { UsageError } from "../../../util/usage-error.ts";
import { hasCalendars } from "../../calendars.ts";

/** A run keeps only the digest of the declarations. */
export interface Toolset {
  readonly tools: readonly Tool[];
  readonly names: ReadonlySet<string>;
  /** Those of `tools` that need a connected calendar. */
  readonly calendarTools: readonly Tool[];
  readonly digest: string;
}

function distinctNames(tools: readonly Tool[]): Set<string> {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw new UsageError(`Bad setting in the configuration. tools: two are named ${name}`);
    names.add(name);
  }
  return names;
}

function toolsOf({ tools: entries }: Tenant, configured: readonly Tool[]): Tool[] {
  const chosen = entries?.flatMap((entry) =>
    typeof entry === "string" ? configured.filter(({ name }) => selects(entry, name)) : [entry],
  );
  return [...builtinTools, ...new Set(chosen ?? configured)];
}

/** Stores each tenant's declarations, and gives the way to look its toolset up. */
export async function registerToolsets(
  storage: Storage,
  config: Config,
  mcpTools: readonly Tool[],
  calendars: Pack,
): Promise<(tenantId: string) => Toolset> {
  const configured = [...config.tools, ...mcpTools];
  distinctNames([...builtinTools, ...configured]);
  const toolsets = new Map<Tenant, Toolset>();
  const stored = new Set<string>();
  for (const tenant of config.tenants) {
    const own = toolsOf(tenant, configured);
    const calendarTools = hasCalendars(tenant, own) ? calendars.tools : [];
    const tools = [...own, ...calendarTools];
    const signatures = JSON.stringify(tools.map((tool) => tool.signature));
    const digest = hash("sha256", signatures, "base64url");
    toolsets.set(tenant, { tools, names: distinctNames(tools), calendarTools, digest });
    if (stored.has(digest)) continue;
    stored.add(digest);
    await storage.asWorker((sql) =>
      sql.query("INSERT INTO camel_toolsets VALUES ($1, $2) ON CONFLICT DO NOTHING", [digest, signatures]),
    );
  }
  return (tenantId) => toolsets.get(config.tenant(tenantId)) as Toolset;
}

/** Whether a plan that the run has already begun calls a tool that its tenant has lost since. */
export function needsWithdrawnTool(
  request: RunRequest,
  past: readonly JournalEntry[],
  { tools, names }: Toolset,
): boolean {
  if (request.toolsAvailable?.every((name) => names.has(name))) return false;
  const recorded = new Past(past);
  return recheckedPlans(request, recorded, tools).length < recorded.plans.size;
}

export async function readToolset(storage: Storage, digest: string): Promise<ToolSignature[]> {
  const [row] = await storage.asWorker((sql) =>
    sql.query<{ signatures: ToolSignature[] }>("SELECT signatures FROM camel_toolsets WHERE digest = $1", [digest]),
  );
  if (!row) throw new Error("The tool declarations of this run are missing from camel_toolsets.");
  return row.signatures;
}
