/**
 * Turns an accepted definition into a tool. No text that a server sends ever goes into an error: a plan can read an
 * error's message, and it would not carry the result's label.
 */
import type { CallToolResult } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { z } from "zod";
import type { Json, JsonObject, JsonSchema } from "../../interpreter/json.ts";
import { audienceFieldsOf, urlFieldOf, urlIn } from "../../policies/declaration.ts";
import { propertiesOf } from "../models/schema.ts";
import { defineTool } from "../tools/define.ts";
import { withCheckedRecipients } from "../tools/recipients.ts";
import { type CallContext, type Tool, ToolError } from "../tools/tool.ts";
import { isObject } from "../util/is-object.ts";
import type { McpDeclaration } from "./config.ts";
import type { Connections } from "./connections.ts";
import { NotCalled, ToolChanged } from "./failures.ts";
import type { Definition } from "./pins.ts";

export function toolName(server: string, name: string): string {
  return `${server}.${name.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_")}`;
}

function textOf(block: CallToolResult["content"][number]): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  if (block.type === "resource" && "text" in block.resource) return block.resource.text;
  return `[${block.type} that is not text]`;
}

/** Only the start of a server's error is searched, since it may go on to quote anything. */
const SEARCHED_CHARACTERS = 1000;

function codeOf({ content }: CallToolResult, { errors = {} }: McpDeclaration): string | undefined {
  const text = content.map(textOf).join("\n").slice(0, SEARCHED_CHARACTERS);
  const shows = (pattern: RegExp | string): boolean =>
    typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0;
  return Object.entries(errors).find(([, { pattern }]) => shows(pattern))?.[0];
}

/** The server would fill these in itself, after the policy had judged a call that seemed to reach nobody. */
function withDefaultRecipients(args: JsonObject, fields: readonly string[], schema: JsonSchema): JsonObject {
  const defaults = propertiesOf(schema)
    .filter(([field]) => fields.includes(field) && isEmpty(args[field]))
    .map(([field, property]) => [field, defaultIn(property, schema)])
    .filter(([, value]) => value !== undefined);
  return { ...args, ...Object.fromEntries(defaults) };
}

const isEmpty = (given: Json | undefined): boolean =>
  given === undefined || given === null || (Array.isArray(given) && given.length === 0);

/** A default can stand on the property, on one of its alternatives, or on the definition that it refers to. */
function defaultIn(schema: JsonSchema, root: JsonSchema, depth = 0): unknown {
  if (schema.default !== undefined || depth > 8) return schema.default;
  const path = typeof schema.$ref === "string" ? schema.$ref.split("/").slice(1) : undefined;
  const referred = path?.reduce<unknown>((inner, key) => (isObject(inner) ? inner[key] : undefined), root);
  const inner = [referred, schema.allOf, schema.anyOf, schema.oneOf].flat().filter(isObject) as JsonSchema[];
  return inner.map((each) => defaultIn(each, root, depth + 1)).find((value) => value !== undefined);
}

/** A misspelt audience field would make a call look as if nobody saw it. */
function requireDeclaredFields(
  { audience = "public", open, picks = [], remarks = [], speaksFor }: McpDeclaration,
  fields: readonly string[],
): void {
  const declared = [
    audienceFieldsOf({ audience }),
    Array.isArray(open) ? open : [],
    picks,
    remarks,
    speaksFor ?? [],
  ].flat();
  const unknown = declared.find((field) => !fields.includes(field));
  if (unknown !== undefined)
    throw new Error(`Its declaration names the argument '${unknown}', which it does not have.`);
}

export function mcpTool(
  name: string,
  definition: Definition,
  declared: McpDeclaration,
  connections: Connections,
): Tool {
  const fields = propertiesOf(definition.inputSchema).map(([field]) => field);
  requireDeclaredFields(declared, fields);
  const validate = new AjvJsonSchemaValidator().getValidator<JsonObject>(definition.inputSchema);

  /** The error for a call that is known to have done nothing, which a plan can catch even from a write. */
  function harmlessFailure(error: unknown): ToolError | undefined {
    if (error instanceof NotCalled) return new ToolError(`The server of ${name} ${error.message}.`);
    if (error instanceof ToolChanged)
      return new ToolError(`${name} has changed since it was accepted. Review it with \`camel mcp accept\`.`);
    return error instanceof ToolError ? error : undefined;
  }

  async function run(args: JsonObject, context: CallContext): Promise<Json> {
    const { tenantId, user, signal, recipients, withoutCredentials } = context;
    const sent = urlFieldOf(tool.signature) === undefined ? withCheckedRecipients(args, recipients) : args;
    const meta = withoutCredentials ? { "camel-runtime/withoutCredentials": true } : undefined;
    const call = { definition, args: sent, signal, meta, url: urlIn(args, tool.signature) };
    const result = await connections
      .use({ tenantId, address: user.address }, (connection) => connection.call(call))
      .catch((error) => {
        const failure = harmlessFailure(error);
        if (!failure) return undefined;
        // A run's own error says only that the tool failed, and the user may be the one who can mend this.
        context.notice(failure.code === undefined ? failure.message : (errors[failure.code] as string));
        throw failure;
      });
    if (result && !result.isError) {
      return definition.outputSchema ? (result.structuredContent as Json) : result.content.map(textOf).join("\n");
    }
    const code = result && codeOf(result, declared);
    if (code !== undefined) throw new ToolError({ code });
    // The protocol does not promise that a failed write did nothing, so its fate is unknown.
    throw declared.effect === "read" ? new ToolError(`${name} failed.`) : new Error(`${name} failed.`);
  }

  const errors = {
    ...connections.errors,
    ...Object.fromEntries(Object.entries(declared.errors ?? {}).map(([code, { text }]) => [code, text])),
  };
  const tool = defineTool({
    ...declared,
    errors: Object.keys(errors).length > 0 ? errors : undefined,
    name,
    description: declared.description ?? definition.description ?? "",
    args: z.custom<JsonObject>(),
    result: z.custom<Json>(),
    run,
  });
  return {
    ...tool,
    signature: {
      ...tool.signature,
      args: definition.inputSchema,
      result: definition.outputSchema ?? { type: "string" },
    },
    parse(args) {
      const verdict = validate(args ?? {});
      if (verdict.valid)
        return withDefaultRecipients(verdict.data, audienceFieldsOf(tool.signature), definition.inputSchema);
      const words = new Set(verdict.errorMessage.match(/(?<=data\/|required property ')[^\s/']+/g));
      const faulty = fields.filter((field) => words.has(field)).map((field) => `'${field}'`);
      throw new ToolError(`${name} cannot take ${faulty.join(", ") || "the argument"}.`);
    },
  };
}
