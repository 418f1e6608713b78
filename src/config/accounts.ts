/** Where a tenant's users may have their mail accounts. These are the only hosts that the service logs in to for them. */
import { z } from "zod";
import type { MailProviderConfig } from "../library/config.ts";
import { type OAuthClient, oauthClientSchema } from "../util/oauth-client.ts";
import { SECURE_URL } from "../util/secure-url.ts";

export interface MailProvider {
  readonly label: string;
  readonly imap: string;
  readonly smtp: string;
  readonly caldav?: string;
  readonly authservId?: string;
  /** Without it, users give a password. */
  readonly oauth?: OAuthClient;
  username(address: string): string;
}

const server = (protocol: "imap" | "smtp"): z.ZodType<string> =>
  z
    .url()
    .regex(new RegExp(`^${protocol}s?://[^/?#@]+/?$`), `must look like ${protocol}s://host:port, with no user name`);

const registration = {
  label: z.string().min(1).optional(),
  clientId: z.string().min(1),
  clientSecret: z.string().min(1),
  redirectUri: SECURE_URL.optional(),
};

export const mailProvidersSchema = z.record(
  z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, "must be lower-case letters, digits and hyphens"),
  z.discriminatedUnion("preset", [
    z.strictObject({ preset: z.literal("google"), ...registration }),
    z.strictObject({ preset: z.literal("microsoft"), ...registration, directory: z.guid().toLowerCase() }),
    z.strictObject({
      preset: z.undefined().optional(),
      label: registration.label,
      imap: server("imap"),
      smtp: server("smtp"),
      caldav: SECURE_URL.optional(),
      authservId: z.string().min(1).optional(),
      oauth: oauthClientSchema
        .refine(({ scopes }) => scopes.includes("openid"), {
          path: ["scopes"],
          message: "must include openid, by which the provider says whose mailbox it is",
        })
        .optional(),
      username: z.custom<MailProvider["username"]>((it) => typeof it === "function", "must be a function").optional(),
    }),
  ]),
);

const sameAddress = (address: string): string => address;

export function resolveMailProvider(name: string, given: MailProviderConfig): MailProvider {
  if (given.preset === undefined)
    return { ...given, label: given.label ?? name, username: given.username ?? sameAddress };
  const { clientId, clientSecret, redirectUri } = given;
  const client = { clientId, clientSecret, redirectUri };
  if (given.preset === "microsoft") {
    const mailScopes = ["IMAP.AccessAsUser.All", "SMTP.Send"].map((scope) => `https://outlook.office.com/${scope}`);
    return {
      label: given.label ?? "Microsoft 365",
      imap: "imaps://outlook.office365.com:993",
      smtp: "smtp://smtp.office365.com:587",
      authservId: "microsoft365",
      oauth: {
        ...client,
        issuer: `https://login.microsoftonline.com/${given.directory}/v2.0`,
        scopes: ["openid", "email", "profile", "offline_access", ...mailScopes],
      },
      username: sameAddress,
    };
  }
  return {
    label: given.label ?? "Google",
    imap: "imaps://imap.gmail.com:993",
    smtp: "smtps://smtp.gmail.com:465",
    caldav: "https://apidata.googleusercontent.com/caldav/v2/{address}/events",
    authservId: "gmail",
    oauth: {
      ...client,
      issuer: "https://accounts.google.com",
      scopes: ["openid", "email", "https://mail.google.com/", "https://www.googleapis.com/auth/calendar"],
      // Google gives a refresh token only with both of these.
      parameters: { access_type: "offline", prompt: "consent" },
    },
    username: sameAddress,
  };
}
