/**
 * A row can have several senders, rules and trust-list entries. It lists each as a **term**, such as `rule P3`, and one
 * index finds any term's rows in order of time. A group of senders lists its members likewise, as `has sender …`.
 */
import type { Sender } from "../../client/schemas/audit.ts";

type TermKind = "sender" | "domain" | "group" | "rule" | "trust";

export const term = (kind: TermKind, value: string): string => `${kind} ${value}`;

export const MEMBER_PREFIX = "has ";

export const termsOfSender = ({ hash, domain }: Sender): string[] =>
  domain === null ? [term("sender", hash)] : [term("sender", hash), term("domain", domain)];

/** The ids of the groups among a row's terms, or a group's. */
export const groupsIn = (terms: readonly string[]): string[] =>
  terms.flatMap((each) => /^(?:has )?group (.*)/.exec(each)?.[1] ?? []);

/** SQL. A row of an older version lists none, and is found by its first rule and its trust-list entries. */
export const TERMS_OF_ROW = `coalesce(terms, CASE WHEN rule IS NOT NULL
  THEN ARRAY['rule ' || rule] || ARRAY(SELECT 'trust ' || unnest(ciso_audit_ids)) END)`;
