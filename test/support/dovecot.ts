/** A real IMAP server on loopback. Any user name logs in with `IMAP_PASSWORD`, to an account of its own. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./postgres-server.ts";

const DOVECOT = ["/usr/sbin", "/usr/local/sbin"].map((folder) => join(folder, "dovecot")).find(existsSync);
export const skipDovecot = DOVECOT === undefined && process.env.CI !== "true";
if (skipDovecot) console.warn("dovecot is not installed, so the IMAP tests are skipped.");

export const IMAP_PASSWORD = "open-sesame";

function dovecotConfig(folder: string, port: number, more: string) {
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
${more}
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

/** `more` adds to its configuration, and may put files in the server's folder. */
export async function startDovecot(more = async (_folder: string) => "") {
  if (!DOVECOT) throw new Error("Install dovecot-imapd.");
  const folder = await mkdtemp(join(tmpdir(), "camel-imap-"));
  await mkdir(join(folder, "home"));
  await Promise.all([chmod(folder, 0o755), chmod(join(folder, "home"), 0o777)]);
  const port = await freePort();
  await writeFile(join(folder, "dovecot.conf"), dovecotConfig(folder, port, await more(folder)));
  const server = spawn(DOVECOT, ["-F", "-c", join(folder, "dovecot.conf")], { stdio: "inherit" });
  const exited = once(server, "exit");
  const log = () => readFile(join(folder, "log"), "utf8").catch(() => "");
  while (!(await log())) {
    if (server.exitCode !== null) throw new Error("Dovecot did not start.");
    await sleep(50);
  }
  async function stop() {
    server.kill();
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  return { port, log, stop };
}
