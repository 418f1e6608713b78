/** What `createRuntime` and `run` take. Both are checked, because a misspelt option could leave a guard off. */
import { z } from "zod";
import { isAddress, normaliseAddress, type PolicyChoice, type TrustEntry } from "../../policies/index.ts";
import { Domain } from "../client/schemas/common.ts";
import { type ModelChoices, modelChoicesSchema } from "../models/choice.ts";
import type { Extractor, Planner } from "../models/roles.ts";
import type { ScenarioEvent } from "../packs/calendar/memory-store.ts";
import type { CalendarStore } from "../packs/calendar/store.ts";
import type { MailStore } from "../packs/index.ts";
import type { Mailbox } from "../packs/memory-store.ts";
import type { Mode, RunRequest } from "../runs/run.ts";
import { date, mode, timeZone, tuning } from "../runs/settings.ts";
import { isPack, type Pack } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import type { User } from "../tools/user.ts";
import type { AuditCallback } from "./audit-trail.ts";

type Tuning = Pick<RunRequest, "approvals" | "maxRepairs" | "concurrency" | "limits" | "ceilings">;

/** The built-in mail and CRM tools are there when `mailbox`, `contacts` or `store` is. */
export interface RuntimeOptions extends Mailbox, Tuning {
  /**
   * An address, or `{ address, name, timeZone, aliases, signature, domains, sharedProviders }`. The name defaults to
   * the local part, and the zone to UTC.
   */
  readonly user: string | (Pick<User, "address"> & Partial<User>);
  /** Your own, from `defineTool`. */
  readonly tools?: readonly Tool[];
  readonly packs?: readonly Pack[];
  /**
   * Your own mail and contacts, in the place of `mailbox` and `contacts`. Its `send` returns an `id` and a `delivery`,
   * and should act on a mail's `alias`, `signature`, `quote` and `unattended`. Its optional methods turn on drafts and
   * the like.
   */
  readonly store?: MailStore;
  /** Events to keep in memory, or a store such as `caldavCalendar` gives. The calendar tools are there when it is. */
  readonly calendar?: readonly ScenarioEvent[] | CalendarStore;
  /** Default: "default". */
  readonly policy?: PolicyChoice;
  /** Default: "STRICT". */
  readonly mode?: Mode;
  /** The `{ domain, op_scope }` entries of a trust list. */
  readonly trustList?: readonly TrustEntry[];
  /** Each is a `Model` or an AI SDK language model. Default: `modelsFromEnvironment()`. */
  readonly models?: ModelChoices;
  /** Each takes the place of a model together with its prompt, as a test's taken-over extractor does. */
  readonly planner?: Planner;
  /** The same for the extractor. */
  readonly extractor?: Extractor;
  /**
   * Gets each verdict, and is awaited before the call runs. If it throws, the call does not run. A verdict's `args`,
   * `edit`, `sent`, `audience` and `resolution` hold values, and the rest is safe to log.
   */
  readonly onAudit?: AuditCallback;
}

export interface RunOptions
  extends Pick<
    RunRequest,
    "intent" | "program" | "emailId" | "toolsAvailable" | "propose" | "unattended" | "untouchedOutputOnly"
  > {
  /** The run's clock, in ISO form. Default: the present. */
  readonly now?: string;
  readonly signal?: AbortSignal;
}

const isFunction = (value: unknown): boolean => typeof value === "function";
const withMethod = <T>(method: keyof T & string): z.ZodType<T> =>
  z.custom<T>((value) => isFunction((value as T | undefined)?.[method]), `must have the method ${method}()`);

const address = z.string().transform(normaliseAddress).refine(isAddress, "must be a mail address");

const userSchema = z
  .strictObject({
    address,
    name: z.string().optional(),
    timeZone: timeZone.default("UTC"),
    aliases: z.array(address).optional(),
    signature: z.string().optional(),
    domains: z.array(z.string()).optional(),
    sharedProviders: z.array(Domain).optional(),
  })
  .transform((user): User => ({ ...user, name: user.name ?? user.address.slice(0, user.address.lastIndexOf("@")) }));

export const runtimeSchema = z
  .strictObject({
    user: z.preprocess((user) => (typeof user === "string" ? { address: user } : user), userSchema),
    tools: z.array(withMethod<Tool>("parse")).default([]),
    packs: z.array(z.custom<Pack>(isPack, "must be made by definePack")).default([]),
    mailbox: z.custom<Mailbox["mailbox"]>(Array.isArray, "must be a list").optional(),
    contacts: z.custom<Mailbox["contacts"]>(Array.isArray, "must be a list").optional(),
    store: withMethod<MailStore>("getMail").optional(),
    calendar: z
      .custom<RuntimeOptions["calendar"]>(
        (given) => Array.isArray(given) || isFunction((given as CalendarStore | null)?.eventsFrom),
        "must be a list of events, or a calendar store",
      )
      .optional(),
    policy: z.custom<PolicyChoice>().optional(),
    mode: mode.default("STRICT"),
    trustList: z.custom<readonly TrustEntry[]>(Array.isArray, "must be a list").default([]),
    models: modelChoicesSchema.default({}),
    planner: withMethod<Planner>("plan").optional(),
    extractor: withMethod<Extractor>("extract").optional(),
    onAudit: z.custom<AuditCallback>(isFunction, "must be a function").optional(),
    ...tuning.shape,
  })
  .refine(({ store, mailbox, contacts }) => !(store && (mailbox || contacts)), {
    path: ["store"],
    message: "cannot be given together with mailbox or contacts",
  });

export const runSchema = z
  .strictObject({
    intent: z.string().optional(),
    program: z.string().optional(),
    emailId: z.string().optional(),
    toolsAvailable: z.array(z.string()).optional(),
    propose: z.boolean().optional(),
    unattended: z.boolean().optional(),
    untouchedOutputOnly: z.boolean().optional(),
    now: date.default(() => new Date().toISOString()),
    signal: z.instanceof(AbortSignal).optional(),
  })
  .refine(({ intent, program }) => program !== undefined || intent?.trim(), {
    path: ["intent"],
    message: "is required, unless there is a program",
  });

export function checked<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  throw new TypeError(`Bad option.\n${z.prettifyError(parsed.error)}`);
}
