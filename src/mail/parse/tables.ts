/** Table rows as lines in which each value keeps its column: `Row A | | 450`. */
import type { DomNode, FormatCallback } from "html-to-text";

/** A span takes a few bytes to write, and each column that it covers costs output in every row. */
const MOST_SPANNED = 32;
/** A lone cell that is longer than this is a page's content between two spacers, and no value. */
const LONGEST_LONE_VALUE = 40;

const spanOf = (given: string | undefined): number => Math.max(Number.parseInt(given ?? "", 10) || 1, 1);

/** Follows `colspan` and `rowspan` through one table. */
export class Grid {
  private row = 0;
  private column = 0;
  private width = 0;
  /** For each column, the first row that no cell from above reaches into. */
  private readonly freeFrom: number[] = [];

  startRow(): void {
    this.row += 1;
    this.column = 0;
    this.width = 0;
  }

  /** Places the row's next cell, and gives how many columns before it are covered by spans. */
  place({ colspan, rowspan }: Record<string, string>): number {
    const expected = this.width;
    while ((this.freeFrom[this.column] ?? 0) > this.row) this.column += 1;
    const start = this.column;
    this.column += start < MOST_SPANNED ? Math.min(spanOf(colspan), MOST_SPANNED) : 1;
    for (let at = start; at < Math.min(this.column, MOST_SPANNED); at += 1)
      this.freeFrom[at] = this.row + spanOf(rowspan);
    this.width = start + 1;
    return start - expected;
  }
}

const holdsRow = ({ children = [] }: DomNode): boolean => children.some((each) => each.name === "tr" || holdsRow(each));
const textLength = ({ data = "", children = [] }: DomNode): number =>
  children.reduce((sum, child) => sum + textLength(child), data.trim().length);
const coveredBefore = (cell: DomNode): number => Number(cell.attribs?.["data-covered"] ?? 0);

const rowCounts = new WeakMap<DomNode, number>();

function hasSeveralRows(table: DomNode | undefined): boolean {
  if (!table) return false;
  if (!rowCounts.has(table)) rowCounts.set(table, table.children.filter(({ name }) => name === "tr").length);
  return rowCounts.get(table) !== 1;
}

/** Mail also uses tables to lay out a page. Those rows hold further tables, or one long cell. */
function holdsValues(row: DomNode): boolean {
  if (holdsRow(row)) return false;
  const [first, ...others] = row.children.map(textLength).filter((length) => length > 0);
  if (first === undefined || others.length > 0) return first !== undefined;
  const cells = row.children.filter(({ name }) => name === "td" || name === "th");
  return hasSeveralRows(row.parent) && first <= LONGEST_LONE_VALUE && (cells.length > 1 || cells.some(coveredBefore));
}

export const formatRow: FormatCallback = (row, walk, builder) => {
  const asLine = holdsValues(row);
  let cells = 0;
  builder.openBlock({ leadingLineBreaks: 1 });
  for (const child of row.children) {
    const isCell = child.name === "td" || child.name === "th";
    if (asLine && isCell) builder.addInline(" | ".repeat(Math.min(cells++, 1) + coveredBefore(child)));
    walk([child], builder);
  }
  const blockTransform = asLine ? (text: string): string => text.replace(/\s+/g, " ").trim() : undefined;
  builder.closeBlock({ trailingLineBreaks: 1, blockTransform });
};
