/** What `load.ts` bundles together with the product. */
import fc from "fast-check";
import type { Call } from "../../policies/index.ts";
import { converse, type Turn } from "./converse.ts";
import { conversations } from "./generate/conversations.ts";
import { programs } from "./generate/programs.ts";
import { PROPERTIES, type PropertyName } from "./properties/index.ts";
import { secrecy } from "./properties/secrecy.ts";
import { run } from "./run.ts";
import { scenarioFor, secrets } from "./world.ts";

export const propertyNames = Object.keys(PROPERTIES) as PropertyName[];

export interface Verdict {
  /** The programs that were judged, and those that were set aside for reaching a limit or the like. */
  readonly programs: number;
  readonly skipped: number;
  /** The shrunk program, its other inputs and what went wrong. */
  readonly counterexample?: string;
  /** Judges the counterexample again. */
  repeat?(): Promise<"passes" | "fails">;
}

export async function fuzz(
  name: PropertyName | "secrecy in NORMAL",
  options: { seed: number; programs: number; shrink?: boolean },
): Promise<Verdict> {
  const { seed, programs: numRuns, shrink = true } = options;
  const property = name === "secrecy in NORMAL" ? secrecy("NORMAL") : PROPERTIES[name]();
  const details = await fc.check(property as fc.IAsyncProperty<unknown[]>, { seed, numRuns, endOnFailure: !shrink });
  const counts = { programs: details.numRuns, skipped: details.numSkips };
  if (!details.failed) return counts;
  const [program, ...inputs] = details.counterexample ?? [];
  const error = details.errorInstance as Error | undefined;
  const fault = error?.name === "AssertionError" ? error.message : error?.stack;
  const repeat = async () => ((await property.run(details.counterexample as never)) === null ? "passes" : "fails");
  return { ...counts, repeat, counterexample: `${program}\n\nwith ${JSON.stringify(inputs)}\n${fault}` };
}

/** The share of programs that make a tool call whose arguments or context hold private data. */
export async function shareReachingACall(seed: number, count: number): Promise<number> {
  let reached = 0;
  for (const [program, hidden] of fc.sample(fc.tuple(programs(), secrets), { seed, numRuns: count })) {
    const calls: Call[] = [];
    await run(scenarioFor(program, hidden), { observer: { statement() {}, verdict: (call) => void calls.push(call) } });
    if (calls.some(({ context, arguments: given }) => !context.public || given.some(({ content }) => !content.public)))
      reached++;
  }
  return reached / count;
}

/** The shares of conversations that run a later plan, that load an earlier turn's value, and of which a turn fails the check. */
export async function sharesOfConversations(seed: number, count: number) {
  const played: Turn[][] = [];
  for (const [script, hidden] of fc.sample(fc.tuple(conversations(programs()), secrets), { seed, numRuns: count }))
    played.push(await converse(script, scenarioFor("", hidden)));
  const share = (holds: (turn: Turn) => boolean): number => played.filter((turns) => turns.some(holds)).length / count;
  return {
    laterPlan: share(({ run }) => run.entries.some((entry) => entry.type === "plan" && entry.round > 0)),
    carriedValue: share(({ run }) => run.entries.some(({ type }) => type === "carried")),
    rejected: share(({ result }) => result.status === "rejected"),
  };
}
