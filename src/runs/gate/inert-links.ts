/** Defuses links in outgoing text, where one click would hand their contents to an outsider. */
import type { Json, JsonObject, ToolCall } from "../../../interpreter/index.ts";
import { audienceFieldsOf } from "../../../policies/declaration.ts";
import type { ShownText } from "../../../policies/shown-together.ts";
import type { Work } from "../../../policies/work.ts";
import type { Resolution } from "../../tools/tool.ts";
import { inSlices } from "../in-slices.ts";
import type { RunState } from "../state.ts";

/** The value with each of its texts replaced, keys included, and always in the same order. */
function* mappingTexts(
  json: Json | undefined,
  replace: (text: string, isKey: boolean) => string,
): Work<Json | undefined> {
  yield 4;
  if (typeof json === "string") return replace(json, false);
  if (typeof json !== "object" || json === null) return json;
  const entries: [string, Json | undefined][] = [];
  for (const [key, field] of Object.entries(json)) {
    entries.push([Array.isArray(json) ? key : replace(key, true), yield* mappingTexts(field, replace)]);
  }
  return Array.isArray(json) ? entries.map(([, item]) => item ?? null) : Object.fromEntries(entries);
}

/** Fixed words of the plan, such as a subject or an option, that cannot be part of a link. */
const isPlainWording = ({ text, label }: ShownText): boolean => label.content.written && !/[.:/\\<\]!@&]/.test(text);

/** A header, which is shown on a line of its own. It can define a reference for the body, but cannot run into it. */
const SUBJECT = "subject";

function* inertFields(run: RunState, call: ToolCall, pointers: readonly string[]): Work<Json | undefined> {
  const fields = call.arguments.filter(({ name }) => !pointers.includes(name));
  const sent = { ...(call.args as JsonObject) };
  const together = run.ports.judge.defuser(run.output);
  const texts: ShownText[] = [];
  const standingApart = new Set<ShownText>();
  for (const field of fields) {
    const isSubject = field.name === SUBJECT && typeof sent[SUBJECT] === "string";
    yield* mappingTexts(sent[field.name], (text, isKey) => {
      const shown = together.add(text, field, call.context);
      texts.push(shown);
      if (isKey || isSubject) standingApart.add(shown);
      return text;
    });
  }
  yield* together.finishing((shown) => !standingApart.has(shown) && !isPlainWording(shown));
  if (texts.every(({ text, original }) => text === original)) return undefined;
  let next = 0;
  for (const { name } of fields) sent[name] = yield* mappingTexts(sent[name], () => (texts[next++] as ShownText).text);
  return sent;
}

/** The arguments with their links made inert, if the call has recipients and that changes anything. */
export async function inertArguments(run: RunState, call: ToolCall, resolution: Resolution): Promise<Json | undefined> {
  const { signature } = run.tools.named(call.tool);
  if (typeof signature.audience !== "object") return undefined;
  const pointers = [...audienceFieldsOf(signature), ...(resolution.refers ?? []).map(({ field }) => field)];
  return inSlices(inertFields(run, call, pointers), run.interruption);
}
