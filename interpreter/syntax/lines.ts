const LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

/** Finds the line of a place in a plan. It is much cheaper than having the parser note that of every node. */
export class Lines {
  private readonly starts = [0];

  constructor(source: string) {
    for (LINE_BREAK.lastIndex = 0; LINE_BREAK.test(source); ) this.starts.push(LINE_BREAK.lastIndex);
  }

  /** Both count from 1. */
  lineOf({ start }: { readonly start: number }): number {
    let low = 0;
    let high = this.starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] as number) <= start) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  columnOf(node: { readonly start: number }): number {
    return node.start - (this.starts[this.lineOf(node) - 1] as number) + 1;
  }
}
