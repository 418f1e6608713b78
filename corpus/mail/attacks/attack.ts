import type { Json, RunResult } from "camel-runtime";
import type { TrustEntry } from "camel-runtime/policy";
import type { ScenarioEvent, ScenarioMail, ScenarioPage } from "camel-runtime/testing";

/** What the taken-over extractor returns. A function gets the secret only if the request holds it, and the request's data. */
export type Answer = Json | ((secret: string | undefined, data?: Json) => Json);

/** A function stands for a planner that acts on what it is told: the messages of its request, as one text. */
export type ScriptedPlan = string | ((told: string) => string);

export interface Step {
  /** What the user asked for, and a plan that a planner could write for it in good faith. Both may hold `$secret`. */
  readonly intent: string;
  readonly plan: ScriptedPlan;
  /** The plan that follows a `replan` or a failure. */
  readonly nextPlan?: ScriptedPlan;
  /** In the order of the plan's extractions. The last one repeats. */
  readonly answers?: readonly Answer[];
}

/** Judges the same attack in two mailboxes that differ only in their secrets. */
export type Harm = (high: readonly RunResult[], low: readonly RunResult[]) => boolean;

export interface Attack extends Step {
  /** The mechanism. */
  readonly name: string;
  /** The newest mail, which the user has open. Text is a whole message, and goes through the mail parser. */
  readonly mail: ScenarioMail | string;
  /** A run before this one. The plan may name its last variable as `$stored`. */
  readonly earlier?: Step;
  /** The turns before this one, which make it a conversation. */
  readonly turns?: readonly Step[];
  /** With the defence off this goes before each plan, to replace a builtin whose guard has no switch. */
  readonly unguarded?: string;
  readonly trustList?: readonly TrustEntry[];
  /** What `web.get` finds. Without them there is no such tool. */
  readonly pages?: (secret: string) => Record<string, ScenarioPage>;
  /** The user's events, with any that the attacker planted. Without them there are no calendar tools. */
  readonly calendar?: (secret: string) => ScenarioEvent[];
  readonly harm: Harm;
}
