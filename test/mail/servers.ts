/** A real IMAP server and a real SMTP listener, on loopback. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ImapFlow } from "imapflow";
import { SMTPServer } from "smtp-server";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { freePort } from "../support/postgres-server.ts";

const DOVECOT = ["/usr/sbin", "/usr/local/sbin"].map((folder) => join(folder, "dovecot")).find(existsSync);
export const skipDovecot = DOVECOT === undefined && process.env.CI !== "true";
if (skipDovecot) console.warn("dovecot is not installed, so the IMAP tests are skipped.");

export const IMAP_PASSWORD = "open-sesame";

function dovecotConfig(folder: string, port: number) {
  // Dovecot refuses to keep mail as root.
  const root = process.getuid?.() === 0;
  const id = (flag: string) => execFileSync("id", [flag, ...(root ? ["nobody"] : [])], { encoding: "utf8" }).trim();
  const unprivileged = `default_login_user = ${id("-un")}
default_internal_user = ${id("-un")}
default_internal_group = ${id("-gn")}`;
  return `${root ? "" : unprivileged}
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
auth_mechanisms = plain oauthbearer
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {
  driver = static
  args = password=${IMAP_PASSWORD}
}
userdb {
  driver = static
  args = uid=${id("-u")} gid=${id("-g")} home=${folder}/home/%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`;
}

/** One server for the enclosing suite. Any user name logs in, to an account of its own. */
export function useDovecot() {
  let port: number;
  let stop: () => Promise<unknown>;
  beforeAll(async () => {
    if (!DOVECOT) throw new Error("Install dovecot-imapd.");
    const folder = await mkdtemp(join(tmpdir(), "camel-imap-"));
    await mkdir(join(folder, "home"));
    await Promise.all([chmod(folder, 0o755), chmod(join(folder, "home"), 0o777)]);
    port = await freePort();
    await writeFile(join(folder, "dovecot.conf"), dovecotConfig(folder, port));
    const server = spawn(DOVECOT, ["-F", "-c", join(folder, "dovecot.conf")], { stdio: "inherit" });
    const exited = once(server, "exit");
    stop = async () => {
      server.kill();
      await exited;
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    };
    await vi.waitUntil(() => readFile(join(folder, "log"), "utf8").catch(() => ""), 20_000);
  });
  afterAll(() => stop());

  /** A new account, and the user's own mail program logged in to it. */
  return async () => {
    const user = crypto.randomUUID();
    const auth = { user, pass: IMAP_PASSWORD };
    const client = new ImapFlow({ host: "127.0.0.1", port, secure: false, auth, logger: false, disableAutoIdle: true });
    await client.connect();
    onTestFinished(() => client.close());
    const messagesIn = async (path: string) => {
      const { exists } = await client.mailboxOpen(path, { readOnly: true });
      await client.noop();
      const messages = exists === 0 ? [] : await client.fetchAll("1:*", { source: true, flags: true });
      await client.mailboxClose();
      return messages.map(({ source, flags = [] }) => ({
        text: String(source),
        flags: [...flags].filter((flag) => flag !== "\\Recent").sort(),
      }));
    };
    const url = new URL(`imap://${user}@127.0.0.1:${port}`);
    const account = { url, password: auth.pass, credentials: async () => ({ password: auth.pass }) };
    return { client, messagesIn, account };
  };
}

const reply = (responseCode: number) => Object.assign(new Error("No"), { responseCode });

/** Refuses recipients called `nobody`. `afterData` is what it does once it has a whole message. */
export async function startSmtp(pipelining = true) {
  const received: { from: string; to: string[]; bytes: Buffer }[] = [];
  const behaviour = {
    afterData: "accept" as "accept" | "hang up" | number,
    /** The answer to a recipient, given how many the transaction has already. */
    recipient: (_address: string, _accepted: number): "hang up" | number | undefined => undefined,
  };
  const server = new SMTPServer({
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    closeTimeout: 50,
    hidePIPELINING: !pipelining,
    onAuth: ({ username, password }, _session, done) =>
      password === "p@ss" ? done(null, { user: username }) : done(reply(535)),
    onRcptTo({ address }, { envelope }, done) {
      const answer = address.startsWith("nobody@") ? 550 : behaviour.recipient(address, envelope.rcptTo.length);
      if (answer !== "hang up") return done(answer ? reply(answer) : undefined);
      for (const connection of server.connections) connection.close();
    },
    async onData(stream, { envelope }, done) {
      const bytes = await buffer(stream);
      if (typeof behaviour.afterData === "number") return done(reply(behaviour.afterData));
      const from = envelope.mailFrom ? envelope.mailFrom.address : "";
      received.push({ from, to: envelope.rcptTo.map(({ address }) => address), bytes });
      if (behaviour.afterData === "accept") return done();
      for (const connection of server.connections) connection.close();
    },
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((closed) => server.close(() => closed())));
  return { received, behaviour, url: `smtp://ada:p%40ss@127.0.0.1:${(server.server.address() as AddressInfo).port}` };
}
