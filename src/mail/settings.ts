import { UsageError } from "../util/usage-error.ts";

export interface MailSettings {
  /** Whose `Authentication-Results` to believe: `gmail`, `microsoft365`, `fastmail` or a server id. */
  readonly authservId?: string;
  /** `smtp://` or `smtps://`. Without it, mail is held in the outbox. */
  readonly smtpUrl?: string;
}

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
