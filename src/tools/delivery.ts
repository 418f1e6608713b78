/**
 * Whether a mail has left. A send is a finished write as soon as the outbox has the mail, which may be long before any
 * server does, so each call that sends also carries one of these states. The client and the dashboard share this file.
 */

/** Each state, as a phrase that begins with the answer. */
export const DELIVERY_WORDS = {
  sent: "sent",
  partly_sent: "sent to some, refused for the rest",
  partly_queued: "sent to some, waiting for the rest",
  queued: "not sent yet, will be tried again",
  held: "not sent, held in the outbox",
  sample: "not sent, sample mailbox",
  refused: "not sent, refused",
  sending: "being sent",
  unknown: "may have been sent",
} as const;

export type DeliveryState = keyof typeof DELIVERY_WORDS;

export const DELIVERY_STATES = Object.keys(DELIVERY_WORDS) as [DeliveryState, ...DeliveryState[]];

export interface Delivery {
  readonly state: DeliveryState;
  /** The mail's id, in the mailbox and the outbox. A call that failed has none. */
  readonly id?: string;
}

/** The states that the outbox has yet to move on from. */
export const isUnderWay = (state: DeliveryState): boolean =>
  ["held", "queued", "partly_queued", "sending"].includes(state);
