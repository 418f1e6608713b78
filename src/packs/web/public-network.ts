/**
 * Keeps requests off the network that this process runs in. Whoever owns a name says which address it has, and can say
 * otherwise a moment later. So the check is made as the socket connects, on the very addresses that it will try.
 */
import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { buildConnector } from "undici";
import { webError } from "./errors.ts";

/** Outside this range, an IPv6 address is local, reserved, or an IPv4 address in disguise. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure's host agent, which has a public address but is reached only from inside. */
const HOST_AGENT = "168.63.129.16";

export function isPublicAddress(text: string): boolean {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  return (
    address.range() === "unicast" && (address.kind() === "ipv4" ? text !== HOST_AGENT : address.match(GLOBAL_IPV6))
  );
}

/** Refuses a name if any of its addresses is not public. */
export const publicLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, { ...options, all: true }, (error, found) => {
    const first = found?.[0];
    if (error || !first) done(error ?? webError("unreachable"), []);
    else if (!found.every(({ address }) => isPublicAddress(address))) done(webError("private-address"), []);
    else if (options.all) done(null, found);
    else done(null, first.address, first.family);
  });

export function publicConnector(): buildConnector.connector {
  const connect = buildConnector({ lookup: publicLookup });
  // A socket looks up only what is not an address already.
  return (target, done) =>
    isIP(target.hostname) !== 0 && !isPublicAddress(target.hostname)
      ? done(webError("private-address"), null)
      : connect(target, done);
}
