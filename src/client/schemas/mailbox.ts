import { z } from "zod";
import { LONGEST_CONTACT_FIELD } from "../../packs/contacts/store.ts";
import { Address, Id, storableText } from "./common.ts";

const field = storableText(LONGEST_CONTACT_FIELD).optional();

export const Contacts = z.array(
  z.strictObject({ email: Address, name: field, company: field, phone: field, title: field, notes: field }),
);
export type Contacts = z.output<typeof Contacts>;

export const SenderChange = z
  .strictObject({ aliases: z.array(Address).max(100), signature: storableText(10_000).describe("Plain text.") })
  .partial();
export type SenderChange = z.output<typeof SenderChange>;

export const SenderSettings = z.object({
  address: z.string(),
  aliases: z.array(z.string()).describe("A reply leaves from the one that its mail came to."),
  signature: z.string(),
  allowed_aliases: z.array(z.string()).describe("The operator's list. These and `address` may also take a `+tag`."),
});
export type SenderSettings = z.output<typeof SenderSettings>;

export const StoredMessage = z.object({ email_id: Id });
export type StoredMessage = z.output<typeof StoredMessage>;

export const Message = z.object({
  id: Id,
  thread_id: z.string(),
  from: z.string(),
  authenticated: z.boolean().describe("Whether `from` is verified."),
  from_name: z.string().describe("The sender chose it. Show it as text, as also the subject, body and file names."),
  to: z.array(z.string()),
  cc: z.array(z.string()),
  reply_to: z.string().optional(),
  reply_to_all: z.array(z.string()).optional().describe("Every Reply-To address, if there are several."),
  subject: z.string(),
  date: z.string().describe("When it was received."),
  body: z.string(),
  attachments: z.array(z.object({ filename: z.string(), content_type: z.string(), size: z.number() })),
  unread: z.boolean(),
  archived: z.boolean(),
  labels: z.array(z.string()),
});
export type Message = z.output<typeof Message>;
