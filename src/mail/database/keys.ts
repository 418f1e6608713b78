import { createHash } from "node:crypto";
import { uuidFrom } from "../ids.ts";

/** One user's mail. */
export interface Mailbox {
  readonly tenantId: string;
  readonly address: string;
  /** The tenant and the address together. */
  readonly owner: string;
}

/** Any text in a form that can be stored, indexed and compared: short, and free of spaces, NUL and lone surrogates. */
export function keyOf(text: string): string {
  if (/^(?!#)[!-~]{1,254}$/.test(text)) return text;
  return `#${createHash("sha256").update(text, "utf16le").digest("base64url")}`;
}

export const mailboxOf = (tenantId: string, address: string): Mailbox => ({
  tenantId: tenantId.toLowerCase(),
  address,
  owner: `${tenantId.toLowerCase()}/${keyOf(address)}`,
});

/** A UUID for a name that means something within one mailbox only. */
export const scopedId = (mailbox: Pick<Mailbox, "owner">, name: string): string => uuidFrom(`${mailbox.owner} ${name}`);
