/** Gets a run its plans: from the journal, the request, the cache or the planner, whose faults go back to it. */
import { randomInt } from "node:crypto";
import { type Checked, type Diagnostic, type Failure, type Plan, restore } from "../../../interpreter/index.ts";
import { type Attempt, ModelError, type PlanRequest } from "../../models/roles.ts";
import type { RunState } from "../state.ts";
import { Stop } from "../stop.ts";
import { checkedPlan } from "./checked-plans.ts";
import { loadVariable } from "./preconditions.ts";

const DEFAULT_REPAIRS = 3;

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
  private round = 0;
  private warned = false;

  constructor(run: RunState) {
    this.run = run;
  }

  async first(): Promise<{ plan: Plan; seed: number }> {
    const { request, ports } = this.run;
    if (request.program !== undefined) return this.adopt(request.program);
    const planRequest = await this.requestFor(request.intent ?? "");
    this.planRequest = planRequest;
    const make = (): Promise<string> => this.ask(planRequest);
    const recorded = this.run.journal.past.plans.get(0)?.source;
    return this.adopt(recorded ?? (await this.run.interruption.wait(ports.plans?.obtain(planRequest, make) ?? make())));
  }

  /** The plan that repairs a failed one, if there may be one. The planner learns the code and the line, and no more. */
  async repair(failed: Plan, { code, line, repairable }: Failure): Promise<{ plan: Plan; seed: number } | undefined> {
    const { run, planRequest } = this;
    if (!planRequest) return undefined;
    if (this.round === 0) await run.ports.plans?.evict(planRequest);
    const recorded = run.journal.past.plans.get(++this.round)?.source;
    const mayAsk = this.hasRepairsLeft && !run.ports.replay;
    if (!repairable || run.log.writes > 0 || run.log.held.length > 0 || (recorded === undefined && !mayAsk))
      return undefined;
    this.attempts.push({ source: failed.source, feedback: { kind: "run", code, line } });
    try {
      return this.adopt(recorded ?? (await this.ask(planRequest)));
    } catch (error) {
      // Something has run, so the run has failed and was not rejected.
      if (error instanceof Stop && error.status === "rejected") return undefined;
      throw error;
    }
  }

  /** A plan that is blocked for good before it starts would be so every time. */
  async forget(): Promise<void> {
    if (this.planRequest) await this.run.ports.plans?.evict(this.planRequest);
  }

  private get hasRepairsLeft(): boolean {
    return this.attempts.length < (this.run.request.maxRepairs ?? DEFAULT_REPAIRS);
  }

  private check(source: string): Checked {
    return checkedPlan(source, this.run.ports.tools, this.run.budget.limits);
  }

  private adopt(source: string): { plan: Plan; seed: number } {
    const { run, round } = this;
    const { plan, diagnostics } = this.check(source);
    if (!plan) throw rejection(diagnostics);
    const recorded = run.journal.past.plans.get(round);
    const seed = recorded?.seed ?? randomInt(2 ** 31);
    if (!recorded || run.ports.replay) run.journal.record(() => ({ type: "plan", round, source, seed }));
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
    return { intent, user: { address, name, timeZone }, tools, variables };
  }

  /** Asks until a plan passes the check. Errors go back in full, and so do warnings, once. */
  private async ask(planRequest: PlanRequest): Promise<string> {
    const { ports, interruption } = this.run;
    if (!ports.planner)
      throw new ModelError("model-not-configured", "There is no planner, so only a program can be run.");
    for (;;) {
      const source = await interruption.wait(ports.planner.plan(planRequest, [...this.attempts], interruption.signal));
      const { plan, diagnostics } = this.check(source);
      if (plan && (diagnostics.length === 0 || this.warned || !this.hasRepairsLeft)) return source;
      if (!this.hasRepairsLeft) throw rejection(diagnostics);
      this.warned ||= diagnostics.some(({ severity }) => severity === "warning");
      this.attempts.push({ source, feedback: { kind: "check", diagnostics } });
    }
  }
}
