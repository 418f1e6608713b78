/** Debian's Radicale, on loopback. It has no scheduling. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { appendFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PROGRAM = "/usr/bin/radicale";

/** CI installs it, and so never skips. */
export const skipRadicale = !existsSync(PROGRAM) && process.env.CI !== "true";

const basic = (login: string, password: string) => `Basic ${Buffer.from(`${login}:${password}`).toString("base64")}`;

/**
 * Radicale knows no OAuth, so this stands in front, as a company's gateway would. It takes only a live access token, and
 * passes the request on under the login of that token's owner.
 */
export async function startTokenGateway(
  radicaleUrl: string,
  ownerOf: (token: string) => Promise<string | undefined>,
  password: string,
) {
  const server = createServer(async (request, response) => {
    const token = /^Bearer (.+)/.exec(request.headers.authorization ?? "")?.[1];
    const owner = token && (await ownerOf(token));
    if (!owner) return void response.writeHead(401, { "www-authenticate": "Bearer" }).end();
    const headers = { ...request.headers, authorization: basic(owner, password) };
    const onward = forward(radicaleUrl, { path: request.url, method: request.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function stop() {
    server.closeAllConnections();
    await once(server.close(), "close");
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, stop };
}

export async function startRadicale() {
  const folder = await mkdtemp(join(tmpdir(), "camel-radicale-"));
  const users = join(folder, "users");
  await writeFile(users, "");
  const settings = {
    "server-hosts": "127.0.0.1:0",
    "auth-type": "htpasswd",
    "auth-htpasswd-filename": users,
    "auth-htpasswd-encryption": "plain",
    "auth-delay": "0",
    "storage-filesystem-folder": join(folder, "collections"),
    "logging-level": "info",
  };
  const child = spawn(PROGRAM, [
    "--config",
    "",
    ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`),
  ]);
  const exited = once(child, "close");
  const url = await new Promise<string>((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-10_000);
      const port = /Listening on '\[?127\.0\.0\.1\]?:(\d+)'/.exec(log)?.[1];
      if (port) resolve(`http://127.0.0.1:${port}/`);
    });
    exited.then(() => reject(new Error(`Radicale ended: ${log}`)), reject);
  });

  /** A new login with one calendar, and the user's own calendar program. */
  async function addUser(login: string = crypto.randomUUID(), password = "secret") {
    await appendFile(users, `${login}:${password}\n`);
    const header = basic(login, password);
    const home = `${url}${encodeURIComponent(login)}/`;
    async function request(method: string, path: string, body?: string) {
      const response = await fetch(home + path, { method, body, headers: { authorization: header } });
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status}`);
      return response.text();
    }
    await request("MKCALENDAR", "calendar/");
    return {
      url,
      home,
      authorization: () => header,
      request,
      put: (name: string, ics: string) => request("PUT", `calendar/${encodeURIComponent(name)}.ics`, ics),
      /** Every event, as one iCalendar text with its lines unfolded. */
      contents: async () => (await request("GET", "calendar/")).replace(/\r\n /g, ""),
    };
  }

  async function stop() {
    child.kill("SIGKILL");
    await exited;
    await rm(folder, { recursive: true });
  }
  return { url, addUser, stop };
}

export type Radicale = Awaited<ReturnType<typeof startRadicale>>;
