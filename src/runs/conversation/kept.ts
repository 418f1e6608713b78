import type { Carried } from "../../../interpreter/index.ts";
import type { Author, Readers } from "../../../interpreter/labels/facts.ts";
import type { Conversation } from "./conversation.ts";

/** A row of a list that the user was shown, and how to get its record again. */
export interface KeptRow {
  /** Absent if no tool `fetches` its kind. */
  readonly fetch?: { readonly tool: string; readonly field: string; readonly key: string | number };
  /** What the record must still be. */
  readonly id?: string;
  readonly author?: Author;
  readonly members?: Readers;
}

/** One name's value as its turn left it, with what that run knew of it beyond its label. It is plain JSON. */
export interface KeptValue {
  readonly carried: Carried;
  /** Those of its values that a plan spelled out whole, or that a lookup found as its only match. */
  readonly literals?: readonly (string | number | boolean | null)[];
  readonly soleMatches?: readonly (string | number | boolean | null)[];
  /** The links in the records behind it, by each record's kind and id. */
  readonly links?: readonly (readonly [record: string, links: readonly string[]])[];
  readonly rows?: readonly KeptRow[];
}

/** The name that a turn's rows are kept under. No plan can declare it. */
export const LIST_NAME = "printList()";

/** What a turn leaves, for its host to keep. A turn that goes on after an approval ends again, and replaces this. */
export interface EndedTurn {
  /** For the next turn's request. */
  readonly conversation: Conversation;
  readonly number: number;
  /** For `RunPorts.loadKept`. They hold private data, and expire with the turn. */
  readonly values: ReadonlyMap<string, KeptValue>;
}
