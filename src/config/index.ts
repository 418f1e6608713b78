/** Reads the environment, `camel.config.ts` and each tenant's settings. */
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { z } from "zod";
import { toolsIn } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import { UsageError } from "../util/usage-error.ts";
import type { Organisations } from "./identity.ts";
import { configSchema, parseSettings } from "./schema.ts";
import { resolveTenants, type Tenant, type Tenants } from "./tenants.ts";

export type { Tenant };

const DEFAULT_FILE = "camel.config.ts";

export interface Config extends Tenants {
  /** Where the configuration file is, or would be. */
  readonly folder: string;
  /** The operator's own. */
  readonly tools: readonly Tool[];
  readonly mcpServers: z.output<typeof configSchema>["mcpServers"];
  readonly organisations?: Organisations;
}

/** `digest` is that of the file's text, and joins the revision of each policy of the operator's. */
export function resolveConfig(input: unknown, file: string = DEFAULT_FILE, digest?: string): Config {
  const { organisations, ...config } = parseSettings(configSchema, input, file);
  const { mcpServers } = config;
  const tools = [...toolsIn(config.packs), ...config.tools];
  return {
    folder: dirname(resolve(file)),
    tools,
    mcpServers,
    organisations,
    ...resolveTenants({ ...config, tools }, file, digest),
  };
}

/** Reads `path`, else `CAMEL_CONFIG`, else `camel.config.ts` if there is one. */
export async function loadConfig(path: string | undefined = process.env.CAMEL_CONFIG): Promise<Config> {
  if (!path && !existsSync(DEFAULT_FILE)) return resolveConfig({});
  const file = path || DEFAULT_FILE;
  const { digestOfModule, importModule } = await import("./import-module.ts");
  const { default: config } = await importModule(file);
  if (config === undefined) throw new UsageError(`${file} must \`export default defineConfig({ ... })\`.`);
  return resolveConfig(config, file, digestOfModule(file));
}
