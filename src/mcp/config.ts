/** The `mcpServers` of a configuration. This file loads no MCP code. */
import { z } from "zod";
import type { Json } from "../../interpreter/json.ts";
import type { Labelling } from "../../interpreter/labels/facts.ts";
import { ERRORS } from "../packs/web/errors.ts";
import { isWholeOrigin } from "../packs/web/index.ts";
import { isObject } from "../util/is-object.ts";
import { oauthClientSchema } from "../util/oauth-client.ts";
import { SECURE_URL } from "../util/secure-url.ts";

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
  /** For a server that is not safe with two calls at once. */
  oneAtATime: z.boolean().optional(),
};

/** Whose call it is. */
export interface McpCaller {
  /** Only in the service. Two tenants can have a user of one address. */
  readonly tenantId: string | undefined;
  readonly address: string;
  /** The configuration's folder. */
  readonly folder: string;
}

/**
 * The token or key of the caller's account at a server, if they have one. `refused` is one that the server has just turned
 * down. A `ToolError`'s message is passed on.
 */
export type CredentialSource = (server: string, caller: McpCaller, refused?: string) => Promise<string | undefined>;

/** Asked before each call. It gives nothing for a user who may not use the server. */
type PerUser<Settings> = (caller: McpCaller) => Settings | undefined | Promise<Settings | undefined>;

const perUser = <Settings>(): z.ZodOptional<z.ZodType<PerUser<Settings>, PerUser<Settings>>> =>
  z.custom<PerUser<Settings>>((value) => typeof value === "function", "Expected a function").optional();

/** What a plan is told when the `proxy` refuses. */
export const PROXY_ERRORS = {
  "other-origin": "The URL redirects to another site, which is not followed.",
  "private-address": ERRORS["private-address"],
} as const;

const serverSchema = z.union([
  z.strictObject({
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    /** The server inherits only basics such as PATH and HOME, and none of this process's keys. */
    env: z.record(z.string(), z.string()).optional(),
    /** Default: the configuration's folder. */
    cwd: z.string().optional(),
    /** Each user gets a process of their own, with these `args` in the place of the server's, and `env` added. */
    perUser: perUser<{ readonly args?: string[]; readonly env?: Record<string, string> }>(),
    /** The server takes an HTTP proxy's URL after this option. The proxy lets each call reach only its own origin. */
    proxy: z
      .strictObject({
        option: z.string().min(1),
        allowPrivate: z
          .array(z.string().refine(isWholeOrigin, "Expected an origin, such as https://wiki.corp.example"))
          .optional(),
      })
      .optional(),
    ...common,
  }),
  z
    .strictObject({
      url: z.url({ protocol: /^https?$/ }),
      headers: z.record(z.string(), z.string()).optional(),
      /** Each user gets a session of their own, with these headers added. */
      perUser: perUser<{ readonly headers?: Record<string, string> }>(),
      /** Each user connects an account in the dashboard, and its credential goes with their calls. */
      account: z
        .strictObject({
          label: z.string().min(1).optional(),
          /** Without it, the user pastes a key. */
          oauth: oauthClientSchema.optional(),
          /** Takes the bare credential. Default: `authorization`, with `Bearer` before it. */
          header: z
            .string()
            .regex(/^[\w-]+$/)
            .optional(),
        })
        .optional(),
      ...common,
    })
    .refine(({ url, account }) => !account || SECURE_URL.safeParse(url).success, {
      path: ["url"],
      message: "must be https to get users' credentials, unless it is loopback",
    })
    .overwrite((server) => {
      // The protocol has every token bound to its server (RFC 8707).
      if (server.account?.oauth) server.account.oauth.resource ??= server.url;
      return server;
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

export const isPersonal = (server: McpServer): boolean =>
  server.perUser !== undefined || ("url" in server && server.account !== undefined);
