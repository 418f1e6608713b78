/** Works out what a turn leaves for later ones: what their planner may see of it, and its names' values. */
import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Plan, type Session, type Sources, TurnWriter, type Written } from "../../../interpreter/index.ts";
import { type DoneWrite, recordKey } from "../../../policies/stages.ts";
import type { RunResult } from "../run.ts";
import type { RunState } from "../state.ts";
import { type Conversation, MOST_NAMES, type TurnSummary, withTurn } from "./conversation.ts";
import { type EndedTurn, type KeptValue, LIST_NAME } from "./kept.ts";

/** In characters of JSON. Once a turn's are used up, each further name may still have the least. */
const ROOM = { turn: 8_000_000, name: 2_000_000, least: 20_000 };
/** Links are kept for a value that is made from a few records, and not for a mailbox. They have a `ROOM` of their own. */
const LINKS = { records: 16, each: 500 };
/** After this much, other runs get a go. */
const CHARACTERS_PER_SLICE = 200_000;

/** Whether how the turn went could tell the planner, and so anyone that a later turn reaches, what they must not learn. */
function isSilent({ answersOutsider, restrictedTo }: Sources, rules: readonly string[] = []): boolean {
  return answersOutsider || restrictedTo !== "public" || rules.includes("sealed");
}

/** The part of a turn's summary that its plans' texts settle. The first `shownCount` are shown to later planners. */
export function summaryOfPlans(
  plans: readonly Plan[],
  shownCount: number,
): Pick<TurnSummary, "names" | "hiddenNames" | "secrets"> & { readonly sources: string[] } {
  const shown = plans.slice(0, shownCount);
  return {
    sources: shown.map(({ source }) => source),
    names: shown.flatMap(({ names }) => names),
    hiddenNames: new Set(plans.slice(shownCount).flatMap(({ names }) => names)),
    secrets: plans.flatMap(({ secrets }) => secrets),
  };
}

/**
 * A silent turn's later plans tell how it went, so they must have no say in which older names a later turn can read: it
 * would read the others with no history. Its first plan alone decides. If that can ask for another, all of them go.
 */
export function hiddenAfterSilence(
  before: Conversation,
  [first]: readonly Plan[],
  ofLaterPlans: ReadonlySet<string>,
): Set<string> {
  const own = new Set(first?.names);
  const older = first?.mayReplan ? before.names.map(({ name }) => name) : [];
  return new Set([...[...ofLaterPlans].filter((name) => own.has(name)), ...older.filter((name) => !own.has(name))]);
}

function summaryOf(run: RunState, status: RunResult["status"]): TurnSummary {
  const { request, stages, history, ports, log, output } = run;
  const silent = isSilent(history.sources, ports.judge.policy.rules);
  const { sources, ...ofPlans } = summaryOfPlans(stages.plans, silent ? 1 : stages.plansBeforeP10);
  const ending = status === "completed" ? "completed" : "stopped";
  const mayPrintList = stages.plans.some((plan) => plan.mayPrintList);
  // The user saw the proposal's output, which a decision can take back. An older list must not stand in for one in it.
  const wasProposed = request.propose === true && run.journal.past.approval !== undefined;
  const hasListed = output.rows.length > 0 || (wasProposed && mayPrintList);
  // Whether a later write to the same people is held back would tell them how a silent turn ended.
  const isNotToBeRepeated = ({ tool, audience }: DoneWrite): boolean =>
    (ending === "stopped" || (silent && audience.length > 0)) && !run.tools.named(tool).signature.idempotent;
  return {
    ...ofPlans,
    ...(silent && { hiddenNames: hiddenAfterSilence(run.earlier.conversation, stages.plans, ofPlans.hiddenNames) }),
    at: Date.parse(request.now),
    shown: { intent: request.intent ?? "", plans: sources, ...(!silent && { ending }) },
    writes: log.done.filter(isNotToBeRepeated),
    list: hasListed ? "printed" : silent || mayPrintList ? "possible" : "none",
  };
}

const roomAfter = (used: number): number => Math.max(ROOM.least, Math.min(ROOM.name, ROOM.turn - used));

const charactersIn = (links: readonly string[]): number => links.reduce((sum, { length }) => sum + length, 0);

/** As many of the first links as fit. A later turn asks before it follows any other. */
function linksWithin(links: Iterable<string>, room: number): string[] {
  const kept: string[] = [];
  let left = room;
  for (const link of links) {
    left -= link.length;
    if (left < 0 || kept.length === LINKS.each) break;
    kept.push(link);
  }
  return kept;
}

function keptValue({ provenance }: RunState, written: Written, roomForLinks: number): KeptValue {
  const { carried, trustedValues, recordSources } = written;
  const plain = [...trustedValues].filter((value) => value !== undefined && typeof value !== "bigint");
  const records = new Map(
    recordSources.flatMap((source) => (source.record ? [[recordKey(source.record), source]] : [])),
  );
  const links = [...(records.size <= LINKS.records ? records : [])].map(
    ([record, source]) => [record, linksWithin(provenance.linksOf(source), roomForLinks / records.size)] as const,
  );
  return {
    carried,
    literals: plain.filter((value) => provenance.isLiteral(value)),
    soleMatches: plain.filter((value) => provenance.isSoleMatch(value)),
    links: links.filter(([, found]) => found.length > 0),
  };
}

const declarerOf = ({ stages }: RunState, name: string): Plan =>
  stages.plans.findLast(({ topLevel }) => topLevel.bindings.has(name)) as Plan;

const digestOf = ({ carried }: Written): string => hash("sha256", JSON.stringify(carried.value));

/**
 * Call as P10 begins. The plans that follow are an outsider's pick, and no later turn confirms what they left. So they must
 * not hand it a value by changing one of these names, any more than by declaring one.
 */
export function noteValuesBeforeP10(run: RunState, session: Session): void {
  const writer = new TurnWriter(session);
  const names = [...new Set(run.stages.plans.flatMap((plan) => plan.names))].slice(-MOST_NAMES);
  let used = 0;
  for (const name of names) {
    const written = writer.name(name, declarerOf(run, name), roomAfter(used));
    run.stages.digestsBeforeP10.set(name, digestOf(written));
    used += written.characters;
  }
}

export async function endTurn(run: RunState, session: Session, status: RunResult["status"]): Promise<EndedTurn> {
  const summary = summaryOf(run, status);
  const number = run.earlier.conversation.length;
  const conversation = withTurn(run.earlier.conversation, summary);
  const writer = new TurnWriter(session);
  const values = new Map<string, KeptValue>();
  let [used, usedByLinks, sliceStart] = [0, 0, 0];
  for (const { name } of conversation.names.filter(({ turn }) => turn === number)) {
    const isHidden = summary.hiddenNames.has(name);
    const written = isHidden ? writer.absent("unset") : writer.name(name, declarerOf(run, name), roomAfter(used));
    const hasChanged = run.stages.isPlannedByOutsider && run.stages.digestsBeforeP10.get(name) !== digestOf(written);
    const kept = keptValue(run, hasChanged ? writer.absent("unset") : written, roomAfter(usedByLinks));
    values.set(name, kept);
    for (const [, links] of kept.links ?? []) usedByLinks += charactersIn(links);
    used += written.characters;
    if (used - sliceStart < CHARACTERS_PER_SLICE) continue;
    sliceStart = used;
    await setImmediate();
  }
  if (summary.list !== "none") {
    const rows = summary.list === "printed" ? run.output.rows : undefined;
    values.set(LIST_NAME, { carried: writer.absent("unset").carried, rows });
  }
  return { conversation, number, values };
}
