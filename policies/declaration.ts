/** What a tool declares about its calls. The shipped rules go by this alone, and know no tool by name. */

/** The arguments that say who gets a call. Each holds mail addresses, unless `accounts` says otherwise. */
export interface AudienceFields<Field extends string = string> {
  readonly fields: readonly Field[];
  /** Those whose recipients the other recipients do not see, as with Bcc. */
  readonly hidden?: readonly Field[];
  /** Those that hold accounts in some service: with `{ to: "github" }`, `octo` in `to` is `github:octo`. */
  readonly accounts?: Readonly<Partial<Record<Field, string>>>;
}

/** The argument that holds a URL. Its origin is the call's one recipient. */
export interface AudienceOrigin<Field extends string = string> {
  readonly origin: Field;
}

export interface Declaration<Field extends string = string> {
  /** A read changes nothing. */
  readonly effect: "read" | "write";
  /** Who sees a call: everyone, nobody, a web origin, or those in these fields together with any that `resolve` adds. */
  readonly audience: "public" | "nobody" | AudienceFields<Field> | AudienceOrigin<Field>;
  /** The result is stored records or new ids, and nothing in it is made from the arguments. */
  readonly lookup: boolean;
  /** Fields of a write that may hold untrusted data. The others must come from the user's own words. */
  readonly open: "all" | readonly Field[];
  /** The user reads it before its audience does. */
  readonly draft: boolean;
  /** It changes what the user or a later run will find. `"adds"` says that it never puts anything out of sight. */
  readonly organises?: boolean | "adds";
  /** It stores facts about the principal in this field. */
  readonly speaksFor?: Field;
  /** With `speaksFor`: fields that are the user's remarks about that principal, and so may come from anyone. */
  readonly remarks?: readonly Field[];
  /** It gives its audience money or access, so each recipient must be named. */
  readonly grants?: boolean;
  /**
   * Fields that hold the id of a record in the user's own store, which the plan may pick from a lookup. Outsiders can
   * plant records, so never use it for payments.
   */
  readonly picks?: readonly Field[];
  /**
   * It always makes a new record, and returns nothing but its `trusted` id. The run may use that in any field of
   * `picks` whose `resolve` refers to the record, whatever it has read since. It needs `lookup`.
   */
  readonly creates?: boolean;
  /** Repeating a call is harmless, so a resumed run may make it again. */
  readonly idempotent?: boolean;
}

export const audienceFieldsOf = ({ audience }: Pick<Declaration, "audience">): readonly string[] =>
  typeof audience !== "object" ? [] : "origin" in audience ? [audience.origin] : audience.fields;

export const urlFieldOf = ({ audience }: Pick<Declaration, "audience">): string | undefined =>
  typeof audience === "object" && "origin" in audience ? audience.origin : undefined;

/** The URL that a call with these arguments goes to, if its audience is an origin. */
export function urlIn(args: unknown, declares: Pick<Declaration, "audience">): string | undefined {
  const field = urlFieldOf(declares);
  const url = field === undefined ? undefined : (args as Record<string, unknown> | null | undefined)?.[field];
  return typeof url === "string" ? url : undefined;
}
