import { PatternTooLarge, patternLimits } from "./limits.ts";
import { type Meter, NONE } from "./program.ts";

/** The captures that the rest of a lookaround's body made, as a list that states on one path share. */
export interface Captured {
  readonly slot: number;
  readonly value: number;
  readonly rest: Captured | null;
}

interface Page {
  readonly number: number;
  readonly tried: Int32Array;
  /** For states inside a lookaround that lead to its end. */
  successes: (Captured | null | undefined)[] | undefined;
  bytes: number;
}

const PAGE_BITS = 11;
const PAGE_SIZE = 1 << PAGE_BITS;
const PAGE_BYTES = PAGE_SIZE / 8 + 320;
const SUCCESSES_BYTES = PAGE_SIZE * 8;
const CAPTURED_BYTES = 48;
const BYTES_PER_UNIT = 16;

/**
 * Which states have been tried, where a state is a row (a choice in the program) and a position. Pages are made on
 * first use, so the cost follows the states that a search reaches and not the size of the text or the pattern.
 */
export class Memo {
  /** Where the current attempt began. Pages before it are dropped when memory runs short. */
  start = 0;
  private readonly rows = new Map<number, Map<number, Page>>();
  private readonly recent: (Page | undefined)[] = [];
  private bytes = 0;
  private readonly uncharged: Meter;
  /** Where the latest match ended, and the rows tried there since, which stand in for the pages' marks. */
  private matchEnd = NONE;
  private readonly triedAtMatchEnd = new Set<number>();

  constructor(uncharged: Meter) {
    this.uncharged = uncharged;
  }

  /** Marks a state as tried, and says whether it already was. */
  visit(row: number, position: number): boolean {
    if (position === this.matchEnd) {
      const { size } = this.triedAtMatchEnd;
      return this.triedAtMatchEnd.add(row).size === size;
    }
    const { tried } = this.page(row, position);
    const index = (position & (PAGE_SIZE - 1)) >> 5;
    const word = tried[index] as number;
    const bit = 1 << (position & 31);
    tried[index] = word | bit;
    return (word & bit) !== 0;
  }

  /** Undefined if the state is not known to succeed. */
  success(row: number, position: number): Captured | null | undefined {
    return this.page(row, position).successes?.[position & (PAGE_SIZE - 1)];
  }

  recordSuccess(row: number, position: number, captured: Captured | null, newCaptures: number): void {
    const page = this.page(row, position);
    if (page.successes === undefined) {
      page.successes = new Array(PAGE_SIZE);
      this.grow(page, SUCCESSES_BYTES);
    }
    page.successes[position & (PAGE_SIZE - 1)] = captured;
    if (newCaptures > 0) this.grow(page, newCaptures * CAPTURED_BYTES);
  }

  /** The states on a match's own path did not fail, and the next search can meet those at its end again. */
  forget(matchEnd: number): void {
    this.matchEnd = matchEnd;
    if (this.triedAtMatchEnd.size > 0) this.triedAtMatchEnd.clear();
  }

  private page(row: number, position: number): Page {
    const number = position >> PAGE_BITS;
    const recent = this.recent[row];
    return recent?.number === number ? recent : this.turnTo(row, number);
  }

  private turnTo(row: number, number: number): Page {
    const pages = this.rows.get(row) ?? new Map<number, Page>();
    let page = pages.get(number);
    if (page === undefined) {
      page = { number, tried: new Int32Array(PAGE_SIZE / 32), successes: undefined, bytes: 0 };
      this.rows.set(row, pages.set(number, page));
      this.grow(page, PAGE_BYTES);
    }
    this.recent[row] = page;
    return page;
  }

  private grow(page: Page, bytes: number): void {
    page.bytes += bytes;
    this.bytes += bytes;
    this.uncharged.work += bytes / BYTES_PER_UNIT;
    if (this.bytes > patternLimits.memoBytes) this.dropPassedPages();
  }

  private dropPassedPages(): void {
    this.recent.length = 0;
    for (const pages of this.rows.values()) {
      for (const page of pages.values()) {
        if (page.number >= this.start >> PAGE_BITS) continue;
        pages.delete(page.number);
        this.bytes -= page.bytes;
      }
    }
    // Freeing only a little would bring the next sweep at once.
    if (this.bytes > patternLimits.memoBytes * 0.75) {
      throw new PatternTooLarge(`Matching this text needs more than ${patternLimits.memoBytes / 1e6} MB of memory`);
    }
  }
}
