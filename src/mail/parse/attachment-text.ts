/** An attachment as text. Each reader is loaded only when it is needed, since a document gets a process of its own. */
import { ToolError } from "../../tools/tool.ts";
import type { AttachedFile } from "./content.ts";
import { withoutTagCharacters } from "./tag-characters.ts";

const OFFICE = "application/vnd.openxmlformats-officedocument";

async function pdfText(content: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const options = { isEvalSupported: false, verbosity: 0 };
  const { text } = await getDocumentProxy(new Uint8Array(content), options)
    .then((document) => extractText(document))
    .catch((error: Error) => {
      throw new ToolError(error.name === "PasswordException" ? "The PDF needs a password." : "The PDF is damaged.");
    });
  const pages = text.join("\n\n").trim();
  if (pages === "") throw new ToolError("The PDF holds no text. It may be a scan.");
  return pages;
}

/** The types whose contents are compressed, so that a small file can unpack to any size. */
export const PACKED_TYPES = new Map<string, (content: Buffer) => Promise<string>>([
  ["application/pdf", pdfText],
  [`${OFFICE}.wordprocessingml.document`, async (content) => (await import("./docx.ts")).docxText(content)],
  [`${OFFICE}.spreadsheetml.sheet`, async (content) => (await import("./xlsx.ts")).xlsxText(content)],
]);

async function attachedMailText(content: Buffer): Promise<string> {
  const { parseMail } = await import("./index.ts");
  const { email } = await parseMail(content).catch(() => {
    throw new ToolError("The attached mail cannot be decoded.");
  });
  const headers = {
    From: `${email.from_name} <${email.from}>`.trim(),
    To: email.to.join(", "),
    Cc: email.cc.join(", "),
    Subject: email.subject,
    Attachments: email.attachments.map(({ filename }) => filename).join(", "),
  };
  const lines = Object.entries(headers).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return `${lines.join("\n")}\n\n${email.body}`;
}

/** The sender chose the type, and an error's message must hold no text of theirs, so only a registered one is named. */
async function unreadable(contentType: string): Promise<ToolError> {
  const { default: libmime } = await import("libmime");
  const known = contentType === "application/octet-stream" || libmime.detectExtension(contentType) !== "bin";
  const named = known && /^[a-z]+\/[\w.+-]+$/.test(contentType) && !/^text\//.test(contentType);
  const type = named ? `type ${contentType}` : "an unregistered type";
  return new ToolError(`An attachment of ${type} cannot be read. Text, CSV, HTML, mail, PDF, docx and xlsx can.`);
}

/** Does the work in this process, however long it takes. `readAttachedFile` decides where it should run. */
export async function attachmentText(file: AttachedFile): Promise<string> {
  const unpack = PACKED_TYPES.get(file.contentType);
  if (unpack) return withoutTagCharacters(await unpack(file.content));
  if (/^message\/(rfc822|global)$/.test(file.contentType)) return attachedMailText(file.content);
  const text = (await import("./content.ts")).textOfFile(file);
  if (text === undefined) throw await unreadable(file.contentType);
  return withoutTagCharacters(text);
}
