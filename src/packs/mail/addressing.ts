/** Whom a reply goes to, and which of the user's addresses it leaves from. */
import { normaliseAddress } from "../../../policies/index.ts";
import type { ToolContext } from "../../tools/index.ts";
import { replyAddressesOf } from "./senders.ts";
import type { StoredMail } from "./store.ts";

export interface Me {
  /** Normalised, the main one first. */
  readonly addresses: readonly string[];
  readonly signature?: string;
}

export async function whoIsWriting({ store, user }: ToolContext): Promise<Me> {
  const { aliases = [], signature } = (await store.getSender?.()) ?? user;
  return { addresses: [user.address, ...aliases].map(normaliseAddress), signature: signature || undefined };
}

/** Anyone can put the user's address in From. */
const isMine = ({ own, email }: StoredMail, me: Me): boolean =>
  own || (email.authenticated && me.addresses.includes(email.from));

/** A follow-up goes to those who got the user's mail. A mail to the user alone, as from their web form, is answered like any. */
function answeredBy(mail: StoredMail, me: Me): string[] {
  const { email } = mail;
  const others = (addresses: string[]): string[] => addresses.filter((address) => !me.addresses.includes(address));
  const followedUp = isMine(mail, me) ? [others(email.to), others(email.cc)] : [];
  return [...followedUp, replyAddressesOf(email)].find(({ length }) => length > 0) ?? [email.from];
}

export interface Addressed {
  readonly to?: readonly string[];
  readonly cc?: readonly string[];
  readonly bcc?: readonly string[];
  /** A reply goes to everyone who got the mail. */
  readonly all?: boolean;
}

/** The recipients that a reply has without the plan's naming them. Nobody is there twice. */
export function defaultRecipients(given: Addressed, mail: StoredMail, me: Me): Record<"to" | "cc", string[]> {
  const to = given.to === undefined ? [...new Set(answeredBy(mail, me))] : [];
  if (!given.all) return { to, cc: [] };
  const covered = new Set([...me.addresses, ...(given.to ?? to), ...(given.cc ?? [])].map(normaliseAddress));
  const everyone = new Set([...answeredBy(mail, me), ...mail.email.to, ...mail.email.cc]);
  return { to, cc: [...everyone].filter((address) => !covered.has(address)) };
}

/** The alias that this mail came to or left from. Nothing, for the main address. */
export function aliasFor(mail: StoredMail, me: Me): string | undefined {
  const { from, to, cc } = mail.email;
  const used = [...(isMine(mail, me) ? [from] : []), ...to, ...cc].find((address) => me.addresses.includes(address));
  return used === me.addresses[0] ? undefined : used;
}
