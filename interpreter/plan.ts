/** From a plan's text to something that can run: parse, resolve, check, compile. */
import type { CallExpression, Program } from "acorn";
import { checkArguments } from "./check/arguments.ts";
import {
  carriedNamesOf,
  type Earlier,
  factsOf,
  isVariableName,
  type KnownTool,
  literalsOf,
  NOTHING_EARLIER,
  type PlanFacts,
} from "./check/facts.ts";
import { checkNames } from "./check/names.ts";
import { checkResults } from "./check/results.ts";
import { secretsOf } from "./check/secrets.ts";
import { checkStages } from "./check/stages.ts";
import type { Statement } from "./compile/block.ts";
import { Compiler } from "./compile/compiler.ts";
import { compileProgram } from "./compile/statements.ts";
import type { Scope } from "./resolve/scopes.ts";
import { DEFAULT_LIMITS, type Limits } from "./runtime/limits.ts";
import type { Diagnostic } from "./syntax/diagnostic.ts";
import { parsePlan } from "./syntax/parse.ts";
import { runningLine } from "./syntax/place.ts";
import { Report } from "./syntax/report.ts";
import { refuseSyntax } from "./syntax/subset.ts";

/** A plan that passed the check. It holds nothing of any run, so runs can share it. */
export class Plan {
  readonly source: string;
  /** The tools that it calls, each with the line of a call. */
  readonly tools: ReadonlyMap<string, number>;
  /** The stored variables that it names, as `$var_…`. */
  readonly variables: readonly string[];
  /** The names of earlier turns that it may read. */
  readonly carriedNames: readonly string[];
  private literals: ReadonlySet<unknown> | undefined = undefined;
  private readonly program: Program;
  private readonly facts: PlanFacts;
  private readonly compiled = new Map<boolean, Statement>();

  constructor(source: string, program: Program, facts: PlanFacts) {
    this.source = source;
    this.program = program;
    this.facts = facts;
    const tools = new Map<string, number>();
    const variables = new Set<string>();
    for (const [call, { name }] of facts.toolCalls) tools.set(name, facts.lines.lineOf(call));
    for (const { name } of facts.resolution.free.keys()) {
      if (isVariableName(name) && !facts.earlier.carried.has(name)) variables.add(name);
    }
    this.tools = tools;
    this.variables = [...variables];
    this.carriedNames = carriedNamesOf(facts);
  }

  get firstLine(): number {
    return runningLine({ round: this.facts.earlier.round, line: 1 });
  }

  get topLevel(): Scope {
    return this.facts.resolution.topLevel;
  }

  /** The names that it declares at its top level. */
  get names(): string[] {
    return [...this.topLevel.bindings.keys()];
  }

  /** The texts that later plans must keep secret. */
  get secrets(): string[] {
    return secretsOf(this.facts);
  }

  get readsList(): boolean {
    return [...this.facts.specialCalls.values()].includes("listed");
  }

  /** Whether anything but its own text can come into it. */
  get mayMeetData(): boolean {
    const names = this.tools.size + this.variables.length + this.carriedNames.length;
    return names > 0 || this.readsList;
  }

  get mayReplan(): boolean {
    return [...this.facts.specialCalls.values()].includes("replan");
  }

  get mayPrintList(): boolean {
    return [...this.facts.resolution.free.keys()].some(({ name }) => name === "printList");
  }

  /** Its strings, and the fixed parts of its templates. */
  get texts(): string[] {
    const fixedParts = this.facts.nodes.of("TemplateElement").map(({ value }) => value.cooked);
    return [...literalsOf(this.facts), ...fixedParts].filter((text) => typeof text === "string");
  }

  /** Whether the value is one of its literals, whole. */
  spellsOut(value: unknown): boolean {
    this.literals ??= literalsOf(this.facts);
    return !(typeof value === "string" && value.length > this.source.length) && this.literals.has(value);
  }

  code(observed: boolean): Statement {
    const code =
      this.compiled.get(observed) ?? compileProgram(this.program, new Compiler(this.source, this.facts, observed));
    this.compiled.set(observed, code);
    return code;
  }
}

export interface Checked {
  /** Absent when any diagnostic is an error. */
  readonly plan?: Plan;
  readonly diagnostics: readonly Diagnostic[];
}

/** `tools` is every tool that exists, by name. Whether a run was offered one is for the policy to say. */
export function checkPlan(
  source: string,
  tools: ReadonlyMap<string, KnownTool>,
  limits: Limits = DEFAULT_LIMITS,
  earlier: Earlier = NOTHING_EARLIER,
): Checked {
  const report = new Report(source);
  const parsed = parsePlan(source, limits, report);
  if (parsed) refuseSyntax(parsed.nodes, report);
  // Names cannot be resolved through syntax that is not understood, such as a class or an import.
  if (!parsed || report.failed) return { diagnostics: report.diagnostics };
  const facts = factsOf(source, parsed, tools, earlier);
  checkNames(facts, tools, report);
  for (const [call, tool] of facts.toolCalls) checkArguments(call as CallExpression, tool, report);
  checkResults(facts, report);
  checkStages(facts, report);
  const { diagnostics } = report;
  return report.failed ? { diagnostics } : { diagnostics, plan: new Plan(source, parsed.program, facts) };
}
