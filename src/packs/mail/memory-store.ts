import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import type { DeliveryState, User } from "../../tools/index.ts";
import { ToolError } from "../../tools/index.ts";
import { matcherOf } from "./matching.ts";
import { conditionOf } from "./query.ts";
import { sentMail } from "./sent.ts";
import type {
  Draft,
  MailboxStore,
  MailCount,
  MailFilter,
  MailState,
  OutgoingMail,
  ReadOptions,
  Sent,
  StoredMail,
} from "./store.ts";
import { LONGEST_UNDEFERRED } from "./store.ts";

export interface MailboxData {
  readonly mails: readonly StoredMail[];
  readonly user: User;
  readonly attachmentText?: (id: string, index: number) => Promise<string>;
}

/** Positions in the list of mails, by some key. */
type Index = Map<string, number[]>;
type IndexedField = "from" | "thread_id";

function addTo(index: Index, key: string, position: number): void {
  const positions = index.get(key);
  if (positions) positions.push(position);
  else index.set(key, [position]);
}

function mailMatcher(filter: MailFilter): (mail: StoredMail) => boolean {
  const since = filter.since === undefined ? undefined : Date.parse(filter.since);
  const before = filter.before === undefined ? undefined : Date.parse(filter.before);
  const meetsCondition = matcherOf(conditionOf(filter));
  return (mail) =>
    !mail.state.trashed &&
    (since === undefined || Date.parse(mail.email.date) >= since) &&
    (before === undefined || Date.parse(mail.email.date) < before) &&
    meetsCondition(mail);
}

/** The bodies are in memory anyway. Deferring a long one keeps it out of the journal. */
function asRead(mail: StoredMail, options: ReadOptions | undefined): StoredMail {
  const { length } = mail.email.body;
  if (!options?.deferBodies || length <= LONGEST_UNDEFERRED) return mail;
  return { ...mail, email: { ...mail.email, body: "" }, deferredLength: length };
}

/** A mailbox in memory. It never changes what it was given, and builds each index when it is first needed. */
export class MemoryMailbox implements MailboxStore {
  /** What runs have sent and drafted, in order. Nothing is delivered. */
  readonly sent: (OutgoingMail & Sent)[] = [];
  readonly drafts: Draft[] = [];
  /** The URLs of the one-click requests that runs have asked for. None is made. */
  readonly unsubscribed: string[] = [];
  readonly attachesFiles = true;

  private readonly data: MailboxData;
  private readonly mails: StoredMail[];
  private readonly times: number[] = [];
  private readonly indexes = new Map<IndexedField, Index>();
  /** For each sent mail that carries another's files: that mail, and which file if it is only one. */
  private readonly carriers = new Map<string, { readonly id: string; readonly index?: number }>();
  private positionsById?: Map<string, number>;
  private idsMade = 0;

  constructor(data: MailboxData) {
    this.data = data;
    this.mails = data.mails.slice();
  }

  async getMail(id: string, options?: ReadOptions): Promise<StoredMail | undefined> {
    const mail = this.find(id);
    return mail && asRead(mail, options);
  }

  async readBodies(ids: readonly string[]): Promise<string[]> {
    return ids.map((id) => (this.find(id) as StoredMail).email.body);
  }

  async searchMail(filter: MailFilter, options?: ReadOptions): Promise<StoredMail[]> {
    const { from, offset = 0, limit = Number.POSITIVE_INFINITY } = filter;
    const matches = mailMatcher(filter);
    const oneSender = from !== undefined && isAddress(from) && from === normaliseAddress(from);
    const found: number[] = [];
    for (const position of oneSender ? this.positionsWith("from", from) : this.mails.keys()) {
      if (matches(this.at(position))) found.push(position);
    }
    return this.byTime(found, -1)
      .slice(offset, offset + limit)
      .map((mail) => asRead(mail, options));
  }

  async countMail(filter: MailFilter): Promise<MailCount> {
    const touched = this.mails.filter(mailMatcher(filter));
    return { count: touched.length, touched };
  }

  async getThread(threadId: string, options?: ReadOptions): Promise<StoredMail[]> {
    const kept = this.positionsWith("thread_id", threadId).filter((position) => !this.at(position).state.trashed);
    return this.byTime(kept, 1).map((mail) => asRead(mail, options));
  }

  async readAttachment(id: string, index: number): Promise<string> {
    if (!this.find(id)?.email.attachments[index]) throw new ToolError("There is no such attachment.");
    if (!this.data.attachmentText) throw new ToolError("This mailbox does not hold the contents of attachments.");
    const source = this.carriers.get(id);
    return source ? this.readAttachment(source.id, source.index ?? index) : this.data.attachmentText(id, index);
  }

  async updateMail(id: string, change: (state: MailState) => MailState): Promise<void> {
    const position = this.positions().get(id);
    if (position === undefined) throw new ToolError("There is no such mail.");
    const mail = this.at(position);
    const state = change(mail.state);
    const email = state.unread === mail.email.unread ? mail.email : { ...mail.email, unread: state.unread };
    this.mails[position] = { ...mail, email, state };
  }

  async send(mail: OutgoingMail): Promise<Sent> {
    this.supersede(mail);
    const id = this.newId();
    const related = { repliesTo: this.find(mail.repliesTo)?.email, forwards: this.find(mail.forwards)?.email };
    const stored = sentMail(id, mail, this.data.user, related);
    const position = this.mails.push(stored) - 1;
    this.positions().set(id, position);
    for (const [field, index] of this.indexes) addTo(index, stored.email[field], position);
    const source = mail.forwards === undefined ? mail.attaches : { id: mail.forwards };
    if (source) this.carriers.set(id, source);
    this.sent.push({ ...mail, id });
    return { id, delivery: "sample" };
  }

  async saveDraft(mail: OutgoingMail): Promise<Sent> {
    this.supersede(mail);
    const id = mail.draftId ?? this.newId();
    this.drafts.push({ ...mail, id });
    return { id };
  }

  async findDrafts(id?: string): Promise<Draft[]> {
    return this.drafts.filter((draft) => (id ?? draft.id) === draft.id).reverse();
  }

  async deleteDraft(id: string): Promise<void> {
    this.removeDraft(id);
  }

  async unsubscribe(url: string): Promise<DeliveryState> {
    this.unsubscribed.push(url);
    return "sample";
  }

  private removeDraft(id: string): boolean {
    const position = this.drafts.findIndex((draft) => draft.id === id);
    return position >= 0 && this.drafts.splice(position, 1).length > 0;
  }

  private supersede({ draftId }: OutgoingMail): void {
    if (draftId !== undefined && !this.removeDraft(draftId)) throw new ToolError("There is no such draft.");
  }

  private at(position: number): StoredMail {
    return this.mails[position] as StoredMail;
  }

  /** Oldest first, or with -1 newest first. Mails of one time stay in the order in which they were given. */
  private byTime(positions: readonly number[], direction: 1 | -1): StoredMail[] {
    const { times } = this;
    while (times.length < this.mails.length) times.push(Date.parse(this.at(times.length).email.date));
    // A difference of times is no small integer, so V8 would allocate each.
    const order = (a: number, b: number): number =>
      (times[a] as number) > (times[b] as number)
        ? direction
        : (times[a] as number) < (times[b] as number)
          ? -direction
          : 0;
    return positions.toSorted(order).map((position) => this.at(position));
  }

  private find(id: string | undefined): StoredMail | undefined {
    const position = id === undefined ? undefined : this.positions().get(id);
    return position === undefined ? undefined : this.at(position);
  }

  private positions(): Map<string, number> {
    this.positionsById ??= new Map(this.mails.map((mail, position) => [mail.email.id, position]));
    return this.positionsById;
  }

  private positionsWith(field: IndexedField, value: string): readonly number[] {
    let index = this.indexes.get(field);
    if (!index) {
      index = new Map();
      for (const [position, mail] of this.mails.entries()) addTo(index, mail.email[field], position);
      this.indexes.set(field, index);
    }
    return index.get(value) ?? [];
  }

  /** The same run makes the same ids, in the form of a UUID. */
  private newId(): string {
    this.idsMade += 1;
    const id = `00000000-0000-4000-8000-${String(this.idsMade).padStart(12, "0")}`;
    return this.positions().has(id) ? this.newId() : id;
  }
}
