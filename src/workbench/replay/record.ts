import { randomUUID } from "node:crypto";
import { identify } from "../../../policies/index.ts";
import { leaveToGoOn } from "../../runs/approvals/question.ts";
import { executeRun } from "../../runs/execute.ts";
import type { JournalEntry } from "../../runs/journal/entries.ts";
import { endingOf, type RecordedRun } from "../../runs/journal/exported.ts";
import type { LimitReached, RunPorts, RunRequest, RunResult } from "../../runs/run.ts";
import type { Prepared } from "../../testing/prepare.ts";
import type { ScenarioTurns } from "../../testing/turns.ts";

export interface Recording {
  readonly result: RunResult;
  readonly run: RecordedRun;
}

/** Runs a request, and keeps all that a replay needs. `goesOn` is asked at each limit that parks the run. */
export async function record(
  request: RunRequest,
  ports: RunPorts,
  goesOn?: (limit: LimitReached) => Promise<boolean>,
): Promise<Recording> {
  const entries: JournalEntry[] = [];
  const journal = { append: (entry: JournalEntry): void => void entries.push(entry), commit: async () => undefined };
  let result = await executeRun(request, { ...ports, journal });
  while (result.limit && (await goesOn?.(result.limit))) {
    entries.push(leaveToGoOn(result.limit, randomUUID()));
    result = await executeRun(request, { ...ports, journal, past: [...entries] });
  }
  const tools = ports.tools.map(({ signature }) => signature);
  return { result, run: { request, tools, policy: identify(ports.judge.policy), entries, ending: endingOf(result) } };
}

/** Records a scenario's run. With `turns`, it is their next. */
export async function recordScenario(
  prepared: Prepared,
  turns: ScenarioTurns | undefined,
  goesOn?: (limit: LimitReached) => Promise<boolean>,
): Promise<Recording> {
  if (!turns) return record(prepared.request, prepared.ports, goesOn);
  let run: RecordedRun | undefined;
  const result = await turns.run(prepared, async (request, ports) => {
    const recording = await record(request, ports, goesOn);
    run = recording.run;
    return recording.result;
  });
  return { result, run: run as RecordedRun };
}
