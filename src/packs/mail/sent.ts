import type { User } from "../../tools/index.ts";
import type { Email, OutgoingMail, StoredMail } from "./store.ts";

/** The mails that an outgoing one points at, where the store has them. */
export interface Related {
  readonly repliesTo?: Pick<Email, "thread_id">;
  readonly forwards?: Pick<Email, "attachments" | "has_html">;
}

/** With the separator by which mail programs know a signature (RFC 3676). */
export const signed = (text: string, signature: string | undefined): string =>
  signature ? `${text}\n\n-- \n${signature}` : text;

/** The mailbox's copy of a mail that a run sent. Bcc is left out, so no other recipient can come to learn it. */
export function sentMail(id: string, mail: OutgoingMail, user: User, related: Related): StoredMail {
  const email: Email = {
    id,
    thread_id: related.repliesTo?.thread_id ?? id,
    from: mail.alias ?? user.address,
    from_name: user.name,
    to: [...mail.to],
    cc: [...mail.cc],
    subject: mail.subject,
    body: mail.body,
    date: mail.date,
    unread: false,
    authenticated: true,
    attachments: mail.attaches ? [mail.attaches.file] : (related.forwards?.attachments ?? []),
    ...(related.forwards?.has_html && { has_html: true }),
  };
  return { email, state: { unread: false, archived: false, labels: [] }, own: true, written: mail.written };
}
