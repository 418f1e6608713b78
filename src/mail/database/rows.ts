/** A mail as a row of the `mail` table, and back. */
import { type Email, LONGEST_UNDEFERRED, type ReadOptions, type StoredMail } from "../../packs/mail/store.ts";

export interface MailRow {
  readonly id: string;
  readonly thread_id: string;
  readonly own: boolean;
  readonly authenticated: boolean;
  readonly state: string;
  readonly written: string | null;
  readonly content: string;
  /** Set if `content` lacks the body. */
  readonly deferred_length?: number | null;
}

/**
 * `octet_length` does not read a value, so a body that is left out costs nothing. A short body that a run wrote always
 * comes along: it may be trusted, and the rules on naming look at short trusted text.
 */
function columnsDeferring(longerThan: number): string {
  const longest = `CASE WHEN written IS NULL THEN ${longerThan} ELSE ${LONGEST_UNDEFERRED} END`;
  const length = "octet_length(content) - octet_length(content_without_body)";
  const deferred = `${length} > ${longest}`;
  return `id, thread_id, own, authenticated, state, written,
    CASE WHEN ${deferred} THEN content_without_body ELSE content END AS content,
    CASE WHEN ${deferred} THEN ${length} END AS deferred_length`;
}

const WHOLE = "id, thread_id, own, authenticated, state, written, content";
/** Of one mail, whose body is deferred if it is long. */
const SINGLE = columnsDeferring(LONGEST_UNDEFERRED);
const LISTED = columnsDeferring(0);

export function columnsFor(what: "one mail" | "a list", options: ReadOptions | undefined): string {
  if (!options?.deferBodies) return WHOLE;
  return what === "one mail" ? SINGLE : LISTED;
}

/** For `WHERE`, with the mail's id and its owner as $1 and $2. Only the id can use an index, whatever the statistics. */
export const ONE_MAIL = "id = $1 AND owner IS NOT DISTINCT FROM $2";

type Content = Omit<Email, "id" | "thread_id" | "unread">;

/** Mail that was stored before these were kept lacks them, until a second copy comes. */
export function laterFieldsOf(email: Content): Partial<Email> {
  const { automatic, reply_to_all, list_unsubscribe, list_unsubscribe_post, recipient_names } = email;
  return { automatic, reply_to_all, list_unsubscribe, list_unsubscribe_post, recipient_names };
}

/** The fields that never change. The column `content_without_body` cuts from `body` to `date`, so nothing may come between. */
export function contentOf(email: Content): string {
  const { from, from_name, to, cc, reply_to, subject, body, date, attachments, date_claimed, has_html } = email;
  const first = { from, from_name, to, cc, reply_to, subject, body, date, attachments, date_claimed, has_html };
  return JSON.stringify({ ...first, ...laterFieldsOf(email) });
}

/** Nearly every mail is in one of these states, so they share the objects. By their JSON. */
const COMMON_STATES = new Map(
  [true, false]
    .flatMap((unread) =>
      [true, false].map((archived) => Object.freeze({ unread, archived, labels: Object.freeze([]) })),
    )
    .map((state) => [JSON.stringify(state), state]),
);

/** A search makes thousands, so the parsed content is completed and not copied. */
export function storedMailOf(row: MailRow): StoredMail {
  const state = COMMON_STATES.get(row.state) ?? JSON.parse(row.state);
  const email = JSON.parse(row.content);
  email.id = row.id;
  email.thread_id = row.thread_id;
  email.unread = state.unread;
  email.authenticated = row.authenticated;
  const { own, deferred_length: deferredLength = null } = row;
  const mail = deferredLength === null ? { email, state, own } : { email, state, own, deferredLength };
  return row.written === null ? mail : { ...mail, written: JSON.parse(row.written) };
}

/** `($1, $2), ($3, $4)` and its parameters. */
export function valuesOf(rows: readonly (readonly unknown[])[]): [text: string, parameters: unknown[]] {
  let count = 0;
  return [rows.map((row) => `(${row.map(() => `$${++count}`).join()})`).join(), rows.flat()];
}
