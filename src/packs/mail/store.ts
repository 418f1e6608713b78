/** What the mail tools ask of the place where mail is kept. */
import type { DeliveryState, StoredArguments, StoredLabel, User } from "../../tools/index.ts";

export const MAX_MESSAGE_BYTES = 50 * 1024 * 1024;

export type Attachment = { filename: string; content_type: string; size: number };

/** A mail. Addresses are normalised, and `date` is the time of receipt in ISO form. */
export type Email = {
  id: string;
  thread_id: string;
  from: string;
  from_name: string;
  to: string[];
  cc: string[];
  /** The first Reply-To address. If there are several, `reply_to_all` has them all. */
  reply_to?: string;
  reply_to_all?: string[];
  subject: string;
  body: string;
  date: string;
  unread: boolean;
  authenticated: boolean;
  attachments: Attachment[];
  /** A program or a list sent it. Left out, it is judged by the sender's address. */
  automatic?: boolean;
  // Plans do not see the rest.
  /** The display names in To and Cc, for search. */
  recipient_names?: string[];
  /** No server recorded the time of receipt, so `date` is the sender's word. */
  date_claimed?: boolean;
  /** The `http`, `https` and `mailto` targets of `List-Unsubscribe`, in the sender's order. */
  list_unsubscribe?: string[];
  /** `List-Unsubscribe-Post` offers one-click unsubscribing (RFC 8058). */
  list_unsubscribe_post?: boolean;
  /** The store has its HTML, which a forward carries. */
  has_html?: boolean;
};

/** The labels of a mail that a run wrote. */
export interface WrittenMail {
  readonly subject: StoredLabel;
  readonly body: StoredLabel;
  /** What decided that it was sent, and to whom. */
  readonly decision: StoredLabel;
  /** Of the mail that it quotes, which is part of its text when it comes back from a server. */
  readonly quote?: StoredLabel;
  /** Of what its recipients' addresses were copied from. */
  readonly recipients?: StoredLabel;
}

export interface MailLabel {
  readonly name: string;
  readonly written?: StoredLabel;
  /** It names a folder that holds the mail, so a move takes it off. */
  readonly folder?: true;
}

/** What can change about a mail. */
export interface MailState {
  readonly unread: boolean;
  /** It has left the inbox. */
  readonly archived: boolean;
  /** It is in Trash or Spam, or deleted. Only its id finds it: no search or thread does. */
  readonly trashed?: true;
  readonly labels: readonly MailLabel[];
  /** What decided the changes that runs have made to the flags above, and to its labels. */
  readonly flagsDecision?: StoredLabel;
  readonly labelsDecision?: StoredLabel;
}

export interface StoredMail {
  /** Its `unread` is always that of `state`. Callers never change it. */
  readonly email: Email;
  readonly state: MailState;
  /** The user wrote it: it was sent from here, or came from their Sent folder. */
  readonly own: boolean;
  readonly written?: WrittenMail;
  /** Set, to about the body's length, if `deferBodies` has left `email.body` empty. */
  readonly deferredLength?: number;
}

/** What runs have done to a mail. */
export type Touched = Pick<StoredMail, "state" | "written">;

export interface MailCount {
  readonly count: number;
  /** At least those of the counted mails that a run wrote or changed. Equal ones need be there only once. */
  readonly touched: readonly Touched[];
}

export interface ReadOptions {
  /** The store may leave out any body, for `readBodies` to give later. It is set only for a store that has that method. */
  readonly deferBodies?: boolean;
}

/** How the mail tools read a store. */
export const deferring = (store: MailboxStore): ReadOptions => ({ deferBodies: store.readBodies !== undefined });

/** A mail that is asked for by itself is likely to be read, so it comes whole up to this length. */
export const LONGEST_UNDEFERRED = 16 * 1024;

export interface MailFilter {
  /** Words that must all occur, and operators such as `-word`, `OR` and `from:`. A date in it is also in `since` or `before`. */
  readonly query?: string;
  /** An address, a domain or a name, normalised. `to` also matches Cc. */
  readonly from?: string;
  readonly to?: string;
  readonly label?: string;
  readonly unread?: boolean;
  readonly archived?: boolean;
  /** ISO instants: `since` is inclusive and `before` is not. */
  readonly since?: string;
  readonly before?: string;
  readonly limit?: number;
  readonly offset?: number;
}

/** The mail that a reply answers, as it stands under the reply. */
export interface Quote {
  /** Who wrote it, and when. */
  readonly heading: string;
  readonly text: string;
}

/** The file at `index` in the attachments of the mail `id`. */
export interface AttachedFrom {
  readonly id: string;
  readonly index: number;
  readonly file: Attachment;
}

export type Sender = Pick<User, "aliases" | "signature">;

/** A finished mail. The recipients are normalised, and are exactly those that the policy checked. */
export interface OutgoingMail {
  readonly to: readonly string[];
  readonly cc: readonly string[];
  readonly bcc: readonly string[];
  readonly subject: string;
  readonly body: string;
  readonly date: string;
  /** The id of the mail whose thread it joins. */
  readonly repliesTo?: string;
  /** The id of the mail whose attachments it carries. */
  readonly forwards?: string;
  /** An invitation, an answer or a cancellation, to be sent as a `text/calendar` part with this method. */
  readonly calendar?: { readonly method: "REQUEST" | "REPLY" | "CANCEL"; readonly content: string };
  /** The address that it leaves from, if that is not the user's main one. */
  readonly alias?: string;
  /** These two follow `body`, which does not hold them. */
  readonly signature?: string;
  readonly quote?: Quote;
  readonly attaches?: AttachedFrom;
  /** No person is behind it, and it should say so (RFC 3834). */
  readonly unattended?: boolean;
  /** The draft that it takes the place of, by being sent or saved. A saved one keeps this id. */
  readonly draftId?: string;
  /** Of a draft: what the plan gave, for the call that changes or sends it. */
  readonly arguments?: StoredArguments;
  readonly written: WrittenMail;
}

export interface Draft extends OutgoingMail {
  readonly id: string;
}

export interface Sent {
  readonly id: string;
  /** Whether the mail has left. A draft has none. */
  readonly delivery?: DeliveryState;
  /** For the caller, such as that the mail waits in the outbox. It holds no data. */
  readonly notice?: string;
}

/**
 * One user's mail, in the database or in memory. An id is any text that a plan made up, so an unknown
 * or malformed one finds nothing. A write that did nothing throws a `ToolError`.
 */
export interface MailboxStore {
  getMail(id: string, options?: ReadOptions): Promise<StoredMail | undefined>;
  /** Newest first, archived and sent mail included, drafts and trashed mail not. */
  searchMail(filter: MailFilter, options?: ReadOptions): Promise<StoredMail[]>;
  /** How many mails `searchMail` would give. A store that has this must know the filter's `archived`. */
  countMail?(filter: MailFilter): Promise<MailCount>;
  /** Oldest first, without trashed mail. */
  getThread(threadId: string, options?: ReadOptions): Promise<StoredMail[]>;
  /** One for each id, in order. Throws if a mail has gone. A store without it always gives whole mails. */
  readBodies?(ids: readonly string[]): Promise<string[]>;
  /** The attachment at this index of `attachments`, as text. Throws a `ToolError` for a type that has none. */
  readAttachment(id: string, index: number): Promise<string>;
  /** Atomic. */
  updateMail(id: string, change: (state: MailState) => MailState): Promise<void>;
  send(mail: OutgoingMail): Promise<Sent>;
  saveDraft(mail: OutgoingMail): Promise<Sent>;
  /** Newest first, or only the one with this id. A store that has it must act on `draftId`. */
  findDrafts?(id?: string): Promise<Draft[]>;
  deleteDraft?(id: string): Promise<void>;
  /** It acts on `attaches`. */
  readonly attachesFiles?: boolean;
  /** In the place of the user's own `aliases` and `signature`. */
  getSender?(): Promise<Sender>;
  /** Makes the one-click request of RFC 8058. An outsider wrote the URL, so it must reach no private address. */
  unsubscribe?(url: string, signal: AbortSignal): Promise<DeliveryState>;
}

declare module "../../tools/tool.ts" {
  interface Store extends MailboxStore {}
}
