/**
 * Brings an account and a mailbox into step, in short **passes**. Each reads the inbox and then takes one other step, so
 * new mail never waits for long. The steps, of which the first that is due is taken:
 *
 * 1. Survey a folder that the last listing showed to have changed.
 * 2. Push changes, now that the links are fresh.
 * 3. Settle departures, now that a moved message would have been found.
 * 4. List the folders again.
 * 5. Take a batch of some folder's backlog.
 *
 * What it remembers outlasts a connection, and spares an idle account all work in the database.
 */
import type { ImapFlow } from "imapflow";
import type { Database } from "../../storage/database.ts";
import type { Mailbox } from "../database/keys.ts";
import { Folders, isExchange } from "./folders.ts";
import { forgetLostFolders, settleDepartures } from "./links.ts";
import { pushChanges } from "./push.ts";
import { FolderReader } from "./reader.ts";
import { type Account, type ImapFault, isThrottling, type Pass, type SyncReport, ThrottledError } from "./session.ts";
import { fileSentMail, findUnfiled, syncDrafts } from "./upload.ts";

export interface SyncRequest {
  readonly database: Database;
  readonly mailbox: Mailbox;
  readonly account: Account;
  readonly authservId?: string;
  /** Ends the pass in hand at once. The next resumes it. */
  readonly signal?: AbortSignal;
}

/** Without CONDSTORE, two changes to flags can leave a folder's counters as they were. */
const SURVEY_ALL_MS = 3_600_000;
/** Or one broken folder would keep deleted mail in search for good. Mail that was hidden in error comes back with it. */
const LONGEST_DOUBT_SECONDS = 3600;

export class Sync {
  /** Messages at which the server hung up, by folder and UID, and how often. */
  readonly hangUps = new Map<string, number>();
  private readonly request: SyncRequest;
  private readonly filingDelayMs: number;
  private readonly folders: Folders;
  private readers: FolderReader[] = [];
  private storedFolders = new Set<string>();
  private listedPaths: string | undefined;
  private mustList = true;
  private mustPush = true;
  private isPushing = false;
  /** It becomes `ready` at the first listing after a departure. */
  private settling: "wanted" | "ready" | undefined = "wanted";
  /** Sent mail with no copy in Sent, and since when that is known. */
  private unfiled = new Map<string, number>();
  /** The counters of Drafts when it was last compared. */
  private syncedDrafts: string | undefined;
  private listedAt = 0;
  private surveyedAllAt = Date.now();

  /** `filingDelayMs` is how long Exchange gets to put its own copy of a sent mail in Sent. */
  constructor(request: SyncRequest, filingDelayMs = 0) {
    this.request = request;
    this.filingDelayMs = filingDelayMs;
    this.folders = new Folders(request.mailbox, request.account.url);
  }

  get hasBacklog(): boolean {
    return this.readers.some((reader) => reader.hasBacklog);
  }

  wantListing(): void {
    this.mustList = true;
  }

  wantPush(): void {
    this.mustPush = this.mustList = true;
  }

  /** The server has told of a change to flags in this folder. */
  wantSurvey(path: string): void {
    for (const reader of this.readers) reader.isDue ||= reader.folder.path === path;
  }

  /** True if another pass is due at once. Otherwise the inbox is left open, for the server to tell what happens there. */
  async pass(imap: ImapFlow, report: SyncReport): Promise<boolean> {
    const { database, mailbox, authservId } = this.request;
    const { folders, hangUps } = this;
    const pass: Pass = {
      ...{ imap, folders, database, sql: database.tenant(mailbox.tenantId), mailbox, authservId, report, hangUps },
      isReadable: (id) => !this.readers.some((reader) => reader.folder.id === id && reader.isUnreadable),
      onDeparture: () => {
        this.settling = "wanted";
        this.wantListing();
      },
      // A change may have been waiting for a copy to be made to.
      onRecognition: () => this.wantPush(),
    };
    try {
      if (this.listedPaths === undefined) await this.list(pass);
      await this.readers.find(({ folder }) => folder.id === folders.watched?.id)?.read(pass);
      return await this.step(pass);
    } catch (error) {
      // The fault may be that a folder has gone.
      this.listedPaths = undefined;
      this.mustPush = true;
      throw isThrottling(error as ImapFault) ? new ThrottledError(error as ImapFault) : error;
    }
  }

  private async step(pass: Pass): Promise<boolean> {
    const due = this.readers.find((reader) => reader.isDue);
    if (due) await due.read(pass);
    else if (this.isPushing) await this.push(pass);
    else if (this.maySettle()) await this.settle(pass);
    else {
      if (this.mustList) await this.list(pass);
      const behind =
        this.readers.find((reader) => reader.isReceivingMoves) ?? this.readers.find((reader) => reader.hasBacklog);
      if (!behind)
        return this.mustList || this.isPushing || this.maySettle() || this.readers.some(({ isDue }) => isDue);
      // They take turns, so that each folder's recent mail comes before any folder's old mail.
      this.readers = [...this.readers.filter((reader) => reader !== behind), behind];
      if (behind.folder.id !== this.folders.watched?.id) await behind.read(pass);
    }
    return true;
  }

  private maySettle(): boolean {
    return this.settling === "ready" && !this.readers.some(({ isReceivingMoves }) => isReceivingMoves);
  }

  /** A departed message may be in a folder that could not be read, so it waits. One that never could holds up nothing. */
  private async settle(pass: Pass): Promise<void> {
    const mayHoldMore = ({ folder, isUnreadable }: FolderReader): boolean =>
      isUnreadable && (folder.counters !== undefined || this.storedFolders.has(folder.id));
    const isInDoubt = this.readers.some(mayHoldMore) || this.lacksFolders();
    const hasMore = await settleDepartures(pass, isInDoubt ? LONGEST_DOUBT_SECONDS : 0);
    if (!hasMore) this.settling = isInDoubt ? "wanted" : undefined;
  }

  /** The listing left out a folder that the server still has. */
  private lacksFolders(): boolean {
    return this.storedFolders.size > this.folders.followed.filter(({ id }) => this.storedFolders.has(id)).length;
  }

  private async list(pass: Pass): Promise<void> {
    const { folders } = this;
    const { mustPush } = this;
    this.mustList = this.mustPush = false;
    if (this.settling) this.settling = "ready";
    if (mustPush)
      this.unfiled = new Map((await findUnfiled(pass)).map((id) => [id, this.unfiled.get(id) ?? Date.now()]));
    this.listedAt = Date.now();
    await folders.list(pass.imap);
    this.isPushing = mustPush || this.unfiled.size > 0 || folders.draftsCounters !== this.syncedDrafts;
    const paths = [...folders.listed.values()].join("\n");
    if (paths !== this.listedPaths || this.lacksFolders()) this.storedFolders = await forgetLostFolders(pass);
    this.listedPaths = paths;

    const surveysAll = Date.now() - this.surveyedAllAt > SURVEY_ALL_MS;
    if (surveysAll) {
      this.surveyedAllAt = Date.now();
      this.hangUps.clear();
    }
    const known = new Map(this.readers.map((reader) => [reader.folder.id, reader]));
    const order = [...known.keys()];
    this.readers = folders.followed
      .map((folder) => {
        const reader = known.get(folder.id) ?? new FolderReader(folder);
        const hasChanged = folder.counters === undefined || folder.counters !== reader.folder.counters;
        reader.isDue ||= hasChanged || reader.isIncomplete || surveysAll;
        reader.folder = folder;
        return reader;
      })
      .sort((a, b) => order.indexOf(a.folder.id) - order.indexOf(b.folder.id));
  }

  private async push(pass: Pass): Promise<void> {
    this.isPushing = false;
    // What it did shows in the next listing, and there may be more to push.
    if ((await pushChanges(pass)) > 0) this.wantPush();
    const { draftsCounters } = this.folders;
    await syncDrafts(pass, draftsCounters !== this.syncedDrafts);
    this.syncedDrafts = draftsCounters;
    const sent = this.readers.find(({ folder }) => folder.role === "sent" || folder.role === "all");
    const delay = isExchange(pass.imap) ? this.filingDelayMs : 0;
    for (const [id, since] of sent?.hasBacklog ? [] : this.unfiled) {
      if (this.listedAt - since < delay) continue;
      await fileSentMail(pass, id);
      this.unfiled.delete(id);
      this.wantListing();
    }
  }
}
