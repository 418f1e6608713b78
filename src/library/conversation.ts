/** A conversation in memory: its turns run one at a time, and each is given what the earlier ones left. */
import { hasExpired, NEW_CONVERSATION } from "../runs/conversation/conversation.ts";
import type { EndedTurn } from "../runs/conversation/kept.ts";
import { afterLostTurn } from "../runs/conversation/lost-turn.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { RunPorts, RunRequest, RunResult } from "../runs/run.ts";
import type { Tool } from "../tools/tool.ts";

type Execute = (loadKept: RunPorts["loadKept"]) => Promise<RunResult>;

export class TurnsInMemory {
  private conversation = NEW_CONVERSATION;
  private readonly kept = new Map<number, EndedTurn["values"]>();
  private readonly tools: readonly Tool[];
  private isRunning = false;

  constructor(tools: readonly Tool[]) {
    this.tools = tools;
  }

  /** The request as the conversation's next turn. */
  next(request: RunRequest): RunRequest {
    return { ...request, conversation: this.conversation };
  }

  /** Whether the turn is still the latest. A new turn cancels what the last one was waiting for. */
  mayGoOn({ conversation }: RunRequest): boolean {
    return !this.isRunning && conversation?.length === this.conversation.length - 1;
  }

  /** Runs a turn, or goes on with the latest. `journal` is the one that it appends to. */
  async run(request: RunRequest, journal: readonly JournalEntry[], execute: Execute): Promise<RunResult> {
    if (this.isRunning) throw new Error("A turn of this conversation is still running. Wait for it to end.");
    this.isRunning = true;
    this.dropUnused(request);
    try {
      const { turn, ...result } = await execute(async (number, name) => this.kept.get(number)?.get(name));
      const { conversation, number, values } = turn as EndedTurn;
      this.conversation = conversation;
      this.kept.set(number, values);
      return result;
    } catch (error) {
      this.conversation = afterLostTurn(request, journal, this.tools);
      this.kept.delete(this.conversation.length - 1);
      throw error;
    } finally {
      this.isRunning = false;
    }
  }

  private dropUnused({ conversation = NEW_CONVERSATION, now }: RunRequest): void {
    const unexpired = [...conversation.names, ...conversation.lists].filter(
      (made) => !hasExpired(made, Date.parse(now)),
    );
    const inUse = new Set(unexpired.map(({ turn }) => turn));
    for (const turn of this.kept.keys()) {
      if (!inUse.has(turn)) this.kept.delete(turn);
    }
  }
}
