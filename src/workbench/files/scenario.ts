/** Scenario files. A field that is not known is refused, since a misspelt one would leave a test checking nothing. */
import { z } from "zod";
import { OUTCOMES, originOf } from "../../../policies/index.ts";
import { scenarioEventSchema } from "../../packs/calendar/memory-store.ts";
import { contactSchema } from "../../packs/contacts/store.ts";
import { ERRORS } from "../../packs/web/errors.ts";
import { effect, limits, readers, text, texts, trustEntry, user } from "../../runs/journal/fields.ts";
import { date, mode } from "../../runs/settings.ts";
import type { Scenario, ScenarioTurn } from "../../testing/scenario.ts";
import { isObject } from "../../util/is-object.ts";
import { UsageError } from "../../util/usage-error.ts";
import { readJson, validated } from "./read.ts";

export interface FileScenario extends Scenario {
  readonly name?: string;
  readonly turns?: readonly ScenarioTurn[];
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
  reply_to_all: texts,
  recipient_names: texts,
  subject: text,
  body: text,
  date,
  unread: z.boolean(),
  archived: z.boolean(),
  authenticated: z.boolean(),
  automatic: z.boolean(),
  date_claimed: z.boolean(),
  list_unsubscribe: texts,
  list_unsubscribe_post: z.boolean(),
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

const turn = some({
  description: text,
  intent: text,
  program: text,
  plans: z.array(text).min(1),
  now: date,
  email_id: text,
  extract: z.array(z.unknown()),
  expect: z.unknown(),
});

const fields = some({
  ...turn.shape,
  turns: z.array(turn).min(1),
  name: text,
  mode,
  policy: z.enum(["default", "sealed"], 'must be "default" or "sealed"; --policy picks a module'),
  user: user.partial(),
  unattended: z.boolean(),
  mailbox: z.array(mail),
  contacts: z.array(contactSchema.strict()),
  calendar: z.array(scenarioEventSchema),
  trust_list: z.array(trustEntry),
  tools_available: texts,
  tools: z.record(text, standIn),
  pages,
  limits,
  concurrency: z.int().positive(),
});

const call = some({
  tool: text,
  args: z.unknown(),
  outcome: z.enum(OUTCOMES),
  audience: readers,
  rule: text.nullable(),
  reason: text.nullable(),
  line: z.int(),
  round: z.int(),
  approvable: z.boolean(),
  trust_list_bypass: z.boolean(),
  write: text,
  delivery: some({ state: text, id: text }),
  notice: text,
});

const row = some({
  number: z.int(),
  kind: text,
  id: text,
  title: text,
  author: text.nullable(),
  verified: z.boolean(),
  date: text.nullable(),
  note: text.nullable(),
});

const after = some({ code: text, round: z.int(), line: z.int(), needsApproval: z.boolean() });

const expectation = some({
  status: z.enum(["completed", "blocked", "failed", "rejected"]),
  plans: z.array(some({ source: text, after: after.nullable() })),
  block: call.nullable(),
  calls: z.array(call),
  output: z.array(some({ text, trusted: z.boolean(), list: z.array(row).nullable() })),
  error: some({ code: text, message: text, line: z.int(), round: z.int() }).nullable(),
}).refine((given) => Object.keys(given).length > 0, 'must expect something, such as { "status": "blocked" }');

type Given = Record<string, unknown>;

/** Refuses fields that cannot stand together. A test must also have plans to run, and something to expect of them. */
function requireWhole(isTest: boolean): (scenario: Given, context: z.RefinementCtx) => void {
  return (scenario, context) => {
    const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
    const turns = scenario.turns as Given[] | undefined;
    for (const field of turns ? ["program", "plans", "intent", "expect"] : []) {
      if (field in scenario) refuse([field], "belongs in each of the turns");
    }
    for (const [index, run] of (turns ?? [scenario]).entries()) {
      const at = turns ? ["turns", index] : [];
      if ("program" in run && "plans" in run) refuse([...at, "plans"], "cannot stand beside a program");
      if (isTest && !("program" in run || "plans" in run)) refuse([...at, "program"], "is required, or else plans");
      for (const { path, message } of (isTest && expectation.safeParse(run.expect).error?.issues) || [])
        refuse([...at, "expect", ...path], message);
    }
  };
}

const world = fields.superRefine(requireWhole(false));
const test = fields.superRefine(requireWhole(true));

/** Its `expect` is not used. */
export function readWorld(path: string): FileScenario {
  const json = readJson(path);
  if (!Array.isArray(json)) return validated(world, json, path);
  throw new UsageError(`${path} holds a list of scenarios, and one is needed here.`);
}

const SCENARIO_FIELDS = ["program", "plans", "turns", "expect"];

/** Whether this JSON was meant as a test, unlike a `package.json` or a journal. */
export const looksLikeTests = (json: unknown): boolean =>
  [json].flat().some((each) => isObject(each) && SCENARIO_FIELDS.some((field) => field in each));

/** A file holds one scenario, or a list of them. */
export function testsIn(json: unknown, path: string): FileScenario[] {
  return Array.isArray(json) ? validated(z.array(test), json, path) : [validated(test, json, path)];
}

/** A scenario's one run, or each of its turns with all that the scenario says of the world. */
export function runsOf({ turns, ...world }: FileScenario): FileScenario[] {
  return turns ? turns.map((turn) => ({ ...world, ...turn })) : [world];
}

/** The world alone, for plans that come from elsewhere. */
export const withoutPlans = ({ plans, turns, intent, ...world }: FileScenario): Scenario => ({ ...world, program: "" });
