import { z } from "zod";
import { DEFAULT_DATA_DIR, type StorageLocation, storageLocation } from "../storage/location.ts";
import { SECURE_URL } from "../util/secure-url.ts";
import { IDENTITY_VARIABLES } from "./identity.ts";
import { parseSettings } from "./schema.ts";

const whole = (least: number, most: number): z.ZodNumber => {
  const message = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number<number>(message).int(message).min(least, message).max(most, message) as z.ZodNumber;
};
const secret = z.string().min(16, "must have at least 16 characters; `openssl rand -hex 32` makes a good one");
const OIDC_SETTINGS = [
  "CAMEL_OIDC_ISSUER",
  "CAMEL_OIDC_AUDIENCE",
  "CAMEL_OIDC_JWKS_URL",
  "CAMEL_OIDC_CLIENT_ID",
] as const;

const environmentSchema = z
  .object({
    /** The address to listen on. */
    HOST: z.string().default("127.0.0.1"),
    /** The port to listen on. */
    PORT: whole(0, 65_535).default(8080),
    /** `debug`, `info`, `warn`, `error` or `silent`. */
    LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
    /** A PostgreSQL server, which requires `CAMEL_SECRET`. Without it, the database is embedded. */
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, "must begin with postgres://")
      .optional(),
    /** The folder of the embedded database and its secret. */
    CAMEL_DATA_DIR: z.string().default(DEFAULT_DATA_DIR),
    /** Connections to PostgreSQL for each replica. Default: 16. */
    CAMEL_POOL_SIZE: whole(2, 1000).optional(),
    /** The keys for tokens, hashes and encryption derive from it. */
    CAMEL_SECRET: secret.optional(),
    /** The other secret, during a rotation. */
    CAMEL_SECRET_FALLBACK: secret.optional(),
    /** Runs at once on this replica. */
    CAMEL_MAX_RUNS: whole(1, 100_000).default(256),
    /** Mail accounts that this replica syncs. */
    CAMEL_MAX_ACCOUNTS: whole(0, 100_000).default(1000),
    /** How long a silent replica keeps its runs and accounts. */
    CAMEL_LEASE_SECONDS: whole(1, 600).default(15),
    /** How long a run may stay queued for a model's provider. */
    CAMEL_QUEUE_SECONDS: whole(0, 43_200).default(600),
    /** How long runs may finish after SIGTERM, before other replicas take them. */
    CAMEL_SHUTDOWN_SECONDS: whole(0, 3600).default(20),
    /** Where people reach the service. Default: where it listens. */
    CAMEL_PUBLIC_URL: z
      .url()
      .regex(/^https?:\/\/[^?#@]+$/, "must be an http or https URL, with no query")
      .optional(),
    ...IDENTITY_VARIABLES,
  })
  .superRefine((settings, context) => {
    const require = (name: keyof typeof settings, cause: string): void => {
      if (!settings[name]) context.addIssue({ code: "custom", path: [name], message: `is required with ${cause}` });
    };
    if (settings.DATABASE_URL) require("CAMEL_SECRET", "DATABASE_URL");
    const oidc = OIDC_SETTINGS.find((name) => settings[name]);
    if (oidc) for (const name of ["CAMEL_OIDC_ISSUER", "CAMEL_OIDC_AUDIENCE"] as const) require(name, oidc);
    if (settings.CAMEL_OIDC_CLIENT_SECRET) require("CAMEL_OIDC_CLIENT_ID", "CAMEL_OIDC_CLIENT_SECRET");
    const isFetched = settings.CAMEL_OIDC_ISSUER && (settings.CAMEL_OIDC_CLIENT_ID || !settings.CAMEL_OIDC_JWKS_URL);
    if (isFetched && !SECURE_URL.safeParse(settings.CAMEL_OIDC_ISSUER).success) {
      const message = "must be an https URL, unless it is loopback";
      context.addIssue({ code: "custom", path: ["CAMEL_OIDC_ISSUER"], message });
    }
  });

export type Settings = z.output<typeof environmentSchema> & { readonly storage: StorageLocation };

/** A variable that is empty counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const settings = parseSettings(environmentSchema, given, "the environment");
  return { ...settings, storage: { ...storageLocation(environment), poolSize: settings.CAMEL_POOL_SIZE } };
}
