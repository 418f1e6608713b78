import { randomUUID } from "node:crypto";
import type { ContactFilter, StoredContact } from "../../packs/contacts/store.ts";
import type { MailStore } from "../../packs/index.ts";
import { sentMail } from "../../packs/mail/sent.ts";
import type {
  Draft,
  MailCount,
  MailFilter,
  MailState,
  OutgoingMail,
  ReadOptions,
  Sender,
  Sent,
  StoredMail,
} from "../../packs/mail/store.ts";
import type { Database, Sql } from "../../storage/database.ts";
import type { DeliveryState } from "../../tools/delivery.ts";
import { ToolError } from "../../tools/tool.ts";
import type { User } from "../../tools/user.ts";
import { readAttachedFile } from "../attachments.ts";
import { isUuid } from "../ids.ts";
import { messageOf } from "../out/compose.ts";
import { deliver, enqueue, noticeOf } from "../out/outbox.ts";
import { fatesOf } from "../out/review.ts";
import { type MailSettings, smtpFor } from "../settings.ts";
import { changeContacts, findContacts } from "./contacts.ts";
import { deleteDraft, findDrafts, insertDraft, restoreDraft, supersedeDraft } from "./drafts.ts";
import { copyFile, loadFiles } from "./files.ts";
import { type Mailbox, mailboxOf } from "./keys.ts";
import { columnsFor, type MailRow, ONE_MAIL, storedMailOf } from "./rows.ts";
import { countMatches, searchRows } from "./search.ts";
import { findSender, recordAliasUsed } from "./senders.ts";
import { changeSeenState, changeState } from "./state.ts";

/** One user's mail and contacts in the database. It keeps nothing between calls, so it costs nothing to make. */
export class DatabaseStore implements MailStore {
  readonly attachesFiles = true;
  private readonly database: Database;
  private readonly mailbox: Mailbox;
  private readonly user: User;
  private readonly settings: MailSettings;
  private readonly newId: () => string;

  /** `newId` names each mail and draft. Writing one again under the same id changes nothing. */
  constructor(
    database: Database,
    tenantId: string,
    user: User,
    settings: MailSettings = {},
    newId: () => string = randomUUID,
  ) {
    this.newId = newId;
    this.database = database;
    this.mailbox = mailboxOf(tenantId, user.address);
    this.user = user;
    this.settings = settings;
  }

  async getMail(id: string, options?: ReadOptions): Promise<StoredMail | undefined> {
    const [mail] = await this.select(columnsFor("one mail", options), ONE_MAIL, id);
    return mail;
  }

  async searchMail(filter: MailFilter, options?: ReadOptions): Promise<StoredMail[]> {
    return (await searchRows(this.database, this.mailbox, filter, options)).map(storedMailOf);
  }

  countMail(filter: MailFilter): Promise<MailCount> {
    return countMatches(this.database, this.mailbox, filter);
  }

  getThread(threadId: string, options?: ReadOptions): Promise<StoredMail[]> {
    return this.select(
      columnsFor("a list", options),
      "thread_id = $1 AND owner IS NOT DISTINCT FROM $2 AND NOT trashed ORDER BY received_at, position",
      threadId,
    );
  }

  async readBodies(ids: readonly string[]): Promise<string[]> {
    const rows = await this.sql().query<{ content: string | null }>(
      `SELECT (SELECT content FROM mail WHERE id = given.id AND owner IS NOT DISTINCT FROM $2) AS content
       FROM unnest($1::uuid[]) WITH ORDINALITY AS given (id, place) ORDER BY place`,
      [ids, this.mailbox.owner],
    );
    return rows.map(({ content }) => {
      if (content === null) throw new Error("A mail was removed after the run had found it.");
      return JSON.parse(content).body;
    });
  }

  async readAttachment(id: string, index: number): Promise<string> {
    const [file] = isUuid(id) ? await loadFiles(this.sql(), this.mailbox.owner, id, index) : [];
    if (!file) throw new ToolError("There is no such attachment.");
    return readAttachedFile(file);
  }

  /** With the state that was last `seen`, it takes one round trip unless the mail has changed since. */
  async updateMail(id: string, change: (state: MailState) => MailState, seen?: MailState): Promise<void> {
    if (seen && (await changeSeenState(this.sql(), this.mailbox, id, change, seen))) return;
    const found = isUuid(id) && (await this.atomically((sql) => changeState(sql, this.mailbox, id, change)));
    if (!found) throw new ToolError("There is no such mail.");
  }

  async send(mail: OutgoingMail): Promise<Sent> {
    const id = this.newId();
    const forwards =
      mail.forwards === undefined ? undefined : (await this.getMail(mail.forwards, { deferBodies: true }))?.email;
    const copy = sentMail(id, mail, this.user, { forwards });
    const { smtpUrl } = this.settings;
    const { state, has_account } = await this.storing(id, mail, async (sql) => {
      if (mail.attaches) await copyFile(sql, this.mailbox.owner, mail.attaches, id);
      return enqueue(sql, this.mailbox, copy, messageOf(mail, this.user), smtpUrl !== undefined);
    });
    const smtp = has_account ? await smtpFor(this.settings, this.mailbox) : smtpUrl;
    const attempted = smtp && state === "queued" ? await deliver(this.sql(), id, smtp) : undefined;
    // A run that was taken over can find its mail in the outbox already, in any state.
    const isUntried = state === "held" || state === "sample";
    const fate = attempted ?? (isUntried ? undefined : (await fatesOf(this.sql(), this.mailbox, [id])).get(id));
    const delivery = fate?.state ?? state;
    const notice = noticeOf(fate ?? { state });
    if (delivery === "refused" && mail.draftId) await restoreDraft(this.sql(), this.mailbox.owner, mail.draftId, id);
    if (delivery === "refused") throw new ToolError(notice);
    if (delivery === "unknown" || state === "sending") throw new Error(notice);
    return notice === undefined ? { id, delivery } : { id, delivery, notice };
  }

  async saveDraft(mail: OutgoingMail): Promise<Sent> {
    const id = this.newId();
    await this.storing(id, mail, (sql) => insertDraft(sql, this.mailbox.owner, id, messageOf(mail, this.user), mail));
    return { id: mail.draftId ?? id };
  }

  findDrafts(id?: string): Promise<Draft[]> {
    return findDrafts(this.sql(), this.mailbox.owner, id);
  }

  deleteDraft(id: string): Promise<void> {
    return deleteDraft(this.sql(), this.mailbox.owner, id);
  }

  getSender(): Promise<Sender> {
    return findSender(this.sql(), this.mailbox.owner, this.user);
  }

  async unsubscribe(url: string, signal: AbortSignal): Promise<DeliveryState> {
    const samples = await this.sql().query("SELECT WHERE camel_has_samples($1)", [this.mailbox.owner]);
    if (samples.length > 0) return "sample";
    const { postOneClick } = await import("../one-click.ts");
    await postOneClick(url, signal);
    return "sent";
  }

  findContacts(filter: ContactFilter): Promise<StoredContact[]> {
    return findContacts(this.sql(), this.mailbox, filter);
  }

  updateContact(email: string, change: (existing: StoredContact | undefined) => StoredContact): Promise<void> {
    return this.atomically((sql) => changeContacts(sql, this.mailbox, [[email, change]]));
  }

  private sql(): Sql {
    return this.database.tenant(this.mailbox.tenantId);
  }

  private atomically<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.database.asTenant(this.mailbox.tenantId, work);
  }

  /** Stores the mail or draft `id`, together with what goes with it. Most need only the one statement. */
  private storing<T>(
    id: string,
    { draftId, alias, attaches }: OutgoingMail,
    store: (sql: Sql) => Promise<T>,
  ): Promise<T> {
    if (!draftId && !alias && !attaches) return store(this.sql());
    return this.atomically(async (sql) => {
      if (draftId) await supersedeDraft(sql, this.mailbox.owner, draftId, id);
      if (alias) await recordAliasUsed(sql, this.mailbox.owner, alias);
      return store(sql);
    });
  }

  private async select(columns: string, where: string, id: string): Promise<StoredMail[]> {
    if (!isUuid(id)) return [];
    const text = `SELECT ${columns} FROM mail WHERE ${where}`;
    return (await this.sql().query<MailRow>(text, [id, this.mailbox.owner])).map(storedMailOf);
  }
}
