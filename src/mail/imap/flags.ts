/** A mail's state as IMAP flags, and back. Labels are keywords. */
import type { MailState } from "../../packs/mail/store.ts";

export const SEEN = "\\Seen";
/** No real flag: it stands for being in the inbox, so that a move is a change like any other. */
export const IN_INBOX = "\\Inbox";

/** Flags that mean something to servers and mail programs. They are no labels, and no label may become one. */
const RESERVED = /^([\\$]|(non|not)?junk$)/i;

export interface FlagChange {
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

const escaped = (text: string): string => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "=$&");

/** A keyword is a bare ASCII word, so anything else in a label is written as `=` and the hex of each byte. */
function keywordOf(label: string): string {
  const keyword = label.replace(/[^\w./-]+/g, escaped);
  return RESERVED.test(keyword) ? keyword.replace(/./, escaped) : keyword;
}

function labelOf(keyword: string): string {
  return keyword.replace(/(?:=[0-9A-F]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("=", ""), "hex").toString());
}

export const isKeyword = (flag: string): boolean => !RESERVED.test(flag);

/** Flags are the same whatever their case. */
const has = (flags: readonly string[], flag: string): boolean =>
  flags.some((other) => other.toLowerCase() === flag.toLowerCase());

export function flagsOf(state: MailState): string[] {
  const keywords = state.labels.map(({ name }) => keywordOf(name)).filter((keyword) => keyword !== "");
  return [...(state.unread ? [] : [SEEN]), ...(state.archived ? [] : [IN_INBOX]), ...keywords];
}

export function changeBetween(before: readonly string[], after: readonly string[]): FlagChange {
  return { added: after.filter((flag) => !has(before, flag)), removed: before.filter((flag) => !has(after, flag)) };
}

export function changed(flags: readonly string[], change: FlagChange): string[] {
  return [...flags.filter((flag) => !has(change.removed, flag)), ...change.added.filter((flag) => !has(flags, flag))];
}

/** A label that stays keeps the record of who wrote it. */
export function withChange(state: MailState, change: FlagChange): MailState {
  const flags = changed(flagsOf(state), change);
  const kept = state.labels.filter(({ name }) => !has(change.removed, keywordOf(name)));
  const keptKeywords = kept.map(({ name }) => keywordOf(name));
  const added = change.added
    .filter(isKeyword)
    .map((keyword) => ({ name: labelOf(keyword) }))
    .filter(({ name }) => !has(keptKeywords, keywordOf(name)));
  return { ...state, unread: !has(flags, SEEN), archived: !has(flags, IN_INBOX), labels: [...kept, ...added] };
}
