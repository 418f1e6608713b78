/** A fault in what the person gave us. Its message is shown without a stack. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
