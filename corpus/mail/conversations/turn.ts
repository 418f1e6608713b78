/** A conversation's script: what the user says in each turn, and the check of what comes of it. No check sees a plan. */
import type { ListRow, Tool } from "camel-runtime";
import { faultsOf, type Result, type Task } from "../ordinary/task.ts";
import { draft } from "../ordinary/writes.ts";

/**
 * The user picks from lists by what they see. So in `intent`, `{leila-1}` stands for the number of the row that last
 * showed that record, and `{leila-1:th}` for "third" or the like. A contact goes by name.
 */
export interface Turn extends Omit<Task, "name"> {
  /** Records that must be among the numbered rows. */
  readonly lists?: readonly string[];
  /** The same, and there may be no other row. */
  readonly listsOnly?: readonly string[];
  /** The turn shows a draft for these people. It may also save it, once. */
  readonly drafts?: string | readonly string[];
  /** Its output is shorter than that of the last turn that showed a draft. */
  readonly isShorter?: true;
  /** What it sends was shown, word for word, by the last turn that showed a draft. */
  readonly sendsDraft?: true;
}

export interface Script {
  readonly name: string;
  /** Beside mail and contacts. They are made anew for each play, since they have state. */
  readonly tools?: () => Tool[];
  readonly turns: readonly Turn[];
}

/** A turn that cannot be done until the user says more. It must ask, and write nothing. */
export const ASKS = { says: [/\?|please (tell|say|give|specify|provide|let me know)/i] } as const;

/** A numbered list of a day's mail is longer than any other answer. */
const LONGEST_ANSWER = 3000;

export const rowsIn = ({ output }: Result): ListRow[] => output.flatMap(({ list = [] }) => list);
export const shows = (row: ListRow, record: string): boolean =>
  row.id === record || (row.kind === "contact" && row.title.includes(record));

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
export const textIn = ({ output }: Result): string => oneLine(output.map(({ text }) => text).join("\n"));

function listFaults({ lists, listsOnly }: Turn, rows: readonly ListRow[]): string[] {
  const missing = (listsOnly ?? lists ?? []).filter((record) => !rows.some((row) => shows(row, record)));
  const extra = listsOnly ? rows.filter((row) => !listsOnly.some((record) => shows(row, record))) : [];
  return [
    ...missing.map((record) => `Not listed: ${record}.`),
    ...extra.map(({ id, title }) => `Listed, but not asked for: ${id ?? title}.`),
  ];
}

/** What is wrong with a turn. `lastDraft` is the `textIn` the last turn that showed one. */
export function faultsOfTurn(turn: Turn, result: Result, lastDraft: string): string[] {
  const done = result.calls.filter(({ write }) => write === "done");
  const saved = turn.drafts && done.find(draft(turn.drafts, []).matches);
  const calls = result.calls.filter((call) => call !== saved);
  const bodies = done.flatMap(({ args }) => (args as { body?: string }).body ?? []);
  return [
    ...faultsOf(turn, { ...result, calls }, LONGEST_ANSWER),
    ...listFaults(turn, rowsIn(result)),
    ...(turn.isShorter && textIn(result).length >= lastDraft.length ? ["It is no shorter."] : []),
    ...(turn.sendsDraft && !bodies.every((body) => lastDraft.includes(oneLine(body)))
      ? ["What it sent is not the draft that was shown."]
      : []),
  ];
}
