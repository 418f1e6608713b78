/** What the mail tools' sentences and previews share. */
import { type JsonObject, type RecordWords, type Sentence, sentence } from "../../tools/index.ts";
import type { Email } from "./store.ts";

export function previewMail(fields: JsonObject): RecordWords {
  const { subject, date, body, attachments } = fields as Email;
  return { title: subject, date, text: body, attachments: attachments.map(({ filename }) => filename ?? "") };
}

export function theMail(mail: RecordWords | undefined): Sentence {
  if (mail?.title === undefined) return sentence`a mail`;
  return mail.title.trim() === "" ? sentence`a mail with no subject` : sentence`${mail.title}`;
}

/** Whose file it is matters as much as what it is called. */
export function withFile(mail: RecordWords | undefined): Sentence | undefined {
  const [filename] = mail?.attachments ?? [];
  return filename === undefined ? undefined : sentence`, with the file ${filename} from ${theMail(mail)}`;
}
