import { randomUUID } from "node:crypto";
import { CamelClient, type Role } from "../../src/client/index.ts";
import { API_PREFIX } from "../../src/client/paths.ts";
import { issueToken } from "../../src/service/identity/tokens.ts";
import type { Keyring } from "../../src/service/keys/keyring.ts";

export const USER = "ana@acme.example";
export const CUSTOMER = "carl@customer.example";
export const AUTHSERV_ID = "mx.acme.example";

/** An authenticated mail to the user. */
export function mailFrom(from: string, body: string, subject = "Your order") {
  return [
    `Authentication-Results: ${AUTHSERV_ID}; dmarc=pass header.from=${from.split("@")[1]}`,
    `From: ${from}`,
    `To: ${USER}`,
    `Subject: ${subject}`,
    `Message-ID: <${randomUUID()}@mail.example>`,
    "Content-Type: text/plain; charset=utf-8",
    "",
    body,
  ].join("\r\n");
}

/** The same with `payroll.csv` attached. */
export function mailWithFile(subject: string, text: string) {
  const file = "Content-Type: text/csv\r\nContent-Disposition: attachment; filename=payroll.csv\r\n\r\na,1";
  const body = ["--b", "", text, "--b", file, "--b--"].join("\r\n");
  return mailFrom(CUSTOMER, body, subject).replace("text/plain; charset=utf-8", "multipart/mixed; boundary=b");
}

/** An event stream does not end, so it is read until it has caught up. */
async function textOf(response: Response) {
  if (response.headers.get("content-type") !== "text/event-stream") return response.text();
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("event: ready")) break;
  }
  return text;
}

/** A client for each role of one user, and `send` for what the client cannot or would not send. */
export async function callersOf(url: () => string, keyring: Keyring, tenantId: string = randomUUID(), address = USER) {
  const tokens = {} as Record<Role, string>;
  const clients = {} as Record<Role, CamelClient>;
  for (const role of ["genie", "user", "researcher", "ciso"] as const) {
    tokens[role] = await issueToken(keyring, { tenantId, address, role });
    // The address is looked up late, so that these clients outlive a restart.
    clients[role] = new CamelClient({ url: "", token: tokens[role], fetch: (path, init) => fetch(url() + path, init) });
  }
  async function send(role: Role, method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const type = body === undefined ? {} : { "content-type": "application/json" };
    const response = await fetch(url() + API_PREFIX + path, {
      method,
      headers: { authorization: `Bearer ${tokens[role]}`, ...type, ...headers } as Record<string, string>,
      body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await textOf(response);
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  return { ...clients, tenantId, address, tokens, send };
}

/** A colleague whose token has further roles. */
export async function approverOf(
  url: () => string,
  keyring: Keyring,
  tenantId: string,
  address: string,
  roles: string[],
) {
  const token = await issueToken(keyring, { tenantId, address, role: "user", roles });
  return Object.assign(new CamelClient({ url: "", token, fetch: (path, init) => fetch(url() + path, init) }), {
    token,
  });
}

export type Callers = Awaited<ReturnType<typeof callersOf>>;
