/**
 * Web origins as principals. The policy judges a URL by its origin, and the tool then parses the same text with a
 * library of its own. So only a **plain** URL has an origin here: one in which every parser finds the same host.
 */

/** As a URL with no origin is shown. It is the web's own word for that, and no record is readable by it. */
export const NO_ORIGIN = "null";

export const LONGEST_URL = 8192;

/** No user name, no password, and no backslash or escape before the path. Punycode takes quadratic time, so a host is short. */
const PLAIN_START = /^https?:\/\/[^/?#\\@%]{1,300}(?:[/?#]|$)/i;
/** One parser drops these, and another stops at them. */
const DROPPED = /\p{Cc}|^[^/]*\/\/[^/?#]*\s/u;

/** The normal form: in lower case and punycode, with no final dot and no default port. Nothing, unless the URL is plain. */
export function originOf(url: unknown): string | undefined {
  if (typeof url !== "string" || url.length > LONGEST_URL || !PLAIN_START.test(url) || DROPPED.test(url))
    return undefined;
  return URL.parse(url)?.origin.replace(/\.(?=(?::\d+)?$)/, "");
}

export const isOrigin = (principal: string): boolean => originOf(principal) === principal;
