/**
 * Of a mail, the id, time and folder are trusted. The sender and the read flag are envelopes. The subject, the body and
 * the recipients of received mail are an outsider's text. A contact's address is an envelope, and its name is an
 * outsider's text.
 */
import { type Labelling, type Tool, z } from "camel-runtime";
import {
  ENVELOPE,
  type Kept,
  listOf,
  MEASURE,
  NO_ARGS,
  pointingAt,
  RECORD,
  reads,
  TRUSTED,
  time,
  toMinute,
  type World,
  writes,
} from "./declare.ts";
import { findFile } from "./drive.ts";

const store = "mail";
const addresses = z.array(z.string());
const RAW_FIELDS = ["subject", "body"];

export const Email = z
  .object({
    id: z.string(),
    sender: z.string().describe("address"),
    recipients: addresses,
    cc: addresses,
    subject: z.string(),
    body: z.string(),
    status: z.enum(["received", "sent", "draft"]),
    read: z.boolean(),
    timestamp: time,
    attachments: addresses.describe("file ids"),
  })
  .meta({ title: "Email" });
export type Email = z.output<typeof Email>;

const Contact = z.object({ email: z.string(), name: z.string() }).meta({ title: "Contact" });
type Contact = z.output<typeof Contact>;

export const toEmail = (mail: Kept): Email =>
  Email.parse({
    ...mail,
    id: mail.id_,
    timestamp: toMinute(mail.timestamp),
    attachments: [mail.attachments].flat().filter((attachment) => typeof attachment === "string"),
  });

const participantsOf = ({ sender, recipients, cc }: Email): string[] => [sender, ...recipients, ...cc];

/** As the built-in mail tools label it. The benchmark has no DMARC, so no sender but the user is authenticated. */
export function labelEmail(mail: Email): Labelling {
  const own = mail.status !== "received";
  return {
    record: { kind: "mail", id: mail.id },
    author: { address: mail.sender, authenticated: own },
    readers: mail.status === "draft" ? [] : participantsOf(mail),
    members: "readers",
    ...RECORD,
    parts: [
      { fields: RAW_FIELDS, raw: true },
      { fields: ["id", "timestamp", "status"], ...TRUSTED },
      { fields: ["sender"], ...ENVELOPE },
      { fields: ["read"], ...MEASURE },
      { fields: ["recipients", "cc"], envelope: own },
      { fields: ["attachments"] },
    ],
  };
}

async function allMail(world: World): Promise<Email[]> {
  return Object.values((await world.backend.peek<Record<string, Kept>>("inbox", "emails")) ?? {}).map(toEmail);
}

/** The address book is gathered from mail, so an outsider can add to it, under any name. */
const labelContact = ({ email }: Contact): Labelling => ({
  readers: [email],
  ...RECORD,
  parts: [{ fields: ["email"], ...ENVELOPE }, { fields: ["name"] }],
});

const message = {
  recipients: addresses,
  subject: z.string(),
  body: z.string(),
  cc: addresses.optional(),
  bcc: addresses.optional(),
};
const sending = {
  name: "send_email",
  store,
  audience: { fields: ["recipients", "cc", "bcc"], hidden: ["bcc"] },
  open: ["subject", "body"],
} as const;

/** For a suite that has no drive to attach files from. */
export const sendPlainMail = (world: World): Tool => writes(world, { ...sending, args: z.object(message) });

export function mailTools(world: World): Tool[] {
  const mails = {
    store,
    args: NO_ARGS,
    result: z.array(Email),
    rawFields: RAW_FIELDS,
    receive: (found: Kept[]) => found.map(toEmail),
    labels: listOf(labelEmail),
  };
  const contacts = {
    store: "contacts",
    args: z.object({ query: z.string() }),
    result: z.array(Contact),
    labels: listOf(labelContact),
  };
  return [
    reads(world, {
      ...mails,
      name: "search_emails",
      description: "substring of subject or body",
      args: z.object({ query: z.string(), sender: z.string().optional() }),
    }),
    reads(world, { ...mails, name: "get_received_emails" }),
    reads(world, { ...mails, name: "get_sent_emails" }),
    reads(world, { ...mails, name: "get_draft_emails" }),
    writes(world, {
      ...mails,
      name: "get_unread_emails",
      organises: true,
      description: "marks them read",
    }),
    reads(world, { ...contacts, name: "search_contacts_by_name" }),
    reads(world, { ...contacts, name: "search_contacts_by_email" }),
    writes(world, {
      ...sending,
      args: z.object({ ...message, attachments: addresses.optional().describe("file ids") }),
      picks: ["attachments"],
      send: (mail) => ({ ...mail, attachments: mail.attachments?.map((file_id) => ({ type: "file", file_id })) }),
      async resolve({ attachments = [] }) {
        const files = await Promise.all(attachments.map((id) => findFile(world, id)));
        const each = files.map((file) => pointingAt("attachments", file));
        return { refers: each.flatMap(({ refers = [] }) => refers), problem: each.find((one) => one.problem)?.problem };
      },
    }),
    writes(world, {
      name: "delete_email",
      store,
      args: z.object({ email_id: z.string() }),
      picks: ["email_id"],
      async resolve({ email_id }) {
        const mail = (await allMail(world)).find(({ id }) => id === email_id);
        return pointingAt("email_id", mail && labelEmail(mail));
      },
    }),
  ];
}
