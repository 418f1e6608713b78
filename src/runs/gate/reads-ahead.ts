/** Reads that a scout makes ahead of their turn. Each is judged and audited first, like any other call. */
import { Abandoned, type ToolCall, type ToolOutcome } from "../../../interpreter/index.ts";
import { lets, type Verdict } from "../../../policies/verdict.ts";
import type { Resolution } from "../../tools/tool.ts";
import type { RunState } from "../state.ts";
import { PreparedCall } from "./judging.ts";
import { type Performed, perform } from "./performing.ts";
import { resolveCall } from "./resolving.ts";

export interface EarlyRead {
  readonly resolution: Resolution;
  readonly verdict: Verdict;
  readonly done: Performed;
}

/** A write in between makes it another request, since the answer could differ. */
const requestOf = (run: RunState, { tool, args }: ToolCall): unknown => ({ tool, args, writes: run.writes });

async function readEarly(run: RunState, call: ToolCall): Promise<EarlyRead | undefined> {
  run.interruption.check();
  const resolution = await resolveCall(run, call, run.toolNamed(call.tool)).catch(() => undefined);
  const prepared = resolution && (await PreparedCall.of(run, call, resolution));
  const judgement = await prepared?.judge();
  if (!prepared || !judgement || !lets(judgement.verdict) || prepared.audience.length > 0) return undefined;
  run.interruption.check();
  run.record(() => prepared.entry(judgement));
  await run.ports.journal?.commit();
  run.interruption.check();
  return { resolution: prepared.resolution, verdict: judgement.verdict, done: await perform(run, prepared) };
}

export async function readAhead(run: RunState, call: ToolCall): Promise<ToolOutcome> {
  const { effect, audience } = run.toolNamed(call.tool).signature;
  if (effect === "write" || audience !== "nobody" || !call.position || !run.counter.mayRunAhead("toolCalls"))
    throw new Abandoned(true);
  const early = await run.early.start(call.position, requestOf(run, call), () => readEarly(run, call));
  if (!early || early.done.answer.kind === "unknown") throw new Abandoned(true);
  const { labels, view } = await PreparedCall.of(run, call, early.resolution);
  return labels.outcome(early.done.answer, view);
}

/** The read that a scout made of this very call, if one did. */
export const takeEarlyRead = (run: RunState, call: ToolCall): Promise<EarlyRead | undefined> | undefined =>
  call.position === undefined ? undefined : run.early.take(call.position, requestOf(run, call));
