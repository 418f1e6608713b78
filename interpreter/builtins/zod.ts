/** `z`. A plan's schema is a real zod schema, built from plain data only, whose patterns run in linear time. */
import { z } from "zod";
import type { JsonSchema } from "../json.ts";
import { Operands } from "../labels/operands.ts";
import { questionsBetween } from "../labels/questions.ts";
import { Halt } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { parseDate } from "../time/index.ts";
import { PlanError } from "../values/containers.ts";
import { fromNative, planError, type Thrown } from "../values/errors.ts";
import { fromUniformData } from "../values/from-data.ts";
import { PlanRegExp, PlanSchema } from "../values/opaque.ts";
import { DataWriter } from "../values/to-data.ts";
import { type Heap, labelled, literal, UNDEFINED, type Value } from "../values/value.ts";
import { type Builtin, builtinType, each, namespace, signature, type Table } from "./builtin.ts";
import { settle } from "./derived.ts";
import { reading } from "./loading.ts";
import { findFrom } from "./matching.ts";

const LARGEST_SCHEMA = 5_000;
const STEPS_PER_BUILD = 500;
const STEPS_PER_ISSUE = 200;
const CHARACTERS_PER_VALUE = 64;

/** All that zod asks of a RegExp. */
function linearPattern(regExp: PlanRegExp): object {
  const { source, flags } = regExp.pattern;
  const test = (text: string): boolean => (findFrom(regExp, text, 0, false) as unknown[]).length > 0;
  return { source, flags, lastIndex: 0, test, toString: () => `/${source}/${flags}` };
}

/** Converts the operands of a builder, and measures the schema that they will make. */
class Ingredients extends DataWriter {
  get size(): number {
    return this.count + (this.length >> 8);
  }

  override write(value: Value, depth = 0): unknown {
    const data = super.write(value, depth);
    if (this.size > LARGEST_SCHEMA) throw new Halt("limit-schema", `A schema has more than ${LARGEST_SCHEMA} parts.`);
    return data;
  }

  protected override writeOther(value: Value<Heap>, depth: number): unknown {
    const { raw } = value;
    if (raw instanceof PlanRegExp) return linearPattern(raw);
    if (!(raw instanceof PlanSchema)) return super.writeOther(value, depth);
    this.count += raw.size;
    return raw.zod;
  }
}

type Builders = Record<string, (...args: unknown[]) => unknown>;

/** zod takes options that reach its internals, or that it compiles to a native pattern. A plan may give only these. */
const OPTIONS = new Set([
  "message",
  "error",
  "description",
  "offset",
  "local",
  "title",
  "required_error",
  "invalid_type_error",
]);

function harmless(argument: unknown): unknown {
  const isOptions =
    typeof argument === "object" && argument !== null && Object.getPrototypeOf(argument) === Object.prototype;
  if (!isOptions) return argument;
  return Object.fromEntries(
    Object.entries(argument).filter(([key, value]) => OPTIONS.has(key) && typeof value !== "object"),
  );
}

function requireSchemas(candidates: unknown): void {
  const members = candidates instanceof z.ZodType ? [] : Object.values(candidates ?? [undefined]);
  if (typeof candidates !== "object" || !members.every((member) => member instanceof z.ZodType)) {
    throw new TypeError("Expected a schema made with z");
  }
}

/** `takes` names the arguments that are passed on whole. Any that follow are options. */
function builder(takes: string, build: (self: Builders, args: unknown[]) => unknown): Builtin {
  const declared = signature(takes);
  const run: Builtin["run"] = (self, args, name) => {
    const ingredients = new Ingredients(new Operands());
    const [receiver, ...converted] = [self, ...args.slice(0, 3)].map((operand) => ingredients.write(operand));
    const { label, size } = ingredients;
    settle(label);
    for (const argument of args) machine.control.testCount(argument, label);
    machine.meter.spend(STEPS_PER_BUILD + size);
    try {
      for (const [index, parameter] of declared.parameters.entries()) {
        if (parameter === "schema") requireSchemas(converted[index]);
        if (parameter === "pattern" && !(args[index]?.raw instanceof PlanRegExp))
          throw new TypeError("Expected a RegExp");
      }
      const given = converted.map((argument, index) =>
        index < declared.parameters.length ? argument : harmless(argument),
      );
      const schema = build(receiver as Builders, given);
      if (!(schema instanceof z.ZodType)) throw new TypeError(`This schema has no ${name} method`);
      return fromUniformData(new PlanSchema(schema, size), label);
    } catch (error) {
      throw fromNative(error, name, label);
    }
  };
  return { rule: "derived", ...declared, run };
}

const buildersOf = (owner: object, names: string, takes = ""): Table =>
  each(names, (name) => builder(takes, (_self, args) => (owner as Builders)[name]?.(...args)));

const refiners = (names: string, takes = ""): Table =>
  each(names, (name) =>
    builder(takes, (self, args) => (typeof self[name] === "function" ? self[name](...args) : undefined)),
  );

const textAsDate = (given: unknown): unknown =>
  typeof given === "string" ? new Date(parseDate(given, machine.session.options.user.timeZone)) : given;

const AS_TEXT = z.coerce.string();

/** `new Date` reads a list as its text. One whose text cannot be made is left for zod to refuse. */
function listAsDate(given: unknown): unknown {
  const text = Array.isArray(given) ? AS_TEXT.safeParse(given).data : undefined;
  return textAsDate(text ?? given);
}

/** JSON has no dates, so the extractor answers with text. zod would read that in the host's time zone. */
const dateBuilder = (date: () => z.ZodType, convert = textAsDate): Builtin =>
  builder("", () => z.preprocess(convert, date()));

const FORMATS = "email url uuid";

export const zodNamespace = namespace("z", {
  functions: {
    ...buildersOf(z, `string number int boolean null undefined any unknown ${FORMATS}`),
    ...buildersOf(z, "object strictObject looseObject array tuple union optional nullable nullish", "schema"),
    ...buildersOf(z, "enum literal", "any"),
    ...buildersOf(z, "intersection partialRecord", "schema schema"),
    ...buildersOf(z, "discriminatedUnion", "text schema"),
    record: builder("schema", (_self, [first, second]) =>
      second instanceof z.ZodType ? z.record(first as z.ZodString, second) : z.record(z.string(), first as z.ZodType),
    ),
    date: dateBuilder(() => z.date()),
  },
  values: {
    ZodError: builtinType("ZodError", { recognises: (raw) => raw instanceof PlanError && raw.type === "ZodError" }),
    iso: namespace("iso", { functions: buildersOf(z.iso, "date time datetime duration") }),
    coerce: namespace("coerce", {
      functions: {
        ...buildersOf(z.coerce, "string number boolean"),
        date: dateBuilder(() => z.coerce.date(), listAsDate),
      },
    }),
  },
});

/** Runs the whole schema over data whose JSON has about this length. */
export function validate(schema: PlanSchema, data: unknown, length: number): z.ZodSafeParseResult<unknown> {
  machine.meter.spend(200 + ((length * Math.ceil(schema.size / 16)) >> 3));
  machine.pinned++;
  try {
    return schema.zod.safeParse(data, { jitless: true });
  } finally {
    machine.pinned--;
  }
}

export function jsonSchemaOf(schema: PlanSchema): JsonSchema {
  machine.meter.spend(schema.size * 100);
  schema.json ??= z.toJSONSchema(schema.zod, {
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === "date") Object.assign(jsonSchema, { type: "string", format: "date-time" });
    },
  });
  return schema.json;
}

function validationError({ issues }: z.ZodError, label: Operands): Thrown {
  machine.meter.spend(issues.length * STEPS_PER_ISSUE);
  const message = JSON.stringify(issues, (_key, part) => (typeof part === "bigint" ? String(part) : part), 2);
  machine.meter.allocateText(message.length);
  const thrown = planError("ZodError", "The value does not fit the schema", label, message);
  const error = thrown.value.raw as PlanError;
  error.hidden.set("issues", fromUniformData(JSON.parse(message), label));
  // zod's errors show these two in their JSON.
  error.hidden.delete("message");
  error.put("name", literal("ZodError"));
  error.put("message", labelled(message, label));
  return thrown;
}

const parsing = (throws: boolean): Builtin => ({
  rule: "derived",
  ...signature("any"),
  run(self, [value = UNDEFINED], name) {
    const schema = self.raw as PlanSchema;
    const writer = new DataWriter(new Operands());
    const given = writer.write(value);
    const asked = questionsBetween(writer.label, schema.shape);
    const label = writer.label.add(self).add(schema.shape).chosenBy(asked);
    settle(label);
    machine.control.testCount(value, label);
    machine.control.testCount(schema.shape, label);
    machine.control.testAddress(value, label.content, false);
    // Each value may fail each of several options, and zod describes every failure.
    machine.meter.permit(writer.count * Math.min(schema.size, 10) * 10 + writer.length * 2);
    try {
      const { success, data, error } = validate(schema, given, writer.length + writer.count * CHARACTERS_PER_VALUE);
      if (!error) return fromUniformData(throws ? data : { success, data }, label);
      const thrown = validationError(error, label);
      if (throws) throw thrown;
      return fromUniformData({ success, error: thrown.value.raw }, label);
    } catch (error) {
      throw fromNative(error, name, label);
    }
  },
});

export const schemaMethods: Table = {
  ...refiners(`optional nullable nullish array strict strip passthrough loose keyof nonempty int positive negative
    nonnegative nonpositive finite safe trim toLowerCase toUpperCase date time datetime ${FORMATS}`),
  ...refiners("min max length gt gte lt lte multipleOf", "number"),
  ...refiners("describe startsWith endsWith includes", "text"),
  ...refiners("default catch", "any"),
  ...refiners("exclude extract", "list"),
  meta: builder("object", (self, [notes]) => self.meta?.(harmless(notes))),
  ...refiners("pick omit partial required", "object"),
  ...refiners("extend merge or and catchall", "schema"),
  ...refiners("regex", "pattern"),
  parse: reading("everything", parsing(true)),
  safeParse: reading("everything", parsing(false)),
};
