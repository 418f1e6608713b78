/** Why a server did not take a request, in fixed words: a plan may read them, so they quote nothing that it sent. */
import { SdkHttpError } from "@modelcontextprotocol/client";

/** The request was not carried out. The message goes after "The server of X". */
export class NotCalled extends Error {
  /** The HTTP status, if there was one. */
  readonly status: number | undefined;

  constructor(cause: unknown) {
    const status = statusOf(cause);
    super(WORDS.get(status) ?? "could not be reached", { cause });
    this.status = status;
  }
}

/** The tool is not the one that the operator accepted, and was not called. */
export class ToolChanged extends Error {}

const WORDS = new Map<number | undefined, string>([
  [401, "answered 401 Unauthorized: its credential is missing, wrong or expired"],
  [403, "answered 403 Forbidden: its credential does not allow this"],
]);

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof Error && error.cause !== undefined ? statusOf(error.cause) : undefined;
}

/** Authorisation comes before any work, so such an answer to a write says that nothing was done. */
export const isRefusedCredential = (error: unknown): boolean => WORDS.has(statusOf(error));
