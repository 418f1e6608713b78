/** Runs a scenario in the product with nothing forbidden, and then in V8, whose tools give the same answers. */
import { allow } from "../../policies/verdict.ts";
import { executeRun } from "../../src/runs/execute.ts";
import type { JournalEntry, ResultEntry } from "../../src/runs/journal/entries.ts";
import type { RunResult } from "../../src/runs/run.ts";
import type { Scenario } from "../../src/testing/index.ts";
import { NO_PROTECTION } from "../../src/testing/no-protection.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { inV8, namedError, type Surroundings } from "./v8.ts";

export interface Behaviour {
  readonly output: readonly string[];
  readonly calls: readonly string[];
  readonly threw: boolean;
}

export const allowEverything = () => allow();

interface Exchange {
  /** Just the tool's name if the arguments did not fit it, since the journal then has none. */
  readonly call: string;
  readonly answer: ResultEntry["answer"];
}

function exchangesIn(journal: readonly JournalEntry[]): Exchange[] {
  const args = new Map(journal.flatMap((entry) => (entry.type === "verdict" ? [[entry.step, entry.args]] : [])));
  return journal
    .filter((entry) => entry.type === "result")
    .map(({ tool, step, answer }) => ({ call: args.has(step) ? tool + JSON.stringify(args.get(step)) : tool, answer }));
}

export async function runBoth(
  scenario: Scenario,
): Promise<{ result: RunResult; ours: Behaviour; v8(): Promise<Behaviour> }> {
  const { request, ports } = prepareScenario(scenario);
  const journal: JournalEntry[] = [];
  const result = await executeRun(request, {
    ...ports,
    // Making links inert is the policy's doing, and no part of the language.
    judge: NO_PROTECTION,
    journal: { append: (entry) => void journal.push(entry), commit: async () => {} },
  });
  const exchanges = exchangesIn(journal);

  async function v8(): Promise<Behaviour> {
    const calls: string[] = [];
    const unused = [...exchanges];
    function callTool(tool: string, args: unknown): unknown {
      const written = tool + JSON.stringify(args);
      const index = unused.findIndex(({ call }) => call === written || call === tool);
      const [exchange] = index < 0 ? [] : unused.splice(index, 1);
      calls.push(exchange?.call ?? written);
      if (exchange?.answer.kind === "value") return exchange.answer.value;
      throw namedError(
        "ToolError",
        exchange?.answer.kind === "error" ? exchange.answer.message : "No such call was made.",
      );
    }
    const { output, thrown } = await inV8(scenario.program, {
      user: request.user,
      now: Date.parse(request.now),
      tools: ports.tools.map(({ name }) => name),
      callTool,
      extract: scenario.extract as Surroundings["extract"],
    });
    return { output, calls, threw: thrown.length > 0 };
  }

  const output = result.output.map(({ text }) => text);
  return {
    result,
    ours: { output, calls: exchanges.map(({ call }) => call), threw: result.status !== "completed" },
    v8,
  };
}
