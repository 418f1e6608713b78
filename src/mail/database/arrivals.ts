/**
 * A count of each mailbox's arrivals, by which a run that waits for mail is woken. It goes up in the transaction that
 * stores the mail, in whichever process. So whoever reads the count and then finds no mail will see it rise.
 */
import type { Sql } from "../../storage/database.ts";
import { type Mailbox, scopedId } from "./keys.ts";

/** It names no user, since the queue's role may read it. */
export const arrivalsKey = (mailbox: Mailbox): string => scopedId(mailbox, "arrivals");

export async function countArrival(sql: Sql, mailbox: Mailbox): Promise<void> {
  await sql.query(
    `INSERT INTO mail_arrivals AS known (mailbox, tenant_id) VALUES ($1, camel_tenant())
     ON CONFLICT (mailbox) DO UPDATE SET arrivals = known.arrivals + 1`,
    [arrivalsKey(mailbox)],
  );
}

export async function readArrivals(sql: Sql, mailbox: Mailbox): Promise<number> {
  const select = "SELECT arrivals FROM mail_arrivals WHERE mailbox = $1";
  return (await sql.query<{ arrivals: number }>(select, [arrivalsKey(mailbox)]))[0]?.arrivals ?? 0;
}
