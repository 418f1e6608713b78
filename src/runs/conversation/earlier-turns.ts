/** What a run takes from the turns before it. A value is loaded only if a plan names it, and is then in the journal. */
import {
  CarriedName,
  type EarlierList,
  type History,
  join,
  PLAN,
  type Plan,
  type Sources,
  TurnReader,
} from "../../../interpreter/index.ts";
import type { PlanRequest } from "../../models/roles.ts";
import type { RunState } from "../state.ts";
import { failure } from "../stop.ts";
import { type Conversation, hasExpired, NEW_CONVERSATION, unexpired } from "./conversation.ts";
import { type KeptRow, type KeptValue, LIST_NAME } from "./kept.ts";

type Made = Conversation["lists"][number];

export class EarlierTurns implements EarlierList {
  readonly conversation: Conversation;
  rows: readonly KeptRow[] = [];
  private readonly run: RunState;
  private readonly values = new Map<string, CarriedName>();
  private readonly loadedAhead = new Map<string, KeptValue>();
  private readonly readers = new Map<number, TurnReader>();
  /** The histories of the turns that decided which list is the last. */
  private listHistory: Sources | undefined;

  constructor(run: RunState) {
    const { conversation, now } = run.request;
    this.run = run;
    this.conversation = conversation ? unexpired(conversation, Date.parse(now)) : NEW_CONVERSATION;
  }

  get forPlanner(): PlanRequest["conversation"] {
    const { length, shown } = this.conversation;
    const turns = shown.map(({ intent, plans, ending }) => ({ intent, plans, ending }));
    return this.run.request.conversation && { isPartial: turns.length < length, turns };
  }

  get length(): number {
    return this.rows.length;
  }

  named(name: string): CarriedName {
    return this.values.get(name) as CarriedName;
  }

  inheritInto(history: History): Sources {
    history.inherit(this.listHistory ?? PLAN);
    return this.listHistory ?? PLAN;
  }

  /** Before the plan starts, so that it does nothing by half for want of a value. */
  async loadFor(plan: Plan): Promise<void> {
    await this.loadAhead(plan);
    for (const name of plan.carriedNames) {
      const kept = this.loadedAhead.get(name);
      if (kept) this.run.provenance.addKept(kept);
      this.loadedAhead.delete(name);
    }
  }

  /** For a scout, whose plan may never run. What its values would vouch for counts only once a plan that does names them. */
  async loadAhead(plan: Plan): Promise<void> {
    for (const name of plan.carriedNames.filter((each) => !this.values.has(each))) {
      const made = this.conversation.names.find((each) => each.name === name) as Made;
      const kept = await this.load(made, name);
      if (!kept) throw failure("name-expired", `\`${name}\` has expired, or its turn was lost. Ask for it again.`);
      this.values.set(name, this.open(made, kept));
      this.loadedAhead.set(name, kept);
    }
    if (plan.readsList && !this.listHistory) await this.loadList();
  }

  private async loadList(): Promise<void> {
    let history = PLAN;
    for (const made of this.conversation.lists) {
      const kept = await this.load(made, LIST_NAME);
      if (!kept) continue;
      history = join(history, this.open(made, kept).history);
      this.rows = kept.rows ?? this.rows;
    }
    const [listed] = this.conversation.lists;
    if (listed && this.rows.length === 0 && this.hasExpired(listed))
      throw failure("name-expired", "The last list has expired. Ask for it again.");
    this.listHistory = history;
  }

  private hasExpired(made: Made): boolean {
    return hasExpired(made, Date.parse(this.run.request.now));
  }

  private async load(made: Made, name: string): Promise<KeptValue | undefined> {
    const { journal, ports, interruption } = this.run;
    const { turn } = made;
    if (this.hasExpired(made)) return undefined;
    const recorded = journal.past.carried.find((entry) => entry.turn === turn && entry.name === name)?.kept;
    const asked = recorded || ports.replay ? undefined : ports.loadKept?.(turn, name);
    const kept = recorded ?? (asked && (await interruption.wait(asked)));
    if (kept && (!recorded || ports.replay)) journal.record(() => ({ type: "carried", turn, name, kept }));
    return kept;
  }

  private open({ turn }: Made, { carried }: KeptValue): CarriedName {
    const reader = this.readers.get(turn) ?? new TurnReader(turn, (address) => this.run.texts.textAt(address));
    this.readers.set(turn, reader);
    return new CarriedName(carried, reader);
  }
}
