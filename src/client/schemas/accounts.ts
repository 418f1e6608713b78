import { z } from "zod";
import { Id, storableText, Timestamp } from "./common.ts";

const providerName = storableText(200).describe("One of `providers` in `GET /accounts`.");

export const AccountProblem = z.enum([
  "revoked",
  "unlisted",
  "login-refused",
  "throttled",
  "unattended",
  "unreachable",
]);
export type AccountProblem = z.output<typeof AccountProblem>;

export const Account = z.object({
  account_id: Id,
  name: z.string().describe("What it is for, such as `mail`. A user has one account of each name."),
  provider: z.string(),
  state: z
    .enum(["syncing", "connected", "failing", "revoked"])
    .describe("`syncing` until mail's first pass ends. `failing` is tried again. `revoked` must be connected again."),
  problem: z
    .object({ code: AccountProblem, message: z.string() })
    .optional()
    .describe("Why it is not connected. The code `unattended` means that every replica is at `CAMEL_MAX_ACCOUNTS`."),
  connected_at: Timestamp,
  synced_at: Timestamp.optional().describe("When the sync last caught up with a change."),
});
export type Account = z.output<typeof Account>;

export const AccountProvider = z.object({
  provider: z.string(),
  name: z.string().describe("That of the account that it makes."),
  label: z.string(),
  method: z.enum(["oauth", "password"]),
});
export type AccountProvider = z.output<typeof AccountProvider>;

export const Accounts = z.object({ items: z.array(Account), providers: z.array(AccountProvider) });
export type Accounts = z.output<typeof Accounts>;

export const AuthorizationRequest = z.strictObject({ provider: providerName });

export const Authorization = z.object({ url: z.string().describe("Send the user's browser here within ten minutes.") });
export type Authorization = z.output<typeof Authorization>;

export const NewAccount = z.union(
  [
    z.strictObject({
      provider: providerName,
      password: z
        .string()
        .regex(/^[^\p{Cc}\p{Cs}]{1,4096}$/u, "must have 1 to 4,096 characters, and no control character"),
    }),
    z.strictObject({
      authorization_response: storableText(16_384).describe("The query with which the provider sent the user back."),
    }),
  ],
  "must have provider and password, or else authorization_response",
);
export type NewAccount = z.output<typeof NewAccount>;

export const Disconnected = z.object({
  revoked: z.boolean().describe("Whether the provider confirmed that it has withdrawn the service's access."),
});
export type Disconnected = z.output<typeof Disconnected>;
