/**
 * A mail's state and a copy on the server are compared as sets of **marks**, so that a move is a change like any other.
 * A mark is a flag, a label in the form of a keyword, or one of the places below, which are no real flags.
 */
import type { MailLabel, MailState } from "../../packs/mail/store.ts";

export const SEEN = "\\Seen";
export const IN_INBOX = "\\Inbox";
/** Only a copy has it. */
export const IN_SENT = "\\Sent";
/** Only a state has it. */
export const TRASHED = "\\Trash";
const IN_FOLDER = "\\Folder ";

/** Flags that mean something to servers and mail programs. They are no labels, and no label may become one. */
const RESERVED = /^([\\$]|(non|not)?junk$)/i;

export interface Change {
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

const escaped = (text: string): string => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "=$&");

/** A keyword is a bare ASCII word, so anything else in a label is written as `=` and the hex of each byte. */
export function keywordOf(label: string): string {
  const keyword = label.replace(/[^\w./-]+/g, escaped);
  return RESERVED.test(keyword) ? keyword.replace(/./, escaped) : keyword;
}

export const folderMark = (label: string): string => IN_FOLDER + keywordOf(label);
export const isFolderMark = (mark: string): boolean => mark.startsWith(IN_FOLDER);
export const isKeyword = (mark: string): boolean => !RESERVED.test(mark);
export const isPlace = (mark: string): boolean => mark === IN_INBOX || isFolderMark(mark);

/** The label that a keyword or a folder's mark stands for. */
export function labelOf(mark: string): string | undefined {
  if (!isKeyword(mark) && !isFolderMark(mark)) return undefined;
  const unescaped = (bytes: string): string => Buffer.from(bytes.replaceAll("=", ""), "hex").toString();
  return mark.replace(IN_FOLDER, "").replace(/(?:=[0-9A-F]{2})+/gi, unescaped);
}

function meaningOf(mark: string): string {
  const label = labelOf(mark);
  return label === undefined ? mark : `label ${label.toLowerCase()}`;
}

/** A label is the same whatever its case, and whether a keyword or a folder stands for it. */
export const has = (marks: readonly string[], mark: string): boolean => marks.map(meaningOf).includes(meaningOf(mark));

const markOf = ({ name, folder }: MailLabel): string => (folder ? folderMark(name) : keywordOf(name));

export function marksOf(state: MailState): string[] {
  const labels = state.labels.map(markOf).filter((mark) => mark !== "");
  const flags = [!state.unread && SEEN, !state.archived && IN_INBOX, state.trashed && TRASHED];
  return [...flags.filter((flag) => typeof flag === "string"), ...labels];
}

/** Here a keyword and a folder of one name differ, since to turn one into the other is to move the mail. */
export function changeBetween(before: readonly string[], after: readonly string[]): Change {
  const lacking = (marks: readonly string[]) => (mark: string) =>
    !marks.some((other) => isFolderMark(other) === isFolderMark(mark) && has([other], mark));
  return { added: after.filter(lacking(before)), removed: before.filter(lacking(after)) };
}

export const isNothing = ({ added, removed }: Change): boolean => added.length + removed.length === 0;

export function changed(marks: readonly string[], change: Change): string[] {
  const kept = marks.filter((mark) => !has(change.removed, mark));
  return [...kept, ...change.added.filter((mark) => !has(kept, mark))];
}

/** A label that stays keeps the record of who wrote it. */
export function withChange(state: MailState, change: Change): MailState {
  const marks = changed(marksOf(state), change);
  const labels = state.labels.filter((label) => !has(change.removed, markOf(label)));
  for (const mark of change.added) {
    const name = labelOf(mark);
    if (name === undefined || has(labels.map(markOf), mark)) continue;
    labels.push(isFolderMark(mark) ? { name, folder: true } : { name });
  }
  const trashed = has(marks, TRASHED) || undefined;
  return { ...state, unread: !has(marks, SEEN), archived: !has(marks, IN_INBOX), trashed, labels };
}
