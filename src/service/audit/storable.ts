/** An operator's rule or tool can say anything, and that must not keep a verdict out of the log. */
export const storableText = (text: string | undefined, longest = 200): string | null =>
  text?.slice(0, longest).toWellFormed().replaceAll("\0", "\uFFFD") ?? null;
