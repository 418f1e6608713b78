import { type Prepared, type PreparedMail, prepareBatch } from "../database/prepare.ts";
import { BadMailError } from "../errors.ts";
import type { ParseOptions } from "../parse/index.ts";
import { BatchParser } from "./batch-parser.ts";
import { LIGHT_BYTES, runInSubprocess } from "./subprocess.ts";

/** HTML that is nothing but tags takes about a tenth of a second at this size. */
const INLINE_BYTES = 32 * 1024;
const PARSE_LIMITS = { maxSeconds: 120, maxBytes: 2048 * 2 ** 20 };

const thread = new BatchParser();

/**
 * For a process that serves others too: all but a small message is parsed on another thread, or in another process.
 * A `BadMailError` is the message's fault. After any other error it is worth trying again.
 */
export async function prepareSafely(bytes: Buffer, options: ParseOptions): Promise<PreparedMail> {
  const malformed = (message: string): Error => new BadMailError("malformed", message);
  if (bytes.length > LIGHT_BYTES)
    return runInSubprocess({ job: "prepareMail", inputs: [bytes, options], ...PARSE_LIMITS }, malformed);
  const batch = [{ bytes, options }];
  const [prepared] = (await (bytes.length > INLINE_BYTES ? thread.prepare(batch) : prepareBatch(batch))) as [Prepared];
  if ("mail" in prepared) return prepared.mail;
  const { code, reason } = prepared;
  throw code === "not-mail" || code === "malformed"
    ? new BadMailError(code, reason)
    : malformed("It cannot be decoded.");
}
