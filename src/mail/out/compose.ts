/** Turns a mail that a run wrote into the bytes of a message. */

import { hash } from "node:crypto";
import type { OutgoingMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import type { User } from "../../tools/user.ts";
import { filesSentWith } from "../database/files.ts";
import { ONE_MAIL } from "../database/rows.ts";
import { ID_HEADER, isUuid, messageIdFor } from "../ids.ts";
import type { AttachedFile } from "../parse/content.ts";
import { shortened } from "../parse/headers.ts";
import { htmlOf, plainTextOf } from "./body.ts";

/** What the outbox and the drafts keep. */
export interface Message extends Omit<OutgoingMail, "written" | "arguments" | "draftId" | "alias"> {
  readonly from: { readonly name: string; readonly address: string };
}

export function messageOf(mail: OutgoingMail, user: User): Message {
  const { to, cc, bcc, subject, body, date, calendar, signature, quote, attaches, unattended } = mail;
  const [repliesTo, forwards] = [mail.repliesTo, mail.forwards].map((id) => (id && isUuid(id) ? id : undefined));
  return {
    from: { name: user.name, address: mail.alias ?? user.address },
    to,
    cc,
    bcc,
    subject,
    body,
    date,
    repliesTo,
    forwards,
    calendar,
    signature,
    quote,
    attaches,
    unattended,
  };
}

export const recipientsOf = (message: Message): string[] => [
  ...new Set([...message.to, ...message.cc, ...message.bcc]),
];

// An object is one mailbox to nodemailer, whereas a string is parsed and could become several.
const mailboxes = (addresses: readonly string[]): { name: string; address: string }[] =>
  addresses.map((address) => ({ name: "", address }));

const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

function attachmentOf({ filename, contentType, charset, content }: AttachedFile) {
  const safe = /^[\w.+-]+\/[\w.+-]+$/.test(contentType) ? contentType : "application/octet-stream";
  return {
    filename: oneLine(filename),
    content,
    contentType: charset && /^[\w.:-]+$/.test(charset) ? `${safe}; charset=${charset}` : safe,
    contentDisposition: "attachment" as const,
  };
}

/** Bcc is written only into the user's own copies. */
export async function compose(
  sql: Sql,
  row: { readonly id: string; readonly owner: string; readonly message: string },
  reader: "recipients" | "user",
): Promise<Buffer> {
  const { default: MailComposer } = await import("nodemailer/lib/mail-composer");
  const message: Message = JSON.parse(row.message);
  const [parent] = await sql.query<{ message_id: string | null; lineage: string }>(
    `SELECT message_id, lineage FROM mail WHERE ${ONE_MAIL}`,
    [message.repliesTo ?? null, row.owner],
  );
  const files = await filesSentWith(sql, row.owner, row.id, message);
  const isReply = message.repliesTo !== undefined;
  const composed = new MailComposer({
    from: { name: oneLine(message.from.name), address: message.from.address },
    to: mailboxes(message.to),
    cc: mailboxes(message.cc),
    bcc: reader === "user" ? mailboxes(message.bcc) : [],
    subject: oneLine(message.subject),
    text: plainTextOf(message),
    html: isReply ? htmlOf(message) : undefined,
    date: new Date(message.date),
    messageId: messageIdFor(row.id, message.from.address),
    headers: {
      [ID_HEADER]: row.id,
      ...(message.unattended && { "Auto-Submitted": isReply ? "auto-replied" : "auto-generated" }),
    },
    inReplyTo: parent?.message_id ?? undefined,
    references: shortened(parent?.lineage.match(/\S+/g) ?? []),
    attachments: files.map(attachmentOf),
    icalEvent: message.calendar,
    // The copy in Sent is then the very mail that went, and no text can hold the boundary that is made from it.
    baseBoundary: hash("sha256", row.id + row.message).slice(0, 32),
    newline: "\r\n",
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  composed.keepBcc = reader === "user";
  return composed.build();
}
