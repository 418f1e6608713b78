/**
 * A result's schema can say what each field is, so that its tool needs no `labels` of its own:
 *
 *     const Ticket = record("ticket", { id: trusted(z.string()), from: author(z.email()), text: z.string() });
 *
 * Each ticket in a `z.array(Ticket)` is then a record of its own, which its sender wrote and may read. A field with no
 * mark is an outsider's text.
 */
import { z } from "zod";
import type { Author, Facts, Labelling } from "../../interpreter/labels/facts.ts";
import { accountIn, normaliseAddress } from "../../policies/addresses.ts";

interface PrincipalOptions {
  /** The field holds accounts in this service, and not mail addresses. */
  readonly service?: string;
}

interface AuthorOptions extends PrincipalOptions {
  /** Whether the service has checked who wrote it, or the boolean field that says so. Default: false. */
  readonly authenticated?: boolean | string;
}

interface RecordOptions {
  /** The field that tells one record from another. Default: `id`. */
  readonly id?: string;
  /** Who may read it besides its members. */
  readonly readers?: "public" | readonly string[];
  /** Its readers are a hard limit, which no approval lifts. */
  readonly restricted?: boolean;
}

interface Marks {
  readonly facts?: Facts;
  readonly member?: PrincipalOptions;
  readonly author?: AuthorOptions;
  readonly record?: RecordOptions & { readonly kind: string };
}

type Fields = Readonly<Record<string, unknown>>;

const registry = z.registry<Marks>();

/** The schema inside `optional`, `nullable`, `default` and the like, and the marks on it and on them. */
function unwrap(schema: z.ZodType): { inner: z.ZodType; marks: Marks } {
  const { innerType } = schema.def as { innerType?: z.ZodType };
  const beneath = innerType ? unwrap(innerType) : { inner: schema, marks: {} };
  return { inner: beneath.inner, marks: { ...beneath.marks, ...registry.get(schema) } };
}

function marked<Schema extends z.ZodType>(schema: Schema, marks: Marks): Schema {
  const copy = schema.clone();
  registry.add(copy as z.ZodType, marks);
  return copy;
}

/**
 * No outsider could have written it. Being structured is not enough. On a list, no outsider decides which items it has.
 */
export const trusted = <Schema extends z.ZodType>(schema: Schema): Schema =>
  marked(schema, { facts: { trusted: true } });

/**
 * An outsider may have set it, but it is too rigid to carry a question: an address, a flag, one of a few states. A plan may
 * compare it with private data and tell its writer the answer, so leave unmarked an amount, a time or a name that they
 * choose. On a number in a `record` the mark has no effect.
 */
export const envelope = <Schema extends z.ZodType>(schema: Schema): Schema =>
  marked(schema, {
    facts: { envelope: true, addressless: ["number", "boolean", "enum"].includes(unwrap(schema).inner.type) },
  });

/** Text that must pass through `extract()` before it reaches a tool. */
export const raw = <Schema extends z.ZodType>(schema: Schema): Schema => marked(schema, { facts: { raw: true } });

/** One or several people who take part in the record. They may read it, and a call about it may go to them. */
export const member = <Schema extends z.ZodType>(schema: Schema, options: PrincipalOptions = {}): Schema =>
  marked(schema, { member: options });

/** The member who wrote the record. */
export const author = <Schema extends z.ZodType>(schema: Schema, options: AuthorOptions = {}): Schema =>
  marked(envelope(schema), { member: options, author: options });

/** One thing that a tool keeps, which its members may read. Its `kind` is also its type's name for the planner. */
export function record<Shape extends z.ZodRawShape>(
  kind: string,
  shape: Shape,
  options: RecordOptions = {},
): z.ZodObject<Shape> {
  const { id = "id" } = options;
  if (!Object.hasOwn(shape, id)) throw new Error(`The record "${kind}" has no field "${id}". Give the option \`id\`.`);
  const title = kind.replace(/(?:^|\W+)(\w)/g, (_match, letter: string) => letter.toUpperCase());
  return marked(z.object(shape).meta({ title }), { record: { ...options, id, kind } });
}

const fieldsOf = (schema: z.ZodType): [string, z.ZodType][] =>
  schema instanceof z.ZodObject ? Object.entries(schema.shape) : [];

const childrenOf = (schema: z.ZodType): z.ZodType[] =>
  schema instanceof z.ZodArray ? [schema.element as z.ZodType] : fieldsOf(schema).map(([, field]) => field);

/** Whether the schema, or any within it, has a mark that passes the test. A schema may hold itself. */
function holdsMark(schema: z.ZodType, test: (marks: Marks) => unknown, seen = new Set<z.ZodType>()): boolean {
  const { inner, marks } = unwrap(schema);
  if (test(marks)) return true;
  return !seen.has(inner) && childrenOf(inner).some((child) => holdsMark(child, test, seen.add(inner)));
}

/** Whether its pieces have labels of their own. That a list is trusted says nothing of the fields of its objects. */
function isDivided(schema: z.ZodType): boolean {
  const { inner, marks } = unwrap(schema);
  const children = childrenOf(inner);
  if (marks.facts?.trusted && inner instanceof z.ZodArray && unwrap(inner.element as z.ZodType).inner.type === "object")
    return true;
  return Boolean(marks.record) || children.some((child) => holdsMark(child, ({ facts, record }) => facts ?? record));
}

/** Refuses a mark that would be passed over where it stands, and would lift a rule by that. */
function requireInPlace(schema: z.ZodType, isFieldOfRecord = false, seen = new Set<z.ZodType>()): void {
  const { inner, marks } = unwrap(schema);
  if (marks.facts?.raw && isDivided(schema))
    throw new Error("`raw` cannot be on something that has marks inside it. Mark each of its texts instead.");
  if (marks.author && !isFieldOfRecord) throw new Error("`author` counts only on a field of the record itself.");
  if (fieldsOf(inner).some(([, field]) => restrictedIn(field).length > 0 && field._zod.optout === "optional"))
    throw new Error(
      "An object's keys would tell whether a restricted record is there. Make it `nullable`, not `optional`.",
    );
  if (seen.has(inner)) return;
  const holdsFields = Boolean(marks.record) || (isFieldOfRecord && inner instanceof z.ZodArray);
  for (const child of childrenOf(inner)) requireInPlace(child, holdsFields, seen.add(inner));
}

/**
 * Whether the schema marks anything. Marks count in objects and lists. One anywhere else, as in a union, would be passed
 * over, and a lost `raw` or `restricted` lifts a rule, so that is an error.
 */
export function hasMarks(schema: z.ZodType): boolean {
  const idOf = ({ record, member, facts }: Marks): object | undefined => record ?? member ?? facts;
  const reached = new Set<object | undefined>([undefined]);
  const note = (marks: Marks): void => {
    for (const mark of Object.values(marks)) reached.add(mark);
  };
  holdsMark(schema, note);
  requireInPlace(schema);
  z.toJSONSchema(schema, {
    unrepresentable: "any",
    override({ zodSchema }) {
      if (!reached.has(idOf(registry.get(zodSchema) ?? {})))
        throw new Error(
          "A mark counts only in objects and lists, and once on a field. Give the tool `labels` instead.",
        );
    },
  });
  return reached.size > 1;
}

/** The fields that are marked raw, in a record or in the items of a list. */
export function rawFieldsOf(schema: z.ZodType): string[] {
  const { inner } = unwrap(schema);
  if (inner instanceof z.ZodArray) return rawFieldsOf(inner.element as z.ZodType);
  return fieldsOf(inner).flatMap(([name, field]) => (unwrap(field).marks.facts?.raw ? name : []));
}

function principalsIn(value: unknown, { service }: PrincipalOptions): string[] {
  const given = [value].flat().filter((each) => typeof each === "string");
  // Text that only looks like an account, in a field of addresses, must make nobody a reader.
  if (service === undefined) return given.map(normaliseAddress).filter((address) => !address.includes(":"));
  return given.map((account) => accountIn(service, account.trim()));
}

/** What all the pieces of a record have in common. */
function identityOf(
  schema: z.ZodType,
  value: Fields,
  { kind, id = "id", readers = [], restricted }: NonNullable<Marks["record"]>,
): Labelling {
  const members: string[] = [];
  let writer: Author | undefined;
  for (const [name, field] of fieldsOf(schema)) {
    const { inner, marks: own } = unwrap(field);
    const marks = inner instanceof z.ZodArray ? { ...unwrap(inner.element as z.ZodType).marks, ...own } : own;
    const people = marks.member ? principalsIn(value[name], marks.member) : [];
    members.push(...people);
    const { authenticated = false } = marks.author ?? {};
    if (marks.author && people.length === 1)
      writer = {
        address: people[0] as string,
        authenticated: authenticated === true || value[String(authenticated)] === true,
      };
  }
  const all = readers === "public" ? readers : [...readers, ...members];
  return { record: { kind, id: String(value[id]) }, readers: all, members, author: writer, restricted };
}

const numeric = new WeakMap<z.ZodType, boolean>();

/** Anywhere in it, as in a union or a tuple, where marks are not looked for. */
function mayHoldNumber(schema: z.ZodType): boolean {
  if (!numeric.has(schema)) {
    const types = new Set<string>();
    z.toJSONSchema(schema, {
      unrepresentable: "any",
      override: ({ zodSchema }) => void types.add(zodSchema._zod.def.type),
    });
    numeric.set(
      schema,
      ["number", "any", "unknown"].some((type) => types.has(type)),
    );
  }
  return numeric.get(schema) === true;
}

/** Whoever writes a record's number chooses what `claim.amount > limit` asks. So that is their text, and never an envelope. */
function factsOf(schema: z.ZodType, { record }: Labelling): Facts | undefined {
  const { facts } = unwrap(schema).marks;
  const canAsk = record && facts?.envelope && mayHoldNumber(schema);
  return canAsk ? undefined : facts;
}

function objectLabels(schema: z.ZodType, value: Fields, within: Labelling): Labelling {
  const parts: NonNullable<Labelling["parts"]>[number][] = [];
  const fields: Record<string, Labelling> = {};
  for (const [name, field] of fieldsOf(schema)) {
    if (isDivided(field) && value[name] !== undefined) fields[name] = labelsWithin(field, value[name], within);
    else parts.push({ ...factsOf(field, within), fields: [name] });
  }
  // Unless the schema lets other keys through, what is left is only that the object is there.
  const isClosed = (schema as z.ZodObject).def.catchall === undefined;
  return {
    ...within,
    envelope: isClosed,
    shape: { envelope: isClosed },
    parts,
    ...(Object.keys(fields).length > 0 && { fields }),
  };
}

/** The options of each restricted record that the schema is, lists or wraps. */
function restrictedIn(schema: z.ZodType, seen = new Set<z.ZodType>()): RecordOptions[] {
  const { inner, marks } = unwrap(schema);
  if (marks.record) return marks.record.restricted ? [marks.record] : [];
  return seen.has(inner) ? [] : childrenOf(inner).flatMap((child) => restrictedIn(child, seen.add(inner)));
}

/** What stands where a record could: it is as restricted as one would be, and with no members has only the fixed readers. */
function labelsOfNone(schema: z.ZodType, within: Labelling): Labelling {
  const [first, ...others] = restrictedIn(schema).flatMap(({ readers = [] }) =>
    readers === "public" ? [] : [readers],
  );
  if (!first) return within;
  return {
    ...within,
    restricted: true,
    readers: first.filter((reader) => others.every((list) => list.includes(reader))),
  };
}

function labelsWithin(schema: z.ZodType, value: unknown, within: Labelling): Labelling {
  const { inner, marks } = unwrap(schema);
  if (!isDivided(schema)) return { ...within, ...factsOf(schema, within) };
  if (typeof value !== "object" || value === null) return { ...labelsOfNone(schema, within), envelope: true };
  if (!(inner instanceof z.ZodArray))
    return objectLabels(
      inner,
      value as Fields,
      marks.record ? identityOf(inner, value as Fields, marks.record) : within,
    );
  const element = inner.element as z.ZodType;
  const items = (value as unknown[]).map((item) => labelsWithin(element, item, within));
  const list = items.length === 0 ? labelsOfNone(schema, within) : within;
  return { ...list, shape: marks.facts ?? { envelope: true }, items, onlyObjects: element instanceof z.ZodObject };
}

/** The labels that the marks in a schema give to a value that fits it, or to a null in its place. */
export const labelsOf = <Schema extends z.ZodType>(schema: Schema, value: z.output<Schema> | null): Labelling =>
  labelsWithin(schema, value, {});
