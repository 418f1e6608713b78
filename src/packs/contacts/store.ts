/** What the contact tools ask of the place where contacts are kept. */
import { z } from "zod";
import type { StoredLabel } from "../../tools/index.ts";
import { text } from "../arguments.ts";
import { fold } from "../words.ts";

export const contactDetails = {
  name: text.optional(),
  company: text.optional(),
  phone: text.optional(),
  title: text.optional(),
  notes: text.optional(),
};

export const contactSchema = z.object({ email: text, ...contactDetails }).meta({ title: "Contact" });

/** For each field of a contact, whoever writes it. Every later lookup reads it. */
export const LONGEST_CONTACT_FIELD = 100_000;

export type Contact = z.output<typeof contactSchema>;

export interface StoredContact {
  readonly contact: Contact;
  /** The labels of the fields that a run or an outsider wrote. The user entered the others. */
  readonly written: Readonly<Partial<Record<keyof Contact, StoredLabel>>>;
  /** It is known only as someone whom the user has written to. */
  readonly seeded?: true;
}

/** `email` is normalised and matches whole; `name` and `company` match any part, ignoring case. */
export type ContactFilter = Readonly<Partial<Pick<Contact, "email" | "name" | "company">>>;

export function contactMatcher(filter: ContactFilter): (contact: Contact) => boolean {
  const name = filter.name === undefined ? undefined : fold(filter.name);
  const company = filter.company === undefined ? undefined : fold(filter.company);
  return (contact) =>
    (filter.email === undefined || contact.email === filter.email) &&
    (name === undefined || fold(contact.name ?? "").includes(name)) &&
    (company === undefined || fold(contact.company ?? "").includes(company));
}

/** One user's contacts. A write that did nothing throws a `ToolError`. */
export interface ContactStore {
  /** In the order in which they were first stored. */
  findContacts(filter: ContactFilter): Promise<StoredContact[]>;
  /** Atomic. */
  updateContact(email: string, change: (existing: StoredContact | undefined) => StoredContact): Promise<void>;
}

declare module "../../tools/tool.ts" {
  interface Store extends ContactStore {}
}
