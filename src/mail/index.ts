/** Mailboxes in the database: what the service needs of them. */
import { normaliseAddress } from "../../policies/addresses.ts";
import type { Contact } from "../packs/contacts/store.ts";
import { MAX_MESSAGE_BYTES } from "../packs/mail/store.ts";
import type { Database } from "../storage/database.ts";
import { changeContacts, enteredOver } from "./database/contacts.ts";
import { insertMails, type Placed } from "./database/insert.ts";
import { mailboxOf } from "./database/keys.ts";
import { tooLarge } from "./errors.ts";
import { prepareSafely } from "./heavy/prepare.ts";
import type { ParseOptions } from "./parse/index.ts";

export { MAX_MESSAGE_BYTES } from "../packs/mail/store.ts";
export { startReindexing } from "./database/reindex.ts";
export { DatabaseStore } from "./database/store.ts";
export { BadMailError } from "./errors.ts";
export { startRetries } from "./out/retries.ts";
export { type MailSettings, mailSettings } from "./settings.ts";

export interface IngestOptions extends ParseOptions {
  /** Nothing is ever sent from a mailbox that holds sample mail. */
  readonly sample?: boolean;
}

/** Stores one message, or finds that the mailbox has it. Throws a `BadMailError` for what is too large or no message. */
export async function ingestMessage(
  database: Database,
  tenantId: string,
  address: string,
  bytes: Buffer,
  { sample, authservId, own, receivedAt }: IngestOptions = {},
): Promise<Placed> {
  if (bytes.length > MAX_MESSAGE_BYTES) throw tooLarge();
  const mail = await prepareSafely(bytes, { authservId, own, receivedAt });
  const mailbox = mailboxOf(tenantId, address);
  const [placed] = await database.asTenant(tenantId, (sql) => insertMails(sql, mailbox, [{ mail, sample }]));
  return placed as Placed;
}

/** Stores contacts as the user's own words, all or none. Fields and contacts that are left out stay as they are. */
export function enterContacts(
  database: Database,
  tenantId: string,
  address: string,
  contacts: readonly Contact[],
): Promise<void> {
  const normalised = contacts.map((contact) => ({ ...contact, email: normaliseAddress(contact.email) }));
  return database.asTenant(tenantId, (sql) =>
    changeContacts(
      sql,
      mailboxOf(tenantId, address),
      normalised.map((contact) => [contact.email, (existing) => enteredOver(existing, contact)]),
    ),
  );
}
