/** Runs mailparser, which takes a message apart and undoes its transfer encodings. */
import { isUtf8 } from "node:buffer";
import { finished } from "node:stream/promises";
import libmime from "libmime";
import { type AttachmentStream, type HeaderLines, type Headers, MailParser, type MessageText } from "mailparser";
import { BadMailError } from "../errors.ts";
import { decodeText } from "./charsets.ts";

/** A node of mailparser's own tree. */
export interface Part {
  readonly contentType: string;
  readonly headers: Headers;
  readonly children: readonly Part[];
  readonly node: { readonly charset: string | false; readonly flowed: boolean; readonly delSp: boolean };
}

export interface Leaf {
  readonly about: AttachmentStream;
  readonly content: Buffer;
}

export interface Mime {
  readonly headers: Headers;
  readonly lines: HeaderLines;
  readonly root: Part;
  /** The parts that have content, by their `headers`. */
  readonly leaves: ReadonlyMap<Headers, Leaf>;
}

/**
 * mailparser's `text` result is the plain alternative, whatever that says, and it reads what has no declared charset as
 * UTF-8. So it is made to hand over every part as bytes, and the body is chosen from its tree. These members are not
 * in its published types, which is why its version is pinned.
 */
interface Internals {
  readonly tree: Part;
  textTypes: string[];
  processHeaders(lines: HeaderLines): Headers;
}

const UTF7_WORD = /=\?(?:unicode-1-1-)?utf-7\?[bq]\?[^?\s]{0,1000}\?=/gi;

/** The subject and the sender in UTF-8. A header has no way to declare its raw bytes, so they are taken to be like the body's. */
function inUtf8(lines: HeaderLines): HeaderLines {
  const declared = /charset="?(?!utf)([\w-]+)/i.exec(lines.find(({ key }) => key === "content-type")?.line ?? "")?.[1];
  const firsts = ["subject", "from"].map((name) => lines.findIndex(({ key }) => key === name));
  return lines.map(({ key, line }, index) => {
    if (!firsts.includes(index)) return { key, line };
    const bytes = Buffer.from(line, "latin1");
    const readable = isUtf8(bytes) ? line : Buffer.from(decodeText(bytes, declared)).toString("latin1");
    const recoded = (word: string): string =>
      libmime.encodeWord(decodeText(Buffer.from(libmime.decodeWords(word)), "utf-7"), "B");
    return { key, line: readable.replace(UTF7_WORD, recoded) };
  });
}

const SLICE_BYTES = 64 * 1024;
const OPTIONS = {
  // Keeps an attached mail an attachment. Inlined, its words would pass for this sender's.
  ignoreEmbedded: true,
  skipHtmlToText: true,
  skipTextToHtml: true,
  checksumAlgo: false,
} as const;

export async function readMime(bytes: Buffer): Promise<Mime> {
  const parser = new MailParser(OPTIONS);
  const internals = parser as unknown as Internals;
  const processHeaders = internals.processHeaders.bind(parser);
  internals.processHeaders = (lines) => processHeaders(internals.tree ? lines : inUtf8(lines));
  internals.textTypes = [];
  const leaves = new Map<Headers, Leaf>();
  parser.on("data", (about: AttachmentStream | MessageText) => {
    if (about.type !== "attachment") return;
    const chunks: Buffer[] = [];
    about.content.on("data", (chunk) => chunks.push(chunk));
    about.content.on("error", (error) => parser.destroy(error));
    about.content.on("end", () => {
      leaves.set(about.headers, { about, content: Buffer.concat(chunks) });
      about.release?.();
    });
  });
  // The decoders make several copies of whatever they are given at once.
  for (let start = 0; start < bytes.length; start += SLICE_BYTES)
    parser.write(bytes.subarray(start, start + SLICE_BYTES));
  parser.end();
  await finished(parser).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EMAXLEN" ? "has over 1,000 parts or over 1 MB of headers" : "cannot be decoded";
    throw new BadMailError("malformed", `The message ${cause}.`);
  });
  return { headers: parser.headers || new Map(), lines: parser.headerLines || [], root: internals.tree, leaves };
}

/** The undecoded values of a header, from the top down. */
export function headerValues(lines: HeaderLines, key: string): string[] {
  return lines.filter((header) => header.key === key).map(({ line }) => headerValue(line));
}

export const headerValue = (line: string): string =>
  line
    .slice(line.indexOf(":") + 1)
    .replace(/\s+/g, " ")
    .trim();

/** A header's value without its (comments) and with its "quoted strings" emptied, or nothing if one is left open. */
export function withoutComments(value: string): string | undefined {
  let bare = "";
  let depth = 0;
  let quoted = false;
  for (const [token] of value.matchAll(/\\.?|[()"]|[^\\()"]+/gs)) {
    if (token === '"' && depth === 0) quoted = !quoted;
    else if (quoted) continue;
    else if (token === "(") depth += 1;
    else if (token === ")") {
      if (depth === 0) return undefined;
      depth -= 1;
      if (depth === 0) bare += " ";
    } else if (depth === 0) bare += token;
  }
  return depth === 0 && !quoted ? bare : undefined;
}
