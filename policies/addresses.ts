import { originOf } from "./origins.ts";

const LOCAL_PART = /^[\p{L}\p{N}\p{M}#$&'*+/=?^_`{|}~.-]{1,64}$/u;
const DOMAIN = /^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$/;
const ALREADY_NORMAL = /^[a-z0-9._+-]+@[a-z0-9.-]*[a-z0-9]$/;
const LONGEST_ADDRESS = 254;
/** Longer text is no domain, and punycode takes quadratic time. */
const LONGEST_DOMAIN = 1000;

/** Lower case, with no final dot, and in punycode. Text that is no domain comes back in lower case. */
export function normaliseDomain(text: string): string {
  const domain = text.trim().toLowerCase().replace(/\.$/, "");
  const international = domain.length <= LONGEST_DOMAIN && /[^ -~]/.test(domain) && !/[\s/\\?#@:%[\]]/.test(domain);
  return international && URL.canParse(`http://${domain}`) ? new URL(`http://${domain}`).hostname : domain;
}

/** The form in which addresses are compared and delivered to. Text that is no address stays one that fails `isAddress`. */
export function normaliseAddress(text: string): string {
  if (ALREADY_NORMAL.test(text)) return text;
  const address = (/^[^<>@,;]*<([^<>]*)>\s*$/.exec(text)?.[1] ?? text).trim();
  const at = address.lastIndexOf("@");
  // Only ASCII is folded: elsewhere, lower-casing maps distinct mailboxes (the Kelvin sign and K) to one.
  const local = address.slice(0, at + 1).replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return local + normaliseDomain(address.slice(at + 1));
}

/** Whether normalised text is exactly one mailbox, with no quoting and no `%` or `!` route through another host. */
export function isAddress(address: string): boolean {
  const at = address.lastIndexOf("@");
  if (at < 0 || address.length > LONGEST_ADDRESS) return false;
  return LOCAL_PART.test(address.slice(0, at)) && DOMAIN.test(address.slice(at + 1));
}

/** The normal form of an account in some service. */
export const accountIn = (service: string, account: string): string =>
  `${service}:${account}`.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** A reader or a member as a tool gives it: a mail address, an origin, or an account such as `github:octo`. */
export function normalisePrincipal(text: string): string {
  const [, service, account] = /^([A-Za-z][\w-]*):([^<>]*)$/.exec(text) ?? [];
  if (service === undefined) return normaliseAddress(text);
  return originOf(text) ?? accountIn(service, (account as string).trim());
}

export const domainOf = (address: string): string => address.slice(address.lastIndexOf("@") + 1);
