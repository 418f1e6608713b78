/** The contacts pack. What the user entered is trusted; what a run wrote comes back with the label that it had. */
import { z } from "zod";
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import type { Labelling, StoredLabel } from "../../tools/index.ts";
import {
  type ArgumentsByName,
  type CallContext,
  definePack,
  defineTool,
  factsOfStored,
  joinStored,
  Labelled,
  type Pack,
  STORED_BY_USER,
  sentence,
} from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import {
  type Contact,
  type ContactFilter,
  contactDetails,
  contactSchema,
  LONGEST_CONTACT_FIELD,
  type StoredContact,
} from "./store.ts";

type Field = keyof Contact;
const FIELDS = Object.keys(contactSchema.shape) as Field[];

/** The contact may read what is kept about them, but not the notes, nor therefore which fields there are. */
function labelContact({ contact, written }: StoredContact): Labelling {
  const readersOf = (field: Field): string[] => (field === "notes" ? [] : [contact.email]);
  // A plan picks a contact by these, in a branch too, so whoever wrote one has a say in where this address is used.
  const description = [written.name, written.company, written.title].filter((label) => label !== undefined);
  return {
    trusted: true,
    readers: [contact.email],
    shape: { trusted: true, readers: [], decidedBy: Object.values(written) },
    parts: FIELDS.map((field) => ({
      fields: [field],
      trusted: true,
      readers: readersOf(field),
      stored: written[field],
      decidedBy: field === "email" ? description : undefined,
    })),
  };
}

const WORDS = ["name", "company"] as const;

/** The labels that runs and outsiders left on these fields. */
const writtenIn = (contacts: readonly StoredContact[], fields: readonly Field[]): StoredLabel[] =>
  contacts.flatMap(({ written }) => fields.flatMap((field) => written[field] ?? []));

/** L13. An outsider's guesses at a private word learn as much from a miss as from a match. One label is enough to say so. */
async function guessesAt(filter: ContactFilter, context: CallContext): Promise<StoredLabel[]> {
  const secret = WORDS.filter((field) => filter[field] && context.labelOf(field).content.readers !== "public");
  if (secret.length === 0) return [];
  const searched = writtenIn(await context.store.findContacts({ email: filter.email }), secret);
  const guesses = searched.find(({ content }) => factsOfStored(content).outsiderText);
  return guesses ? [guesses] : [];
}

/** Whoever wrote a field that matched, or made the contact, has had a say in what the lookup finds. */
function labelLookup(found: readonly StoredContact[], filter: ContactFilter, guesses: StoredLabel[]): Labelling {
  const matched = writtenIn(found, ["email", ...WORDS.filter((field) => filter[field] !== undefined)]);
  return {
    shape: { trusted: true, readers: filter.email ? [filter.email] : [], decidedBy: [...matched, ...guesses] },
    items: found.map(labelContact),
  };
}

function updated(existing: StoredContact | undefined, given: Contact, context: CallContext): StoredContact {
  const contact: Contact = { ...existing?.contact, email: given.email };
  const written: Partial<Record<Field, StoredLabel>> = existing
    ? { ...existing.written }
    : { email: context.labelOf("email") };
  for (const field of FIELDS) {
    const value = given[field];
    if (field === "email" || value === undefined) continue;
    const appends = field === "notes" && Boolean(contact.notes);
    contact[field] = appends ? `${contact.notes}\n${value}` : value;
    written[field] = appends
      ? joinStored(written.notes ?? STORED_BY_USER, context.labelOf(field))
      : context.labelOf(field);
  }
  return { contact, written };
}

const tools = [
  defineTool({
    name: "crm.find_contacts",
    describe: () => sentence`Search the contacts`,
    description: "name and company match any part.",
    fetches: { kind: "contact", by: "email", title: ["name", "company", "email"] },
    args: fields({ email: text.optional(), name: text.optional(), company: text.optional() }),
    result: z.array(contactSchema),
    effect: "read",
    audience: "nobody",
    lookup: true,
    async run(args, context) {
      requireShort(args, LONGEST_FILTER);
      const filter = { ...args, email: args.email === undefined ? undefined : normaliseAddress(args.email) };
      const matches = await context.store.findContacts(filter);
      // Anyone whom the user once answered could otherwise take a real contact's name, and spoil every lookup of it.
      const kept = matches.filter(({ seeded }) => !seeded);
      const found = kept.length > 0 ? kept : matches;
      return new Labelled(
        found.map(({ contact }) => contact),
        labelLookup(found, filter, await guessesAt(filter, context)),
      );
    },
  }),

  defineTool({
    name: "crm.update_contact",
    describe: ({ args }) => sentence`Save details in the contact ${args.email}`,
    description: "Creates a missing contact, and appends to notes.",
    args: fields({ email: text, ...contactDetails }),
    result: z.object({ email: text }),
    effect: "write",
    audience: "nobody",
    open: "all",
    organises: "adds",
    speaksFor: "email",
    remarks: ["notes"],
    labels: { trusted: true },
    resolve: ({ email }) => (isAddress(normaliseAddress(email)) ? {} : { problem: "'email' is not one mail address." }),
    async run(args, context) {
      requireShort(args, LONGEST_CONTACT_FIELD);
      const email = normaliseAddress(args.email);
      await context.store.updateContact(email, (existing) => updated(existing, { ...args, email }, context));
      return { email };
    },
  }),
];

declare module "../../../policies/call.ts" {
  interface ToolArguments extends ArgumentsByName<(typeof tools)[number]> {}
}

export const contactsPack: Pack = definePack({
  name: "contacts",
  tools,
  habits: [
    {
      tools: ["crm.find_contacts"],
      text: "If the mail lacks an address, look it up before any extract(), by literal name, or by company (a colleague's is the user's) and find() on title. Give each such person their own call in an if, never a ?: or map.",
    },
  ],
});
