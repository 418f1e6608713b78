/** A Word document as text. It is rewritten as HTML, so that its tables, links and superscripts read like a mail's. */
import { escaped, htmlToVisibleText } from "./html.ts";
import { type Attributes, damaged, OfficePackage } from "./office-package.ts";

const TAGS = new Map(Object.entries({ p: "div", tbl: "table", tr: "tr", hyperlink: "a" }));
const CHARACTERS = new Map(Object.entries({ br: "<br>", cr: "<br>", tab: " ", noBreakHyphen: "-", numPr: "* " }));
/** Tracked changes leave what was there before, and a drawing has a second copy for older programs. */
const NOT_SHOWN = /^(del|moveFrom|Fallback|\w+PrChange)$/;

const isOn = ({ val }: Attributes): boolean => !/^(0|false|off)$/.test(val ?? "");

function styleOf(name: string, attributes: Attributes): string | undefined {
  if (name === "vanish" && isOn(attributes)) return "display:none";
  if (/^d?strike$/.test(name) && isOn(attributes)) return "text-decoration:line-through";
  return name === "vertAlign" ? `vertical-align:${escaped(attributes.val?.replace("script", "") ?? "")}` : undefined;
}

function htmlOf(document: OfficePackage, part: string): string {
  const links = document.targetsOf(part);
  let html = "";
  let styles: string[] = [];
  let hiddenDepth = 0;
  const emptyCells = (count: number): string => `<td colspan="${count}"></td>`;
  /** For each open cell, how many columns it covers beyond its first. */
  const covered: number[] = [];
  document.read(part, {
    open(name, attributes) {
      if (hiddenDepth > 0 || NOT_SHOWN.test(name)) hiddenDepth += 1;
      if (hiddenDepth > 0) return;
      const style = styleOf(name, attributes);
      if (style) styles.push(style);
      else if (name === "r") styles = [];
      else if (name === "tc") {
        covered.push(0);
        html += "<td>";
      } else if (name === "gridSpan") covered.splice(-1, 1, Number(attributes.val) - 1);
      else if (name === "gridBefore" && Number(attributes.val) > 0) html += emptyCells(Number(attributes.val));
      else if (name === "hyperlink") html += `<a href="${escaped(links.get(attributes.id) ?? "")}">`;
      else if (name === "t" && styles.length > 0) html += `<span style="${styles.join(";")}">`;
      else html += TAGS.has(name) ? `<${TAGS.get(name)}>` : (CHARACTERS.get(name) ?? "");
    },
    text(text, element) {
      if (hiddenDepth === 0 && element === "t") html += escaped(text);
    },
    close(name) {
      if (hiddenDepth > 0) hiddenDepth -= 1;
      else if (name === "t" && styles.length > 0) html += "</span>";
      else if (name === "tc") {
        const count = covered.pop() ?? 0;
        html += `</td>${count > 0 ? emptyCells(count) : ""}`;
      } else if (TAGS.has(name)) html += `</${TAGS.get(name)}>`;
    },
  });
  return html;
}

export function docxText(content: Buffer): string {
  const document = new OfficePackage(content, /^word\/(_rels\/)?(document|header|footer|footnotes|endnotes)\d*\.xml/);
  const [main] = document.names(/^word\/document\d*\.xml$/);
  if (!main) throw damaged();
  const parts = [...document.names(/^word\/header/), main, ...document.names(/^word\/(foot|end)/)];
  const texts = parts.map((part) => htmlToVisibleText(htmlOf(document, part)).trim());
  return [...new Set(texts)].filter((text) => text !== "").join("\n\n");
}
