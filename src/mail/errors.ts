import { messageOf } from "../util/message-of.ts";

/** A message that cannot be taken in. The text names the cause and quotes nothing from the message. */
export class BadMailError extends Error {
  override readonly name = "BadMailError";
  readonly code: "too-large" | "not-mail" | "malformed";

  constructor(code: BadMailError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

export const tooLarge = (): BadMailError => new BadMailError("too-large", "The message is larger than 50 MB.");

/** One message or file that was passed over while the rest went on. */
export interface Problem {
  readonly where: string;
  readonly reason: string;
}

export const problemOf = (where: string, error: unknown): Problem => ({
  where,
  reason: messageOf(error),
});
