/** Mail and contacts in memory, from the plain data that the library and scenarios are given. */
import { normaliseAddress } from "../../policies/index.ts";
import type { User } from "../tools/index.ts";
import { MemoryContacts } from "./contacts/memory-store.ts";
import type { Contact, ContactFilter, ContactStore, StoredContact } from "./contacts/store.ts";
import { type MailboxData, MemoryMailbox } from "./mail/memory-store.ts";
import { replyToFields } from "./mail/senders.ts";
import type { Attachment, Email, MailState, StoredMail } from "./mail/store.ts";

/** Unless it says otherwise, it is to the user, unread and unauthenticated. */
export type ScenarioMail = Partial<Omit<Email, "attachments">> & {
  /** `text` is what `email.read_attachment` gives. */
  readonly attachments?: readonly (Partial<Attachment> & { readonly text?: string })[];
  readonly labels?: readonly string[];
  readonly archived?: boolean;
};

export interface MemoryData extends MailboxData {
  readonly contacts: readonly StoredContact[];
}

export class MemoryStore extends MemoryMailbox implements ContactStore {
  private readonly contacts: MemoryContacts;

  constructor(data: MemoryData) {
    super(data);
    this.contacts = new MemoryContacts(data.contacts);
  }

  findContacts(filter: ContactFilter): Promise<StoredContact[]> {
    return this.contacts.findContacts(filter);
  }

  updateContact(email: string, change: (existing: StoredContact | undefined) => StoredContact): Promise<void> {
    return this.contacts.updateContact(email, change);
  }
}

const UNREAD: MailState = { unread: true, archived: false, labels: [] };
const READ: MailState = { ...UNREAD, unread: false };
const AS_GIVEN = [
  "automatic",
  "recipient_names",
  "date_claimed",
  "list_unsubscribe",
  "list_unsubscribe_post",
  "has_html",
] as const;

function storedMail(mail: ScenarioMail, index: number, user: string, now: string): StoredMail {
  const { id = `mail-${index + 1}`, unread = true, authenticated = false, archived = false, labels } = mail;
  const from = normaliseAddress(mail.from ?? "");
  const email: Email = {
    id,
    thread_id: mail.thread_id ?? id,
    from,
    from_name: mail.from_name ?? "",
    to: mail.to?.map(normaliseAddress) ?? [user],
    cc: mail.cc?.map(normaliseAddress) ?? [],
    subject: mail.subject ?? "",
    body: mail.body ?? "",
    date: mail.date ?? now,
    unread,
    authenticated,
    attachments: (mail.attachments ?? []).map(({ filename = "", content_type = "text/plain", size, text }) => ({
      filename,
      content_type,
      size: size ?? text?.length ?? 0,
    })),
  };
  const replyTo = mail.reply_to_all ?? (typeof mail.reply_to === "string" ? [mail.reply_to] : undefined);
  if (replyTo) Object.assign(email, replyToFields(replyTo.map(normaliseAddress)));
  for (const field of AS_GIVEN) if (mail[field] !== undefined) Object.assign(email, { [field]: mail[field] });
  const flags = unread ? UNREAD : READ;
  const state = labels || archived ? { ...flags, archived, labels: labels?.map((name) => ({ name })) ?? [] } : flags;
  return { email, state, own: authenticated && from === user };
}

function storedContact({ email, ...details }: Contact): StoredContact {
  const given = Object.entries(details).filter(([, value]) => value !== undefined);
  return { contact: { email: normaliseAddress(email), ...Object.fromEntries(given) }, written: {} };
}

export interface Mailbox {
  readonly mailbox?: readonly ScenarioMail[];
  readonly contacts?: readonly Contact[];
}

/** These mails, and these contacts as if the user had entered them. */
export function dataFrom({ mailbox = [], contacts = [] }: Mailbox, user: User, now: string): Required<MemoryData> {
  const address = normaliseAddress(user.address);
  const mails = mailbox.map((mail, index) => storedMail(mail, index, address, now));
  const attachmentText = async (id: string, index: number): Promise<string> =>
    mailbox[mails.findIndex(({ email }) => email.id === id)]?.attachments?.[index]?.text ?? "";
  return { mails, contacts: contacts.map(storedContact), user, attachmentText };
}

export const storeFrom = (mailbox: Mailbox, user: User, now: string): MemoryStore =>
  new MemoryStore(dataFrom(mailbox, user, now));
