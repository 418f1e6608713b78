import { exec } from "node:child_process";
import { promisify } from "node:util";
import { type Account, follow, type SyncReport, syncOnce } from "../../mail/imap/index.ts";
import { mailSettings, serverUrl } from "../../mail/settings.ts";
import { oneLine } from "../../util/printable.ts";
import { UsageError } from "../../util/usage-error.ts";
import { EXIT } from "../exit.ts";
import { say, warn } from "../terminal.ts";
import { type MailboxFlags, printProblems, withMailbox } from "./mailbox.ts";

interface SyncFlags extends MailboxFlags {
  readonly once?: boolean;
  readonly interval: string;
  readonly tokenCommand?: string;
}

const DAY_SECONDS = 86_400;

export function accountFrom(flags: Pick<SyncFlags, "user" | "tokenCommand">): Account {
  const { CAMEL_IMAP_URL = "", CAMEL_IMAP_PASSWORD: password, CAMEL_IMAP_TOKEN: token } = process.env;
  const url = serverUrl(CAMEL_IMAP_URL, "CAMEL_IMAP_URL", "imap");
  url.username ||= encodeURIComponent(flags.user);
  const { tokenCommand } = flags;
  if (tokenCommand) {
    const run = (): Promise<{ stdout: string }> => promisify(exec)(tokenCommand, { timeout: 60_000 });
    return { url, credentials: async () => ({ accessToken: (await run()).stdout.trim() }) };
  }
  if (token) return { url, credentials: async () => ({ accessToken: token }) };
  const given = password || decodeURIComponent(url.password);
  if (given) return { url, credentials: async () => ({ password: given }) };
  throw new UsageError("Set CAMEL_IMAP_PASSWORD or CAMEL_IMAP_TOKEN, or pass --token-command.");
}

function print(report: SyncReport, flags: SyncFlags): void {
  const { received, pulled, pushed, uploaded, failed } = report;
  if (!flags.once && received + pulled + pushed + uploaded + failed.length === 0) return;
  if (!flags.json) printProblems("Failed", failed);
  const summary = `${received} new, ${pulled} changed on the server, ${pushed} written back, ${uploaded} uploaded`;
  say(flags.json ? JSON.stringify(report) : `${summary}, ${failed.length} failed.`);
}

export async function runSync(flags: SyncFlags): Promise<void> {
  const interval = Number(flags.interval);
  if (!(interval >= 1 && interval <= DAY_SECONDS)) throw new UsageError("--interval must be 1 to 86400 seconds.");
  const account = accountFrom(flags);
  const { authservId } = mailSettings(process.env);
  await withMailbox(flags, async (database, mailbox) => {
    if (flags.once) {
      const report = await syncOnce({ database, mailbox, account, authservId });
      if (report.failed.length > 0) process.exitCode = EXIT.failed;
      return print(report, flags);
    }
    const stopping = new AbortController();
    for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stopping.abort());
    const request = { database, mailbox, account, authservId, signal: stopping.signal };
    const follower = follow(request, {
      intervalSeconds: interval,
      onState(state) {
        if (state.status !== "failing") print(state.report, flags);
        else warn(oneLine(`${state.error.message} Trying again in ${state.retrySeconds} s.`));
      },
    });
    // Runs change the mailbox in other processes, which cannot say so.
    const waking = setInterval(follower.wake, interval * 1000);
    await follower.ended.finally(() => clearInterval(waking));
  });
}
