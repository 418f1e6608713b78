/**
 * The mail addresses that a run's records hold, which may stay live where links are made inert. They come from the labels
 * of tool results and never from text, so the extractor cannot add one.
 *
 * It can still choose one. An outsider who puts a thousand addresses of their own in Cc, or writes from each of them,
 * could have the choice spell a secret. So steered text keeps fewer: those inside, and a correspondent's if the run has
 * met no other at that domain. A correspondent is a record's authenticated author, or a reader of a trusted record.
 */
import { getDomain } from "tldts";
import type { Labelling } from "../interpreter/index.ts";
import { domainOf, normaliseAddress } from "./addresses.ts";
import type { Work } from "./work.ts";

const STEPS_PER_ADDRESS = 10;

/** Subdomains cost an outsider nothing, so they count as one. */
const ownerOf = (address: string): string => getDomain(domainOf(address)) ?? domainOf(address);

const listed = (addresses: unknown): readonly unknown[] => (Array.isArray(addresses) ? addresses : []);

export class KnownAddresses {
  private readonly user: { readonly address: string; readonly domains: readonly string[] };
  /** Most runs never ask, so labels are read only when one does. */
  private readonly unread: Labelling[] = [];
  private readonly all = new Set<string>();
  private readonly correspondents = new Set<string>();
  private readonly correspondentsAt = new Map<string, number>();

  constructor(user: KnownAddresses["user"]) {
    this.user = user;
  }

  add(result: Labelling): void {
    this.unread.push(result);
  }

  /** Reads the results that were added. A list's shape is passed over: its readers can repeat a search's arguments. */
  *catchUp(): Work<void> {
    for (let labels = this.unread.pop(); labels !== undefined; labels = this.unread.pop()) {
      const { author, trusted, readers, members, items = [], fields } = labels;
      const count = this.noteAll(listed(readers), trusted === true) + this.noteAll(listed(members), trusted === true);
      if (author) this.note(author.address, author.authenticated);
      for (const inner of fields ? [...items, ...Object.values(fields)] : items) if (inner) this.unread.push(inner);
      yield STEPS_PER_ADDRESS * (1 + count) + items.length;
    }
  }

  has(address: string): boolean {
    return address === this.user.address || this.all.has(address);
  }

  /** Whether it may stay live in text where an outsider could have picked it by a secret. */
  hasForSteeredText(address: string): boolean {
    if (!this.has(address)) return false;
    if (address === this.user.address || this.user.domains.includes(domainOf(address))) return true;
    return this.correspondents.has(address) && this.correspondentsAt.get(ownerOf(address)) === 1;
  }

  /** Returns how many there are. */
  private noteAll(addresses: readonly unknown[], areCorrespondents: boolean): number {
    for (const address of addresses) if (typeof address === "string") this.note(address, areCorrespondents);
    return addresses.length;
  }

  private note(given: string, isCorrespondent: boolean): void {
    const address = this.all.has(given) ? given : normaliseAddress(given);
    this.all.add(address);
    if (!isCorrespondent || this.correspondents.has(address)) return;
    this.correspondents.add(address);
    const owner = ownerOf(address);
    this.correspondentsAt.set(owner, (this.correspondentsAt.get(owner) ?? 0) + 1);
  }
}
