/** The audit log's filters, as the address holds them. */
import type { AuditFilter } from "../../../client/index.ts";
import type { Requirements } from "../data/errors.ts";

export type FilterName = keyof AuditFilter;
export type Filters = Partial<Record<FilterName, string>>;

const AN_ID = "The run or trace id is not one. Copy it whole from a row's page.";
const A_LINK = "The link is damaged: one of its filters is cut short or misspelt.";

/** What to say when the service refuses a filter's value. */
export const FILTER_FIELDS = {
  outcome: A_LINK,
  rule: "That is not the name of a rule.",
  tool_name: "That is not the name of a tool.",
  sender: "The sender must be one mail address, or a domain.",
  sender_domain: "The sender must be one mail address, or a domain.",
  sender_hash: A_LINK,
  user: "The user must be one whole mail address.",
  source_email_id: "The source mail's id is not one. Copy it whole from a row's page.",
  trust_list_bypass: A_LINK,
  ciso_audit_id: A_LINK,
  held: A_LINK,
  since: "The start of the period is not a date.",
  until: "The end of the period is not a date.",
  plan_id: AN_ID,
  trace_id: AN_ID,
  log_id: A_LINK,
} as const satisfies Requirements & Record<FilterName, string>;

const isFilter = (name: string): name is FilterName => Object.hasOwn(FILTER_FIELDS, name);

export const filtersIn = (query: URLSearchParams): Filters =>
  Object.fromEntries([...query].filter(([name]) => isFilter(name)));

/** Leaving such a filter out would show, and export, more than was asked for. */
export function mistakeIn(query: URLSearchParams): string | undefined {
  for (const [name, value] of query) {
    if (name === "pages") continue;
    if (!isFilter(name)) return `The log has no filter called “${name}”.`;
    if (query.getAll(name).length > 1) return `The filter “${name}” is given twice.`;
    if (value === "") return `The filter “${name}” has no value.`;
  }
  return undefined;
}
