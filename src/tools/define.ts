import { z } from "zod";
import type { Json, JsonSchema } from "../../interpreter/json.ts";
import { audienceFieldsOf, urlFieldOf, urlIn } from "../../policies/declaration.ts";
import { LONGEST_URL, originOf } from "../../policies/origins.ts";
import { type DeferredField, withoutDeferred } from "./deferred.ts";
import { hasMarks, labelsOf, rawFieldsOf } from "./marked-schemas.ts";
import { labelPage, Redirect } from "./pages.ts";
import { limitOfPresence, snapshotOf } from "./snapshot.ts";
import {
  DeclarationError,
  Labelled,
  Settled,
  type Tool,
  type ToolAnswer,
  type ToolDefinition,
  ToolError,
  type ToolSignature,
} from "./tool.ts";
import { LONGEST_WAIT_SECONDS, NotYet, secondsToWait } from "./waiting.ts";

const TOOL_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)?$/;

/** The arguments of these tools by name, as a plan may write them. A pack adds them to `ToolArguments`. */
export type ArgumentsByName<Tools extends { readonly name: string; readonly args: z.ZodType }> = {
  [Each in Tools as Each["name"]]: z.input<Each["args"]>;
};

function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return rest;
}

/** Names the declared field and the kind of fault. zod's own messages can quote the value. */
function describeIssues({ issues }: z.ZodError, schema: JsonSchema, whole: string): string[] {
  const fields = (schema.items as JsonSchema | undefined)?.properties ?? schema.properties ?? {};
  return issues.map((issue) => {
    const field = issue.path[schema.items ? 1 : 0];
    const declared = typeof field === "string" && Object.hasOwn(fields, field);
    const expected = issue.code === "invalid_type" ? `, expected ${issue.expected}` : "";
    return `${declared ? `'${field}'` : whole} (${issue.code.replaceAll("_", " ")}${expected})`;
  });
}

function signatureOf<Args extends z.ZodType, Result extends z.ZodType>(
  definition: ToolDefinition<Args, Result>,
): ToolSignature {
  const { organises, speaksFor, remarks, grants, picks, idempotent, current, fetches, delivers, errors } = definition;
  const declared = Object.entries({
    organises,
    speaksFor,
    remarks,
    grants,
    picks,
    creates: definition.creates,
    idempotent,
    current,
    fetches,
    delivers,
    waits: definition.waits,
    errors,
  });
  return {
    name: definition.name,
    description: definition.description,
    args: jsonSchemaOf(definition.args, "input"),
    result: jsonSchemaOf(definition.result, "output"),
    effect: definition.effect ?? "write",
    audience: definition.audience ?? "public",
    lookup: definition.lookup ?? false,
    open: definition.open ?? [],
    draft: definition.draft ?? false,
    rawFields: definition.rawFields ?? rawFieldsOf(definition.result),
    ...Object.fromEntries(declared.filter(([, value]) => value)),
  };
}

function isAudience(audience: ToolSignature["audience"]): boolean {
  if (typeof audience !== "object") return audience === "public" || audience === "nobody";
  if (!("origin" in audience)) return Array.isArray(audience.fields);
  return typeof audience.origin === "string" && Object.keys(audience).length === 1;
}

/** A write is never repeated at another URL: it would have to go with no body. */
function redirectTo({ location }: Redirect, url: string | undefined, { name, effect }: ToolSignature): ToolAnswer {
  if (url === undefined || effect !== "read")
    throw new DeclarationError(`${name} returned a Redirect, which only a read whose audience is an origin may.`);
  const target = location.length <= LONGEST_URL ? URL.parse(location, url)?.href : undefined;
  const labels = labelPage(url);
  if (target !== undefined && originOf(target) !== undefined) return { value: target, labels, redirects: true };
  throw Object.assign(new ToolError("The URL redirects to one that cannot be fetched."), { readers: labels.readers });
}

/** Refuses what would lift a rule unseen, as a misspelt audience would by making a call seem to reach nobody. */
function requireSound(signature: ToolSignature, { load, resolve }: { load?: unknown; resolve?: unknown }): void {
  const { name, effect, audience, args, grants } = signature;
  if (!TOOL_NAME.test(name)) throw new Error(`The tool name "${name}" must be an identifier, or two joined by a dot.`);
  if (!isAudience(audience))
    throw new Error(`The audience of ${name} must be "public", "nobody", { fields } or { origin }.`);
  const isOrigin = urlFieldOf(signature) !== undefined;
  if (isOrigin && signature.draft) throw new Error(`${name} goes to an origin, so it cannot be a \`draft\`.`);
  if (grants && (typeof audience !== "object" || isOrigin))
    throw new Error(`${name} declares \`grants\`, so it needs \`audience.fields\` to say who is granted something.`);
  if (signature.creates && (effect !== "write" || !signature.lookup))
    throw new Error(`${name} declares \`creates\`, so its effect must be "write" and it must be a \`lookup\`.`);
  const fields = args.additionalProperties ? undefined : (args.properties as object | undefined);
  const named = {
    "The audience": resolve ? [] : audienceFieldsOf(signature),
    "`open`": signature.open === "all" ? [] : signature.open,
    "`picks`": signature.picks ?? [],
  };
  for (const [what, names] of Object.entries(named)) {
    const unknown = fields && [names].flat().find((field) => !Object.hasOwn(fields, field));
    if (unknown !== undefined) throw new Error(`${what} of ${name} names '${unknown}', which is not an argument.`);
  }
  if (signature.fetches && (effect !== "read" || audience !== "nobody"))
    throw new Error(`${name} declares \`fetches\`, so its effect must be "read" and its audience "nobody".`);
  // It is asked many times under one verdict.
  if (signature.waits && (effect !== "read" || audience !== "nobody"))
    throw new Error(`${name} declares \`waits\`, so its effect must be "read" and its audience "nobody".`);
  if (signature.waits && !Object.hasOwn(args.properties ?? {}, signature.waits))
    throw new Error(`${name} waits for as long as '${signature.waits}' says, which is not an argument.`);
  // Which texts are loaded shows what the plan decided, and no rule judges a load.
  if (load && (effect !== "read" || audience !== "nobody"))
    throw new Error(`${name} has \`load\`, so its effect must be "read" and its audience "nobody".`);
}

/**
 * Declares a tool that plans may call.
 *
 * @example
 * const balance = defineTool({
 *   name: "bank.balance",
 *   description: "The balance of the user's account.",
 *   args: z.object({}),
 *   result: z.number(),
 *   effect: "read",
 *   audience: "nobody",
 *   labels: { trusted: true },
 *   run: () => bank.balance(),
 * });
 */
export function defineTool<const Name extends string, Args extends z.ZodType, Result extends z.ZodType>(
  definition: ToolDefinition<Args, Result> & { readonly name: Name },
): Tool<Name, z.output<Args>> & { readonly args: Args } {
  const { name, result } = definition;
  const signature = signatureOf(definition);
  requireSound(signature, definition);
  const isMarked = hasMarks(result);
  if (isMarked && definition.labels) throw new Error(`${name} has both \`labels\` and marks in its result. Keep one.`);
  const declared = isMarked ? (value: z.output<Result>) => labelsOf(result, value) : definition.labels;

  function labelled(answer: unknown, args: z.output<Args>, labels: NonNullable<typeof declared>): Labelled<unknown> {
    // Labels go by field and index, so a result that brings its own does not go through the schema.
    if (answer instanceof Labelled) return answer;
    const parsed = definition.result.safeParse(answer);
    if (!parsed.success) {
      const [fault] = describeIssues(parsed.error, signature.result, "the result");
      throw new DeclarationError(`${name} returned a value that does not match its result schema: ${fault}.`);
    }
    return new Labelled(parsed.data, typeof labels === "function" ? labels(parsed.data, args) : labels);
  }

  return {
    name,
    signature,
    args: definition.args,
    load: definition.load?.bind(definition),
    describe: definition.describe?.bind(definition),
    preview: definition.preview?.bind(definition),
    parse(args) {
      const parsed = definition.args.safeParse(args);
      const { waits } = signature;
      if (parsed.success && waits && secondsToWait(parsed.data, waits) === undefined)
        throw new ToolError(`'${waits}' must be from 0 to ${LONGEST_WAIT_SECONDS} seconds.`);
      if (parsed.success) return parsed.data;
      const faults = new Set(describeIssues(parsed.error, signature.args, "the argument"));
      throw new ToolError(`${name} cannot take ${[...faults].join(", ")}.`);
    },
    resolve: (args, context) => definition.resolve?.(args, context) ?? {},
    async run(args, context) {
      const url = urlIn(args, signature);
      const labels = declared ?? (url === undefined ? {} : labelPage(url));
      let answer: unknown;
      try {
        answer = await definition.run(args, context);
      } catch (error) {
        const fixed = isMarked ? labelsOf(result, null) : labels;
        if (error instanceof ToolError && typeof fixed === "object") {
          const { readers, restricted } = limitOfPresence(fixed) ?? fixed;
          error.readers ??= readers;
          error.restricted ??= restricted;
        }
        throw error;
      }
      if (answer instanceof Redirect) return redirectTo(answer, url, signature);
      const notYet = answer instanceof NotYet ? answer : undefined;
      if (notYet && !signature.waits)
        throw new DeclarationError(`${name} returned NotYet, but does not declare \`waits\`.`);
      const given = labelled(notYet ? notYet.otherwise : answer, args, labels);
      const deferred: DeferredField[] = [];
      const value = definition.load ? withoutDeferred(given.value, deferred) : given.value;
      const kept =
        given instanceof Settled ? new Labelled(value as Json, given.labels) : snapshotOf(value, given.labels);
      if (notYet) Object.assign(kept, { askAgain: notYet.askAgain });
      return deferred.length > 0 ? Object.assign(kept, { deferred }) : kept;
    },
  };
}
