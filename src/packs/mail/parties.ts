/** What `from` and `to` mean in a search, in every store. */

/** A `from` or `to` filter is a whole address, or a domain with or without its `@`. This is its common form: an address's ending. */
export const partyOf = (filter: string): string => (filter.includes("@") ? filter : `@${filter}`);

/** Anything else is a name. */
export const isAddressOrDomain = (filter: string): boolean =>
  filter.includes("@") || /^[^\s.]+(\.[^\s.]+)+$/.test(filter);

export function isParty(address: string, party: string): boolean {
  return party.startsWith("@") ? address.endsWith(party) : address === party;
}
