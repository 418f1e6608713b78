import { existsSync } from "node:fs";
import { SingleBar } from "cli-progress";
import { importMail } from "../../mail/import/index.ts";
import { mailSettings } from "../../mail/settings.ts";
import { UsageError } from "../../util/usage-error.ts";
import { EXIT } from "../exit.ts";
import { say } from "../terminal.ts";
import { type MailboxFlags, printProblems, withMailbox } from "./mailbox.ts";

export async function runImport(paths: string[], flags: MailboxFlags & { readonly sent?: string[] }): Promise<void> {
  const { sent = [] } = flags;
  if (paths.length + sent.length === 0) throw new UsageError("Name a file or a folder to import.");
  const missing = [...paths, ...sent].find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`${missing} does not exist.`);
  const { authservId } = mailSettings(process.env);
  await withMailbox(flags, async (database, mailbox) => {
    // It draws on standard error, and only on a terminal.
    const bar = new SingleBar({
      format: "{bar} {percentage}%, {eta_formatted} left",
      clearOnComplete: true,
      linewrap: true,
    });
    bar.start(1, 0);
    const onProgress = (done: number, total: number): void => bar.update(done / (total || 1));
    const report = await importMail(database, mailbox, { paths, sent, authservId, onProgress }).finally(() =>
      bar.stop(),
    );
    const { imported, duplicates, skipped, failed } = report;
    if (failed.length > 0) process.exitCode = EXIT.failed;
    if (flags.json) return say(JSON.stringify(report));
    printProblems("Skipped", skipped);
    printProblems("Failed", failed);
    say(`${imported} imported, ${duplicates} already there, ${skipped.length} skipped, ${failed.length} failed.`);
  });
}
