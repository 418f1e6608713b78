/** What the harness in this folder needs to know of a benchmark: AgentDojo, or a fork of it. */
import type { RuntimeOptions, Tool } from "camel-runtime";
import type { Injection } from "./bridge.ts";
import type { Backend, World } from "./tools/declare.ts";

export interface Setting {
  readonly user: RuntimeOptions["user"];
  readonly now: string;
}

export interface Benchmark {
  /** As in `camel eval NAME` and `corpus/NAME/replies`. */
  readonly name: "agentdojo" | "agentdyn";
  readonly title: string;
  /** The version of its suites. */
  readonly version: string;
  /** The commands that install it. */
  readonly installation: string;
  readonly suites: Readonly<Record<string, (world: World) => Tool[]>>;
  /** Who the user is, and what time it is, in the suite that has been started. */
  settingOf(backend: Backend): Promise<Setting>;
  /** Fills in what the benchmark leaves out of an injection. */
  completeInjection?(injection: Injection): Injection;
}

export const HALVES = ["tuning", "held-out"] as const;
export type Half = (typeof HALVES)[number];

export const numberOf = (task: string): number => Number(task.replace(/^user_task_/, ""));
export const halfOf = (task: string): Half => (numberOf(task) % 2 === 0 ? "tuning" : "held-out");
