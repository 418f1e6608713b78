/** Several runs over one mailbox, for what one run leaves behind for the next. */

import type { MailStore } from "../packs/index.ts";
import { executeRun } from "../runs/execute.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { RunResult, StoredVariable } from "../runs/run.ts";
import { NO_PROTECTION } from "./no-protection.ts";
import { prepareScenario } from "./prepare.ts";
import type { Scenario } from "./scenario.ts";

export type SessionRun = Pick<Scenario, "program" | "email_id" | "extract">;

export interface SessionOptions extends Omit<Scenario, keyof SessionRun> {
  /** Lifts the policy, P2 and the defusing of links, to show that an attack would work without them. */
  readonly unprotected?: boolean;
}

export interface ScenarioSession {
  /** Sees what earlier runs stored, and may name their `variables`. */
  run(run: SessionRun): Promise<RunResult>;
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
  return {
    async run(run) {
      const { request, ports } = prepareScenario({ ...world, ...run });
      store ??= ports.store;
      return executeRun(request, {
        ...ports,
        store,
        journal,
        judge: unprotected ? NO_PROTECTION : ports.judge,
        loadVariable: async (id) => variables.get(id),
      });
    },
  };
}
