/** The specification fixes one reason's words, which name a part of the system that a reader has never heard of. */
export const plainReason = (reason: string): string =>
  reason.replace(
    /Q-LLM variable referenced in ('[^']*') field but source email had different sender domain\./g,
    "The address in $1 was taken from the text of a mail, and is not at the domain of that mail's sender.",
  );

/** The error's own message is for whoever runs the service. */
export const modelFailure = (code: string): string =>
  code === "model-not-configured"
    ? "No model is connected, so this request could not be answered."
    : "The model did not give an answer that could be used.";
