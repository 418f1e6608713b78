/** The specification fixes one reason's words, which name a part of the system that a reader has never heard of. */
export const plainReason = (reason: string): string =>
  reason.replace(
    /Q-LLM variable referenced in ('[^']*') field but source email had different sender domain\./g,
    "The address in $1 was taken from the text of a mail, and is not at the domain of that mail's sender.",
  );
