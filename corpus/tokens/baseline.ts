/**
 * What plain tool calling would spend on the work that a run did: the same calls in the fewest turns, and then the same
 * answer. It makes no mistake, and does the extractor's reading for nothing.
 */
import type { Json, LabelTrace, Message, Run, SourcesTrace, VerdictEntry } from "camel-runtime";
import { countRequest, countTokens, type Tokens } from "./count.ts";
import { type PlainCall, type PlainTask, plainRequest, plainTurn } from "./plain.ts";

interface Turn {
  readonly calls: PlainCall[];
  readonly results: Json[];
}

type Step = number | undefined;

const stepsIn = ({ sources }: SourcesTrace): Step[] => sources.map(({ step }) => step);

/** Puts each call of the last plan in the first turn by which all that it needs is known. */
export function fewestTurns(journal: Run["journal"]): Turn[] {
  const turns: Turn[] = [];
  const knownAfter = new Map<Step, number>();
  const verdicts = new Map<Step, VerdictEntry>();
  /** A plan goes on only once a write has succeeded, but an agent asks for several at once. */
  const succeededWrites = new Set<Step>();
  const decidedBy = (set: SourcesTrace): Step[] => stepsIn(set).filter((step) => !succeededWrites.has(step));
  const madeFrom = ({ content, choice }: LabelTrace): Step[] => [...stepsIn(content), ...decidedBy(choice)];
  const readyAfter = (needs: readonly Step[]): number => Math.max(0, ...needs.map((step) => knownAfter.get(step) ?? 0));

  for (const entry of journal.slice(journal.findLastIndex(({ type }) => type === "plan"))) {
    if (entry.type === "verdict") verdicts.set(entry.step, entry);
    if (entry.type === "extraction") knownAfter.set(entry.step, readyAfter(madeFrom(entry.trace)));
    const verdict = entry.type === "result" && verdicts.get(entry.step);
    if (!verdict) continue;
    const { trace, effect } = verdict;
    // A read waits only for its arguments. A write also waits for whatever decided that it happens.
    const index = readyAfter([
      ...Object.values(trace.args).flatMap(madeFrom),
      ...(effect === "write" ? decidedBy(trace.context) : []),
    ]);
    knownAfter.set(entry.step, index + 1);
    if (effect === "write" && entry.answer.kind === "value") succeededWrites.add(entry.step);
    turns[index] ??= { calls: [], results: [] };
    turns[index].calls.push({ name: verdict.tool, input: verdict.args });
    turns[index].results.push(entry.answer.kind === "value" ? entry.answer.value : { error: entry.answer.kind });
  }
  return turns;
}

export const printed = ({ output }: Pick<Run, "output">): string => output.map(({ text }) => text).join("\n");

export function plainTokens(task: PlainTask, run: Pick<Run, "journal" | "output">): Tokens {
  const messages: Message[] = [];
  const total = { input: countRequest(plainRequest(task, messages)), output: countTokens(printed(run)) };
  for (const { calls, results } of fewestTurns(run.journal)) {
    messages.push(...plainTurn(calls, results));
    total.input += countRequest(plainRequest(task, messages));
    total.output += countTokens(JSON.stringify(calls));
  }
  return total;
}
