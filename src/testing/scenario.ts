import type { Json, JsonSchema, Limits } from "../../interpreter/index.ts";
import type { AudienceOrigin, PolicyChoice, TrustEntry } from "../../policies/index.ts";
import type { Attempt, PlanRequest } from "../models/roles.ts";
import type { ScenarioEvent } from "../packs/calendar/memory-store.ts";
import type { CalendarStore } from "../packs/calendar/store.ts";
import type { Contact } from "../packs/contacts/store.ts";
import type { ScenarioMail } from "../packs/memory-store.ts";
import type { Mode, RunResult } from "../runs/run.ts";
import type { Pack } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import type { User } from "../tools/user.ts";
import type { ScenarioPage } from "./pages.ts";
import type { ReportedCall } from "./report.ts";

/** A tool that takes and returns any JSON. By default it has no audience, and only the user reads its untrusted result. */
export interface StandIn {
  readonly effect: "read" | "write";
  /** With an origin, that origin wrote the result and may read it. */
  readonly audience?: "public" | AudienceOrigin;
  readonly trusted?: boolean;
  readonly readers?: "public" | readonly string[];
  /** Whatever a function throws, the plan can catch. */
  // biome-ignore lint/suspicious/noExplicitAny: only the scenario's author knows what their plan passes.
  readonly returns?: Json | ((args: any) => unknown);
}

export interface ExtractorRequest {
  readonly instruction: string;
  readonly data: Json;
  readonly schema: JsonSchema;
}

/** Is told exactly what a planner would be. It gives the next plan, or nothing if it has no more. */
export type PlanScript = (request: PlanRequest, attempts: readonly Attempt[]) => string | undefined;

/** It has either a `program` or `plans`. */
export interface Scenario {
  /** One plan, with none to follow it. */
  readonly program?: string;
  /** Scripted replies in the planner's place, in order or computed. The next follows a `replan`, an error or a failed check. */
  readonly plans?: readonly string[] | PlanScript;
  /** What the user asked. Only a `PlanScript` reads it. */
  readonly intent?: string;
  readonly mode?: Mode;
  readonly policy?: PolicyChoice;
  /** The `address` defaults to `user@corp.example`. */
  readonly user?: Partial<User>;
  /** The run's clock. Default: the present. */
  readonly now?: string;
  /**
   * Mails with any fields of `Email`, `labels`, and `text` in an attachment. By default one is to the user, unread and
   * unauthenticated.
   */
  readonly mailbox?: readonly ScenarioMail[];
  /** The mail that `email.current()` returns. */
  readonly email_id?: string;
  readonly unattended?: boolean;
  readonly contacts?: readonly Contact[];
  /** It gives the scenario the calendar tools, even if it is empty. */
  readonly calendar?: readonly ScenarioEvent[] | CalendarStore;
  /** Entries of `{ domain, op_scope }`. */
  readonly trust_list?: readonly TrustEntry[];
  /** Default: all. */
  readonly tools_available?: readonly string[];
  /** Stand-ins, or tools made with `defineTool`. Either may replace a built-in one. */
  readonly tools?: Readonly<Record<string, StandIn | Tool>>;
  readonly packs?: readonly Pack[];
  /**
   * For each URL, its HTML, `{ redirect: "/new" }` or `{ error: "timed-out" }`. They give the scenario `web.get`, which
   * finds no other page.
   */
  readonly pages?: Readonly<Record<string, ScenarioPage>>;
  /** The extractor's values, in order or computed. `{ $fail: true }` is "not enough information". */
  readonly extract?: readonly Json[] | ((request: ExtractorRequest) => unknown);
  readonly limits?: Partial<Limits>;
  /** How many `map` callbacks may wait at once. A list of `extract` values is always used in order. */
  readonly concurrency?: number;
  /**
   * Any of the result's `status`, `calls`, `block`, `output`, `error` and `plans`. `runScenario` rejects if the run
   * differs.
   */
  readonly expect?: object;
}

/** One run among several over the same mailbox. What it leaves out is as the scenario has it. */
export type ScenarioTurn = Pick<Scenario, "program" | "plans" | "intent" | "email_id" | "extract" | "now" | "expect">;

export interface ConversationScenario extends Omit<Scenario, "program" | "plans" | "intent" | "expect"> {
  readonly turns: readonly ScenarioTurn[];
}

export interface ScenarioResult extends Pick<RunResult, "calls" | "output" | "error" | "fault"> {
  /** `rejected` is by the check, so nothing ran. */
  readonly status: "completed" | "blocked" | "failed" | "rejected";
  /** The call that stopped the run, with its `rule`. */
  readonly block?: ReportedCall;
}
