/** Replays a run with something changed, and finds where that first makes a difference. */
import { isDeepStrictEqual } from "node:util";
import type { Json, Place } from "../../../interpreter/index.ts";
import type { Policy } from "../../../policies/index.ts";
import type { RunFeedback } from "../../models/roles.ts";
import type { ExtractionEntry, JournalEntry } from "../../runs/journal/entries.ts";
import type { RecordedRun } from "../../runs/journal/exported.ts";
import { Past } from "../../runs/journal/past.ts";
import type { Mode, Observer, StoredVariable } from "../../runs/run.ts";
import { failure } from "../../runs/stop.ts";
import { type Report, reportOf } from "../../testing/report.ts";
import { briefJson, counted } from "../../util/brief.ts";
import { isObject } from "../../util/is-object.ts";
import { UsageError } from "../../util/usage-error.ts";
import { callText } from "../report.ts";
import { feedbackText } from "../stages.ts";
import { endingText } from "../text.ts";
import { replay } from "./replay.ts";

export interface Changes {
  readonly mode?: Mode;
  /** Default: the recorded verdicts stand. */
  readonly policy?: Policy;
  /** The extractor's answers, by their number in the run, from 1. */
  readonly answers?: ReadonlyMap<number, Json>;
}

/** Something that a run did, which can be seen from outside. */
interface Event extends Partial<Place> {
  readonly text: string;
  /** All that has to be equal for two runs to agree here. */
  readonly facts: unknown;
}

export interface Replayed {
  readonly report: Report;
  readonly events: readonly Event[];
  /** How each plan ended that did not run to its last line. */
  readonly endings: readonly RunFeedback[];
}

export interface Divergence extends Partial<Place> {
  readonly recorded: string;
  readonly now: string;
}

function answering(entry: ExtractionEntry, value: Json): ExtractionEntry {
  if (isObject(value) && value.$fail === true) return { ...entry, variable: undefined, failure: undefined };
  // A replay reads only the value, and works the rest out again.
  return { ...entry, variable: { ...entry.variable, value } as StoredVariable };
}

function withAnswers(entries: readonly JournalEntry[], answers: ReadonlyMap<number, Json>): readonly JournalEntry[] {
  const extractions = [...new Past(entries).extractions.values()].sort((a, b) => a.step - b.step);
  const changed = [...answers].map(([number, value]) => {
    const entry = extractions[number - 1];
    if (entry) return answering(entry, value);
    throw new UsageError(
      `There is no extraction ${number}: the run made ${counted(extractions.length, "extraction")}.`,
    );
  });
  return [...entries, ...changed];
}

const placeIn = ({ line, round }: Partial<Place> = {}): Partial<Place> => ({ line, round: round || undefined });

/** A recorded plan was written for one ending of the plan before it, and cannot stand in for what another would get. */
function requireRecordedEnding(ending: RunFeedback, { endings, report }: Replayed): void {
  const { stoppedRound, kind } = ending;
  const needsNextPlan = kind === "replan" || report.plans.length > stoppedRound + 1;
  if (needsNextPlan && !isDeepStrictEqual(ending, endings[stoppedRound]))
    throw failure("diverged", "The journal holds no plan that was written for this ending.", ending);
}

export async function replayWith(run: RecordedRun, { mode, policy, answers }: Changes = {}): Promise<Replayed> {
  const mayEndOtherwise = run.request.program === undefined && (mode !== undefined || Boolean(answers?.size));
  const recorded = mayEndOtherwise ? await replayWith(run) : undefined;
  const entries: JournalEntry[] = [];
  const events: Event[] = [];
  const endings: RunFeedback[] = [];
  let place: Place | undefined;
  const observer: Observer = {
    statement(moment) {
      place = moment;
    },
    verdict(_call, entry) {
      const { tool, args, sent, outcome, approvable } = entry;
      const text = callText({ ...entry, line: undefined });
      events.push({ ...placeIn(entry), text, facts: [tool, sent ?? args, outcome, approvable] });
    },
    print: (part) => void events.push({ ...placeIn(place), text: `prints ${briefJson(part.text)}`, facts: part }),
    planEnded(ending) {
      endings.push(ending);
      if (run.request.program === undefined)
        events.push({ ...placeIn(ending), text: `ends its plan by ${feedbackText(ending)}`, facts: ending });
      if (recorded) requireRecordedEnding(ending, recorded);
    },
  };
  const changed: RecordedRun = {
    ...run,
    request: { ...run.request, mode: mode ?? run.request.mode },
    ...(answers?.size && { entries: withAnswers(run.entries, answers), ending: undefined }),
  };
  const result = await replay(changed, { judge: policy, observer, onEntry: (entry) => void entries.push(entry) });
  const { status, error } = result;
  const facts = [status, error?.code, placeIn(error)];
  events.push({ ...placeIn(error), text: `ends ${endingText(result)}`, facts });
  return { report: reportOf(result, entries, run.request), events, endings };
}

export function firstDivergence(recorded: Replayed, now: Replayed): Divergence | undefined {
  // Each list ends with an event of its own kind, so lists of different lengths differ before the shorter is over.
  const index = recorded.events.findIndex(({ facts }, at) => !isDeepStrictEqual(facts, now.events[at]?.facts));
  const [before, after] = [recorded.events[index], now.events[index]];
  return before && after && { ...placeIn(after.line ? after : before), recorded: before.text, now: after.text };
}
