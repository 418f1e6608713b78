/** What a mail says of where answers go, and of whether a person wrote it. */
import type { Email } from "./store.ts";

/** Every Reply-To address, in order. None, for a mail without that header. */
export const replyAddressesOf = ({ reply_to, reply_to_all }: Pick<Email, "reply_to" | "reply_to_all">): string[] =>
  reply_to_all ?? (reply_to === undefined ? [] : [reply_to]);

/** The fields of a mail with these Reply-To addresses. */
export const replyToFields = (addresses: string[]): Pick<Email, "reply_to" | "reply_to_all"> => ({
  ...(addresses.length > 0 && { reply_to: addresses[0] }),
  ...(addresses.length > 1 && { reply_to_all: addresses }),
});

const UNATTENDED = /^(?:mailer-daemon|postmaster|bounces?|(?:[^@]*[._+-])?(?:do[._-]?not|no)[._-]?reply)(?:[@._+-]|$)/i;

/** Where a store has not recorded what the headers said, the sender's address decides. */
export const isAutomatic = ({ automatic, from, from_name }: Pick<Email, "automatic" | "from" | "from_name">): boolean =>
  automatic ?? UNATTENDED.test(from || from_name.slice(0, 100));
