/**
 * A value that outlives its turn, as plain JSON. Unlike a stored label (L10), which keeps only what the rules ask of a set
 * of sources, it keeps the set itself: which record each piece is from, and how it was looked up.
 *
 * Sets share most of their nodes, and nodes their summaries, so each stands once in a table and is named by its index.
 */
import type { Author, Readers, RecordFacts } from "../labels/facts.ts";
import type { Origin } from "../labels/provenance.ts";
import type { TextAddress } from "../values/deferred.ts";

/** A record by its name, or by its number among the turn's records that have none. */
export type CarriedIdentity = { readonly kind?: string; readonly id: string } | number | "several";

export interface CarriedSummary {
  readonly readers: Readers;
  readonly askers: Readers;
  readonly steeredReaders: Readers;
  readonly restrictedTo: Readers;
  readonly contentRestrictedTo: Readers;
  readonly author?: Author;
  readonly privateRecord?: CarriedIdentity;
  readonly untrustedRecord?: CarriedIdentity;
  readonly textRecord?: CarriedIdentity;
  readonly textReaders?: Readers;
  readonly conversation?: CarriedIdentity;
}

export interface CarriedProvenance {
  readonly origin: Origin;
  readonly record?: RecordFacts;
}

/** Each number but `flags` is an index. The operands come before their node. */
export interface CarriedNode {
  readonly flags: number;
  readonly tools: readonly string[];
  readonly summary: number;
  readonly left?: number;
  readonly right?: number;
  /** Only a source has these. */
  readonly provenance?: number;
  readonly fields?: readonly string[];
}

export interface CarriedSets {
  readonly summaries: readonly CarriedSummary[];
  readonly provenances: readonly CarriedProvenance[];
  readonly nodes: readonly CarriedNode[];
}

/** The index that stands for the plan, which is the empty set. */
export const PLAN_INDEX = -1;

export type CarriedLabel = readonly [content: number, choice: number];

export type CarriedPair = readonly [key: CarriedValue, value: CarriedValue];

export type CarriedData =
  | string
  | boolean
  | null
  | { readonly kind: "undefined" }
  /** As text, since JSON has no `NaN` and no `-0`. */
  | { readonly kind: "number" | "bigint"; readonly text: string }
  | { readonly kind: "deferred"; readonly address: TextAddress }
  | { readonly kind: "Date"; readonly shape: CarriedLabel; readonly time: number | null }
  | { readonly kind: "Map" | "Set"; readonly shape: CarriedLabel; readonly entries: readonly CarriedPair[] }
  | {
      readonly kind: "Array";
      readonly shape: CarriedLabel;
      /** A hole is null. */
      readonly items: readonly (CarriedValue | null)[];
      readonly extras?: CarriedObject;
    }
  | CarriedObject;

export interface CarriedObject {
  readonly kind: "Object";
  readonly shape: CarriedLabel;
  readonly entries: readonly CarriedPair[];
  /** For a record's declared fields: what it rests on whether each is there. */
  readonly presence: readonly (readonly [key: string, set: number])[];
}

export type CarriedValue = readonly [...label: CarriedLabel, data: CarriedData, isSpelledOut?: true];

/** Why a name has no value for a later turn. */
export type Absence = "unset" | "not-data" | "placeholder" | "too-large";

export interface Carried {
  readonly sets: CarriedSets;
  /** The final history of its turn. */
  readonly history: number;
  /** L25. What can have moved its turn's state, if outsiders decided two writes there. */
  readonly movedBy?: number;
  readonly value: CarriedValue | Absence;
}
