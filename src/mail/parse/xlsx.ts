/** A workbook as text: each visible sheet as CSV under its name, with the values that its formulas last gave. */
import { type Attributes, damaged, MOST_UNPACKED_BYTES, OfficePackage, tooLargeUnpacked } from "./office-package.ts";

/** A cell holds a number, and only its format says that it is a date. */
type Format = "date" | "time" | "duration" | "percent" | "number";

/** ECMA-376 part 1, 18.8.30. */
function builtInCode(id: number): string {
  if (id === 9 || id === 10) return "0%";
  if (id === 46) return "[h]:mm";
  if ((id >= 18 && id <= 21) || id === 45 || id === 47) return "h:mm";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "d/m/y" : "0";
}

function formatOf(code: string): Format {
  if (/\[(h+|m+|s+)\]/i.test(code)) return "duration";
  const bare = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  if (/[dy]|mmm/i.test(bare)) return "date";
  if (/[hs]/i.test(bare)) return "time";
  return bare.includes("%") ? "percent" : "number";
}

/** By the index that a cell gives as its style. */
function formatsIn(book: OfficePackage): Format[] {
  const codes = new Map<string | undefined, string>();
  const formats: Format[] = [];
  let ofCells = false;
  book.read("xl/styles.xml", {
    open(name, { numFmtId, formatCode = "" }) {
      if (name === "numFmt") codes.set(numFmtId, formatCode.slice(0, 255));
      if (name === "cellXfs") ofCells = true;
      if (name === "xf" && ofCells) formats.push(formatOf(codes.get(numFmtId) ?? builtInCode(Number(numFmtId))));
    },
  });
  return formats;
}

function sharedStringsIn(book: OfficePackage): string[] {
  const strings: string[] = [];
  let isReadingAid = false;
  book.read("xl/sharedStrings.xml", {
    open(name) {
      if (name === "si") strings.push("");
      if (name === "si" || name === "rPh") isReadingAid = name === "rPh";
    },
    text(text, element) {
      if (element === "t" && !isReadingAid) strings[strings.length - 1] += text;
    },
  });
  return strings;
}

const DAY_SECONDS = 86_400;

function numberText(number: number, format: Format | undefined, epoch: number): string {
  // A spreadsheet shows 15 digits, and stores 0.1 + 0.2 with 17.
  const shown = (value: number): string => String(Number(value.toPrecision(15)));
  if (format === "percent") return `${shown(number * 100)}%`;
  if (!format || format === "number" || !(number >= 0 && number < 2_900_000)) return shown(number);
  const seconds = Math.round(number * DAY_SECONDS);
  const [day, time = ""] = new Date(epoch + seconds * 1000).toISOString().slice(0, 19).split("T");
  if (format === "duration") return Math.floor(seconds / 3600) + time.slice(2);
  if (format === "time" && number < 1) return time;
  return time === "00:00:00" ? `${day}` : `${day} ${time}`;
}

/** `C7` is in column 2. */
const columnOf = (reference: string): number =>
  [...(/^[A-Z]{1,3}/.exec(reference)?.[0] ?? "A")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

const csvField = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

type CellText = (cell: Attributes, stored: string) => string;

/** The rows that hold anything. `spend` is told of all the text, since one shared string can fill every cell. */
function csvOf(book: OfficePackage, part: string, cellText: CellText, spend: (length: number) => void): string {
  const rows: { line: string; lastColumn: number }[] = [];
  let row = { line: "", lastColumn: 0 };
  let cell: Attributes = {};
  let column = -1;
  let stored = "";
  book.read(part, {
    open(name, attributes) {
      if (name === "row") [row, column] = [{ line: "", lastColumn: 0 }, -1];
      if (name === "c") [cell, stored, column] = [attributes, "", attributes.r ? columnOf(attributes.r) : column + 1];
    },
    text(text, element) {
      if (element === "v" || element === "t") stored += text;
    },
    close(name) {
      if (name === "row" && row.line !== "") rows.push(row);
      if (name !== "c" || stored === "") return;
      if (column < row.lastColumn) throw damaged();
      const field = ",".repeat(column - row.lastColumn) + csvField(cellText(cell, stored));
      spend(field.length);
      row = { line: row.line + field, lastColumn: column };
    },
  });
  const lastColumn = rows.reduce((last, each) => Math.max(last, each.lastColumn), 0);
  spend(rows.reduce((sum, each) => sum + lastColumn - each.lastColumn, 0));
  return rows.map((each) => each.line + ",".repeat(lastColumn - each.lastColumn)).join("\n");
}

export function xlsxText(content: Buffer): string {
  const book = new OfficePackage(content, /^xl\/((_rels\/)?workbook|styles|sharedStrings|worksheets\/[^/]+)\.xml/);
  const sheets: Attributes[] = [];
  let epoch = Date.UTC(1899, 11, 30);
  book.read("xl/workbook.xml", {
    open(name, attributes) {
      if (name === "sheet" && (attributes.state ?? "visible") === "visible") sheets.push(attributes);
      if (name === "workbookPr" && /^(1|true)$/.test(attributes.date1904 ?? "")) epoch = Date.UTC(1904, 0, 1);
    },
  });
  if (sheets.length === 0) throw damaged();
  const [formats, strings, parts] = [formatsIn(book), sharedStringsIn(book), book.targetsOf("xl/workbook.xml")];
  const cellText: CellText = ({ t: type = "n", s: style = "0" }, stored) => {
    if (type === "s") return strings[Number(stored)] ?? "";
    if (type === "b") return stored === "1" ? "TRUE" : "FALSE";
    return type === "n" ? numberText(Number(stored), formats[Number(style)], epoch) : stored;
  };
  let length = 0;
  const spend = (more: number): void => {
    length += more;
    if (length > MOST_UNPACKED_BYTES) throw tooLargeUnpacked();
  };
  const partOf = (id: string | undefined): string => `xl/${parts.get(id)?.replace(/^\/?xl\//, "")}`;
  return sheets
    .map(({ name, id }) => `Sheet: ${name}\n${csvOf(book, partOf(id), cellText, spend)}`.trim())
    .join("\n\n");
}
