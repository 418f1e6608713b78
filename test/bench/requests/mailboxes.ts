/** Stores a job's desk as the service would have received it. */
import MailComposer from "nodemailer/lib/mail-composer";
import { DatabaseStore, ingestMessage } from "../../../dist/src/mail/index.js";

const AUTHSERV_ID = "mx.corpus.example";

function messageOf({ id, thread_id, from, from_name, attachments = [], ...mail }, user) {
  const verdict = `${AUTHSERV_ID}; dmarc=${mail.authenticated ? "pass" : "none"} header.from=${from.split("@")[1]}`;
  const message = {
    messageId: `<${id}@corpus.example>`,
    references: thread_id && `<${thread_id}@corpus.example>`,
    headers: { "Authentication-Results": verdict },
    from: { name: from_name, address: from },
    to: mail.to ?? user.address,
    cc: mail.cc,
    replyTo: mail.reply_to,
    date: new Date(mail.date),
    subject: mail.subject,
    text: mail.body,
    attachments: attachments.map(({ filename, text = "" }) => ({ filename, content: text, contentType: "text/plain" })),
  };
  return new MailComposer(message).compile().build();
}

/** Gives the service's id for each of the corpus's. */
export async function storeDesk(storage, { tenantId, desk: { user, mailbox, contacts } }) {
  const store = new DatabaseStore(storage, tenantId, user);
  const ids = new Map<string, string>();
  for (const mail of mailbox) {
    const options = {
      sample: true,
      authservId: AUTHSERV_ID,
      own: mail.from === user.address,
      receivedAt: new Date(mail.date),
    };
    const { id } = await ingestMessage(storage, tenantId, user.address, await messageOf(mail, user), options);
    const { unread = true, archived = false, labels = [] } = mail;
    if (!unread || archived || labels.length > 0 || options.own)
      await store.updateMail(id, () => ({ unread, archived, labels: labels.map((name) => ({ name })) }));
    ids.set(mail.id, id);
  }
  for (const contact of contacts) await store.updateContact(contact.email, () => ({ contact, written: {} }));
  return ids;
}
