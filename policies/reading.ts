import type { Readers } from "../interpreter/index.ts";
import type { Recipient } from "./call.ts";

/** Whether a recipient is among these readers. The user always is, and a colleague reads what their sender reads. */
export function canRead(recipient: Recipient, { readers }: { readonly readers: Readers }): boolean {
  if (recipient.isUser || readers === "public") return true;
  return [recipient.principal, ...recipient.colleagueOf].some((address) => readers.includes(address));
}
