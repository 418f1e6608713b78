/** From the bytes of a message to a mail. Nothing here needs a database. */
import { createHash } from "node:crypto";
import { domainOf } from "../../../policies/addresses.ts";
import { isAutomatic, replyToFields } from "../../packs/mail/senders.ts";
import type { Email } from "../../packs/mail/store.ts";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";
import { BadMailError, tooLarge } from "../errors.ts";
import { isVouchedFor, mayBeForged } from "./authentication.ts";
import { isMarkedAutomatic, unsubscribingIn } from "./automatic.ts";
import { type AttachedFile, contentOf } from "./content.ts";
import {
  type Addressee,
  addresseesIn,
  addressesIn,
  type Clues,
  claimedDate,
  cluesIn,
  isPlainlyFrom,
  mailboxesIn,
  messageIdsIn,
  plainAddress,
  shortened,
  topReceivedDate,
} from "./headers.ts";
import { type Mime, readMime } from "./mime.ts";
import { withoutTagCharacters } from "./tag-characters.ts";

export interface ParseOptions {
  /** Whose `Authentication-Results` to believe: `gmail`, `microsoft365`, `fastmail` or a server id. Default: nobody's. */
  readonly authservId?: string;
  /** It comes from the user's Sent folder. */
  readonly own?: boolean;
  /** The time of receipt, where a server has recorded it. */
  readonly receivedAt?: Date;
}

export interface ParsedMail {
  readonly email: Omit<Email, "id" | "thread_id" | "unread">;
  /** In the order of `email.attachments`. */
  readonly files: readonly AttachedFile[];
  /** The markup that `email.body` was read from, if any was. */
  readonly html?: string;
  readonly own: boolean;
  /** It is in Sent, but came from outside with nobody to vouch for it. */
  readonly misfiled: boolean;
  readonly messageId?: string;
  /** The Message-IDs of its ancestors, oldest first. */
  readonly references: readonly string[];
  /** The same for two copies of one message, wherever each was kept. */
  readonly digest: string;
  readonly clues: Clues;
  /** Those in To and Cc, if a person wrote it and it is the user's own. */
  readonly addressees: readonly Addressee[];
}

const MAIL_HEADERS = new Set(["from", "to", "subject", "date", "message-id", "received", "content-type"]);
/** What mail programs add to their own copy of a message. */
const LOCAL_HEADERS =
  /^(status|lines|content-length|x-(status|uid|tuid|keywords|imap.*|mozilla-.*|gm-thrid|gmail-labels))$/;
const BEFORE_HEADERS = /^(?:\xef\xbb\xbf)?\s*(?:>?From +[^\s:][^\n]*\n)?/;
const BLANK_LINE = ["\n\n", "\n\r\n"];

function withoutPreamble(bytes: Buffer): Buffer {
  return bytes.subarray(BEFORE_HEADERS.exec(bytes.toString("latin1", 0, 2048))?.[0].length);
}

function afterHeaders(bytes: Buffer): Buffer {
  const ends = BLANK_LINE.map((blank) => (bytes.includes(blank) ? bytes.indexOf(blank) + blank.length : bytes.length));
  return bytes.subarray(Math.min(...ends));
}

function digestOf(mime: Mime, rest: Buffer): string {
  const headers = mime.lines.filter(({ key }) => !LOCAL_HEADERS.test(key)).map(({ line }) => line);
  const hash = createHash("sha256").update(`${headers.join("\n").replaceAll("\r", "")}\n\n`, "latin1");
  let end = rest.length;
  while (rest[end - 1] === 0x0a || rest[end - 1] === 0x0d) end -= 1;
  for (let start = 0; start < end; ) {
    // In whole lines, a megabyte at a time, so that a large message is never copied whole.
    const next = Math.min(rest.indexOf("\n", start + 2 ** 20) + 1 || end, end);
    hash.update(rest.toString("latin1", start, next).replaceAll("\r\n", "\n"), "latin1");
    start = next;
  }
  return hash.digest("base64url");
}

function dateOf(mime: Mime, receivedAt: Date | undefined): Pick<Email, "date" | "date_claimed"> {
  const recorded = receivedAt ?? topReceivedDate(mime);
  if (recorded) return { date: recorded.toISOString() };
  const [claimed, now] = [claimedDate(mime), new Date()];
  if (!claimed) return { date: now.toISOString() };
  // A date in the future would keep a mail at the top of every search.
  return { date: new Date(Math.min(claimed.getTime(), now.getTime())).toISOString(), date_claimed: true };
}

/** Throws a `BadMailError` for what is too large or no message. */
export async function parseMail(source: Buffer, options: ParseOptions = {}): Promise<ParsedMail> {
  if (source.length > MAX_MESSAGE_BYTES) throw tooLarge();
  const bytes = withoutPreamble(source);
  // Such a file would be read as one long header, and its body lost.
  if (/^[\w-]+:[^\r\n]*\r[\w-]+:/.test(bytes.toString("latin1", 0, 2048))) {
    throw new BadMailError("malformed", "The message's lines end in a bare CR. They must end in CRLF or LF.");
  }
  const mime = await readMime(bytes);
  if (!mime.lines.some(({ key }) => MAIL_HEADERS.has(key))) {
    throw new BadMailError("not-mail", "This is not a mail message: it has no header such as From, To or Subject.");
  }
  const { authservId } = options;
  // A server's filter can put incoming mail in Sent.
  const misfiled = options.own === true && mayBeForged(mime.lines);
  const own = options.own === true && !misfiled;
  const rest = afterHeaders(bytes);
  const { body, html, files } = contentOf(mime, rest);
  const senders = mailboxesIn(mime, "from");
  const from = plainAddress(senders[0]) ?? "";
  const oneAuthor = from !== "" && senders.length === 1 && isPlainlyFrom(mime, from);
  const vouched = oneAuthor && isVouchedFor(mime.lines, domainOf(from), authservId ?? "");
  // Something that is no address, such as a bare MAILER-DAEMON, is kept as the name.
  const from_name = withoutTagCharacters(senders[0]?.name || (from ? "" : (senders[0]?.address ?? "")));
  const recipient_names = ["to", "cc"].flatMap((key) => mailboxesIn(mime, key)).flatMap(({ name }) => name || []);
  const email: ParsedMail["email"] = {
    from,
    from_name,
    to: addressesIn(mime, "to"),
    cc: addressesIn(mime, "cc"),
    ...replyToFields(addressesIn(mime, "reply-to")),
    subject: withoutTagCharacters(String(mime.headers.get("subject") ?? "")),
    body,
    ...dateOf(mime, options.receivedAt),
    authenticated: own || vouched,
    attachments: files.map(({ filename, contentType, content }) => ({
      filename,
      content_type: contentType,
      size: content.length,
    })),
    automatic: isMarkedAutomatic(mime) || isAutomatic({ from, from_name }),
    ...unsubscribingIn(mime),
    ...(html !== undefined && { has_html: true }),
    ...(recipient_names.length > 0 && { recipient_names }),
  };
  const references = shortened([...messageIdsIn(mime, "references"), ...messageIdsIn(mime, "in-reply-to")]);
  const [messageId] = messageIdsIn(mime, "message-id");
  return {
    email,
    html,
    files,
    own,
    misfiled,
    addressees: own && !email.automatic ? addresseesIn(mime) : [],
    messageId,
    references,
    digest: digestOf(mime, rest),
    clues: cluesIn(mime),
  };
}
