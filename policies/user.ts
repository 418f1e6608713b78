import { domainOf, normaliseAddress, normaliseDomain } from "./addresses.ts";
import type { Call } from "./call.ts";
import { organisationOf } from "./providers.ts";

/** The user as rules see them. A shared provider's domain never counts as inside. */
export function describeUser(given: Pick<Call["user"], "address"> & Partial<Call["user"]>): Call["user"] {
  const address = normaliseAddress(given.address);
  const domains = given.domains?.map(normaliseDomain) ?? [domainOf(address)];
  const sharedProviders = given.sharedProviders?.map(normaliseDomain);
  const inside = domains.filter((domain) => organisationOf(domain, sharedProviders) !== undefined);
  return { address, domains: inside, sharedProviders };
}
