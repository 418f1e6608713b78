/** What the mail commands share. */
import { isAddress, normaliseAddress } from "../../../policies/addresses.ts";
import { type Mailbox, mailboxOf } from "../../mail/database/keys.ts";
import type { Problem } from "../../mail/errors.ts";
import { isUuid } from "../../mail/ids.ts";
import { openStorage, type Storage } from "../../storage/index.ts";
import { oneLine } from "../../util/printable.ts";
import { UsageError } from "../../util/usage-error.ts";
import { warn } from "../terminal.ts";

export interface MailboxFlags {
  readonly tenant: string;
  readonly user: string;
  readonly json?: boolean;
}

export async function withMailbox(
  flags: MailboxFlags,
  work: (database: Storage, mailbox: Mailbox) => Promise<void>,
): Promise<void> {
  const address = normaliseAddress(flags.user);
  if (!isUuid(flags.tenant.toLowerCase())) throw new UsageError("--tenant must be a UUID.");
  if (!isAddress(address)) throw new UsageError("--user must be a mail address.");
  const storage = await openStorage();
  try {
    await work(storage, mailboxOf(flags.tenant, address));
  } finally {
    await storage.close();
  }
}

export function printProblems(kind: string, problems: readonly Problem[]): void {
  for (const { where, reason } of problems) warn(oneLine(`${kind} ${where}: ${reason}`));
}
