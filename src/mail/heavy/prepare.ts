import { type PreparedMail, prepareMail } from "../database/prepare.ts";
import { BadMailError } from "../errors.ts";
import type { ParseOptions } from "../parse/index.ts";
import { LIGHT_BYTES, runInSubprocess } from "./subprocess.ts";

const PARSE_LIMITS = { maxSeconds: 120, maxBytes: 2048 * 2 ** 20 };

/** For a process that serves others too: a large message is parsed in a process of its own. */
export function prepareSafely(bytes: Buffer, options: ParseOptions): Promise<PreparedMail> {
  if (bytes.length <= LIGHT_BYTES) return prepareMail(bytes, options);
  const malformed = (message: string): Error => new BadMailError("malformed", message);
  return runInSubprocess({ job: "prepareMail", inputs: [bytes, options], ...PARSE_LIMITS }, malformed);
}
