/** Chooses which parts of a message are its body, and which are attachments. */
import libmime from "libmime";
import type { AttachmentStream } from "mailparser";
import { decodeText } from "./charsets.ts";
import { htmlToVisibleText } from "./html.ts";
import { invitationText } from "./invitation.ts";
import type { Mime, Part } from "./mime.ts";
import { withoutTagCharacters } from "./tag-characters.ts";

export interface AttachedFile {
  readonly filename: string;
  readonly contentType: string;
  readonly charset?: string;
  /** By which the mail's HTML shows it. */
  readonly contentId?: string;
  readonly content: Buffer;
}

/** Nothing, for a file that is not text. */
export function textOfFile(file: Omit<AttachedFile, "filename">): string | undefined {
  const { contentType, content, charset } = file;
  const textual = /^text\/|^application\/(json|xml|csv|ics)$|\+(json|xml)$|^message\/.*(status|notification|report)$/;
  if (!textual.test(contentType)) return undefined;
  const text = decodeText(content, charset, /html|xml/.test(contentType)).replaceAll("\r\n", "\n");
  if (/^text\/calendar$|^application\/ics$/.test(contentType)) return invitationText(text);
  return /html/.test(contentType) ? htmlToVisibleText(text) : text;
}

const BODY_TYPES = new Set(["text/plain", "text/html", "message/delivery-status"]);

function fileOf({ leaves }: Mime, { headers, node }: Part): (AttachedFile & { readonly inline: boolean }) | undefined {
  const { about, content } = leaves.get(headers) ?? {};
  if (!about || !content) return undefined;
  const inline = (about.contentDisposition ?? "inline") === "inline";
  return {
    filename: about.filename ?? "",
    contentType: typeOf(about),
    charset: node.charset || undefined,
    contentId: about.cid,
    content,
    inline,
  };
}

const isBody = ({ inline, filename, contentType }: NonNullable<ReturnType<typeof fileOf>>): boolean =>
  inline && filename === "" && BODY_TYPES.has(contentType);

const leavesOf = (part: Part): Part[] => (part.children.length > 0 ? part.children.flatMap(leavesOf) : [part]);
const hasHtml = (part: Part): boolean => part.contentType === "text/html" || part.children.some(hasHtml);

interface Passage {
  readonly text: string;
  readonly html?: string;
}

function passageOf({ contentType, content, charset }: AttachedFile, { node }: Part): Passage {
  const decoded = decodeText(content, charset, contentType === "text/html");
  if (contentType === "text/html")
    return { text: withoutTagCharacters(htmlToVisibleText(decoded)).trim(), html: decoded };
  const text = node.flowed ? libmime.decodeFlowed(decoded, node.delSp) : decoded;
  return { text: withoutTagCharacters(text.replaceAll("\r\n", "\n")).trim() };
}

const LONGEST_CAPTIONS = 1000;

/** The words of such a mail are in its pictures, so the plain alternative is the only place to read them. */
const isOnlyPictures = ({ text, html }: Passage): boolean =>
  html !== undefined &&
  text.length < LONGEST_CAPTIONS &&
  /<img/i.test(html) &&
  htmlToVisibleText(html.replace(/<\/?(?:img|a)\b[^<>]*>/gi, "")).trim() === "";

/** Of alternatives, a mail program shows the HTML one. */
function passagesOf(mime: Mime, part: Part): Passage[] {
  const file = fileOf(mime, part);
  if (file) return isBody(file) ? [passageOf(file, part)].filter(({ text }) => text !== "") : [];
  if (part.contentType !== "multipart/alternative") return part.children.flatMap((child) => passagesOf(mime, child));
  let fallback: Passage[] = [];
  for (const child of part.children.toReversed().sort((a, b) => Number(hasHtml(b)) - Number(hasHtml(a)))) {
    const passages = passagesOf(mime, child);
    if (!passages.every(isOnlyPictures)) return passages;
    if (fallback.length === 0) fallback = passages;
  }
  return fallback;
}

/** A plan asks for an attachment by name, so each needs one of its own. */
function withDistinctNames(files: readonly AttachedFile[]): AttachedFile[] {
  const taken = new Set<string>();
  return files.map((file) => {
    const wanted = withoutTagCharacters(file.filename) || `attachment.${libmime.detectExtension(file.contentType)}`;
    let filename = wanted;
    for (let copy = 2; taken.has(filename); copy += 1) filename = wanted.replace(/(\.\w{1,8})?$/, ` (${copy})$1`);
    taken.add(filename);
    return { ...file, filename };
  });
}

/** Windows labels a CSV file as a spreadsheet, and some programs have names of their own for documents. */
function typeOf({ contentType, filename = "" }: AttachmentStream): string {
  const named = /\.(csv|pdf|docx|xlsx|ics)$/i.test(filename) && contentType.startsWith("application/");
  if (named) return libmime.detectMimeType(filename.toLowerCase());
  // The standard's default for a type that is missing or malformed.
  return /\//.test(contentType) ? contentType : "text/plain";
}

export interface Content {
  readonly body: string;
  /** The markup that `body` was read from, if any was. */
  readonly html?: string;
  readonly files: AttachedFile[];
}

/** `unparsed` is what follows the headers, for a multipart message in which no part can be found. */
export function contentOf(mime: Mime, unparsed: Buffer): Content {
  const passages = passagesOf(mime, mime.root);
  const others = leavesOf(mime.root)
    .flatMap((part) => fileOf(mime, part) ?? [])
    .filter((file) => !isBody(file));
  // Such as an invitation that is only a calendar part, or a text to which its program gave a name.
  for (const file of others.filter(
    ({ inline, filename, contentType }) => inline && (!filename || BODY_TYPES.has(contentType)),
  )) {
    const text = passages.length === 0 ? withoutTagCharacters(textOfFile(file) ?? "").trim() : "";
    if (text !== "") passages.push({ text });
  }
  if (mime.root.contentType.startsWith("multipart/") && mime.root.children.length === 0) {
    passages.push({
      text: withoutTagCharacters(textOfFile({ contentType: "text/plain", content: unparsed }) ?? "").trim(),
    });
  }
  return {
    body: passages.map(({ text }) => text).join("\n\n"),
    html: passages.flatMap(({ html }) => html ?? []).join("\n") || undefined,
    files: withDistinctNames(others.map(({ inline, ...file }) => file)),
  };
}
