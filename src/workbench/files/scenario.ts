/** Scenario files. A field that is not known is refused, since a misspelt one would leave a test checking nothing. */
import { z } from "zod";
import { OUTCOMES, originOf } from "../../../policies/index.ts";
import { contactSchema } from "../../packs/contacts/store.ts";
import { ERRORS } from "../../packs/web/errors.ts";
import { effect, limits, readers, text, texts, trustEntry, user } from "../../runs/journal/fields.ts";
import { date, mode } from "../../runs/settings.ts";
import type { Scenario } from "../../testing/scenario.ts";
import { UsageError } from "../../util/usage-error.ts";
import { isObject, readJson, validated } from "./read.ts";

export interface TestScenario extends Scenario {
  readonly name?: string;
  readonly expect: object;
}

const some = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject => z.strictObject(shape).partial();

const mail = some({
  id: text,
  thread_id: text,
  from: text,
  from_name: text,
  to: texts,
  cc: texts,
  reply_to: text.nullable(),
  subject: text,
  body: text,
  date,
  unread: z.boolean(),
  authenticated: z.boolean(),
  attachments: z.array(some({ filename: text, content_type: text, size: z.number(), text })),
  labels: texts,
});

const standIn = some({
  audience: z.union([z.literal("public"), z.strictObject({ origin: z.string() })]),
  trusted: z.boolean(),
  readers,
  returns: z.unknown(),
}).extend({
  effect,
});

const pages = z
  .record(
    text,
    z.union(
      [text, z.strictObject({ redirect: text }), z.strictObject({ error: z.enum(Object.keys(ERRORS)) })],
      `must be HTML, { "redirect": URL }, or { "error": CODE } with one of ${Object.keys(ERRORS).join(", ")}`,
    ),
  )
  .refine((given) => Object.keys(given).every(originOf), "must have an http or https URL for each key");

const world = some({
  name: text,
  description: text,
  program: text,
  mode,
  policy: z.enum(["default", "sealed"], 'must be "default" or "sealed"; --policy picks a module'),
  user: user.partial(),
  now: date,
  mailbox: z.array(mail),
  email_id: text,
  contacts: z.array(contactSchema.strict()),
  trust_list: z.array(trustEntry),
  tools_available: texts,
  tools: z.record(text, standIn),
  pages,
  extract: z.array(z.unknown()),
  limits,
  concurrency: z.int().positive(),
  expect: z.unknown(),
});

const call = some({
  tool: text,
  args: z.unknown(),
  outcome: z.enum(OUTCOMES),
  audience: readers,
  rule: text.nullable(),
  reason: text.nullable(),
  line: z.int(),
  approvable: z.boolean(),
  trust_list_bypass: z.boolean(),
  write: text,
  delivery: some({ state: text, id: text }),
  notice: text,
});

const expectation = some({
  status: z.enum(["completed", "blocked", "failed", "rejected"]),
  block: call.nullable(),
  calls: z.array(call),
  output: z.array(some({ text, trusted: z.boolean() })),
  error: some({ code: text, message: text, line: z.int() }).nullable(),
}).refine((given) => Object.keys(given).length > 0, 'must expect something, such as { "status": "blocked" }');

const test = world.extend({ program: text, expect: expectation });

/** The world that a plan or an intent runs in. Its `program` and `expect` are not used. */
export function readWorld(path: string): Partial<Scenario> {
  const json = readJson(path);
  if (!Array.isArray(json)) return validated(world, json, path);
  throw new UsageError(`${path} holds a list of scenarios, and one is needed here.`);
}

const SCENARIO_FIELDS = ["program", "expect"];

/** Whether this JSON was meant as a test, unlike a `package.json` or a journal. */
export const looksLikeTests = (json: unknown): boolean =>
  [json].flat().some((each) => isObject(each) && SCENARIO_FIELDS.some((field) => field in each));

/** A file holds one scenario, or a list of them. */
export function testsIn(json: unknown, path: string): TestScenario[] {
  return Array.isArray(json) ? validated(z.array(test), json, path) : [validated(test, json, path)];
}
