/** The debugger's commands. Each takes a line of words and answers with text. */

import { counted, shortened } from "../../util/brief.ts";
import { UsageError } from "../../util/usage-error.ts";
import { afterText, placeText } from "../stages.ts";
import { endingText, indented, linesOf, rulingText, section } from "../text.ts";
import type { Timeline } from "../timeline/index.ts";
import { Breakpoints } from "./breakpoints.ts";
import { Questions } from "./questions.ts";
import { factsText, valueText } from "./wording.ts";

const LONGEST_LINE = 200;

interface DebugCommand {
  /** The first is the one that `help` explains. */
  readonly names: readonly string[];
  readonly takes?: string;
  readonly does: string;
  run(session: Debugger, words: string): string | Promise<string>;
}

function countIn(words: string): number {
  if (!/^\d*$/.test(words)) throw new UsageError(`${words} is not a number of steps.`);
  return words === "" ? 1 : Number(words);
}

const COMMANDS: readonly DebugCommand[] = [
  {
    names: ["step", "s"],
    takes: "[N]",
    does: "go forwards",
    run: (it, words) => it.goTo(it.position + countIn(words)),
  },
  { names: ["back"], takes: "[N]", does: "go backwards", run: (it, words) => it.goTo(it.position - countIn(words)) },
  { names: ["next", "n"], does: "go forwards, over function calls", run: (it) => it.next() },
  { names: ["continue", "c"], does: "go forwards to a breakpoint, or the end", run: (it) => it.seek(1) },
  { names: ["reverse", "rc"], does: "go backwards to a breakpoint, or the start", run: (it) => it.seek(-1) },
  {
    names: ["goto"],
    takes: "N|end",
    does: "go to a step",
    run: (it, words) => it.goTo(words === "end" ? it.timeline.length : countIn(words || "0")),
  },
  {
    names: ["break", "b"],
    takes: "[POINT]",
    does: "stop at a LINE, PLAN:LINE, TOOL, block or plan; or list these",
    run({ breakpoints }, words) {
      if (words !== "") breakpoints.add(words);
      return String(breakpoints);
    },
  },
  {
    names: ["delete"],
    takes: "[POINT]",
    does: "remove a breakpoint, or all",
    run({ breakpoints }, words) {
      breakpoints.remove(words);
      return String(breakpoints);
    },
  },
  { names: ["where"], does: "show this step", run: (it) => it.where() },
  {
    names: ["list", "l"],
    takes: "[PLAN]",
    does: "show the plan, with verdicts on their lines",
    run: (it, words) => it.list(words),
  },
  { names: ["plans"], does: "show the earlier turns, and why each plan was written", run: (it) => it.plans() },
  { names: ["vars", "v"], does: "show the variables and the context, with labels", run: (it) => it.variables() },
  {
    names: ["print", "p"],
    takes: "NAME",
    does: "show a variable or a part, such as mails[0].from",
    run: (it, words) => it.questions.print(words, it.position),
  },
  {
    names: ["why"],
    takes: "[NAME|TOOL|block]",
    does: "trace a value or a verdict to its sources",
    run: (it, words) => it.questions.why(words, it.position),
  },
  { names: ["output"], does: "show what has been printed so far", run: (it) => it.output() },
  { names: ["help", "h", "?"], does: "show this list", run: () => helpText() },
];

function helpText(): string {
  const lines = COMMANDS.map(({ names, takes = "", does }) => `${`${names.join(", ")} ${takes}`.padEnd(30)}${does}`);
  return [...lines, "quit, q"].join("\n");
}

export class Debugger {
  readonly timeline: Timeline;
  readonly breakpoints: Breakpoints;
  readonly questions: Questions;
  position = 0;

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.breakpoints = new Breakpoints(timeline);
    this.questions = new Questions(timeline);
  }

  /** Throws a `UsageError` for a command that it cannot follow, and stays where it was. */
  async execute(line: string): Promise<string> {
    const [, name = "", words = ""] = /^(\S*)\s*(.*)$/s.exec(line.trim()) ?? [];
    const command = COMMANDS.find(({ names }) => names.includes(name));
    if (!command) throw new UsageError(`There is no command ${name}. \`help\` lists them.`);
    if (words !== "" && !command.takes) throw new UsageError(`${name} takes nothing after it.`);
    return command.run(this, words);
  }

  goTo(index: number): string {
    this.position = Math.min(Math.max(index, 0), this.timeline.length - 1);
    return this.where();
  }

  seek(direction: 1 | -1, stopsAt = (index: number): boolean => this.breakpoints.stopAt(index)): string {
    let index = this.position + direction;
    while (index > 0 && index < this.timeline.length && !stopsAt(index)) index += direction;
    return this.goTo(index);
  }

  next(): string {
    const { timeline, breakpoints } = this;
    const depth = timeline.places.depthAt(this.position);
    const isStatementHere = (index: number): boolean =>
      timeline.places.depthAt(index) <= depth && !timeline.calls.has(index);
    return this.seek(1, (index) => isStatementHere(index) || breakpoints.stopAt(index));
  }

  where(): string {
    const { timeline, position } = this;
    const { places, isStaged, result } = timeline;
    const [line, round, last] = [places.lineAt(position), places.roundAt(position), timeline.length - 1];
    const call = timeline.calls.get(position);
    const code = shortened(this.linesOfPlan(round)[line - 1]?.trim() ?? "", LONGEST_LINE);
    const running = timeline.runningAt(position);
    const caller = running === round ? "" : `, called by plan ${running + 1}`;
    const place =
      position === last
        ? `the end: ${endingText(result, isStaged)}`
        : `${placeText({ line, round }, isStaged)}${caller}: ${code}`;
    const verdict = call && `${call.tool}: ${rulingText(call)}${call.reason ? `: ${call.reason}` : ""}`;
    const heading = `step ${position} of ${last}, ${place}`;
    return verdict ? `${heading}\n${indented(verdict)}` : heading;
  }

  list(words: string): string {
    const { timeline, position } = this;
    const here = timeline.places.roundAt(position);
    const round = words === "" ? here : Number(words) - 1;
    if (words !== "" && !timeline.plans[round])
      throw new UsageError(`There is no plan ${words}: the run has ${counted(timeline.plans.length, "plan")}.`);
    const verdicts = timeline.summary().verdicts.filter((each) => each.round === round);
    const numbered = this.linesOfPlan(round).map((code, index) => {
      const { counts = {} } = verdicts.find(({ line }) => line === index + 1) ?? {};
      const outcomes = Object.entries(counts).map(([outcome, count]) =>
        count === 1 ? outcome : `${count} ${outcome}`,
      );
      const pointer = round === here && timeline.places.lineAt(position) === index + 1 ? ">" : " ";
      return `${pointer}${String(index + 1).padStart(4)}  ${code}${outcomes.length > 0 ? `  <- ${outcomes.join(", ")}` : ""}`;
    });
    return [...(timeline.isStaged ? [this.titleOfPlan(round)] : []), ...numbered].join("\n");
  }

  plans(): string {
    const { turns, plans, run } = this.timeline;
    const { conversation, intent } = run.request;
    const earlier = turns.flatMap(({ number, intent, plans, ending = "its ending is kept from the planner" }) =>
      section(`Turn ${number + 1}, ${ending}: ${JSON.stringify(intent)}`, plans.length > 0 ? plans : ["(no plan)"]),
    );
    const own = plans.flatMap(({ at, told }, round) => [
      `${this.titleOfPlan(round)}, from step ${at}`,
      ...(told ? [indented(`The planner was told: ${told}`)] : []),
    ]);
    const thisTurn = conversation && `Turn ${conversation.length + 1}, this run: ${JSON.stringify(intent ?? "")}`;
    return [...earlier, ...(thisTurn ? section(thisTurn, own) : own)].join("\n") || "No plan passed the check.";
  }

  async variables(): Promise<string> {
    const { variables, context } = await this.timeline.at(this.position);
    return [...variables.map((variable) => valueText(variable, 0)), `(context: ${factsText(context)})`].join("\n");
  }

  output(): string {
    const parts = this.timeline.printedAt(this.position);
    return parts.length > 0 ? parts.map(indented).join("\n") : "Nothing has been printed yet.";
  }

  private titleOfPlan(round: number): string {
    const { plans, run } = this.timeline;
    const after = plans[round]?.after;
    return `${run.request.scripted ? "Scripted plan" : "Plan"} ${round + 1}${after ? `, ${afterText(after)}` : ""}`;
  }

  private linesOfPlan(round: number): string[] {
    const { plans, run } = this.timeline;
    return linesOf((plans[round]?.source ?? run.request.program ?? "").trimEnd());
  }
}
