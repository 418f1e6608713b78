import { randomBytes } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readAttachedFile } from "../../src/mail/attachments.ts";
import { docxText } from "../../src/mail/parse/docx.ts";
import { parseMail } from "../../src/mail/parse/index.ts";
import { xlsxText } from "../../src/mail/parse/xlsx.ts";
import { eml, file, multipart } from "./messages.ts";

const zip = (parts: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
const run = (text: string, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const cell = (text: string, look = "") => `<w:tc><w:tcPr>${look}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
const docx = (body: string, others = {}) =>
  zip({ "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`, ...others });

const xlsx = (rows: string, strings = "") =>
  zip({
    "xl/workbook.xml": `<workbook><sheets><sheet name="Q&amp;1" r:id="a"/><sheet name="Old" state="hidden" r:id="b"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<R><Relationship Id="a" Target="/xl/worksheets/s.xml"/></R>`,
    "xl/sharedStrings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<s><numFmt numFmtId="164" formatCode="0.00 &quot;days&quot;"/><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs>${[0, 14, 9, 20, 164].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></s>`,
    "xl/worksheets/s.xml": `<x:worksheet><x:sheetData>${rows}</x:sheetData></x:worksheet>`,
  });

test("a Word document is read as it is shown", () => {
  const body = `<w:p>${run("Pay $9")}${run("50", '<w:vertAlign w:val="superscript"/>')}${run("x", "<w:vanish/>")}
    <w:del>${run("never")}</w:del><w:ins>${run(" &lt;now&gt; ")}</w:ins><w:hyperlink r:id="l">${run("here")}</w:hyperlink></w:p>
    <w:tbl><w:tr>${cell("A")}${cell("")}${cell("1")}</w:tr><w:tr>${cell("Sum", '<w:gridSpan w:val="2"/>')}${cell("1")}</w:tr></w:tbl>`;
  const others = {
    "word/_rels/document.xml.rels": '<R><Relationship Id="l" Target="https://far.example"/></R>',
    "word/footnotes.xml": `<w:footnotes><w:p>${run("Net.")}</w:p></w:footnotes>`,
  };
  expect(docxText(docx(body, others))).toBe("Pay $9^50 <now> here <https://far.example>\nA | | 1\nSum | | 1\n\nNet.");
});

test("a workbook keeps its columns, and shows dates as dates", () => {
  const rows = `<row><c t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>a, "b"</t></is></c></row><row><c r="A2" s="1"/></row>
    <row><c r="B3" s="1"><v>46023</v></c><c s="2"><v>0.07</v></c><c s="3"><v>0.75</v></c></row>
    <row><c s="4"><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="b"><v>1</v></c></row>`;
  expect(xlsxText(xlsx(rows, "<si><r><t>It</t></r><r><t>em</t></r><rPh><t>x</t></rPh></si>"))).toBe(
    'Sheet: Q&1\nItem,,"a, ""b""",\n,2026-01-01,7%,18:00:00\n0.3,TRUE,,',
  );
});

test("a document is known by its name, and read in a process of its own", async () => {
  const attached = file("application/zip", "A.DOCX", docx(`<w:p>${run("Hi")}</w:p>`));
  const { files } = await parseMail(eml({ content: multipart("mixed", attached) }));
  expect(await readAttachedFile(files[0])).toBe("Hi");
});

test("a document that unpacks too far, understates its size or is no archive is refused", () => {
  const declaring = (size: number) => {
    const archive = docx(`<w:p>${run(randomBytes(200_000).toString("hex"))}</w:p>`);
    archive.writeUInt32LE(size, archive.indexOf("PK\x01\x02") + 24);
    return archive;
  };
  expect(() => docxText(declaring(101 * 2 ** 20))).toThrow("more than 100 MB");
  expect(() => docxText(declaring(200))).toThrow("damaged");
  expect(() => docxText(Buffer.from("x"))).toThrow("damaged");
  const repeated = xlsx('<row><c t="s"><v>0</v></c></row>'.repeat(1100), `<si><t>${"a".repeat(100_000)}</t></si>`);
  expect(() => xlsxText(repeated)).toThrow("more than 100 MB");
});
