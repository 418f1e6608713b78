import { allow, block, defaultPolicy, policy, type ReferredRecord, rule } from "camel-runtime/policy";

/** A call carries the files of a mail that it forwards or attaches from. A mail whose fields are not known may have some. */
const carriesFiles = ({ record, repliedTo, fields }: ReferredRecord): boolean =>
  record?.kind === "mail" && !repliedTo && !(Array.isArray(fields?.attachments) && fields.attachments.length === 0);

const noAttachmentsOutside = rule("no-attachments-outside", ({ recipients, refers }) =>
  refers.some(carriesFiles) && !recipients.every(({ inside, isUser }) => inside || isUser)
    ? block("Attachments do not leave the company.")
    : allow(),
);

/** No attachment goes outside. */
export default policy("attachments", [noAttachmentsOutside, defaultPolicy]);
