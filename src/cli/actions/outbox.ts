import { isUuid } from "../../mail/ids.ts";
import { listOutbox, type OutboxItem, release } from "../../mail/out/review.ts";
import { mailSettings } from "../../mail/settings.ts";
import { mailAccountOf } from "../../service/accounts/sending.ts";
import { refuseUnsafeRestore } from "../../service/restore/unfinished.ts";
import { storageLocation } from "../../storage/location.ts";
import { isUnderWay } from "../../tools/delivery.ts";
import { oneLine } from "../../util/printable.ts";
import { UsageError } from "../../util/usage-error.ts";
import { EXIT } from "../exit.ts";
import { say, warn } from "../terminal.ts";
import { type MailboxFlags, withMailbox } from "./mailbox.ts";

type OutboxFlags = MailboxFlags & { readonly all?: boolean };

function print(items: readonly OutboxItem[], flags: OutboxFlags): void {
  if (flags.json) say(JSON.stringify({ items }));
  else if (items.length === 0) say("Nothing is waiting.");
  for (const { id, state, code, created_at, recipients, refused, waiting, uncertain, subject } of flags.json
    ? []
    : items) {
    say(`${id}  ${created_at}  ${state}${code ? ` (${code})` : ""}`);
    say(oneLine(`  To: ${recipients.join(", ")}`));
    for (const [heading, list] of Object.entries({ Refused: refused, Waiting: waiting, "Perhaps sent": uncertain })) {
      if (list) say(oneLine(`  ${heading}: ${list.join(", ")}`));
    }
    say(oneLine(`  Subject: ${subject}`));
  }
}

export function runList(flags: OutboxFlags): Promise<void> {
  return withMailbox(flags, async (database, mailbox) => {
    print(await listOutbox(database.tenant(mailbox.tenantId), mailbox, flags.all ? "all" : "unsent"), flags);
  });
}

export async function runRelease(ids: string[], flags: OutboxFlags): Promise<void> {
  if (ids.length > 0 === Boolean(flags.all)) throw new UsageError("Name the mails to send, or else pass --all.");
  const { smtpUrl } = mailSettings(process.env);
  await withMailbox(flags, async (database, mailbox) => {
    await refuseUnsafeRestore(database, storageLocation(process.env));
    const sql = database.tenant(mailbox.tenantId);
    const hasOwnAccount = (await mailAccountOf(sql, mailbox.owner)) !== undefined;
    if (!hasOwnAccount && smtpUrl === undefined) throw new UsageError("Set CAMEL_SMTP_URL first.");
    const items = await listOutbox(sql, mailbox, flags.all ? "unsent" : ids.filter(isUuid));
    const waiting = items.filter(({ state }) => isUnderWay(state) && state !== "sending").map(({ id }) => id);
    for (const id of ids.filter((id) => !waiting.includes(id))) {
      const state = items.find((item) => item.id === id)?.state;
      throw new UsageError(state ? `${id} cannot be released: its state is ${state}.` : `${id} is not in the outbox.`);
    }
    for (const id of waiting) await release(sql, mailbox, id, hasOwnAccount ? undefined : smtpUrl);
    const after = await listOutbox(sql, mailbox, waiting);
    if (hasOwnAccount) warn("This user has connected an account. The service will send the mail through it.");
    else if (after.some(({ state }) => state !== "sent")) process.exitCode = EXIT.failed;
    print(after, flags);
  });
}
