/**
 * A forwarded mail's HTML. It goes as a file of its own, and not under the user's note: in one document, its styles could
 * hide the note, or tell their writer which letters are in it by the fonts that they load.
 */
import type { AttachedFile } from "../parse/content.ts";

/** A mail can refer to one large picture any number of times. Past this, a picture is only among the attachments. */
const MOST_EMBEDDED_BYTES = 10 * 2 ** 20;

function withPictures(html: string, files: readonly AttachedFile[]): string {
  const pictures = new Map(files.map((file) => [file.contentId, file]));
  let room = MOST_EMBEDDED_BYTES;
  return html.replace(/\bcid:([^\s"'<>)]+)/gi, (reference, id: string) => {
    const picture = pictures.get(id) ?? pictures.get(id.replaceAll("%40", "@"));
    if (!picture || !/^image\/[\w.+-]+$/.test(picture.contentType) || picture.content.length > room) return reference;
    room -= picture.content.length;
    return `data:${picture.contentType};base64,${picture.content.toString("base64")}`;
  });
}

export function originalHtml(html: string, files: readonly AttachedFile[]): AttachedFile {
  const isTaken = files.some(({ filename }) => filename === "original.html");
  return {
    filename: isTaken ? `original-${files.length}.html` : "original.html",
    contentType: "text/html",
    charset: "utf-8",
    // The byte-order mark overrules the charset that the markup declares.
    content: Buffer.from(`\ufeff${withPictures(html, files)}`),
  };
}
