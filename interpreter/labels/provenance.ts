/**
 * Where a source is from. If step 3 of a run is a search that finds two mails, then
 *
 *     origin       { kind: "record", tool: "email.search", step: 3 }      one for the call
 *     provenance   { origin, record: { kind: "mail", id: "m1", … } }      one for each mail, which its fields share
 *
 * Both are compared by identity. So a second search is another call, even if it finds the same mails.
 */
import type { RecordFacts } from "./facts.ts";

/** How a source came into the run. */
export interface Origin {
  readonly kind: "secret" | "record" | "variable" | "steered" | "stored";
  readonly tool?: string;
  readonly step?: number;
  readonly line?: number;
  /** Which of the run's plans the line is in. */
  readonly round?: number;
  /** The earlier turn that brought it into the conversation. It then has no step or line. */
  readonly turn?: number;
  readonly variableId?: string;
  /** The records that a stored variable was made from. */
  readonly records?: readonly RecordFacts[];
}

/** What the sources of one record, or a source that is in none, have to say of where they are from. */
export interface Provenance {
  readonly origin: Origin;
  readonly record?: RecordFacts | undefined;
}

export const SEVERAL_CALLS: object = {};

export const commonCall = (a: object | undefined, b: object | undefined): object | undefined =>
  a === undefined ? b : b === undefined || a === b ? a : SEVERAL_CALLS;
