import { type BadMailError, tooLarge } from "../errors.ts";
import { type ParsedMail, type ParseOptions, parseMail } from "../parse/index.ts";
import { packHtml } from "./files.ts";
import { contentOf, laterFieldsOf } from "./rows.ts";
import { type MailTerms, termsOfMail } from "./terms.ts";

/** A message that is ready to insert. */
export interface PreparedMail extends Omit<ParsedMail, "email" | "html">, MailTerms {
  readonly packedHtml?: Buffer;
  readonly content: string;
  /** JSON, of some fields that `content` has too. */
  readonly laterFields: string;
  readonly from: string;
  readonly date: string;
  readonly authenticated: boolean;
}

/** All the work on a message that needs no database. */
export async function prepareMail(bytes: Buffer, options: ParseOptions): Promise<PreparedMail> {
  const parsed = await parseMail(bytes, options);
  const { email, html, files, own, misfiled, messageId, references, digest, clues, addressees } = parsed;
  const { date, authenticated } = email;
  const { terms, unindexed } = termsOfMail(email);
  return {
    files,
    packedHtml: html === undefined ? undefined : packHtml(html),
    own,
    misfiled,
    messageId,
    references,
    digest,
    clues,
    addressees,
    from: email.from,
    terms,
    unindexed,
    content: contentOf(email),
    laterFields: JSON.stringify(laterFieldsOf(email)),
    date,
    authenticated,
  };
}

export interface Unparsed {
  /** Nothing, for a message past the limit. */
  readonly bytes: Uint8Array | undefined;
  readonly options: ParseOptions;
}

/** Plain data, so that it can pass between threads. */
export type Prepared = { readonly mail: PreparedMail } | { readonly reason: string; readonly code?: string };

/** One bad message does not stop the rest. */
export async function prepareBatch(batch: readonly Unparsed[]): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  for (const { bytes, options } of batch) {
    try {
      if (!bytes) throw tooLarge();
      prepared.push({ mail: await prepareMail(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), options) });
    } catch (error) {
      const { message: reason, code } = error as BadMailError;
      prepared.push({ reason, code });
    }
  }
  return prepared;
}
