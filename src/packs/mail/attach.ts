/** One file of a mail, to be read or sent with another. A file's name is raw, so a plan points at it by what the plan itself can say. */
import { z } from "zod";
import { type Reference, type ToolContext, ToolError } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { labelAttachment, NO_SUCH_MAIL } from "./labels.ts";
import { type AttachedFrom, type Attachment, deferring, type StoredMail } from "./store.ts";

export const fileSchema = fields({
  id: text,
  type: text.optional(),
  filename: text.optional(),
  index: z.int().min(0).optional(),
}).meta({ title: "MailFile" });

export type MailFile = z.output<typeof fileSchema>;

/** What people call the files that have no word of their own in a media type. */
const EXTENSIONS = new Map([
  ["spreadsheet", ["xlsx", "xlsm", "xls", "ods", "numbers", "csv"]],
  ["document", ["docx", "doc", "odt", "pages", "rtf", "pdf"]],
  ["presentation", ["pptx", "ppt", "odp", "key"]],
]);

/** `pdf`, `.pdf`, `image`, `spreadsheet` and `application/pdf` are all types. */
function hasType({ filename, content_type }: Attachment, given: string): boolean {
  const [type, declared] = [given.toLowerCase().replace(/^\./, ""), content_type.toLowerCase()];
  const hasExtension = (extension: string): boolean => filename.toLowerCase().endsWith(`.${extension}`);
  return (EXTENSIONS.get(type) ?? [type]).some(hasExtension) || [declared, ...declared.split("/")].includes(type);
}

/** The indexes of those that fit. A `filename` that is no file's whole name may be any part of one, in any case. */
export function filesThatFit(files: readonly Attachment[], { type, filename = "", index }: MailFile): number[] {
  const isWhole = filename !== "" && files.some((file) => file.filename === filename);
  const hasName = ({ filename: name }: Attachment): boolean =>
    isWhole ? name === filename : name.toLowerCase().includes(filename.toLowerCase());
  return files.flatMap((file, at) =>
    (index ?? at) === at && hasName(file) && (type === undefined || hasType(file, type)) ? [at] : [],
  );
}

/** Or why there is none. The first of several would be whichever their sender had put first. */
function fileIn(mail: StoredMail | undefined, wanted: MailFile, { store }: ToolContext): AttachedFrom | string {
  if (!store.attachesFiles) return "This mailbox cannot attach a file.";
  if (!mail) return NO_SUCH_MAIL;
  const { attachments } = mail.email;
  const [index, another] = filesThatFit(attachments, wanted);
  if (another !== undefined) return "Several attachments fit. Give a filename or an index.";
  if (index === undefined) return "There is no such attachment.";
  return { id: wanted.id, index, file: attachments[index] as Attachment };
}

const mailWith = ({ id }: MailFile, { store }: ToolContext): Promise<StoredMail | undefined> =>
  store.getMail(id, deferring(store));

/** Rules and the approver see the mail that holds the file, with no text and no other file, since none is sent. */
export async function referToFile(
  wanted: MailFile,
  context: ToolContext,
): Promise<{ reference: Reference; problem?: string }> {
  const mail = await mailWith(wanted, context);
  const found = fileIn(mail, wanted, context);
  const [attachments, problem] = typeof found === "string" ? [[], found] : [[found.file], undefined];
  const record = mail && { labels: labelAttachment(mail), fields: { ...mail.email, body: "", attachments } };
  return { reference: { field: "attach", ...record, holdsLinks: true, unattributed: true }, problem };
}

export async function requireFile(wanted: MailFile, context: ToolContext): Promise<AttachedFrom> {
  const found = fileIn(await mailWith(wanted, context), wanted, context);
  if (typeof found === "string") throw new ToolError(found);
  return found;
}
