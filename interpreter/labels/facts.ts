/** The plain-data forms of a label: what a tool declares about its result, and what a store keeps beside a value. */

/** Normalised addresses. The user may always read, so an empty list means the user alone. */
export type Readers = "public" | readonly string[];

export interface Author {
  readonly address: string;
  readonly authenticated: boolean;
}

/** One thing that a tool keeps: a mail, a contact, a page. */
export interface RecordName {
  readonly kind: string;
  readonly id: string;
}

/** What a tool says about some of its result. Whatever it leaves out is untrusted and the user's alone. */
export interface Facts {
  /** No outsider could have written it. */
  readonly trusted?: boolean;
  /** `"public"`, or a list of principals. With `[]`, the user alone. */
  readonly readers?: Readers;
  /** Its readers are a hard limit, which no release and no approval lifts. */
  readonly restricted?: boolean;
  /** Free text that must pass through `extract()` before it reaches a tool. */
  readonly raw?: boolean;
  /**
   * Untrusted, but too rigid to carry a question (an address, a flag, a list's length), so it never steers. Of an amount
   * or a time that its writer chooses, this lets them search for a private one that the plan compares it with.
   */
  readonly envelope?: boolean;
  /** With `envelope`: it is a flag or a number. Any other field of an unauthenticated author may be a forged address. */
  readonly addressless?: boolean;
  /** The label that a run wrote it with. It takes the place of `trusted` and `raw`, and `readers` narrows it. */
  readonly stored?: StoredLabel;
  /** Labels of earlier writes that decided this value without being part of it. They join its choice. */
  readonly decidedBy?: readonly StoredLabel[];
}

/** Labels a result, or a piece of one. Its own facts cover everything that the other members do not. */
export interface Labelling extends Facts {
  /** `{ kind, id }` */
  readonly record?: RecordName;
  /** `{ address, authenticated }` */
  readonly author?: Author;
  /** The people in the record, such as a mail's participants or an event's attendees. A call about it may go to them. */
  readonly members?: readonly string[] | "readers";
  /** Of a whole result: its records are one conversation, whose writers answer each other. */
  readonly conversation?: boolean;
  /** An object's keys, or a list's length and order. Only `readers` and `restricted` are inherited. */
  readonly shape?: Facts;
  /** That this record was found, where a null could have stood. Only `restricted` is inherited. */
  readonly presence?: Facts;
  /** Groups of an object's fields, each one source. The first match wins. It inherits as `shape` does. */
  readonly parts?: readonly (Facts & { readonly fields: readonly string[] })[];
  /** Fields that hold records of their own. Nothing is inherited. */
  readonly fields?: Readonly<Record<string, Labelling>>;
  /** A list's elements, by index. Nothing is inherited. */
  readonly items?: readonly Labelling[];
  /**
   * No element is ever anything but an object, so the list's shape is all that tells whether one is there. `shape` must
   * then cover all that decided which records are in it.
   */
  readonly onlyObjects?: boolean;
}

/** A record, as a label remembers it. */
export interface RecordFacts extends RecordName {
  readonly readers: Readers;
  readonly members?: readonly string[];
  readonly author?: Author;
}

/** A set of sources reduced to what the rules ask of it. It holds addresses and ids, and no values. */
export interface StoredSources {
  readonly flags: number;
  readonly readers: Readers;
  readonly askers: Readers;
  readonly steeredReaders: Readers;
  readonly restrictedTo?: Readers;
  readonly author?: Author;
  readonly tools: readonly string[];
  /** The records that it was made from. Empty when there are too many to list. */
  readonly records: readonly RecordFacts[];
}

/** A label that outlives its run. Stores keep it as opaque JSON. */
export interface StoredLabel {
  readonly content: StoredSources;
  readonly choice: StoredSources;
}
