/** The `mcpServers` of a configuration. This file loads no MCP code. */
import { z } from "zod";
import type { Json } from "../../interpreter/json.ts";
import type { Labelling } from "../../interpreter/labels/facts.ts";
import { isObject } from "../models/schema.ts";

type Labels = Labelling | ((result: Json, args: Json) => Labelling);

const fields = z.array(z.string());

/** The operator's word on one tool. A server's own annotations are never read: it may say anything of itself. */
const declarationSchema = z.strictObject({
  /** Takes the place of the server's description. */
  description: z.string().optional(),
  effect: z.enum(["read", "write"]).optional(),
  audience: z
    .union([
      z.enum(["public", "nobody"]),
      z.strictObject({
        fields: fields.min(1),
        hidden: fields.optional(),
        accounts: z.record(z.string(), z.string()).optional(),
      }),
      z.strictObject({ origin: z.string() }),
    ])
    .optional(),
  lookup: z.boolean().optional(),
  open: z.union([z.literal("all"), z.array(z.string())]).optional(),
  draft: z.boolean().optional(),
  organises: z.union([z.boolean(), z.literal("adds")]).optional(),
  speaksFor: z.string().optional(),
  remarks: fields.optional(),
  grants: z.boolean().optional(),
  picks: fields.optional(),
  idempotent: z.boolean().optional(),
  /** By code: what in the server's error text shows it, and the fixed message that a plan then gets. */
  errors: z
    .record(
      z.string(),
      z.strictObject({ pattern: z.union([z.instanceof(RegExp), z.string().min(1)]), text: z.string() }),
    )
    .optional(),
  labels: z
    .custom<Labels>((labels) => isObject(labels) || typeof labels === "function", "Expected an object or a function")
    .optional(),
});

const common = {
  /** By the server's own name for the tool. */
  tools: z.record(z.string(), declarationSchema).optional(),
  /** For each request. Default: 60,000. */
  timeoutMs: z.int().positive().optional(),
};

const serverSchema = z.union([
  z.strictObject({
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    /** The server inherits only basics such as PATH and HOME, and none of this process's keys. */
    env: z.record(z.string(), z.string()).optional(),
    /** Default: the configuration's folder. */
    cwd: z.string().optional(),
    ...common,
  }),
  z.strictObject({
    url: z.url({ protocol: /^https?$/ }),
    headers: z.record(z.string(), z.string()).optional(),
    ...common,
  }),
]);

/** A plan calls the tool `read_file` of the server `files` as `files.read_file`. */
export const mcpServersSchema = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, "A server's name must be an identifier, such as `files` or `team_wiki`"),
  serverSchema,
);

export type McpServers = z.input<typeof mcpServersSchema>;
export type McpServer = z.output<typeof serverSchema>;
export type McpDeclaration = z.output<typeof declarationSchema>;
