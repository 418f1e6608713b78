import { isAllowed } from "../../../policies/verdict.ts";
import { UsageError } from "../../util/usage-error.ts";
import type { Timeline } from "../timeline/index.ts";

const MOMENTS = ["block", "plan"];
const PLACE = /^(?:(\d+):)?(\d+)$/;

/** Each is a line of any plan (`3`) or of one (`2:3`), a tool's name, `block`, or `plan` for the start of each later one. */
export class Breakpoints {
  private readonly timeline: Timeline;
  private readonly points = new Set<string>();

  constructor(timeline: Timeline) {
    this.timeline = timeline;
  }

  add(words: string): void {
    const point = pointOf(words);
    const { places, run } = this.timeline;
    const [, plan, line] = PLACE.exec(point) ?? [];
    if (line && !places.includes(Number(line), plan ? Number(plan) - 1 : undefined))
      throw new UsageError(`The run never stops at ${nameOf(point)}. \`list\` shows the plan.`);
    if (!line && !MOMENTS.includes(point) && !run.tools.some(({ name }) => name === point))
      throw new UsageError(
        `Break on LINE, PLAN:LINE, a tool's name, \`block\` or \`plan\`. There is no tool ${point}.`,
      );
    this.points.add(point);
  }

  /** With no words, all of them. */
  remove(words: string): void {
    if (words === "") this.points.clear();
    else if (!this.points.delete(pointOf(words))) throw new UsageError(`There is no breakpoint on ${words}.`);
  }

  stopAt(index: number): boolean {
    const { points } = this;
    if (points.size === 0) return false;
    const { calls, plans, places } = this.timeline;
    const call = calls.get(index);
    if (call && (points.has(call.tool) || (points.has("block") && !isAllowed(call)))) return true;
    if (points.has("plan") && plans.some(({ at }, round) => round > 0 && at === index)) return true;
    const [line, round] = [places.lineAt(index), places.roundAt(index)];
    // A call is on its statement's line, where the run has just stopped.
    if (call && places.lineAt(index - 1) === line && places.roundAt(index - 1) === round) return false;
    return points.has(String(line)) || points.has(`${round + 1}:${line}`);
  }

  toString(): string {
    return this.points.size > 0 ? `Breakpoints: ${[...this.points].map(nameOf).join(", ")}` : "No breakpoints.";
  }
}

function pointOf(words: string): string {
  const point = words.replace(/^(line|tool)\s+/, "");
  return PLACE.test(point) ? point.split(":").map(Number).join(":") : point;
}

function nameOf(point: string): string {
  const [, plan, line] = PLACE.exec(point) ?? [];
  return line ? `line ${line}${plan ? ` of plan ${plan}` : ""}` : point;
}
