import { isAllowed } from "../../../policies/verdict.ts";
import { UsageError } from "../../util/usage-error.ts";
import type { Timeline } from "../timeline/index.ts";

/** Each is a line's number, a tool's name, or `block`. */
export class Breakpoints {
  private readonly timeline: Timeline;
  private readonly points = new Set<string | number>();

  constructor(timeline: Timeline) {
    this.timeline = timeline;
  }

  add(words: string): void {
    const point = pointOf(words);
    const { timeline } = this;
    if (typeof point === "number" && !timeline.reaches(point))
      throw new UsageError(`The run never stops at line ${point}. \`list\` shows the plan.`);
    if (typeof point === "string" && point !== "block" && !timeline.run.tools.some(({ name }) => name === point))
      throw new UsageError(`Break on a line's number, a tool's name or \`block\`. There is no tool ${point}.`);
    this.points.add(point);
  }

  /** With no words, all of them. */
  remove(words: string): void {
    if (words === "") this.points.clear();
    else if (!this.points.delete(pointOf(words))) throw new UsageError(`There is no breakpoint on ${words}.`);
  }

  stopAt(index: number): boolean {
    const { points, timeline } = this;
    const call = timeline.calls.get(index);
    if (call && (points.has(call.tool) || (points.has("block") && !isAllowed(call)))) return true;
    const line = timeline.lineAt(index);
    // A call is on its statement's line, where the run has just stopped.
    return points.has(line) && !(call && timeline.lineAt(index - 1) === line);
  }

  toString(): string {
    const names = [...this.points].map((point) => (typeof point === "number" ? `line ${point}` : point));
    return names.length > 0 ? `Breakpoints: ${names.join(", ")}` : "No breakpoints.";
  }
}

function pointOf(words: string): string | number {
  const point = words.replace(/^(line|tool)\s+/, "");
  return /^\d+$/.test(point) ? Number(point) : point;
}
