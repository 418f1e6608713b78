import { UsageError } from "../util/usage-error.ts";
import type { Mailbox } from "./database/keys.ts";
import type { OwnSmtp, Smtp } from "./out/smtp.ts";

export interface MailSettings {
  /** Whose `Authentication-Results` to believe: `gmail`, `microsoft365`, `fastmail` or a server id. */
  readonly authservId?: string;
  /** `smtp://` or `smtps://`. Without it, mail is held in the outbox. */
  readonly smtpUrl?: string;
  /** Nothing for a user who has no account of their own, and so sends through `smtpUrl`. */
  ownSmtpOf?(sender: Sender): Promise<OwnSmtp | undefined>;
}

type Sender = Pick<Mailbox, "tenantId" | "owner">;

/** What this user's mail leaves by, if by anything. */
export const smtpFor = async (settings: MailSettings, sender: Sender): Promise<Smtp | undefined> =>
  (await settings.ownSmtpOf?.(sender)) ?? settings.smtpUrl;

/** Checks a server's URL without repeating it, since it may hold a password. */
export function serverUrl(text: string, variable: string, protocol: "smtp" | "imap"): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && [`${protocol}:`, `${protocol}s:`].includes(url.protocol)) return url;
  throw new UsageError(
    `${variable} must look like ${protocol}s://user:password@host:port, with each part URL-encoded.`,
  );
}

/** TLS is required everywhere else. */
export const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);

export function mailSettings(environment: NodeJS.ProcessEnv): MailSettings {
  const { CAMEL_AUTHSERV_ID: authservId, CAMEL_SMTP_URL: smtpUrl } = environment;
  if (smtpUrl) serverUrl(smtpUrl, "CAMEL_SMTP_URL", "smtp");
  return { authservId: authservId || undefined, smtpUrl: smtpUrl || undefined };
}
