/** The headers by which programs and lists mark their mail (RFC 3834, 2369 and 8058), and their common forerunners. */
import type { Email } from "../../packs/mail/store.ts";
import { headerValues, type Mime } from "./mime.ts";

const ANY = /^/;
const MARKS: Readonly<Record<string, RegExp>> = {
  "auto-submitted": /^(?!no\b)./i,
  precedence: /^(bulk|list|junk|auto.reply)/i,
  "list-id": ANY,
  "list-post": ANY,
  "list-unsubscribe": ANY,
  "mailing-list": ANY,
  "return-path": /^< ?>/,
  "content-type": /^multipart\/report/i,
  "x-failed-recipients": ANY,
  "x-autoreply": ANY,
  "x-autorespond": ANY,
  "x-auto-response-suppress": /^all\b/i,
};

export const isMarkedAutomatic = (mime: Mime): boolean =>
  Object.entries(MARKS).some(([key, mark]) => headerValues(mime.lines, key).some((value) => mark.test(value)));

const MOST_TARGETS = 8;

/** Of two such headers, the sender may have signed one and someone else added the other, so neither counts. */
function onlyValue(mime: Mime, key: string): string {
  const [value = "", ...others] = headerValues(mime.lines, key);
  return others.length === 0 ? value : "";
}

export function unsubscribingIn(mime: Mime): Pick<Email, "list_unsubscribe" | "list_unsubscribe_post"> {
  // Folding can put spaces inside a target.
  const bracketed = onlyValue(mime, "list-unsubscribe").replaceAll(" ", "");
  const targets = bracketed.match(/(?<=<)(?:https?|mailto):[!-;=?-~]{1,2000}(?=>)/gi)?.slice(0, MOST_TARGETS);
  if (!targets) return {};
  const oneClick = /^List-Unsubscribe ?= ?One-Click$/i.test(onlyValue(mime, "list-unsubscribe-post"));
  return { list_unsubscribe: targets, ...(oneClick && { list_unsubscribe_post: true }) };
}
