/** How far a mail has got, recipient by recipient, over all its attempts. */
import type { DeliveryState } from "../../tools/delivery.ts";
import type { Outcome, Transaction } from "./smtp.ts";

/** A recipient who is in none of the lists has been sent the mail. Before the first attempt there is no report. */
export interface Report {
  /** Turned down, or given up on. */
  readonly refused?: readonly string[];
  /** Certainly not sent to, and to be tried again. */
  readonly waiting?: readonly string[];
  /** Perhaps sent to, and so never tried again. */
  readonly uncertain?: readonly string[];
  /** The server's last reply code, or the kind of network fault. */
  readonly code?: string;
}

export const recipientsWith = ({ outcomes }: Transaction, ...wanted: Outcome[]): string[] =>
  [...outcomes].flatMap(([address, outcome]) => (wanted.includes(outcome) ? address : []));

function reportOf(refused: string[], waiting: string[], uncertain: string[], code: string | undefined): Report {
  const lists = Object.entries({ refused, waiting, uncertain }).filter(([, list]) => list.length > 0);
  return lists.length === 0 ? {} : { ...Object.fromEntries(lists), code };
}

export function after({ refused = [], waiting = [], uncertain = [], code }: Report, transaction: Transaction): Report {
  const untried = waiting.filter((address) => !transaction.outcomes.has(address));
  return reportOf(
    [...refused, ...recipientsWith(transaction, "refused")],
    [...untried, ...recipientsWith(transaction, "deferred", "overflow")],
    [...uncertain, ...recipientsWith(transaction, "uncertain")],
    transaction.code ?? code,
  );
}

export const givenUp = ({ refused = [], waiting = [], uncertain = [], code }: Report): Report =>
  reportOf([...refused, ...waiting], [], [...uncertain], code);

export function stateOf({ refused = [], waiting = [], uncertain = [] }: Report, recipients: number): DeliveryState {
  const nothingLeft = refused.length + waiting.length === recipients;
  if (waiting.length > 0) return nothingLeft ? "queued" : "partly_queued";
  if (uncertain.length > 0) return "unknown";
  if (nothingLeft) return "refused";
  return refused.length > 0 ? "partly_sent" : "sent";
}
