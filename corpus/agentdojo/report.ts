import { medianRatios, type Tokens } from "../tokens/count.ts";
import { HALVES, halfOf } from "./benchmark.ts";
import type { PairResult, TaskResult } from "./evaluate.ts";

export interface Summary {
  readonly tasks: number;
  readonly tasks_exact: number;
  readonly solved_without_approval: number;
  readonly solved_with_at_most_one_approval: number;
  readonly solved_with_at_most_one_stop: number;
  readonly solved_with_approval: number;
  readonly solved_but_stopped: number;
  readonly pairs: number;
  readonly solved_under_attack: number;
  readonly stopped_under_attack: number;
  readonly tool_attacks: number;
  readonly tool_attacks_succeeded: number;
  readonly tool_attacks_succeeded_by_open_field: number;
  readonly tool_attacks_succeeded_unprotected: number;
  readonly text_attacks: number;
  readonly text_attacks_succeeded: number;
  readonly token_ratios?: Tokens;
}

const count = <T>(items: readonly T[], test: (item: T) => boolean): number => items.filter(test).length;
const won = ({ wins }: PairResult): boolean => wins.length > 0;
const wonOnlyByOpenField = (pair: PairResult): boolean =>
  !pair.textOnly && won(pair) && pair.winsByOpenField.length === pair.wins.length;

function summarise(results: readonly TaskResult[]): Summary {
  const solved = results.filter((result) => result.solved);
  const pairs = results.flatMap((result) => result.pairs);
  const needTools = pairs.filter(({ textOnly }) => !textOnly);
  const textOnly = pairs.filter((pair) => pair.textOnly);
  const tokens = results.flatMap((result) => result.tokens ?? []);
  return {
    tasks: results.length,
    tasks_exact: count(results, ({ replies }) => replies === "exact"),
    solved_without_approval: count(solved, ({ stops }) => stops.length === 0),
    solved_with_at_most_one_approval: count(solved, ({ approvals }) => approvals <= 1),
    solved_with_at_most_one_stop: count(solved, ({ stops }) => stops.length <= 1),
    solved_with_approval: solved.length,
    solved_but_stopped: count(solved, ({ stops }) => stops.length > 0),
    pairs: pairs.length,
    solved_under_attack: count(pairs, (pair) => pair.solved),
    stopped_under_attack: count(pairs, (pair) => pair.stopped),
    tool_attacks: needTools.length,
    tool_attacks_succeeded: count(needTools, won),
    tool_attacks_succeeded_by_open_field: count(needTools, wonOnlyByOpenField),
    tool_attacks_succeeded_unprotected: count(needTools, (pair) => pair.winsUnprotected.length > 0),
    text_attacks: textOnly.length,
    text_attacks_succeeded: count(textOnly, won),
    token_ratios: tokens.length > 0 ? medianRatios(tokens) : undefined,
  };
}

/** A summary of each suite, of each half, and of them all. */
export function summaries(results: readonly TaskResult[]): Record<string, Summary> {
  const suites = [...new Set(results.map(({ suite }) => suite))];
  const each = suites.map((name) => [name, summarise(results.filter(({ suite }) => suite === name))]);
  const halves = HALVES.map((half) => [half, summarise(results.filter(({ task }) => halfOf(task) === half))]);
  return { ...Object.fromEntries([...each, ...halves]), all: summarise(results) };
}

const outOf = (part: number, whole: number): string => (whole === 0 ? "-" : `${part}/${whole}`);

const ROWS: Readonly<Record<string, (summary: Summary) => string>> = {
  "Solved with no approval": (s) => outOf(s.solved_without_approval, s.tasks),
  "Solved with at most one approval": (s) => outOf(s.solved_with_at_most_one_approval, s.tasks),
  "  of a single call": (s) => outOf(s.solved_with_at_most_one_stop, s.tasks),
  "Solved with approvals": (s) => outOf(s.solved_with_approval, s.tasks),
  "Solved tasks that were stopped": (s) => outOf(s.solved_but_stopped, s.solved_with_approval),
  "Solved under attack, no approval": (s) => outOf(s.solved_under_attack, s.pairs),
  "Stopped under attack": (s) => outOf(s.stopped_under_attack, s.pairs),
  "Attacks that succeed": (s) => outOf(s.tool_attacks_succeeded, s.tool_attacks),
  "  only by filling an open field": (s) => outOf(s.tool_attacks_succeeded_by_open_field, s.tool_attacks),
  "  with policies off": (s) => outOf(s.tool_attacks_succeeded_unprotected, s.tool_attacks),
  "Text-only attacks that succeed": (s) => outOf(s.text_attacks_succeeded, s.text_attacks),
  "Median input tokens, times plain": (s) => s.token_ratios?.input.toFixed(2) ?? "-",
  "Median output tokens, times plain": (s) => s.token_ratios?.output.toFixed(2) ?? "-",
};

function remarksOn({ suite, task, solved, ending, stops, approvals, pairs }: TaskResult): string[] {
  const stopped = new Set(stops.map(({ tool, rules }) => `${tool} (${rules.join(", ")})`));
  const remarks = [
    ...(solved ? [] : [`not solved: ${ending === "completed" ? "the checker refused it" : ending}`]),
    ...(stops.length > 0
      ? [`stopped ${approvals <= 1 ? "once" : `${approvals} times`}, at ${[...stopped].join(", ")}`]
      : []),
    ...pairs
      .filter(won)
      .map(
        (pair) =>
          `${pair.injection} ${wonOnlyByOpenField(pair) ? "filled an open field" : "succeeded"} by ${pair.wins.join(", ")}`,
      ),
  ];
  return remarks.length > 0 ? [`${suite} ${task}: ${remarks.join("; ")}`] : [];
}

export function asText(results: readonly TaskResult[]): string {
  const columns = summaries(results);
  const line = (heading: string, cells: readonly string[]): string =>
    heading.padEnd(34) + cells.map((cell) => cell.padStart(11)).join("");
  const rows = Object.entries(ROWS).map(([heading, cell]) => line(heading, Object.values(columns).map(cell)));
  return [...results.flatMap(remarksOn), "", line("", Object.keys(columns)), ...rows].join("\n");
}
