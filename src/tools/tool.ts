import type { z } from "zod";
import type { Json, JsonSchema } from "../../interpreter/json.ts";
import type { Labelling, Readers, StoredLabel } from "../../interpreter/labels/facts.ts";
import type { Declaration } from "../../policies/declaration.ts";
import type { Policy } from "../../policies/index.ts";
import type { ResolvedRecipient } from "../../policies/recipients.ts";
import type { DeferredField } from "./deferred.ts";
import type { Delivery } from "./delivery.ts";
import type { Redirect } from "./pages.ts";
import type { User } from "./user.ts";
import type { AskAgain, NotYet, WaitWindow } from "./waiting.ts";
import type { Wording } from "./wording.ts";

/** How a kind of record shows in `printList`, and is fetched again. */
export interface Fetches {
  readonly kind: string;
  /** The record's field whose value, as the tool's argument of that name, finds it. Default: `id`. */
  readonly by?: string;
  /** The fields that make up a row's title. Default: `title`, `subject` and `name`. */
  readonly title?: readonly string[];
  /** Default: `date`. */
  readonly date?: string;
}

/** All that the planner, the check and the policy know of a tool. It is plain data, so a journal can hold it. */
export interface ToolSignature extends Declaration {
  /** `name` or `group.name`, each part a JavaScript identifier. */
  readonly name: string;
  readonly description: string;
  readonly args: JsonSchema;
  readonly result: JsonSchema;
  /** Result fields that hold raw text, for the check's warning. */
  readonly rawFields: readonly string[];
  /** It reads the record that the request is about. So it is offered whenever there is one, and only then planned with. */
  readonly current?: boolean;
  /** It is the read by which `listed()` fetches a row of this kind. */
  readonly fetches?: Fetches;
  /** Its message may leave later than the call ends. It says where the message is with `context.reportDelivery`. */
  readonly delivers?: boolean;
  /** The argument that says for how many seconds it may answer `NotYet`. Only a read whose audience is nobody may wait. */
  readonly waits?: string;
  /**
   * Fixed messages by code, which the planner may read. Throw one as `new ToolError({ code })`, and only if the call
   * did no harm and repeating it would do none.
   */
  readonly errors?: Readonly<Record<string, string>>;
  /** Its pack, with the habits that apply to this tool and the names of the pack's rules. */
  readonly pack?: { readonly name: string; readonly habits: readonly string[]; readonly rules: readonly string[] };
}

/** A record that an argument points at. */
export interface Reference {
  readonly field: string;
  /** The record's label, or nothing when there is no such record. */
  readonly labels?: Labelling;
  /** The record itself, for rules and for the person who approves. Only the start of a long field is kept. */
  readonly fields?: Readonly<Record<string, unknown>>;
  /** The fields that are not whole. The runtime adds those that it shortens. */
  readonly cut?: readonly string[];
  /** The call answers this record, so its members may be recipients. */
  readonly repliedTo?: boolean;
  /** A call that sends the record as it is cannot defuse it. Default: true, unless the call only answers it. */
  readonly holdsLinks?: boolean;
  /** The call sends a part of it, such as a file, as the user's own. P9 then asks who picked the record. */
  readonly unattributed?: boolean;
}

/** An argument as the policy saw it, kept for a later call. Stores keep it as opaque JSON. */
export interface StoredArgument {
  readonly value: Json;
  readonly label: StoredLabel;
  /** The values in it that the user named. */
  readonly named: readonly Json[];
  /** The links and addresses in its text that the plan spelled out. */
  readonly planWords?: readonly string[];
}

export type StoredArguments = Readonly<Record<string, StoredArgument>>;

/** What a call would really do, worked out before the policy sees it. */
export interface Resolution {
  /**
   * `{ field, address, isDefault: true }` for each address that the arguments leave to a default. Groups go here too.
   */
  readonly recipients?: readonly ResolvedRecipient[];
  /** Each record that an argument points at. */
  readonly refers?: readonly Reference[];
  /** Stored with the record that `field` points at. They stand in for arguments that the plan left out, labels and all. */
  readonly restores?: { readonly field: string; readonly arguments: StoredArguments };
  /** Why the call cannot be made. It is judged all the same, and then fails with this message. */
  readonly problem?: string;
}

/** What the host keeps for the user. A pack whose tools need some of that adds its own methods to this interface. */
// biome-ignore lint/suspicious/noEmptyInterface: packs augment it.
export interface Store {}

export interface ToolContext {
  /** In the service, the UUID of the caller's tenant, in lower case. Two tenants can have a user of one address. */
  readonly tenantId?: string;
  readonly user: User;
  /** The run's clock, in ISO form. */
  readonly now: string;
  /** The id of the record that the request is about. */
  readonly emailId?: string;
  /** The caller says that no person is behind this run. */
  readonly unattended?: boolean;
  readonly store: Store;
  readonly signal: AbortSignal;
}

export interface CallContext extends ToolContext {
  /** The normalised recipients that the policy checked, by field. Deliver to these and nobody else. */
  readonly recipients: Readonly<Record<string, readonly string[]>>;
  /** What `resolve` gave, and the policy judged. A record that others can change may be different by now. */
  readonly resolution: Resolution;
  /** The URL is a link or a redirect that an outsider could have written. Send no cookie, token or client certificate with it. */
  readonly withoutCredentials: boolean;
  /** For a tool that `waits`. */
  readonly window: WaitWindow;
  /** The label to store beside these arguments, the call's context included. With no field, that of the decision alone. */
  labelOf(...fields: string[]): StoredLabel;
  /** These arguments with their labels, for a later call's `restores`. */
  storeArguments(...fields: string[]): StoredArguments;
  /** Tells the caller something about this call that the plan has no need of. It must hold no data. */
  notice(text: string): void;
  /** For a tool that `delivers`: tells the caller whether the message has left. */
  reportDelivery(delivery: Delivery): void;
}

/** A result together with its labels, for a tool whose labels rest on more than the result shows. */
export class Labelled<Result> {
  readonly value: Result;
  readonly labels: Labelling;

  constructor(value: Result, labels: Labelling) {
    this.value = value;
    this.labels = labels;
  }
}

/** One that nothing will ever change, such as the records that a search found. It is not copied. */
export class Settled<Result> extends Labelled<Result> {}

/**
 * A failure that the plan may catch. From a write it promises that nothing was done: any other exception from a
 * write means that its fate is unknown, and ends the run. The message must not quote a record's raw text.
 */
export class ToolError extends Error {
  override readonly name = "ToolError";
  /** Who may read the message. Default: those of the tool's fixed `labels`, else the user alone. */
  readers: Readers | undefined = undefined;
  /** Whether those readers are a hard limit. Default: as the tool's fixed `labels` say. */
  restricted: boolean | undefined = undefined;
  /** A key of the tool's `errors`, whose text is then the message. */
  readonly code: string | undefined;

  constructor(problem?: string | { readonly code: string }, options?: ErrorOptions) {
    super(typeof problem === "object" ? problem.code : problem, options);
    this.code = typeof problem === "object" ? problem.code : undefined;
  }
}

/** A tool did not keep to its declaration. The message is made from that alone, so the run's error repeats it. */
export class DeclarationError extends Error {}

type Awaitable<T> = T | Promise<T>;
type Answer<Result extends z.ZodType> = z.output<Result> | Labelled<z.output<Result>>;
type Field<Args extends z.ZodType> = Extract<keyof z.output<Args>, string>;

/** Whatever is left undeclared takes the most cautious value: a write, seen by all, whose result is untrusted and private. */
export interface ToolDefinition<Args extends z.ZodType, Result extends z.ZodType>
  extends Partial<Declaration<Field<Args>>>,
    Wording<z.output<Args>>,
    Pick<ToolSignature, "current" | "fetches" | "delivers" | "waits" | "errors"> {
  readonly name: string;
  /** The planner reads this, so it must be the operator's own words. */
  readonly description: string;
  readonly args: Args;
  readonly result: Result;
  /** Default: those that `result` marks as `raw`. */
  readonly rawFields?: readonly string[];
  /** For a `result` that has no marks of its own. */
  readonly labels?: Labelling | ((result: z.output<Result>, args: z.output<Args>) => Labelling);
  /** Must change nothing: it runs before the policy does. */
  resolve?(args: z.output<Args>, context: ToolContext): Awaitable<Resolution>;
  run(args: z.output<Args>, context: CallContext): Awaitable<Answer<Result> | NotYet<Answer<Result>> | Redirect>;
  /** The texts that a result's `Deferred` fields name, one for each key. Only a read whose audience is nobody may have it. */
  load?(keys: readonly string[], context: ToolContext): Awaitable<readonly string[]>;
}

export interface ToolAnswer extends Labelled<Json> {
  readonly deferred?: readonly DeferredField[];
  /** `value` is the URL that the call is redirected to. */
  readonly redirects?: boolean;
  /** The answer is "not yet", and `value` counts only if the time has run out. */
  readonly askAgain?: AskAgain;
}

/** A tool as a run uses it. Make one with `defineTool`. */
export interface Tool<Name extends string = string, Args = unknown> extends Wording<Args> {
  readonly name: Name;
  readonly signature: ToolSignature;
  /** Those of its pack. */
  readonly rules?: readonly Policy[];
  /** Throws a `ToolError` that names the field, and never quotes a value. */
  parse(args: Json): Args;
  resolve(args: Args, context: ToolContext): Awaitable<Resolution>;
  run(args: Args, context: CallContext): Promise<ToolAnswer>;
  load?(keys: readonly string[], context: ToolContext): Awaitable<readonly string[]>;
}
