/** The service specification fixes the words of one reason, and the audit log's `source_email_id`. Both speak of mail. */
import { type RecordFacts, recordsIn } from "../interpreter/index.ts";
import { domainOf } from "./addresses.ts";
import type { Recipient } from "./call.ts";

/** Whether this is what the specification calls a source email. No verdict depends on it. */
export const isSourceEmail = ({ kind }: RecordFacts): boolean => kind === "mail";

/** The specification's sentence for an unknown recipient, where it is true. */
export function specifiedReason({ address, field, content }: Recipient): string | undefined {
  const sources = content.extracted ? recordsIn(content).filter(isSourceEmail) : [];
  const differs = ({ author }: RecordFacts): boolean =>
    author !== undefined && domainOf(author.address) !== domainOf(address);
  if (sources.length === 0 || !sources.every(differs)) return undefined;
  return `Q-LLM variable referenced in '${field}' field but source email had different sender domain.`;
}
