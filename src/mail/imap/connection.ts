/** One login to an account, and the passes that are made over it. It remembers enough to skip a folder that has not changed. */
import type { ImapFlow } from "imapflow";
import type { Database } from "../../storage/database.ts";
import type { Mailbox } from "../database/keys.ts";
import { pullFlags, pullNewMail } from "./pull.ts";
import { pushChanges, uploadDrafts, uploadSentMail } from "./push.ts";
import {
  type Account,
  connect,
  Folders,
  type ImapFault,
  isThrottling,
  type Pass,
  type SyncReport,
  ThrottledError,
} from "./session.ts";

export interface SyncRequest {
  readonly database: Database;
  readonly mailbox: Mailbox;
  readonly account: Account;
  readonly authservId?: string;
  /** Ends the pass in hand at once. The next resumes it. */
  readonly signal?: AbortSignal;
}

/** What a pass does besides reading the inbox. */
export interface Work {
  everyFolder: boolean;
  push: boolean;
}

export class Connection {
  readonly imap: ImapFlow;
  private readonly tools: Omit<Pass, "report">;
  private readonly quiet = new Map<string, string>();
  private readonly seen = new Map<string, string | undefined>();

  private constructor(imap: ImapFlow, request: SyncRequest, hangUps: Pass["hangUps"]) {
    const { database, mailbox, account, authservId } = request;
    const folders = new Folders(imap, mailbox, account.url);
    this.imap = imap;
    this.tools = { imap, folders, database, sql: database.tenant(mailbox.tenantId), mailbox, authservId, hangUps };
  }

  static async open(request: SyncRequest, hangUps: Pass["hangUps"]): Promise<Connection> {
    return new Connection(await connect(request.account, request.signal), request, hangUps);
  }

  /** It leaves the inbox open, so that the server tells of what happens there. */
  async pass(work: Work, report: SyncReport): Promise<void> {
    const pass: Pass = { ...this.tools, report };
    const { folders } = pass;
    try {
      if (work.everyFolder) await folders.list();
      const changed = folders
        .followed()
        .filter((folder) => this.seen.get(folder.id) !== folders.countersOf(folder) || folder.role === "inbox");
      for (const folder of changed) await pullNewMail(pass, folder, this.quiet);
      if (work.push) await pushChanges(pass);
      for (const folder of changed) await pullFlags(pass, folder, this.quiet);
      if (report.failed.length === 0)
        for (const folder of changed) this.seen.set(folder.id, folders.countersOf(folder));
      if (work.push) await uploadDrafts(pass);
      if (work.push) await uploadSentMail(pass, this.quiet);
      const inbox = folders.followed().find(({ role }) => role === "inbox");
      if (inbox) await pullNewMail({ ...pass, report }, inbox, this.quiet);
    } catch (error) {
      throw isThrottling(error as ImapFault) ? new ThrottledError(error as ImapFault) : error;
    }
  }
}
