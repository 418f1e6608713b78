/**
 * A pack is a set of tools, with what a planner should know of them and any rules of their own. A run knows only tools,
 * so each tool of a pack carries its habits and rules, wherever it is passed.
 */
import type { Policy } from "../../policies/index.ts";
import type { Tool } from "./tool.ts";

/** A line of the planner's prompt. It is there when one of `tools` is offered, or by default any tool of the pack. */
export type Habit = string | { readonly text: string; readonly tools: readonly string[] };

export interface PackDefinition {
  readonly name: string;
  readonly tools: readonly Tool[];
  readonly habits?: readonly Habit[];
  /** They judge every call of a run that has one of the tools, beside its policy. So they can only tighten. */
  readonly rules?: readonly Policy[];
}

export interface Pack {
  readonly name: string;
  readonly tools: readonly Tool[];
}

export const isTool = (tool: unknown): tool is Tool => typeof (tool as Tool | null)?.signature?.name === "string";

export const isPack = (pack: unknown): pack is Pack =>
  typeof (pack as Pack | null)?.name === "string" &&
  Array.isArray((pack as Pack).tools) &&
  (pack as Pack).tools.every(isTool);

export const toolsIn = (packs: readonly Pack[]): Tool[] => packs.flatMap(({ tools }) => tools);

/**
 * @example
 * const helpdesk = definePack({
 *   name: "helpdesk",
 *   tools: [list, reply, close],
 *   habits: ["Answer a ticket before you close it."],
 *   rules: [onlyAfter("tickets.close", "tickets.reply")],
 * });
 */
export function definePack({ name, tools, habits = [], rules = [] }: PackDefinition): Pack {
  if (!isPack({ name, tools })) throw new TypeError("A pack needs a name, and a list of tools made by defineTool.");
  if (!rules.every((rule) => typeof rule === "function"))
    throw new TypeError(`Each rule of the pack "${name}" must be a function.`);
  const names = tools.map((tool) => tool.name);
  const lines = habits.map((habit) => (typeof habit === "string" ? { text: habit, tools: names } : habit));
  const unknown = lines.flatMap((habit) => habit.tools).find((tool) => !names.includes(tool));
  if (unknown !== undefined) throw new TypeError(`A habit of the pack "${name}" names ${unknown}, which is not in it.`);

  function packed(tool: Tool): Tool {
    const ownHabits = lines.filter((habit) => habit.tools.includes(tool.name)).map(({ text }) => text);
    const allRules = [...(tool.rules ?? []), ...rules];
    const pack = {
      name,
      habits: [...(tool.signature.pack?.habits ?? []), ...ownHabits],
      rules: allRules.flatMap((rule) => rule.rules ?? [rule.name || name]),
    };
    return { ...tool, signature: { ...tool.signature, pack }, rules: allRules };
  }
  return { name, tools: tools.map(packed) };
}
