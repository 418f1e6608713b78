/**
 * An account's folders: which are read, and which may be written to. On Gmail every folder is a view of All Mail, so that
 * is the only one read, and a message's labels say where else it shows.
 */
import type { FetchMessageObject, ImapFlow, ListResponse } from "imapflow";
import { specialUse } from "imapflow/lib/special-use.js";
import { type Mailbox, scopedId } from "../database/keys.ts";
import { folderMark, IN_INBOX, IN_SENT, isKeyword, keywordOf, SEEN } from "./marks.ts";
import { checkConnection } from "./session.ts";

export interface Folder {
  /** `all` is Gmail's All Mail, and `other` a folder of the user's own. */
  readonly role: "inbox" | "sent" | "archive" | "all" | "other";
  readonly path: string;
  /** Its key in the database. */
  readonly id: string;
  /** The path without the server's prefix, with `/` between the parts. */
  readonly label: string;
  /** As of the listing. They change when the folder does. Nothing, if the server would not give them. */
  readonly counters: string | undefined;
}

const ROLES = new Map<string | undefined, Folder["role"]>([
  ["\\Inbox", "inbox"],
  ["\\Sent", "sent"],
  ["\\Archive", "archive"],
]);
const DEFAULT_PATHS = { "\\Sent": "Sent", "\\Archive": "Archive", "\\Drafts": "Drafts", "\\Trash": "Trash" } as const;
/** What lies in these, or below them, is not mail to be found. */
const DISCARDED = ["\\Trash", "\\Junk"];
/** These show mail that is kept elsewhere, junk included, or none yet. */
const UNREAD_USES = ["\\All", "\\Flagged", "\\Drafts"];
/** Exchange lists folders that hold no mail. */
const NOT_MAIL = /^(calendar|contacts|tasks|journal|notes|outbox|sync issues)(\/|$)/i;
const STATUS = { messages: true, uidNext: true, uidValidity: true, unseen: true, highestModseq: true };

export const isGmail = (imap: ImapFlow): boolean => imap.capabilities.has("X-GM-EXT-1");
export const isExchange = (imap: ImapFlow): boolean => /Microsoft Exchange/i.test(imap.greeting ?? "");

/** In any language that imapflow knows. It takes a folder for Sent by such a name, where the server marks none. */
const useByName = (name: string): string | null => specialUse(false, { name, flags: new Set() }).flag;

/**
 * Whether a server or a mail program could take this name for a special folder's. A run must not get mail into one: in
 * Sent it would be the user's own words, and in Trash it would be lost.
 */
const isSpecial = (name: string): boolean =>
  /^\s*(inbox|outbox)\s*$/i.test(name) || ![null, "\\Archive"].includes(useByName(name));

/** `\`, `^` and `[` begin the names of Gmail's own labels. */
export const isGmailsOwn = (label: string): boolean =>
  /^\s*([\\^[]|(starred|important)\s*$)|\p{Cc}/iu.test(label) || isSpecial(label);

export type Marked = Pick<FetchMessageObject, "uid" | "flags" | "labels">;

/** Gmail's own labels begin with a backslash. */
export function marksOn({ flags = new Set(), labels = new Set() }: Marked, folder: Folder): string[] {
  const marks = [...flags].filter((flag) => flag === SEEN || isKeyword(flag));
  if (folder.role === "inbox") marks.push(IN_INBOX);
  if (folder.role === "sent") marks.push(IN_SENT);
  if (folder.role === "other") marks.push(folderMark(folder.label));
  for (const label of folder.role === "all" ? labels : []) {
    if (label === IN_INBOX || label === IN_SENT) marks.push(label);
    else if (!label.startsWith("\\")) marks.push(keywordOf(label));
  }
  return marks;
}

function countersIn({ status }: ListResponse): string | undefined {
  if (!status || !("messages" in status)) return undefined;
  return [status.uidValidity, status.uidNext, status.messages, status.unseen, status.highestModseq].join();
}

export class Folders {
  /** The account's key in the database. */
  readonly account: string;
  /** The folders that mail is read from. */
  followed: readonly Folder[] = [];
  /** The id and path of every folder in the last listing. */
  listed: ReadonlyMap<string, string> = new Map();
  draftsCounters: string | undefined;
  private readonly special = new Map<string, string>();
  private readonly idOf: (path: string) => string;

  constructor(mailbox: Mailbox, url: URL) {
    this.account = scopedId(mailbox, `imap ${url.username}@${url.hostname}`);
    this.idOf = (path) => scopedId(mailbox, `imap ${url.username}@${url.hostname} ${path}`);
  }

  /** Where new mail shows. */
  get watched(): Folder | undefined {
    return this.followed.find(({ role }) => role === "inbox" || role === "all");
  }

  async list(imap: ImapFlow): Promise<void> {
    const everything = await imap.list({ statusQuery: STATUS });
    checkConnection(imap);
    if (!everything.some((entry) => entry.specialUse === "\\Inbox")) throw new Error("The server listed no inbox.");
    const foreign = [...(imap.namespaces?.other || []), ...(imap.namespaces?.shared || [])].filter(
      ({ prefix }) => prefix,
    );
    const own = everything.filter(({ path }) => !foreign.some(({ prefix }) => path.startsWith(prefix)));
    this.special.clear();
    for (const { specialUse: use, path } of own) if (use) this.special.set(use, path);
    const drafts = own.find((entry) => entry.specialUse === "\\Drafts");
    this.draftsCounters = drafts && countersIn(drafts);
    this.listed = new Map(everything.map(({ path }) => [this.idOf(path), path]));

    const allMail = isGmail(imap) && own.find((entry) => entry.specialUse === "\\All");
    this.followed = allMail ? [this.folderOf(imap, allMail, "all")] : this.mailFoldersIn(imap, own);
  }

  /** The path of a special folder, if the account has it. */
  find(use: keyof typeof DEFAULT_PATHS): string | undefined {
    return this.special.get(use);
  }

  /** Creates the folder if the account has none. */
  async pathFor(imap: ImapFlow, use: keyof typeof DEFAULT_PATHS): Promise<string> {
    const path = this.special.get(use) ?? (await imap.mailboxCreate(DEFAULT_PATHS[use])).path;
    this.special.set(use, path);
    return path;
  }

  /** Creates it if need be. Nothing, unless the server then lists it as an ordinary folder of the user's own. */
  async pathForLabel(imap: ImapFlow, label: string): Promise<string | undefined> {
    const ordinary = (): Folder[] => this.followed.filter(({ role }) => role === "other" || role === "archive");
    const existing = ordinary().find((folder) => folder.label.toLowerCase() === label.toLowerCase());
    if (isGmail(imap) ? isGmailsOwn(label) : isSpecial(label) || /\p{Cc}/u.test(label)) return undefined;
    if (existing) return existing.path;
    // A new folder of such a name could take over that use, at whatever depth.
    if (
      label
        .replace(/^inbox\//i, "")
        .split(/[/.]/)
        .some(isSpecial)
    )
      return undefined;
    const created = await imap.mailboxCreate(label.split("/")).catch(() => undefined);
    if (created) await this.list(imap);
    return ordinary().find(({ path }) => path === created?.path)?.path;
  }

  private folderOf(imap: ImapFlow, entry: ListResponse, role: Folder["role"]): Folder {
    const { path, delimiter } = entry;
    const prefix = imap.namespace?.prefix ?? "";
    const name = path.startsWith(prefix) ? path.slice(prefix.length) : path;
    const label = delimiter ? name.replaceAll(delimiter, "/") : name;
    return { role, path, id: this.idOf(path), label, counters: countersIn(entry) };
  }

  private mailFoldersIn(imap: ImapFlow, entries: readonly ListResponse[]): Folder[] {
    // imapflow gives each use to one folder, and mail programs leave a "Deleted Messages" beside "Trash".
    const useOf = (entry: ListResponse): string => {
      const { flag, source } = specialUse(true, entry);
      const isTopLevel = ["", "INBOX"].includes(entry.parentPath);
      return entry.specialUse ?? ((source === "extension" || isTopLevel ? flag : null) || "");
    };
    const discarded = entries.filter((entry) => DISCARDED.includes(useOf(entry)));
    const isRead = (entry: ListResponse): boolean =>
      !entry.flags.has("\\Noselect") &&
      !UNREAD_USES.includes(useOf(entry)) &&
      !discarded.some(({ path, delimiter }) => entry.path === path || entry.path.startsWith(path + delimiter));
    return entries
      .filter(isRead)
      .map((entry) => this.folderOf(imap, entry, ROLES.get(entry.specialUse) ?? "other"))
      .filter(({ label }) => !(isExchange(imap) && NOT_MAIL.test(label)));
  }
}
