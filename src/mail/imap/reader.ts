/**
 * Reads one folder, and remembers enough to pass over it while nothing happens there. It is opened read-only, so reading
 * marks nothing read.
 *
 * A **survey** compares the folder with its links, and leaves a backlog of messages that have none. So whatever is missed,
 * because a pass was cut short, the server withheld it or it was marked as deleted, is asked for again.
 */
import { takeBatch } from "./download.ts";
import { searchUids } from "./fetch.ts";
import type { Folder } from "./folders.ts";
import { checkConnection, type Pass } from "./session.ts";
import {
  type Counters,
  changedSince,
  checkNumbering,
  isUnwanted,
  takeAllMarks,
  takeCensus,
  takeMarks,
} from "./survey.ts";

export class FolderReader {
  folder: Folder;
  /** There is reason to think that the folder has changed. */
  isDue = true;
  /** The last batch was of mail from elsewhere, and more waits. */
  isReceivingMoves = false;
  /** The server would not open it. */
  isUnreadable = false;
  private surveyed: Counters | undefined;
  /** UIDs in ascending order. */
  private backlog: number[] = [];
  private withheld: number[] = [];

  constructor(folder: Folder) {
    this.folder = folder;
  }

  get hasBacklog(): boolean {
    return this.backlog.length > 0;
  }

  /** It is to be read again at each listing. */
  get isIncomplete(): boolean {
    return this.isUnreadable || this.withheld.length > 0;
  }

  /** Takes the newest batch of the backlog, after a survey if the folder has changed. It leaves the folder open. */
  async read(pass: Pass): Promise<void> {
    const now = await this.open(pass);
    if (!now) return;
    const before = this.surveyed?.uidValidity === now.uidValidity ? this.surveyed : undefined;
    const isUnchanged =
      before?.uidNext === now.uidNext &&
      before.exists === now.exists &&
      (now.highestModseq === undefined ? !this.isDue : before.highestModseq === now.highestModseq);
    const { isDue } = this;
    this.isDue = false;
    try {
      if (isDue) this.backlog = this.backlog.concat(this.withheld.splice(0)).sort((a, b) => a - b);
      if (!isUnchanged) await this.survey(pass, now, before, isDue);
      this.surveyed = now;
      this.backlog = await this.take(pass, this.backlog);
      this.isReceivingMoves &&= this.hasBacklog;
    } catch (error) {
      this.surveyed = undefined;
      this.isDue = true;
      throw error;
    }
  }

  /** A folder that the server will not open holds up no other. */
  private async open(pass: Pass): Promise<Counters | undefined> {
    try {
      const opened = await pass.imap.mailboxOpen(this.folder.path, { readOnly: true });
      const { uidValidity, uidNext, exists, highestModseq } = opened;
      this.isUnreadable = false;
      return { uidValidity, uidNext, exists, highestModseq };
    } catch (error) {
      checkConnection(pass.imap);
      if (this.folder.id === pass.folders.watched?.id) throw error;
      const problem = { where: this.folder.path, reason: "The server refused to open the folder." };
      if (!this.isUnreadable) pass.report.failed.push(problem);
      this.isUnreadable = true;
      this.surveyed = undefined;
      this.isDue = false;
      this.isReceivingMoves = false;
      this.backlog = [];
      return undefined;
    }
  }

  /** Takes a batch of these UIDs, and gives those that are left. */
  private async take(pass: Pass, uids: readonly number[]): Promise<number[]> {
    if (uids.length === 0) return [];
    const { left, withheld, recognised } = await takeBatch(pass, this.folder, uids);
    this.isReceivingMoves = left.length > 0 && recognised > 0;
    this.withheld.push(...withheld);
    if (recognised > 0) pass.onRecognition();
    return left;
  }

  /** Stores what has come, before any work that grows with the folder. Gives how many messages that is. */
  private async takeArrivals(pass: Pass, since: Counters, now: Counters): Promise<number> {
    if (!(now.uidNext > since.uidNext)) return 0;
    const range = await searchUids(pass.imap, {
      uid: `${since.uidNext}:${now.uidNext - 1}`,
      deleted: false,
      draft: false,
    });
    this.backlog = this.backlog.concat(await this.take(pass, range));
    return range.length;
  }

  /** Given the counters of the last survey, it does as little as they allow. */
  private async survey(
    pass: Pass,
    now: Counters,
    since: Counters | undefined,
    mayHaveNewFlags: boolean,
  ): Promise<void> {
    const { folder } = this;
    if (!since) await checkNumbering(pass, folder, now.uidValidity);
    const arrived = since ? await this.takeArrivals(pass, since, now) : 0;
    const changed = since && (await changedSince(pass, folder, since, mayHaveNewFlags));
    if (changed) {
      const linked = await takeMarks(pass, folder, changed);
      // Nothing has gone or come back.
      if (linked === changed.length && !changed.some(isUnwanted) && now.exists === since.exists + arrived) return;
    }
    const { linked, missing } = await takeCensus(pass, folder, now.exists);
    // Those that came after the folder was opened are the next survey's.
    this.backlog = missing.filter((uid) => !(uid >= now.uidNext));
    this.withheld = [];
    if (changed) return;
    if (linked.length > 0) this.backlog = await this.take(pass, this.backlog);
    await takeAllMarks(pass, folder, linked);
  }
}
