/** `print` and `why`. Each replays the run up to the step in question, where it has the labels themselves. */
import type { Value } from "../../../interpreter/index.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import { UsageError } from "../../util/usage-error.ts";
import { endingText, rulingText, section } from "../text.ts";
import { earlierCauses } from "../timeline/causes.ts";
import type { CallMark, Timeline } from "../timeline/index.ts";
import { Camera } from "../timeline/snapshot.ts";
import { type Step, stepThrough } from "../timeline/stepper.ts";
import { Viewer } from "../timeline/views.ts";
import { parsePath, valueAt, wholeLabel } from "./values.ts";
import { findingLines, Tracing, verdictLines } from "./why.ts";
import { valueText } from "./wording.ts";

const PRINTED_WIDTHS = [100, 16, 3];
const LONGEST_PRINTED = 10_000;

export class Questions {
  private readonly timeline: Timeline;

  constructor(timeline: Timeline) {
    this.timeline = timeline;
  }

  print(words: string, position: number): Promise<string> {
    return this.aboutValue(words, position, (value) => {
      const longestText = typeof value.raw === "string" ? LONGEST_PRINTED : undefined;
      return valueText(new Viewer(100, { longestText }).view(words, new Camera(PRINTED_WIDTHS).still(value)), 1);
    });
  }

  async why(words: string, position: number): Promise<string> {
    const isTool = this.timeline.run.tools.some(({ name }) => name === words);
    if (words === "" || words === "block" || isTool) return this.whyVerdict(words, position);
    return this.aboutValue(words, position, (value) => {
      const { text } = new Viewer(0).view(words, new Camera([]).still(value));
      return section(`${words} = ${text}`, new Tracing(this.timeline.plans).label(wholeLabel(value))).join("\n");
    });
  }

  /** The call at this step, else the one that stopped the run, else the latest so far, else the last. */
  private callMeant(words: string, position: number): CallMark | undefined {
    const fits = (call: CallMark): boolean =>
      words === "block" ? !isAllowed(call) : words === "" || call.tool === words;
    const calls = [...this.timeline.calls.values()].filter(fits);
    return (
      calls.find(({ at }) => at === position) ??
      calls.findLast((call) => !isAllowed(call)) ??
      calls.findLast(({ at }) => at <= position) ??
      calls.at(-1)
    );
  }

  private async whyVerdict(words: string, position: number): Promise<string> {
    const { timeline } = this;
    const { result } = timeline;
    const call = this.callMeant(words, position);
    if (!call) return `There is no such verdict. The run ends ${endingText(result, timeline.isStaged)}`;
    return this.at(call.at, ({ judged }) => {
      if (judged) {
        const causes = earlierCauses(timeline, judged.call, judged.entry, call.at);
        return verdictLines(judged.call, judged.entry, new Tracing(timeline.plans), causes).join("\n");
      }
      const findings = result.block ? findingLines(result.block) : [];
      return section(
        `${call.tool}: ${rulingText(call)}, before ${timeline.isStaged ? `plan ${timeline.plans.length}` : "the plan"} began`,
        findings,
      ).join("\n");
    });
  }

  /** A variable that is not in scope here is taken from the last step at which it is. */
  private async aboutValue(words: string, position: number, answer: (value: Value) => string): Promise<string> {
    const path = parsePath(words);
    const ask = ({ variables }: Step): string | undefined => {
      const variable = variables().get(path.name);
      return variable && answer(valueAt(variable, path));
    };
    const here = await this.at(position, ask);
    if (here !== undefined) return here;
    let last: number | undefined;
    await stepThrough(this.timeline.run, {
      visit({ index, variables }) {
        if (variables().has(path.name)) last = index;
      },
    });
    if (last === undefined) throw new UsageError(this.whyNoValue(path.name));
    return `${path.name} has no value here. At step ${last}, the last at which it has:\n${await this.at(last, ask)}`;
  }

  private async at<T>(index: number, read: (step: Step) => T): Promise<T> {
    let answer: T | undefined;
    await stepThrough(this.timeline.run, {
      last: index,
      visit(step) {
        if (step.index === index) answer = read(step);
      },
    });
    return answer as T;
  }

  private whyNoValue(name: string): string {
    const { run, carried } = this.timeline;
    const earlier = run.request.conversation?.names.find((each) => each.name === name);
    if (!earlier) return `${name} never has a value in this run.`;
    const why = carried.some((each) => each.name === name)
      ? "which left it no value that a later turn can read"
      : "but this run never loaded it, so its journal does not hold the value";
    return `${name} is a name of turn ${earlier.turn + 1}, ${why}.`;
  }
}
