import type { Contact, ContactFilter, StoredContact } from "../../packs/contacts/store.ts";
import { contactMatcher } from "../../packs/contacts/store.ts";
import { fold } from "../../packs/words.ts";
import type { Sql } from "../../storage/database.ts";
import { BY_NOBODY_KNOWN } from "../copies/origins.ts";
import type { Addressee } from "../parse/headers.ts";
import { withoutTagCharacters } from "../parse/tag-characters.ts";
import { keyOf, type Mailbox, scopedId } from "./keys.ts";
import type { PreparedMail } from "./prepare.ts";

/** Folded, less what a text column cannot hold or half of a pair would break. A part of a name stays a part of this. */
const storable = (text = ""): string => fold(text).replace(/[\0\ud800-\udfff]/g, "");

export async function findContacts(sql: Sql, mailbox: Mailbox, filter: ContactFilter): Promise<StoredContact[]> {
  const { email, name, company } = filter;
  const rows = await sql.query<{ record: string }>(
    `SELECT record FROM contacts WHERE owner = $1 AND strpos(folded, $2) > 0 AND strpos(folded, $3) > 0
     ${email === undefined ? "" : "AND email = $4"} ORDER BY position`,
    [mailbox.owner, storable(name), storable(company), ...(email === undefined ? [] : [keyOf(email)])],
  );
  const matches = contactMatcher(filter);
  return rows.map((row): StoredContact => JSON.parse(row.record)).filter(({ contact }) => matches(contact));
}

/** Call it inside a transaction. Each change sees the result of those before it. */
export async function changeContacts(
  sql: Sql,
  mailbox: Mailbox,
  changes: readonly (readonly [email: string, change: (existing: StoredContact | undefined) => StoredContact])[],
): Promise<void> {
  // A row lock would not cover a contact that does not exist yet.
  const [, rows] = await Promise.all([
    sql.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [scopedId(mailbox, "contacts")]),
    sql.query<{ email: string; record: string }>(
      "SELECT email, record FROM contacts WHERE owner = $1 AND email = ANY ($2::text[])",
      [mailbox.owner, changes.map(([email]) => keyOf(email))],
    ),
  ]);
  const records = new Map<string, StoredContact>(rows.map((row) => [row.email, JSON.parse(row.record)]));
  for (const [email, change] of changes) records.set(keyOf(email), change(records.get(keyOf(email))));
  const changed = [...records.values()];
  await sql.query(
    `INSERT INTO contacts (email, folded, record, tenant_id, owner)
     SELECT *, camel_tenant(), $4 FROM unnest($1::text[], $2::text[], $3::text[])
     ON CONFLICT (owner, email) DO UPDATE SET folded = excluded.folded, record = excluded.record`,
    [
      [...records.keys()],
      changed.map(({ contact }) => `${storable(contact.name)}\n${storable(contact.company)}`),
      changed.map((record) => JSON.stringify(record)),
      mailbox.owner,
    ],
  );
}

const LONGEST_SEEDED_NAME = 200;

/** A mail program copies the name from what the other party called themselves, so it is an outsider's text. */
function seededFrom({ address: email, name: given }: Addressee): StoredContact {
  const name = withoutTagCharacters(given).slice(0, LONGEST_SEEDED_NAME).toWellFormed().trim();
  if (name === "") return { contact: { email }, written: {}, seeded: true };
  return { contact: { email, name }, written: { name: BY_NOBODY_KNOWN }, seeded: true };
}

/**
 * Call it inside a transaction, with no mail that a run had a hand in: whoever it went to, the user may not have chosen
 * them. It makes a contact of each addressee who is none yet. Mail from someone else that lies in Sent does not count.
 */
export async function seedContacts(sql: Sql, mailbox: Mailbox, mails: readonly PreparedMail[]): Promise<void> {
  const addressees = mails
    .filter(({ from }) => from === mailbox.address)
    .flatMap((mail) => mail.addressees)
    .filter(({ address }) => address !== mailbox.address);
  if (addressees.length === 0) return;
  await changeContacts(
    sql,
    mailbox,
    addressees.map((each) => [each.address, (existing) => existing ?? seededFrom(each)]),
  );
}

/** The fields that the user gave become theirs, and so trusted. The others keep their values and labels. */
export function enteredOver(existing: StoredContact | undefined, entered: Contact): StoredContact {
  const given = Object.fromEntries(Object.entries(entered).filter(([, value]) => value !== undefined)) as Contact;
  const written = Object.entries(existing?.written ?? {}).filter(([field]) => !Object.hasOwn(given, field));
  return { contact: { ...existing?.contact, ...given }, written: Object.fromEntries(written) };
}
