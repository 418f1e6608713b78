import { CamelApiError } from "../../../client/index.ts";

/** What each field of a form must hold, by its name in the API. */
export type Requirements = Readonly<Partial<Record<string, string | ((problem: string) => string)>>>;

/** The service names a wrong field as its API does. This puts that in the words of the form. */
export const inWordsOf =
  (requirements: Requirements) =>
  (error: unknown): never => {
    if (!(error instanceof CamelApiError) || error.status !== 400) throw error;
    const words = requirements[error.field ?? ""];
    if (!words) throw error;
    throw new Error(typeof words === "string" ? words : words(error.message.replace(/^\S+: /, "")));
  };

/** For a page that is about one id, which may be unknown or no id at all. */
export function nullIfMissing(error: unknown): null {
  if (error instanceof CamelApiError && (error.status === 400 || error.status === 404)) return null;
  throw error;
}

/** What to tell a person of a failure. */
export function explain(error: unknown): string {
  if (error instanceof CamelApiError && error.field === "cursor") return "This page of the list no longer exists.";
  if (error instanceof CamelApiError && error.retryAfterSeconds) {
    return `${error.message} Try again in ${error.retryAfterSeconds} s.`;
  }
  // This is how `fetch` says that there was no answer, in words that differ between browsers.
  if (error instanceof TypeError && /fetch|network|load failed/i.test(error.message)) {
    return "The service did not answer. Check your connection, and that it is running.";
  }
  return error instanceof Error ? error.message : String(error);
}
