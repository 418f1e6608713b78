/** One SMTP transaction, and what is known of each recipient afterwards. */
import { Readable } from "node:stream";
import type SMTPConnection from "nodemailer/lib/smtp-connection";
import { normaliseAddress } from "../../../policies/addresses.ts";
import { isLoopback } from "../settings.ts";

/**
 * - `accepted`: the server has the mail for them.
 * - `refused`: it never will.
 * - `deferred`: it certainly has not, and trying later may help.
 * - `overflow`: the same, because the transaction was full. Another can follow at once.
 * - `uncertain`: it got the whole mail, and did not answer.
 */
export type Outcome = "accepted" | "refused" | "deferred" | "overflow" | "uncertain";

export interface Transaction {
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** The server's reply code, or the kind of network fault. Its words could repeat the mail, and are not kept. */
  readonly code?: string;
}

type Login = { readonly url: string; readonly user: string } & (
  | { readonly password: string }
  | { readonly accessToken: string }
);

/** A user's own account. It gives the login for one connection, with another token if the server refused the last. */
export type OwnSmtp = (refusedToken?: string) => Promise<Login>;

/** The URL of the shared account, or a user's own. */
export type Smtp = string | OwnSmtp;

/** The code when a user's own account had no login to give. */
export const NO_LOGIN = "EACCOUNT";

interface Fault {
  readonly code?: string;
  readonly responseCode?: number;
  readonly response?: string;
  readonly command?: string;
  readonly recipient?: string;
}

/** nodemailer adds the server's answers to the envelope as they come, so they outlast a broken connection. */
interface Envelope {
  readonly from: string;
  readonly to: string[];
  readonly accepted?: readonly string[];
  readonly rejectedErrors?: readonly Fault[];
}

const TIMEOUTS = { connectionTimeout: 10_000, greetingTimeout: 15_000, socketTimeout: 120_000 };
const CHUNK_BYTES = 64 * 1024;

function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

function sharedLogin(url: string): Login {
  const { username, password } = new URL(url);
  return { url, user: decodeURIComponent(username), password: decodeURIComponent(password) };
}

async function authenticationOf(login: Login): Promise<Parameters<SMTPConnection["login"]>[0]> {
  const { user } = login;
  if ("password" in login) return { user, pass: login.password };
  const { default: XOAuth2 } = await import("nodemailer/lib/xoauth2");
  return { type: "OAUTH2", user, oauth2: new XOAuth2({ user, accessToken: login.accessToken }) };
}

type Failure = [Fault, Outcome];

/** Nothing, if the server took the mail. Otherwise the fault, and what it means for those whom it had not answered. */
async function converse(login: Login, envelope: Envelope, bytes: Buffer): Promise<Failure | undefined> {
  const url = new URL(login.url);
  const authentication = await authenticationOf(login);
  const { default: Connection } = await import("nodemailer/lib/smtp-connection");
  const secure = url.protocol === "smtps:";
  const connection: SMTPConnection = new Connection({
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    requireTLS: !isLoopback(url),
    ignoreTLS: isLoopback(url),
    ...TIMEOUTS,
  });
  const broken = new Promise<never>((_, reject) => {
    connection.on("error", reject).once("end", () => setImmediate(reject, { code: "ECONNECTION" }));
  });
  const step = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    Promise.race([
      broken,
      new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve()))),
    ]);
  const data = Readable.from(chunksOf(bytes));
  let loggedIn = false;
  try {
    await step((done) => connection.connect(done));
    if (login.user && connection.allowsAuth) await step((done) => connection.login(authentication, done));
    loggedIn = true;
    await step((done) => connection.send(envelope, data, done));
    return undefined;
  } catch (error) {
    const fault = error as Fault;
    const kind = String(fault.responseCode)[0];
    if (!loggedIn || kind === "4") return [fault, "deferred"];
    if (kind === "5" || (fault.code === "EENVELOPE" && fault.command === "API")) return [fault, "refused"];
    // A server takes a mail only at the final dot, which is written once the data has been read to its end.
    return [fault, data.readableEnded ? "uncertain" : "deferred"];
  } finally {
    data.destroy();
    connection.close();
  }
}

/** A refused token gets one more try, with another. Nothing has been sent by then. */
async function handOver(smtp: Smtp, envelope: Envelope, bytes: Buffer, refused?: string): Promise<Failure | undefined> {
  const login = typeof smtp === "string" ? sharedLogin(smtp) : await smtp(refused).catch(() => undefined);
  if (!login) return [{ code: NO_LOGIN }, "deferred"];
  const failure = await converse(login, envelope, bytes);
  const mayHelp = failure?.[0].code === "EAUTH" && "accessToken" in login && refused === undefined;
  return mayHelp ? handOver(smtp, envelope, bytes, login.accessToken) : failure;
}

/** RFC 5321, 4.5.3.1.10: the reply is 452, and older servers say 552. RFC 3463 calls it X.5.3. */
const saysTooMany = ({ response = "" }: Fault): boolean =>
  /^[45]52|^\d+[ -][45]\.5\.3|too many recipients/i.test(response);

export async function submit(
  smtp: Smtp,
  from: string,
  audience: readonly string[],
  bytes: Buffer,
): Promise<Transaction> {
  const { default: MimeNode } = await import("nodemailer/lib/mime-node");
  const spelled = (address: string): string =>
    new MimeNode()
      .setEnvelope({ to: [address] })
      .getEnvelope()
      .to.join();
  // nodemailer rewrites some addresses into others, such as `ü@xn--evil-.example` into `ü@evil.example`, and drops some.
  const usable = audience.filter((address) => normaliseAddress(spelled(address)) === address);
  const outcomes = new Map<string, Outcome>(audience.map((address) => [address, "refused"]));
  if (usable.length === 0) return { outcomes, code: "EENVELOPE" };

  const envelope: Envelope = { from: spelled(from), to: usable.map(spelled) };
  const [fault, outcome = "accepted"] = (await handOver(smtp, envelope, bytes)) ?? [];
  const accepted = (envelope.accepted ?? []).map(normaliseAddress);
  // Once the sender is turned down, the answers to the recipients only say that there is no transaction.
  const rejections = fault?.command === "MAIL FROM" ? [] : (envelope.rejectedErrors ?? []);
  const full = accepted.length > 0 && rejections.some(saysTooMany);
  for (const address of usable) outcomes.set(address, full && outcome === "deferred" ? "overflow" : outcome);
  for (const rejection of rejections) {
    const lasting = String(rejection.responseCode).startsWith("5") ? "refused" : "deferred";
    outcomes.set(normaliseAddress(rejection.recipient ?? ""), full && saysTooMany(rejection) ? "overflow" : lasting);
  }
  // Some servers hang up on a client that goes on past their limit, so only a shorter list can ever get through.
  if (full && outcome === "deferred") {
    const shorter = await submit(smtp, from, accepted, bytes);
    return { outcomes: new Map([...outcomes, ...shorter.outcomes]), code: shorter.code ?? "452" };
  }
  const cause = fault ?? rejections[0] ?? (usable.length < audience.length ? { code: "EENVELOPE" } : undefined);
  return { outcomes, code: cause && String(cause.responseCode ?? cause.code) };
}
