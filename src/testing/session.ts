/** Several runs over one mailbox, for what one run leaves behind for the next. */

import type { MailStore } from "../packs/index.ts";
import { executeRun } from "../runs/execute.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { RunResult, StoredVariable } from "../runs/run.ts";
import { NO_PROTECTION } from "./no-protection.ts";
import { type Prepared, prepareScenario } from "./prepare.ts";
import type { Scenario, ScenarioTurn } from "./scenario.ts";
import { ScenarioTurns } from "./turns.ts";

export type SessionRun = Omit<ScenarioTurn, "expect">;

export interface SessionOptions extends Omit<Scenario, Exclude<keyof ScenarioTurn, "now">> {
  /** Lifts the policy, P2 and the defusing of links, to show that an attack would work without them. */
  readonly unprotected?: boolean;
}

export interface ScenarioSession {
  /** Sees what earlier runs stored, and may name their `variables`. */
  run(run: SessionRun): Promise<RunResult>;
  /** Runs that are also the turns of one conversation. */
  conversation(): Pick<ScenarioSession, "run">;
}

/**
 * @example
 * const session = scenarioSession({ mailbox });
 * const { variables } = await session.run({ program: `extract("Who?", email.search({}), z.string());`, extract: ["x"] });
 * await session.run({ program: `print($${variables[0]});` });
 */
export function scenarioSession({ unprotected, ...world }: SessionOptions): ScenarioSession {
  const variables = new Map<string, StoredVariable>();
  let store: MailStore | undefined;
  const journal = {
    append(entry: JournalEntry): void {
      if (entry.type === "extraction" && entry.variable) variables.set(entry.variableId, entry.variable);
    },
    commit: (): Promise<void> => Promise.resolve(),
  };
  function prepare(run: SessionRun): Prepared {
    const { request, ports } = prepareScenario({ ...world, ...run });
    store ??= ports.store;
    const judge = unprotected ? NO_PROTECTION : ports.judge;
    return { request, ports: { ...ports, store, journal, judge, loadVariable: async (id) => variables.get(id) } };
  }
  return {
    async run(run) {
      const { request, ports } = prepare(run);
      return executeRun(request, ports);
    },
    conversation() {
      const turns = new ScenarioTurns();
      return { run: async (run) => turns.run(prepare(run)) };
    },
  };
}
