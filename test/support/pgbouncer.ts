/** A real PgBouncer in transaction mode, in front of every database of one test server. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort, type PostgresServer, queryOnce, serverUser } from "./postgres-server.ts";

const program = ["/usr/sbin", ...(process.env.PATH ?? "").split(delimiter)]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);

/** No start-up parameter is excused, and successive transactions get different connections where there are several. */
const settings = (serverPort: string, port: number) => `[databases]
* = host=127.0.0.1 port=${serverPort}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = pgbouncer.users
auth_user = postgres
pool_mode = transaction
server_round_robin = 1
server_idle_timeout = 2
max_client_conn = 500
logfile = pgbouncer.log
pidfile = pgbouncer.pid
`;

export class PgBouncer {
  readonly server: PostgresServer;

  constructor(server: PostgresServer) {
    this.server = server;
  }

  async start() {
    if (!program) throw new Error("pgbouncer is neither in /usr/sbin nor on PATH.");
    const port = await freePort();
    await writeFile(this.file("ini"), settings(new URL(await this.server.url()).port, port));
    await writeFile(this.file("users"), '"postgres" ""\n');
    await writeFile(this.file("port"), String(port));
    await promisify(execFile)(program, ["-d", "-q", "pgbouncer.ini"], { cwd: this.server.folder, ...serverUser() });
    for (let triesLeft = 300; ; triesLeft--) {
      try {
        return void (await queryOnce(await this.url(), "SELECT"));
      } catch (error) {
        if (triesLeft === 0) throw error;
        await sleep(100);
      }
    }
  }

  async stop() {
    if (existsSync(this.file("pid"))) process.kill(Number(await readFile(this.file("pid"), "utf8")), "SIGQUIT");
  }

  async url(database?: string, user?: string) {
    const url = new URL(await this.server.url(database, user));
    url.port = await readFile(this.file("port"), "utf8");
    return url.href;
  }

  private file(extension: string) {
    return join(this.server.folder, `pgbouncer.${extension}`);
  }
}
