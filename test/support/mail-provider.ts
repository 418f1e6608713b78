/**
 * A whole mail provider on loopback: an OpenID provider, dovecot, which checks tokens there by introspection, and an
 * SMTP server. Both take a live token of the very user who logs in, or else `IMAP_PASSWORD`.
 */
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ImapFlow } from "imapflow";
import { SMTPServer } from "smtp-server";
import type { CamelClient } from "../../src/client/index.ts";
import { IMAP_PASSWORD, startDovecot } from "./dovecot.ts";
import { CLIENT, type OidcServer, startOidcServer } from "./oidc-server.ts";

export { IMAP_PASSWORD, skipDovecot } from "./dovecot.ts";

async function oauthSettings({ issuer }: OidcServer, folder: string) {
  const file = join(folder, "oauth2.conf");
  await writeFile(
    file,
    `introspection_url = ${issuer}/token/introspection
introspection_mode = post
client_id = ${CLIENT.clientId}
client_secret = ${CLIENT.clientSecret}
username_attribute = sub
active_attribute = active
active_value = true
`,
  );
  return `auth_mechanisms = plain xoauth2
passdb {
  driver = oauth2
  mechanisms = xoauth2
  args = ${file}
}
default_process_limit = 1100
default_client_limit = 4000`;
}

async function startSubmission(oidc: OidcServer) {
  const received: { login: string; method: string; from: string; to: string[]; text: string }[] = [];
  const server = new SMTPServer({
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    authMethods: ["PLAIN", "XOAUTH2"],
    closeTimeout: 50,
    async onAuth({ method, username, password, accessToken }, _session, done) {
      const user = { login: username, method };
      if (method !== "XOAUTH2") return password === IMAP_PASSWORD ? done(null, { user }) : done(new Error("No"));
      const isTheirs = (await oidc.ownerOf(accessToken)) === username;
      done(null, isTheirs ? { user } : { data: { status: "401", schemes: "bearer" } });
    },
    async onData(stream, { envelope, user }, done) {
      const to = envelope.rcptTo.map(({ address }) => address);
      received.push({ ...user, from: envelope.mailFrom.address, to, text: await text(stream) });
      done();
    },
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((closed) => server.close(closed));
  return { received, close, port: (server.server.address() as AddressInfo).port };
}

export async function startMailProvider(dovecotSettings = "") {
  const oidc = await startOidcServer();
  const [dovecot, smtp] = await Promise.all([
    startDovecot(async (folder) => `${await oauthSettings(oidc, folder)}\n${dovecotSettings}`),
    startSubmission(oidc),
  ]);
  const hosts = { imap: `imap://127.0.0.1:${dovecot.port}`, smtp: `smtp://127.0.0.1:${smtp.port}` };

  /** The user's own mail program. */
  async function asUser<T>(address: string, work: (imap: ImapFlow) => Promise<T>) {
    const auth = { user: address, pass: IMAP_PASSWORD };
    const imap = new ImapFlow({ host: "127.0.0.1", port: dovecot.port, secure: false, auth, logger: false });
    await imap.connect();
    return work(imap).finally(() => imap.close());
  }

  /** Takes the user through the provider's pages. Gives what `connectAccount` takes. */
  async function authorize(user: CamelClient, signInAs: string, provider = "sso") {
    const back = await oidc.signIn((await user.authorizeAccount(provider)).url, signInAs);
    return { authorization_response: back.search };
  }

  return {
    oidc,
    dovecot,
    asUser,
    authorize,
    /** What the SMTP server has taken, and under whose login. */
    sent: smtp.received,
    /** For the service's configuration. Add `caldav` to either. */
    mailProviders: {
      sso: { label: "Acme Mail", ...hosts, oauth: oidc.oauth },
      plain: { label: "Acme Mail by password", ...hosts },
    },
    connect: async (user: CamelClient, address: string) => user.connectAccount(await authorize(user, address)),
    deliver: (address: string, message: string) => asUser(address, (imap) => imap.append("INBOX", message)),
    stop: () => Promise.all([dovecot.stop(), smtp.close(), oidc.close()]),
  };
}

export type MailProvider = Awaited<ReturnType<typeof startMailProvider>>;
