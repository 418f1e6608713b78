/** Defuses links in outgoing text, where one click would hand their contents to an outsider. */
import type { Json, JsonObject, ToolCall } from "../../../interpreter/index.ts";
import type { Resolution } from "../../tools/tool.ts";
import type { RunState } from "../state.ts";

function mapText(json: Json | undefined, change: (text: string) => string): Json | undefined {
  if (typeof json === "string") return change(json);
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => mapText(item, change) ?? null);
  return Object.fromEntries(Object.entries(json).map(([key, field]) => [key, mapText(field, change)]));
}

const textsIn = (json: Json | undefined): string[] =>
  typeof json === "string"
    ? [json]
    : typeof json === "object" && json !== null
      ? Object.values(json).flatMap(textsIn)
      : [];

/** The arguments with their links made inert, if that changes anything. */
export async function inertArguments(
  run: RunState,
  call: ToolCall,
  audienceFields: readonly string[],
  resolution: Resolution,
): Promise<Json | undefined> {
  const pointers = [...audienceFields, ...(resolution.refers ?? []).map(({ field }) => field)];
  const unsafe = call.arguments.filter(
    (each) => run.safeText.isNeeded(each, call.context) && !pointers.includes(each.name),
  );
  const sent = { ...(call.args as JsonObject) };
  const texts = unsafe.flatMap(({ name }) => textsIn(sent[name]));
  const safe = await run.safeText.inTurns(texts);
  if (safe.every((text, index) => text === texts[index])) return undefined;
  let next = 0;
  for (const { name } of unsafe) sent[name] = mapText(sent[name], () => safe[next++] as string);
  return sent;
}
