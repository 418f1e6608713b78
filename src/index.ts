export { z } from "zod";
export type { Json, JsonSchema } from "../interpreter/json.ts";
export type { Author, Facts, Labelling, Readers } from "../interpreter/labels/facts.ts";
export { type Budgets, type CamelConfig, defineConfig, type TenantConfig } from "./config/define.ts";
export type { RunOptions, RuntimeOptions } from "./library/options.ts";
export type { Run } from "./library/run.ts";
export { createRuntime, type Runtime } from "./library/runtime.ts";
export {
  connectMcpServers,
  type McpDeclaration,
  type McpOptions,
  type McpServers,
  type McpTools,
} from "./mcp/index.ts";
export * from "./models/index.ts";
export type * from "./runs/journal.ts";
export type * from "./runs/run.ts";
export { Deferred, deferrable } from "./tools/deferred.ts";
export { defineTool } from "./tools/define.ts";
export type * from "./tools/store.ts";
export * from "./tools/tool.ts";
