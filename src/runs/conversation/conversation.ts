/**
 * What a conversation hands from each turn to the next, apart from the values themselves. It is plain data of bounded
 * size, and part of a turn's request, so a turn resumes and replays without the turns before it. Whoever hosts a
 * conversation only has to keep the latest one, and each turn's values.
 */
import { z } from "zod";
import type { DoneWrite } from "../../../policies/stages.ts";
import type { ShownTurn } from "../../models/roles.ts";
import { type Described, listOf, position, readers, text, texts } from "../journal/fields.ts";

/** All that a turn leaves lasts this long from its start. */
export const TURN_LIFETIME_MS = 24 * 60 * 60 * 1000;

/** Past either, the older half goes at once, so that the prompt keeps its start for many turns and stays cached. */
const MOST_SHOWN = { turns: 24, characters: 24_000 };
export const MOST_NAMES = 1000;
const MOST_LISTS = 100;

/** When its turn began, in milliseconds since 1970. */
const at = z.number();
/** A turn's number, from 0. */
const turn = position;

export const Conversation = z.object({
  /** How many turns there have been. */
  length: position,
  /** The latest turns, as the planner may see them. */
  shown: listOf(z.object({ at, intent: text, plans: texts, ending: z.enum(["completed", "stopped"]).optional() })),
  /** Each name, with the latest turn that declared it. An expired one stays, so that it can be said to have expired. */
  names: listOf(z.object({ name: text, turn, at })),
  secrets: listOf(z.object({ text, at })),
  /** Those that a later turn must not repeat unasked. */
  writes: listOf(z.object({ tool: text, audience: readers, records: texts, turn, at })),
  /** The latest turn that listed any rows, and each later one whose plans might have. */
  lists: listOf(z.object({ turn, at })),
});
export type Conversation = Described<typeof Conversation>;

export const NEW_CONVERSATION: Conversation = { length: 0, shown: [], names: [], secrets: [], writes: [], lists: [] };

export const hasExpired = (item: { readonly at: number }, now: number): boolean => now - item.at >= TURN_LIFETIME_MS;

/** The conversation without the texts that have expired by now. */
export function unexpired(conversation: Conversation, now: number): Conversation {
  const lasts = (item: { readonly at: number }): boolean => !hasExpired(item, now);
  const { shown, secrets, writes } = conversation;
  return { ...conversation, shown: shown.filter(lasts), secrets: secrets.filter(lasts), writes: writes.filter(lasts) };
}

export interface TurnSummary {
  readonly at: number;
  readonly shown: ShownTurn;
  /** Those that the plans in `shown` declare. */
  readonly names: readonly string[];
  /** Those that its other plans declare, or may have. They add no name, but no older value stands in for them. */
  readonly hiddenNames: ReadonlySet<string>;
  readonly secrets: readonly string[];
  /** Those that a later turn must not repeat unasked. */
  readonly writes: readonly DoneWrite[];
  readonly list: "printed" | "possible" | "none";
}

const charactersIn = (turns: readonly ShownTurn[]): number =>
  turns.flatMap(({ intent, plans }) => [intent, ...plans]).reduce((sum, { length }) => sum + length, 0);

function withinBounds<Turn extends ShownTurn>(turns: readonly Turn[]): readonly Turn[] {
  const fit = (some: readonly Turn[], share: number): boolean =>
    some.length <= MOST_SHOWN.turns * share && charactersIn(some) <= MOST_SHOWN.characters * share;
  if (fit(turns, 1)) return turns;
  return turns.slice(turns.findIndex((_, first) => fit(turns.slice(first), 0.5)));
}

export function withTurn(before: Conversation, summary: TurnSummary): Conversation {
  const { at, hiddenNames } = summary;
  const { length: turn, shown, names, secrets, writes, lists } = unexpired(before, at);
  const [declared, kept] = [new Set(summary.names), new Set(summary.secrets)];
  const older = names
    .filter(({ name }) => !declared.has(name))
    .map((each) => (hiddenNames.has(each.name) ? { name: each.name, turn, at } : each));
  const listing = { printed: [{ turn, at }], possible: [...lists, { turn, at }], none: lists }[summary.list];
  return {
    length: turn + 1,
    shown: withinBounds([...shown, { at, ...summary.shown }]),
    names: [...older, ...[...declared].map((name) => ({ name, turn, at }))].slice(-MOST_NAMES),
    secrets: [...secrets.filter(({ text }) => !kept.has(text)), ...[...kept].map((text) => ({ text, at }))],
    writes: [
      ...writes,
      ...summary.writes.map(({ tool, audience, records }) => ({ tool, audience, records, turn, at })),
    ],
    lists: listing.slice(-MOST_LISTS),
  };
}
