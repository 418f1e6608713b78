import type { Readers } from "../../../interpreter/index.ts";
import { normalisePrincipal } from "../../../policies/addresses.ts";

const NOBODY: readonly string[] = [];
/** Longer lists are sorted in one go. */
const FEW = 8;

function withReader(readers: readonly string[], address: string): readonly string[] {
  let at = 0;
  while (at < readers.length && (readers[at] as string) < address) at++;
  return readers[at] === address ? readers : readers.toSpliced(at, 0, address);
}

/** Makes one run's lists of readers: normalised, sorted, with no repeats and without the user. */
export class ReaderLists {
  private readonly user: string;
  /** The list of each address alone. A mailbox has the same few addresses over and over. */
  private readonly singles = new Map<string, readonly string[]>();

  constructor(user: string) {
    this.user = user;
  }

  of(addresses: readonly string[]): Readers {
    if (addresses.length > FEW) return [...new Set(addresses.flatMap((given) => this.single(given)))].sort();
    let readers = NOBODY;
    for (const given of addresses) {
      const single = this.single(given);
      if (single.length > 0) readers = readers.length === 0 ? single : withReader(readers, single[0] as string);
    }
    return readers.length === 0 ? [] : readers;
  }

  private single(given: string): readonly string[] {
    let single = this.singles.get(given);
    if (single === undefined) {
      const address = normalisePrincipal(given);
      single = address === "" || address === this.user ? NOBODY : [address];
      this.singles.set(given, single);
    }
    return single;
  }
}
