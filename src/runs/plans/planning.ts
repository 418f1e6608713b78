/** Gets a run its plans: from the journal, the request, the cache or the planner, which hears why the last one was not enough. */
import { randomInt } from "node:crypto";
import {
  type Checked,
  type Diagnostic,
  type Ending,
  type Failure,
  MOST_REPLAN_FIELDS,
  type Plan,
  type Replan,
  restore,
} from "../../../interpreter/index.ts";
import { type Attempt, ModelError, type PlanRequest } from "../../models/roles.ts";
import { endOfPretence, isPretending } from "../approvals/look-ahead.ts";
import type { PlanEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import { failure, Stop } from "../stop.ts";
import { checkedPlan } from "./checked-plans.ts";
import { withHeadStart } from "./head-start.ts";
import { loadVariable } from "./preconditions.ts";

const DEFAULT_REPAIRS = 3;
const MOST_PLANS = 8;

export interface Adopted {
  readonly plan: Plan;
  readonly seed: number;
}

const failureOf = (failed: Failure): Stop => failure(failed.code, failed.message, failed);

const isRejection = (error: unknown): error is Stop => error instanceof Stop && error.status === "rejected";

function rejection(diagnostics: readonly Diagnostic[]): Stop {
  const { code, message, hint, line } = diagnostics.find(({ severity }) => severity === "error") as Diagnostic;
  return new Stop("rejected", {
    error: { code, message: hint ? `${message.replace(/\.?$/, ".")} ${hint}` : message, line, diagnostics },
  });
}

export class Planning {
  private readonly run: RunState;
  private readonly attempts: Attempt[] = [];
  private planRequest: PlanRequest | undefined;
  private replanFields = 0;
  private warned = false;

  constructor(run: RunState) {
    this.run = run;
  }

  async first(): Promise<Adopted> {
    const { request, journal, interruption } = this.run;
    if (request.program !== undefined) return this.adopt(request.program);
    const planRequest = await this.requestFor(request.intent ?? "");
    this.planRequest = planRequest;
    const make = (): Promise<string> => this.ask(planRequest);
    const recorded = journal.past.plans.get(0)?.source;
    const { cache } = this;
    if (recorded !== undefined || !cache) return this.adopt(recorded ?? (await interruption.wait(make())));
    const source = await interruption.wait(cache.obtain(planRequest, make));
    if (this.check(source).plan) return this.adopt(source);
    // It was cached under other limits, or by an earlier release.
    await this.forget();
    return this.adopt(await interruption.wait(cache.obtain(planRequest, make)));
  }

  /** The plan that follows one that ended like this. If there may be none, it throws what ends the run. */
  async next(ending: Ending): Promise<Adopted> {
    const { stages, decisions, ports } = this.run;
    // It may be a placeholder's doing that the plan ended so, and the planner must not build on that.
    if (isPretending(this.run)) {
      const cutShort = ending.kind === "error" && decisions.hasApprovedCallsLeft;
      throw endOfPretence(this.run, cutShort ? failureOf(ending).details : {});
    }
    const attempt = { source: (stages.plans.at(-1) as Plan).source, feedback: stages.end(ending) };
    ports.observer?.planEnded?.(attempt.feedback);
    return ending.kind === "replan" ? this.replan(ending, attempt) : this.repair(ending, attempt);
  }

  /** A plan that fails, or is blocked for good, is not worth keeping. */
  async forget(): Promise<void> {
    if (this.planRequest) await this.cache?.evict(this.planRequest);
  }

  private async repair(failed: Failure, attempt: Attempt): Promise<Adopted> {
    const { stages, ports } = this.run;
    if (stages.plans.length === 1) await this.forget();
    const mayAsk = this.planRequest && this.hasRepairsLeft && !ports.replay && stages.plans.length < MOST_PLANS;
    if (!failed.repairable || !(this.recordedNext || mayAsk)) throw failureOf(failed);
    // Something has run, so the run has failed and was not rejected.
    return this.following(attempt, failed).catch((error) =>
      Promise.reject(isRejection(error) ? failureOf(failed) : error),
    );
  }

  private async replan(replan: Replan, attempt: Attempt): Promise<Adopted> {
    const { stages, ports } = this.run;
    this.replanFields += replan.fields.length;
    if (stages.plans.length >= MOST_PLANS)
      throw failure("limit-plans", `A run has at most ${MOST_PLANS} plans.`, replan);
    if (this.replanFields > MOST_REPLAN_FIELDS)
      throw failure("limit-plans", `A run can give \`replan\` at most ${MOST_REPLAN_FIELDS} fields.`, replan);
    const noPlan = (why: string): Stop => failure("no-next-plan", `The plan asked for another, but ${why}`, replan);
    if (!this.planRequest) throw noPlan("a program has no planner.");
    const unusable = noPlan("the planner wrote none that passed the check.");
    if (ports.replay && !this.recordedNext) throw unusable;
    return this.following(attempt, replan).catch((error) => Promise.reject(isRejection(error) ? unusable : error));
  }

  private async following(attempt: Attempt, ending: Ending): Promise<Adopted> {
    const { stages, output } = this.run;
    const recorded = this.recordedNext;
    this.attempts.push(attempt);
    const source = recorded?.source ?? (await this.ask(this.planRequest as PlanRequest));
    // In a journal of version 1, a repair took the place of the plan that failed, and of its output.
    if (recorded && !recorded.after) {
      output.discard();
      return this.adopt(source);
    }
    const code = ending.kind === "replan" ? "replan" : ending.code;
    const startsP10 = stages.plansBeforeP10 <= stages.plans.length;
    return this.adopt(source, { code, round: ending.round, line: ending.line, needsApproval: startsP10 });
  }

  private get recordedNext(): PlanEntry | undefined {
    return this.run.journal.past.plans.get(this.run.stages.plans.length);
  }

  /** After a conversation's first turn, the same words can mean something else. */
  private get cache(): RunState["ports"]["plans"] {
    return this.run.earlier.conversation.length === 0 ? this.run.ports.plans : undefined;
  }

  private get hasRepairsLeft(): boolean {
    const repairs = this.attempts.filter(({ feedback }) => feedback.kind !== "replan");
    return repairs.length < (this.run.request.maxRepairs ?? DEFAULT_REPAIRS);
  }

  private check(source: string): Checked {
    const { ports, budget, stages } = this.run;
    return checkedPlan(source, ports.tools, budget.limits, stages.earlier);
  }

  private adopt(source: string, after?: PlanEntry["after"]): Adopted {
    const { run } = this;
    const { plan, diagnostics } = this.check(source);
    if (!plan) throw rejection(diagnostics);
    const [round, recorded] = [run.stages.plans.length, this.recordedNext];
    const seed = recorded?.seed ?? randomInt(2 ** 31);
    if (!recorded || run.ports.replay)
      run.journal.record(() => ({ type: "plan", round, source, seed, ...(after && { after }) }));
    return { plan, seed };
  }

  private async requestFor(intent: string): Promise<PlanRequest> {
    const { run } = this;
    const variables: PlanRequest["variables"][number][] = [];
    for (const name of new Set(intent.match(/\$var_\w+/g))) {
      const { id, schema, schemaTrusted, label } = await loadVariable(run, name);
      variables.push(schemaTrusted ? { id, schema } : { id });
      // The planner sees which schema the earlier run chose, so this plan rests on what chose it.
      if (schemaTrusted) run.history.add(restore(label.choice));
    }
    const { address, name, timeZone } = run.request.user;
    const tools = run.tools.worthPlanning.map(({ signature }) => signature);
    const conversation = run.earlier.forPlanner;
    return { intent, user: { address, name, timeZone }, tools, variables, ...(conversation && { conversation }) };
  }

  /** Asks until a plan passes the check. Errors go back in full, and so do warnings, once. */
  private async ask(planRequest: PlanRequest): Promise<string> {
    const { ports, interruption } = this.run;
    const { planner } = ports;
    if (!planner) throw new ModelError("model-not-configured", "There is no planner, so only a program can be run.");
    for (;;) {
      const source = await withHeadStart(this.run, (onOpening) =>
        interruption.wait(planner.plan(planRequest, [...this.attempts], interruption.signal, onOpening)),
      );
      const { plan, diagnostics } = this.check(source);
      if (plan && (diagnostics.length === 0 || this.warned || !this.hasRepairsLeft)) return source;
      if (!this.hasRepairsLeft) throw rejection(diagnostics);
      this.warned ||= diagnostics.some(({ severity }) => severity === "warning");
      this.attempts.push({ source, feedback: { kind: "check", diagnostics } });
    }
  }
}
