import { allow, block, defaultPolicy, policy, rule } from "camel-runtime/policy";

/** A forward carries a mail's attachments, and a reply does not. A mail whose fields are not known may have some. */
const noAttachmentsOutside = rule("no-attachments-outside", "email.forward", ({ recipients, refers }) => {
  const hasNone = refers.every(({ fields }) => Array.isArray(fields?.attachments) && fields.attachments.length === 0);
  return hasNone || recipients.every(({ inside, isUser }) => inside || isUser)
    ? allow()
    : block("Attachments do not leave the company.");
});

export default policy("attachments", [noAttachmentsOutside, defaultPolicy]);
