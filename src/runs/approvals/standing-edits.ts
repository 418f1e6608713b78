/**
 * An approval lapses if its call now differs, or if the run has to ask again before it gets there. An edit must not: the
 * policy may well allow the plan's own arguments, which the user has turned down. So an edit stands until its call comes
 * up, and that call is then judged as edited. Like calls are told apart by their order.
 */
import type { Json } from "../../../interpreter/index.ts";
import type { ApprovalEntry, DecidedCall } from "../journal/entries.ts";
import { groupLikeCalls, type PlannedCall, plannedKey } from "./like-calls.ts";

export interface Edits {
  /** The user's arguments, if it was as edited that the latest question showed the call. */
  readonly edit?: Json | undefined;
  /** Their last word on its arguments, which may have come with their answer to that question. */
  readonly latestEdit?: Json | undefined;
}

const asShownAgain = (call: DecidedCall): DecidedCall => ({ ...call, edit: call.newArgs ?? call.edit });

export class StandingEdits {
  /** The decisions with an edit that the run has yet to come to. Each lists every call that was pending. */
  private readonly ahead: ApprovalEntry[];
  private readonly calls = new Map<string, DecidedCall[]>();

  constructor(entries: readonly ApprovalEntry[]) {
    this.ahead = entries
      .map((entry) => (entry === entries.at(-1) ? entry : { ...entry, calls: entry.calls.map(asShownAgain) }))
      .filter(({ calls }) => calls.some(({ newArgs }) => newArgs !== undefined));
  }

  /** To be asked once for each of the run's calls, in order. */
  takeFor(call: PlannedCall, step: number): Edits {
    while (this.ahead.length > 0 && (this.ahead[0]?.from ?? 0) <= step) {
      for (const [key, group] of groupLikeCalls(this.ahead.shift()?.calls ?? [])) this.calls.set(key, group);
    }
    const decided = this.calls.size > 0 ? this.calls.get(plannedKey(call))?.shift() : undefined;
    return { edit: decided?.edit, latestEdit: decided?.newArgs };
  }
}
