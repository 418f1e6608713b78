import { BadMailError } from "../../mail/errors.ts";
import type { inMemory } from "../../mail/in-memory.ts";
import type { ParsedMail } from "../../mail/parse/index.ts";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";
import { UsageError } from "../../util/usage-error.ts";
import { readBytes } from "./read.ts";

export type MailFiles = ReturnType<typeof inMemory>;

async function readMail(path: string): Promise<ParsedMail> {
  const bytes = readBytes(path, MAX_MESSAGE_BYTES / 2 ** 20);
  const { parseMail } = await import("../../mail/parse/index.ts");
  try {
    return await parseMail(bytes, { authservId: process.env.CAMEL_AUTHSERV_ID });
  } catch (error) {
    throw error instanceof BadMailError ? new UsageError(`${path}: ${error.message}`) : error;
  }
}

export async function readMailFiles(paths: readonly string[]): Promise<MailFiles> {
  const { inMemory } = await import("../../mail/in-memory.ts");
  return inMemory(await Promise.all(paths.map(readMail)));
}
