/** Reads who a message is from and to, when it came, and what it answers. */
import type { AddressObject, EmailAddress } from "mailparser";
import { isAddress, normaliseAddress } from "../../../policies/addresses.ts";
import { ID_HEADER, isUuid } from "../ids.ts";
import { headerValue, headerValues, type Mime, withoutComments } from "./mime.ts";

const MESSAGE_ID = /<[!-;=?-~]{1,250}>/g;
/** The first reference names the thread and the last ones the parents, so those between can go. */
const KEPT_REFERENCES = 20;

export function mailboxesIn(mime: Mime, key: string): EmailAddress[] {
  const lists = [mime.headers.get(key) ?? []].flat() as AddressObject[];
  return lists.flatMap((list) => list.value).flatMap((entry) => entry.group ?? entry);
}

/** Addresses reach tools without passing through `extract()`, so anything freer than a plain mailbox is none. */
export function plainAddress(mailbox: EmailAddress | undefined): string | undefined {
  const address = normaliseAddress(mailbox?.address ?? "");
  return isAddress(address) ? address : undefined;
}

/**
 * Whether the From header spells out this address and no other. mailparser also decodes encoded words in an address
 * and picks one of two, so the sender's own server may have approved another mailbox than the one that it gives.
 */
export function isPlainlyFrom(mime: Mime, address: string): boolean {
  const line = mime.lines.find(({ key }) => key === "from")?.line ?? "";
  const bare = withoutComments(headerValue(Buffer.from(line, "latin1").toString())) ?? "";
  return normaliseAddress(/^[^<>]*<([^<>]*)>\s*$/.exec(bare)?.[1] ?? bare) === address;
}

export function addressesIn(mime: Mime, key: string): string[] {
  return [...new Set(mailboxesIn(mime, key).flatMap((mailbox) => plainAddress(mailbox) ?? []))];
}

export interface Addressee {
  readonly address: string;
  readonly name: string;
}

export function addresseesIn(mime: Mime): Addressee[] {
  return [...mailboxesIn(mime, "to"), ...mailboxesIn(mime, "cc")].flatMap((mailbox) => {
    const address = plainAddress(mailbox);
    return address ? { address, name: mailbox.name } : [];
  });
}

function dateIn(text: string | undefined): Date | undefined {
  const date = new Date(text ?? "");
  const year = date.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? date : undefined;
}

export const claimedDate = (mime: Mime): Date | undefined => dateIn(headerValues(mime.lines, "date")[0]);

export function topReceivedDate(mime: Mime): Date | undefined {
  const received = headerValues(mime.lines, "received")[0]?.replace(/\([^()]*\)/g, "");
  return received?.includes(";") ? dateIn(received.slice(received.lastIndexOf(";") + 1).trim()) : undefined;
}

/** Only ids that are safe to write into the header of a reply. */
export function messageIdsIn(mime: Mime, key: string): string[] {
  const values = [mime.headers.get(key) ?? []].flat() as string[];
  return values.join(" ").match(MESSAGE_ID) ?? [];
}

/** What a message says of where it began. Anyone can write these headers, so they only say what to compare it with. */
export interface Clues {
  /** The ids of the written mails that it claims to be. */
  readonly ids: readonly string[];
  /** It has our own header, so it claims to be a run's even if its id is unknown here. */
  readonly byRun: boolean;
  readonly date?: string;
  /** The sender, before Gmail put its login in their place. */
  readonly originalFrom?: string;
}

const ID_HEADERS = [
  "message-id",
  "x-microsoft-original-message-id",
  "x-google-original-message-id",
  ID_HEADER.toLowerCase(),
];

export function cluesIn(mime: Mime): Clues {
  const first = (key: string): string => mime.lines.find((header) => header.key === key)?.line ?? "";
  const ids = ID_HEADERS.map((key) => headerValue(first(key)).replace("<", "").slice(0, 36)).filter(isUuid);
  const originalFrom = headerValue(first("x-google-original-from"));
  const address = originalFrom.slice(originalFrom.lastIndexOf("<") + 1).replace(">", "");
  return {
    ids,
    byRun: first(ID_HEADER.toLowerCase()) !== "",
    date: claimedDate(mime)?.toISOString(),
    originalFrom: address ? plainAddress({ name: "", address }) : undefined,
  };
}

export function shortened(references: readonly string[]): string[] {
  const distinct = [...new Set(references)];
  return distinct.toSpliced(1, Math.max(distinct.length - KEPT_REFERENCES, 0));
}
