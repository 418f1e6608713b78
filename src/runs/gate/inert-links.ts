/** Defuses links in outgoing text, where one click would hand their contents to an outsider. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Json, JsonObject, ToolCall } from "../../../interpreter/index.ts";
import { mayCarrySecret, type Work } from "../../../policies/links.ts";
import type { Resolution } from "../../tools/tool.ts";
import type { RunState } from "../state.ts";

/** About five milliseconds. */
const STEPS_PER_SLICE = 100_000;

function* withSafeTexts(json: Json | undefined, safe: (text: string) => Work<string>): Work<Json | undefined> {
  if (typeof json === "string") return yield* safe(json);
  if (typeof json !== "object" || json === null) return json;
  const entries: [string, Json | undefined][] = [];
  for (const [key, field] of Object.entries(json)) entries.push([key, yield* withSafeTexts(field, safe)]);
  return Array.isArray(json) ? entries.map(([, item]) => item ?? null) : Object.fromEntries(entries);
}

/** A mail can be as long as a mailbox, so other runs get their turn meanwhile. */
async function inSlices<Result>(work: Work<Result>, { interruption }: RunState): Promise<Result> {
  let steps = 0;
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    steps += step.value;
    if (steps < STEPS_PER_SLICE) continue;
    steps = 0;
    await interruption.wait(nextTurn());
  }
}

function* inertFields(run: RunState, call: ToolCall, pointers: readonly string[]): Work<Json | undefined> {
  const sent = { ...(call.args as JsonObject) };
  let changed = false;
  for (const argument of call.arguments) {
    if (!mayCarrySecret(argument, call.context) || pointers.includes(argument.name)) continue;
    sent[argument.name] = yield* withSafeTexts(sent[argument.name], function* (text) {
      const safe = yield* run.output.safeText(text, argument, call.context);
      changed ||= safe !== text;
      return safe;
    });
  }
  return changed ? sent : undefined;
}

/** The arguments with their links made inert, if the call has recipients and that changes anything. */
export async function inertArguments(run: RunState, call: ToolCall, resolution: Resolution): Promise<Json | undefined> {
  const { audience } = run.toolNamed(call.tool).signature;
  if (typeof audience !== "object") return undefined;
  const pointers = [...audience.fields, ...(resolution.refers ?? []).map(({ field }) => field)];
  return inSlices(inertFields(run, call, pointers), run);
}
