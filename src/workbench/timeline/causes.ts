/** The causes of a verdict that lie outside the plan that made the call: in an earlier plan, or in an earlier turn. */
import { type Sources, sourcesIn } from "../../../interpreter/index.ts";
import type { Call } from "../../../policies/index.ts";
import { type DoneWrite, DoneWrites } from "../../../policies/stages.ts";
import { isAllowed } from "../../../policies/verdict.ts";
import { doneWriteOf } from "../../runs/call-log.ts";
import type { VerdictEntry } from "../../runs/journal/entries.ts";
import { Past } from "../../runs/journal/past.ts";
import { shortened } from "../../util/brief.ts";
import { placeText } from "../stages.ts";
import type { Timeline } from "./index.ts";
import { originOf } from "./views.ts";

const MOST_NAMED = 4;
const LONGEST_INTENT = 80;

function someOf(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  const others = distinct.length - MOST_NAMED;
  return distinct.slice(0, MOST_NAMED).join("; ") + (others > 0 ? `; and ${others} more` : "");
}

function turnText({ turns }: Timeline, number: number): string {
  const intent = turns.find((turn) => turn.number === number)?.intent;
  return `turn ${number + 1}${intent ? ` (${JSON.stringify(shortened(intent, LONGEST_INTENT))})` : ""}`;
}

function causeOfP10({ plans }: Timeline): string[] {
  const first = plans.findIndex(({ after }) => after?.needsApproval);
  const { after, history } = plans[first] ?? {};
  if (!after) return [];
  const texts = history ? sourcesIn(history, { where: (set) => set.outsiderText, throughVariables: false }) : [];
  const origins = texts.filter(({ origin }) => origin.kind !== "steered").map((source) => originOf(source, true));
  const ending = `Plan ${first} ended by ${after.code} on ${after.round === first - 1 ? `line ${after.line}` : placeText(after, true)}`;
  return [`${ending}, with an outsider's text in its history${origins.length > 0 ? `: ${someOf(origins)}` : ""}.`];
}

function causeOfRepeat(timeline: Timeline, call: Call, at: number): string[] {
  function isRepeated(write: DoneWrite): boolean {
    const done = new DoneWrites();
    done.add(write);
    return done.areRepeatedBy(call);
  }
  const { request, entries } = timeline.run;
  const { firstCall = 0 } = timeline.plans[timeline.runningAt(at)] ?? {};
  const ofPlans = [...new Past(entries).calls].flatMap(([step, { verdict, result }]) => {
    if (step >= firstCall || verdict?.effect !== "write" || !isAllowed(verdict) || verdict.held) return [];
    const failed = result?.answer.kind === "error" ? result.answer : undefined;
    if ((failed && failed.code === undefined) || !isRepeated(doneWriteOf(verdict))) return [];
    return `${verdict.tool} on ${placeText(verdict, true)}${failed ? ", which its tool refused" : ""}`;
  });
  const ofTurns = (request.conversation?.writes ?? [])
    .filter(isRepeated)
    .map(({ tool, turn }) => `${tool} in ${turnText(timeline, turn)}`);
  return [`It repeats ${someOf([...ofPlans, ...ofTurns]) || "an earlier write"}.`];
}

function earlierTurnsIn(timeline: Timeline, everything: Sources): string[] {
  if (timeline.carried.length === 0) return [];
  const sources = sourcesIn(everything).filter(({ origin }) => origin.turn !== undefined);
  const turns = [...new Set(sources.map(({ origin }) => origin.turn as number))].sort((a, b) => a - b);
  const restsOn = turns.map((turn) => {
    const own = sources.filter(({ origin }) => origin.turn === turn);
    const tools = [...new Set(own.flatMap(({ origin, tools }) => (origin.kind === "variable" ? "extract" : tools)))];
    const steered = own.some((source) => source.steered) ? ", and an outsider steered some of that" : "";
    return `It rests on what ${turnText(timeline, turn)} read${tools.length > 0 ? ` (${tools.sort().join(", ")})` : ""}${steered}.`;
  });
  const names = someOf(timeline.carried.map(({ name, turn }) => `${name}, of turn ${turn + 1}`));
  return turns.length > 0
    ? [...restsOn, `Reading a name brings in its turn's whole history. This run names ${names}.`]
    : [];
}

/** `at` is the call's step in the timeline. */
export function earlierCauses(timeline: Timeline, call: Call, { findings }: VerdictEntry, at: number): string[] {
  const found = (name: string): boolean => findings.some(({ rule }) => rule === name);
  return [
    ...(found("P10") ? causeOfP10(timeline) : []),
    ...(found("repeat") ? causeOfRepeat(timeline, call, at) : []),
    ...earlierTurnsIn(timeline, call.everything),
  ];
}
