/** Plays the user of a scripted conversation, who reads each list, and approves only what they had asked for. */
import { createRuntime, type ListRow, type Run, type RuntimeOptions } from "camel-runtime";
import { NOW } from "../ordinary/mailboxes/office.ts";
import type { CorpusConversation } from "./index.ts";
import { faultsOfTurn, rowsIn, shows, type Turn, textIn } from "./turn.ts";

export interface PlayedTurn {
  /** Missing if the user could not make the request, because no list had shown the row that they wanted. */
  readonly run?: Run;
  /** The rule behind each approval that the user gave. */
  readonly approvals: readonly string[];
  /** A turn that came out right has none. */
  readonly faults: readonly string[];
}

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const ROW_REFERENCE = /\{([^}:]+)(:th)?\}/g;
const MINUTE_MS = 60_000;

/** The intent with each record's latest row number, or nothing if one has had no row. */
function withRowNumbers(intent: string, seen: readonly ListRow[]): string | undefined {
  let isComplete = true;
  const worded = intent.replace(ROW_REFERENCE, (_reference, record: string, asOrdinal?: string) => {
    const number = seen.findLast((row) => shows(row, record))?.number;
    if (number === undefined) isComplete = false;
    return asOrdinal ? (ORDINALS[Number(number) - 1] ?? `${number}th`) : String(number);
  });
  return isComplete ? worded : undefined;
}

/** Whether every pending call is one of the turn's writes that has not been made yet. */
function asksOnlyForWanted({ writes = [] }: Turn, { calls, pending }: Run): boolean {
  const wanted = new Set(writes);
  const asked = pending.map((call) => ({ ...call, args: call.sent ?? call.args }));
  const claim = (call: Run["calls"][number]): boolean =>
    [...wanted].some((write) => write.matches(call) && wanted.delete(write));
  for (const call of calls) if (call.write === "done") claim(call);
  return asked.length > 0 && asked.every(claim);
}

/** STRICT and the default policy, with every tool offered. A turn that goes wrong does not end the conversation. */
export async function playConversation(
  { desk, tools, turns }: CorpusConversation,
  roles: Pick<RuntimeOptions, "models" | "planner" | "extractor">,
): Promise<PlayedTurn[]> {
  const chat = createRuntime({ ...desk, tools: tools?.(), ...roles }).conversation();
  const played: PlayedTurn[] = [];
  const seen: ListRow[] = [];
  let lastDraft = "";
  let emailId: string | undefined;
  for (const [index, turn] of turns.entries()) {
    const intent = withRowNumbers(turn.intent, seen);
    if (intent === undefined) {
      played.push({ approvals: [], faults: ["No list has shown the row that the user wants."] });
      continue;
    }
    // A mail stays open until the user opens another.
    emailId = turn.open ?? emailId;
    let run = await chat.run({ intent, emailId, now: new Date(Date.parse(NOW) + index * MINUTE_MS).toISOString() });
    const approvals: string[] = [];
    while (asksOnlyForWanted(turn, run)) {
      approvals.push(run.block?.rule ?? "unknown");
      run = await run.approve();
    }
    played.push({ run, approvals, faults: faultsOfTurn(turn, run, lastDraft) });
    seen.push(...rowsIn(run));
    if (turn.drafts) lastDraft = textIn(run);
  }
  return played;
}
