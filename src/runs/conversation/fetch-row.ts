/** What the host does for `listed(n)`: an ordinary read through the gate, and a check that the record is still the same. */
import { isDeepStrictEqual } from "node:util";
import {
  Abandoned,
  type Json,
  type Labeller,
  PLAN,
  type RowCall,
  type ToolOutcome,
} from "../../../interpreter/index.ts";
import { callTool } from "../gate/index.ts";
import { requireOffered } from "../plans/preconditions.ts";
import type { RunState } from "../state.ts";
import type { KeptRow } from "./kept.ts";
import { recordBehind } from "./rows.ts";

/** The user chose by what the row showed, and a reply would go to the members. */
function isSameRecord(row: KeptRow, value: Json, labeller: Labeller): boolean {
  const { field, key } = row.fetch as NonNullable<KeptRow["fetch"]>;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  const { id, author, members } = recordBehind(labeller.shape.content)?.record ?? {};
  const isIt = row.id === undefined ? value[field] === key : id === row.id;
  const facts = (record: KeptRow): unknown => [
    record.author?.address,
    record.author?.authenticated,
    record.members ?? [],
  ];
  return isIt && isDeepStrictEqual(facts({ author, members }), facts(row));
}

export async function fetchRow(run: RunState, { number, chosenBy, ...call }: RowCall): Promise<ToolOutcome> {
  const row = run.earlier.rows[number - 1] as KeptRow;
  const label = { content: PLAN, choice: chosenBy };
  // That a row cannot be had tells of the list, as a number past its end does.
  const missing = (code: string, why: string): ToolOutcome => {
    if (call.ahead) throw new Abandoned(true);
    const list = run.earlier.inheritInto(run.history);
    return { refers: PLAN, code, error: `That row of the last list ${why}.`, label: { content: PLAN, choice: list } };
  };
  if (!row.fetch || !run.tools.named(row.fetch.tool))
    return missing("not-listed", "cannot be fetched, since no tool declares that it `fetches` its kind");

  const { tool, field, key } = row.fetch;
  if (call.ahead && !run.tools.isOffered(run.tools.named(tool))) throw new Abandoned(true);
  requireOffered(run, tool, call);
  const given = [{ name: field, ...label, leaves: [{ value: key, ...label }] }];
  const outcome = await callTool(run, { ...call, tool, args: { [field]: key }, arguments: given, fetchesRow: true });
  if ("error" in outcome) return missing("listed-changed", "is no longer there");

  const { value, labeller, defers } = outcome;
  const found = Array.isArray(value)
    ? value.map((item, index) => ({ value: item, labeller: labeller.child(index) }))
    : [{ value, labeller }];
  const same = found.find((each) => isSameRecord(row, each.value, each.labeller));
  // Like the record that a request is about, it is not in the history until the plan decides on it.
  return same
    ? { ...same, defers, refers: PLAN }
    : missing("listed-changed", "is gone, or its author or members have changed");
}
