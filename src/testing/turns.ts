import { TurnsInMemory } from "../library/conversation.ts";
import { executeRun } from "../runs/execute.ts";
import type { RunResult } from "../runs/run.ts";
import type { Prepared } from "./prepare.ts";

/** A conversation whose turns are scenarios. All of them work on the first one's mailbox. */
export class ScenarioTurns {
  private first: { readonly turns: TurnsInMemory; readonly store: Prepared["ports"]["store"] } | undefined;

  run({ request: alone, ports }: Prepared, execute = executeRun): Promise<RunResult> {
    this.first ??= { turns: new TurnsInMemory(ports.tools), store: ports.store };
    const { turns, store } = this.first;
    const request = turns.next(alone);
    return turns.run(request, [], (loadKept) => execute(request, { ...ports, store, loadKept }));
  }
}
