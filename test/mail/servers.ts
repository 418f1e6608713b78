/** A real IMAP server and a real SMTP listener, on loopback. */
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { ImapFlow } from "imapflow";
import { SMTPServer } from "smtp-server";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { IMAP_PASSWORD, skipDovecot, startDovecot } from "../support/dovecot.ts";

export { IMAP_PASSWORD, skipDovecot };

/** One server for the enclosing suite. Any user name logs in, to an account of its own. */
export function useDovecot() {
  let port: number;
  let stop: () => Promise<unknown>;
  beforeAll(async () => {
    ({ port, stop } = await startDovecot());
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
