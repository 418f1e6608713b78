/**
 * Recognises what runs wrote, when it comes back as a message: from Sent, from All Mail, as a copy to oneself, or as a
 * draft that the user sent. Stored afresh it would be the user's own words, although an outsider may have written it.
 *
 * A recipient has seen every header, so headers prove nothing, and only say what to compare a message with. There are
 * two findings, and an outsider gains by neither:
 *
 * - It **is** a sent mail: all that a plan could read of it is the same. It is not stored again, and nothing is lost.
 * - It is **made from** sent mails or drafts. It is stored like any message, and their labels are added to its own.
 *
 * A run's mail may also have no record here, after a restore, an erasure or a move to a new database. Its labels are
 * lost, so its text is taken to be an unknown outsider's.
 */
import type { StoredLabel } from "../../../interpreter/index.ts";
import { replyAddressesOf } from "../../packs/mail/senders.ts";
import type { Email, WrittenMail } from "../../packs/mail/store.ts";
import type { Sql } from "../../storage/database.ts";
import { joinStored } from "../../tools/one-record.ts";
import { filesSentWith } from "../database/files.ts";
import { type Mailbox, mailboxOf } from "../database/keys.ts";
import type { PreparedMail } from "../database/prepare.ts";
import { aliasesUsed } from "../database/senders.ts";
import { messageIdFor } from "../ids.ts";
import { recipientsOf } from "../out/compose.ts";
import { COMPARED_CHARACTERS, headingKey, likenessOf, resemblanceTo, squeezed, textKey } from "./likeness.ts";
import {
  findSentMail,
  indexSentMail,
  labelsOfDrafts,
  likenessesOfDrafts,
  removeSentDrafts,
  type SentMail,
} from "./written.ts";

export interface Origin {
  readonly sameAs?: { readonly id: string; readonly messageId: string };
  /** Its labels, wherever it is stored as a mail of its own. */
  readonly written?: WrittenMail;
  /** The sent mail of which it is the copy in Sent. */
  readonly filed?: string;
}

async function isSame(sql: Sql, mailbox: Mailbox, mail: PreparedMail, email: Email, sent: SentMail): Promise<boolean> {
  const { message } = sent;
  const recipients = new Set(recipientsOf(message));
  if (!sent.claimed || !sent.sameText || ![...email.to, ...email.cc].every((address) => recipients.has(address)))
    return false;
  const sameName = email.from_name === "" || squeezed(email.from_name) === squeezed(message.from.name);
  // A server may put the account's name in place of ours. Only mail that it vouches for is allowed that difference.
  if (!mail.authenticated && !(sameName || mail.clues.originalFrom)) return false;
  if (replyAddressesOf(email).some((address) => address !== message.from.address)) return false;
  const files = await filesSentWith(sql, mailbox.owner, sent.id, message);
  return (
    files.length === mail.files.length &&
    files.every(({ filename, content }, index) => {
      const copy = mail.files[index];
      return copy && squeezed(copy.filename) === squeezed(filename) && content.equals(copy.content);
    })
  );
}

/** Stored labels hold these numbers, so they never change: untrusted, raw, an outsider's text, data, and unasked. */
const MAIL_TEXT_FLAGS = 1 | 2 | 16 | 32 | 64;

const PLAIN = {
  flags: 0,
  readers: "public",
  askers: "public",
  steeredReaders: "public",
  tools: [],
  records: [],
} as const;
export const BY_NOBODY_KNOWN: StoredLabel = { content: { ...PLAIN, flags: MAIL_TEXT_FLAGS }, choice: PLAIN };
const LOST: WrittenMail = {
  subject: BY_NOBODY_KNOWN,
  body: BY_NOBODY_KNOWN,
  decision: { content: PLAIN, choice: PLAIN },
};

/** The labels of its sources, together with the label that its text would have had as any other message. */
function joined(sources: readonly WrittenMail[], { from, authenticated }: PreparedMail): WrittenMail {
  const content = { ...BY_NOBODY_KNOWN.content, author: { address: from, authenticated } };
  const asMessage: StoredLabel = { content, choice: PLAIN };
  return {
    subject: sources.map(({ subject }) => subject).reduce(joinStored, asMessage),
    body: sources.flatMap(({ body, quote }) => (quote ? [body, quote] : [body])).reduce(joinStored, asMessage),
    decision: sources.map(({ decision }) => decision).reduce(joinStored),
    recipients: sources
      .flatMap(({ recipients }) => recipients ?? [])
      .reduce(joinStored, { content: PLAIN, choice: PLAIN }),
  };
}

/** Call it inside a transaction. Most messages are from someone else, and cost no query of their own. */
export async function findOrigins(
  sql: Sql,
  mailbox: Mailbox,
  mails: readonly PreparedMail[],
): Promise<Map<PreparedMail, Origin>> {
  const { tenantId, owner } = mailbox;
  const aliases = await aliasesUsed(sql, owner);
  const isUser = (address?: string): boolean =>
    address !== undefined && (aliases.includes(address) || mailboxOf(tenantId, address).owner === owner);
  const fromUser = mails.filter(({ own, from, clues }) => own || isUser(from) || isUser(clues.originalFrom));
  const origins = new Map<PreparedMail, Origin>();
  if (fromUser.length === 0) return origins;
  const hasSent = await indexSentMail(sql, mailbox);
  const drafts = await likenessesOfDrafts(sql, mailbox);
  for (const mail of fromUser.filter(({ clues }) => hasSent || drafts.length > 0 || clues.byRun)) {
    const email: Email = JSON.parse(mail.content);
    const { ids, date } = mail.clues;
    const wanted = { ids, text: textKey(owner, email), heading: headingKey(owner, email, date) };
    const candidates = hasSent ? await findSentMail(sql, mailbox, wanted) : [];
    let same: SentMail | undefined;
    for (const sent of candidates) if (!same && (await isSame(sql, mailbox, mail, email, sent))) same = sent;

    // Where nobody vouches for the sender, a header alone makes no link: the text must be there too.
    const isVouched = mail.own || (mail.authenticated && isUser(mail.from));
    const quotes = ({ message }: SentMail): boolean => squeezed(email.body).includes(squeezed(message.body));
    const sent = same ? [same] : candidates.filter((each) => isVouched || each.sameText || quotes(each));
    const resembles =
      drafts.length > 0 ? resemblanceTo(likenessOf(owner, email, mail.date, COMPARED_CHARACTERS.message)) : undefined;
    const begunAs = drafts.filter((draft) => ids.includes(draft.id) || resembles?.(draft));
    const sources = [
      ...sent.map(({ written }) => written),
      ...(await labelsOfDrafts(
        sql,
        begunAs.map(({ id }) => id),
      )),
    ];
    if (mail.own)
      await removeSentDrafts(
        sql,
        begunAs.flatMap(({ id }) => (ids.includes(id) ? id : [])),
      );
    const isRecorded = [...sent, ...begunAs].some(({ id }) => ids.includes(id));
    if (isVouched && mail.clues.byRun && !isRecorded) sources.push(LOST);
    if (sources.length === 0) continue;
    origins.set(mail, {
      sameAs: same && { id: same.id, messageId: messageIdFor(same.id, same.message.from.address) },
      written: joined(sources, mail),
      filed: mail.own ? sent.find((each) => each.claimed && quotes(each))?.id : undefined,
    });
  }
  return origins;
}
