/** The packs that ship. They are written on the public API, and have no power that another pack lacks. */
import type { Tool } from "../tools/index.ts";
import { contactsPack } from "./contacts/index.ts";
import type { ContactStore } from "./contacts/store.ts";
import { mailPack } from "./mail/index.ts";
import type { MailboxStore } from "./mail/store.ts";

export { contactsPack, mailPack };

/** One user's mail and contacts. */
export interface MailStore extends MailboxStore, ContactStore {}

export const builtinTools: readonly Tool[] = [...mailPack.tools, ...contactsPack.tools];
