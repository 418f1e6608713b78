/** The service's clock. A run that has to wait is left in its journal, and holds no memory, place or connection. */

import { arrivalsKey, readArrivals } from "../../../mail/database/arrivals.ts";
import { type Mailbox, mailboxOf } from "../../../mail/database/keys.ts";
import { MAIL_ARRIVED } from "../../../packs/mail/wait.ts";
import { failure } from "../../../runs/stop.ts";
import { type Clock, Parked, type Pause } from "../../../runs/waiting/clock.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Owner } from "../../identity/tokens.ts";
import type { Waiting } from "../persistence/commit.ts";

export class ParkedRun extends Parked {
  readonly waiting: Waiting;
  /** When to resume it, unless mail comes first. */
  readonly resumeAt: number;

  constructor(waiting: Waiting, resumeAt: number) {
    super("The run waits.");
    this.waiting = waiting;
    this.resumeAt = resumeAt;
  }
}

const IS_FULL = `
  SELECT FROM camel_runs WHERE status = 'running' AND waits_until IS NOT NULL HAVING count(*) >= $1::float8`;

export class ParkingClock implements Clock {
  readonly #sql: Sql;
  readonly #owner: Owner;
  readonly #mostWaiting: number;
  #arrivalsSeen: number | undefined;

  constructor(sql: Sql, owner: Owner, mostWaiting: number) {
    this.#sql = sql;
    this.#owner = owner;
    this.#mostWaiting = mostWaiting;
  }

  now(): number {
    return Date.now();
  }

  async pause({ again, until, event, isFirst }: Pause): Promise<void> {
    if (isFirst && (await this.#sql.query(IS_FULL, [this.#mostWaiting])).length > 0)
      throw failure("limit-waiting", `This tenant already has ${this.#mostWaiting} runs that wait.`);
    if (event !== MAIL_ARRIVED) throw new ParkedRun({ until }, again);
    const mailbox: Mailbox = mailboxOf(this.#owner.tenantId, this.#owner.address);
    if (this.#arrivalsSeen !== undefined)
      throw new ParkedRun({ until, mailbox: arrivalsKey(mailbox), arrivalsSeen: this.#arrivalsSeen }, until);
    // The tool now looks once more, or a mail that came since its last look would be counted as seen.
    this.#arrivalsSeen = await readArrivals(this.#sql, mailbox);
  }
}
