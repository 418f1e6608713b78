/** A real PostgreSQL server in a folder, on a free loopback port. */
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { appendFile, chown, mkdir, readFile, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const debianFolders = existsSync(DEBIAN_FOLDER)
  ? readdirSync(DEBIAN_FOLDER).map((version) => join(DEBIAN_FOLDER, version, "bin"))
  : [];
const binaries = [...debianFolders, ...(process.env.PATH ?? "").split(delimiter)].find((folder) =>
  existsSync(join(folder, "initdb")),
);

export const hasPostgres = binaries !== undefined;

/** PostgreSQL and PgBouncer refuse to run as root. */
export function serverUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort() {
  const server = createServer();
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}

export async function queryOnce(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

export class PostgresServer {
  readonly folder: string;

  /** Every folder above `folder` must be open to other users. */
  constructor(folder: string) {
    this.folder = folder;
  }

  get created() {
    return existsSync(join(this.folder, "port"));
  }

  get running() {
    return existsSync(join(this.folder, "data", "postmaster.pid"));
  }

  /** Only a `durable` server waits for the disk, which a benchmark needs and a test does not. */
  async create({ durable = false } = {}) {
    await mkdir(this.folder, { recursive: true });
    const user = serverUser();
    if (user) await chown(this.folder, user.uid, user.gid);
    await this.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
    const port = await freePort();
    await appendFile(
      join(this.folder, "data", "postgresql.conf"),
      `port = ${port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200\nfsync = ${durable}\n`,
    );
    await writeFile(join(this.folder, "port"), String(port));
    await this.start();
    return this;
  }

  async start() {
    await this.run("pg_ctl", "start", "-w", "-l", "log");
  }

  /** With no shutdown checkpoint, as in a crash. */
  async stop() {
    if (this.running) await this.run("pg_ctl", "stop", "-w", "-m", "immediate");
  }

  async url(database = "postgres", user = "postgres") {
    return `postgres://${user}@127.0.0.1:${await readFile(join(this.folder, "port"), "utf8")}/${database}`;
  }

  private run(program: string, ...args: string[]) {
    if (!binaries) throw new Error("PostgreSQL's initdb is neither in /usr/lib/postgresql nor on PATH.");
    return promisify(execFile)(join(binaries, program), [...args, "-D", "data"], { cwd: this.folder, ...serverUser() });
  }
}
