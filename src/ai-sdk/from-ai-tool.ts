/**
 * An AI SDK tool says what it takes and how to run it, and a declaration adds what a policy needs to know. The tool is
 * run on the very arguments that the policy judged, so its defaults are filled in before that, and nothing changes after.
 */
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { asSchema, executeTool, type FlexibleSchema } from "@ai-sdk/provider-utils";
import { z } from "zod";
import type { JsonObject } from "../../interpreter/json.ts";
import { urlFieldOf } from "../../policies/declaration.ts";
import { defineTool } from "../tools/define.ts";
import { withCheckedRecipients } from "../tools/recipients.ts";
import { type Tool, type ToolDefinition, ToolError } from "../tools/tool.ts";

/** What `tool({ … })` of `ai` 5 or later returns. */
export interface AiTool {
  readonly description?: string;
  readonly inputSchema: unknown;
  readonly outputSchema?: unknown;
  readonly needsApproval?: unknown;
  execute?(input: never, options: never): unknown;
}

type Definition = ToolDefinition<z.ZodType<JsonObject>, z.ZodType>;

/** As for `defineTool`. `description` and `result` default to the tool's own. */
export type AiToolDeclaration = Omit<Definition, "args" | "run" | "description" | "result"> &
  Partial<Pick<Definition, "description" | "result">>;

interface Input {
  readonly args: Definition["args"];
  /** Whether the tool's own schema takes these arguments as they are. */
  accepts(args: JsonObject): Promise<boolean>;
}

function inputOf(name: string, given: unknown): Input {
  if (given instanceof z.ZodType) return { args: given as Input["args"], accepts: async () => true };
  const { jsonSchema, validate } = asSchema(given as FlexibleSchema);
  if (!("type" in jsonSchema) || jsonSchema.type !== "object")
    throw new TypeError(`The inputSchema of ${name} must be that of an object, and not a promise.`);
  // Left open, it would pass on an argument that no declaration has heard of.
  const closed = { additionalProperties: false, ...jsonSchema } as z.core.JSONSchema.JSONSchema;
  return {
    args: z.fromJSONSchema(closed) as Input["args"],
    async accepts(args) {
      const checked = await validate?.(structuredClone(args));
      return !checked || (checked.success && isDeepStrictEqual(checked.value, args));
    },
  };
}

/**
 * @example
 * const forecast = fromAiTool(weather, { name: "weather.get", effect: "read", audience: "public" });
 */
export function fromAiTool(aiTool: AiTool, declaration: AiToolDeclaration): Tool {
  const { name } = declaration;
  if (typeof aiTool.execute !== "function")
    throw new TypeError(`${name} has no \`execute\`, so no plan could call it.`);
  if (aiTool.needsApproval)
    throw new TypeError(`${name} has \`needsApproval\`. Ask for approval in a policy rule, and then set it to false.`);
  const execute = aiTool.execute.bind(aiTool) as (input: JsonObject, options: object) => unknown;
  const { args, accepts } = inputOf(name, aiTool.inputSchema);
  const result = declaration.result ?? (aiTool.outputSchema instanceof z.ZodType ? aiTool.outputSchema : undefined);

  const tool: Tool = defineTool({
    ...declaration,
    description: declaration.description ?? aiTool.description ?? "",
    args,
    result: result ?? z.unknown(),
    async run(judged, { signal, recipients }) {
      const input = urlFieldOf(tool.signature) === undefined ? withCheckedRecipients(judged, recipients) : judged;
      if (!(await accepts(input))) throw new ToolError(`The schema of ${name} refuses or changes these arguments.`);
      const options = { toolCallId: randomUUID(), messages: [], abortSignal: signal };
      let last: unknown;
      for await (const { output } of executeTool({ execute, input, options })) last = output;
      return result ? last : JSON.parse(JSON.stringify(last ?? null));
    },
  });
  return tool;
}
