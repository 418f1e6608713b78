/**
 * Logs in to the accounts that the environment names, and greets the servers where users connect their own. It sends no
 * mail, and uses no user's credentials, since refreshing a token would replace it.
 */
import { once } from "node:events";
import { connect as connectPlain, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { createTransport } from "nodemailer";
import type { MailProvider } from "../../config/accounts.ts";
import type { Settings } from "../../config/environment.ts";
import type { Config } from "../../config/index.ts";
import { checkLogin } from "../../mail/imap/index.ts";
import { isLoopback, serverUrl } from "../../mail/settings.ts";
import { authorizationUrl } from "../../service/accounts/oauth.ts";
import { messageOf } from "../../util/message-of.ts";
import { accountFrom } from "../actions/sync.ts";
import { check, type Finding, ok, type Result, TIMEOUT_MS, warning } from "./finding.ts";

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

/** `where` is the setting that has the URL. A server's own words are left out, as they may repeat a login. */
async function checkSmtp(url: URL, where: string): Promise<Result> {
  const secure = url.protocol === "smtps:";
  const [user, pass] = [url.username, url.password].map(decodeURIComponent);
  const transport = createTransport({
    host: hostOf(url),
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    requireTLS: !isLoopback(url),
    ignoreTLS: isLoopback(url),
    auth: user ? { user, pass } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  await transport.verify().catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "EAUTH") throw new Error(`${url.host} refused the login. Check the user and password in ${where}.`);
    throw new Error(
      `${url.host} gave no SMTP session (${code}). Check the host, port and scheme in ${where}, and its certificate.`,
    );
  });
  return ok(`${url.host} ${user ? "accepted the login" : "answered"}.`);
}

async function greetImap(url: URL, where: string): Promise<Result> {
  const secure = url.protocol === "imaps:";
  const server = { host: hostOf(url), port: Number(url.port) || (secure ? 993 : 143) };
  const socket = secure
    ? connectTls({ ...server, servername: isIP(server.host) ? undefined : server.host })
    : connectPlain(server);
  const fault = await once(socket, "data", { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    ([greeting]) => (String(greeting).startsWith("* OK") ? undefined : "another protocol"),
    (error) => (error.name === "AbortError" ? "silence" : error.code),
  );
  socket.destroy();
  if (fault)
    throw new Error(`${url.host} gave no IMAP greeting (${fault}). Check the host, port and scheme in ${where}.`);
  return ok(`${url.host} answered.`);
}

async function checkSyncAccount(given: string): Promise<Result> {
  const url = serverUrl(given, "CAMEL_IMAP_URL", "imap");
  if (!url.username) return greetImap(url, "CAMEL_IMAP_URL");
  await checkLogin(accountFrom({ user: "" })).catch((error) => {
    throw new Error(`${messageOf(error)} Check CAMEL_IMAP_URL, and CAMEL_IMAP_PASSWORD or CAMEL_IMAP_TOKEN.`);
  });
  return ok(`${url.host} accepted the login.`);
}

async function checkOAuth(
  oauth: NonNullable<MailProvider["oauth"]>,
  where: string,
  settings: Settings,
): Promise<Result> {
  await authorizationUrl(oauth, "", "https://unused.example/").catch(() => {
    throw new Error(
      `Its /.well-known/openid-configuration could not be fetched, or names another issuer. Check ${where}.`,
    );
  });
  if (oauth.redirectUri || settings.CAMEL_PUBLIC_URL) return ok("Its endpoints are known.");
  return warning("Set CAMEL_PUBLIC_URL, so that the provider sends users back to the right address.");
}

function checkProviders(config: Config, settings: Settings): Promise<Finding>[] {
  const all = config.tenants.flatMap(({ mailProviders }) => [...mailProviders]);
  const distinct = new Map(all.map((entry) => [JSON.stringify(entry), entry]));
  return [...distinct.values()].flatMap(([name, { imap, smtp, oauth }]) => {
    const where = `mailProviders.${name}`;
    return [
      check(`${name} IMAP`, () => greetImap(new URL(imap), where)),
      check(`${name} SMTP`, () => checkSmtp(new URL(smtp), where)),
      ...(oauth ? [check(`${name} OAuth`, () => checkOAuth(oauth, where, settings))] : []),
    ];
  });
}

export function checkMail(config: Config, settings: Settings, environment: NodeJS.ProcessEnv): Promise<Finding[]> {
  const { CAMEL_SMTP_URL: smtp, CAMEL_IMAP_URL: imap } = environment;
  const findings = checkProviders(config, settings);
  if (imap) findings.unshift(check("IMAP", () => checkSyncAccount(imap)));
  if (smtp)
    findings.unshift(check("SMTP", () => checkSmtp(serverUrl(smtp, "CAMEL_SMTP_URL", "smtp"), "CAMEL_SMTP_URL")));
  else if (findings.length === (imap ? 1 : 0))
    findings.unshift(
      check("SMTP", () => warning("Sent mail will wait in the outbox. Set CAMEL_SMTP_URL or `mailProviders`.")),
    );
  return Promise.all(findings);
}
