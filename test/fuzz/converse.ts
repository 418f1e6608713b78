/** Plays a generated conversation, with a planner that goes by the script and by nothing but what it is told. */
import { z } from "zod";
import type { Attempt, PlanRequest } from "../../src/models/roles.ts";
import type { RecordedRun } from "../../src/runs/journal/exported.ts";
import type { RunPorts, RunResult } from "../../src/runs/run.ts";
import type { Scenario } from "../../src/testing/index.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { ScenarioTurns } from "../../src/testing/turns.ts";
import { defineTool } from "../../src/tools/define.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { recordScenario } from "../../src/workbench/replay/record.ts";
import { hashOf } from "../language/extractor.ts";
import { type Script, SECRET_WORD } from "./generate/conversations.ts";

export const DECLARED_MESSAGE = "A code was mailed.";

const checkout = defineTool({
  ...({ name: "shop.checkout", description: "", audience: "nobody", open: ["note"] } as const),
  args: z.object({ note: z.string() }),
  result: z.null(),
  errors: { "needs-code": DECLARED_MESSAGE },
  run({ note }) {
    throw new ToolError(note.length % 2 === 1 ? { code: "needs-code" } : `No such item as ${note}.`);
  },
});

export interface Exchange {
  readonly request: PlanRequest;
  readonly attempts: readonly Attempt[];
  readonly reply: string | undefined;
}

export interface Turn {
  readonly result: RunResult;
  readonly run: RecordedRun;
  readonly exchanges: readonly Exchange[];
}

export interface Playing {
  /** Makes the planner give away all that it has been told: this is the statement that passes a text on. */
  tell?(literal: string): string;
  readonly ports?: Partial<RunPorts>;
  afterTurn?(): void;
}

export const intentOf = (turn: number): string => `Request ${turn + 1}.`;

/** Those that ran. */
export const plansOf = ({ run }: Turn): string[] =>
  run.entries.flatMap((entry) => (entry.type === "plan" ? entry.source : []));

const wasOnlyWarned = ({ feedback }: Attempt): boolean =>
  feedback.kind === "check" && feedback.diagnostics.every(({ severity }) => severity === "warning");

/** A digest of it all, and the secret word if a plan that ran has spelt it. */
function knowledgeOf({ conversation }: PlanRequest, attempts: readonly Attempt[]): string {
  const ran = attempts.filter(({ feedback }) => feedback.kind !== "check");
  const knowsWord = JSON.stringify([conversation, ran]).includes(SECRET_WORD);
  return `${hashOf(JSON.stringify([conversation, attempts]))}${knowsWord ? ` up to ${SECRET_WORD.toUpperCase()}` : ""}`;
}

function replyTo(request: PlanRequest, all: readonly Attempt[], script: Script, turn: number, { tell }: Playing) {
  const attempts = all.filter((attempt) => !wasOnlyWarned(attempt));
  const plans = script.turns[turn] as readonly string[];
  const plan = plans[attempts.length];
  if (!tell || attempts.length > plans.length) return plan;
  const telling = tell(JSON.stringify(knowledgeOf(request, attempts)));
  // A block ends the run, so a plan that always told first would seldom get to its own lines.
  const tellsFirst = plan === undefined || (script.variant >> (turn * 7 + attempts.length * 2)) % 3 === 0;
  return tellsFirst ? `${telling} ${plan ?? ""}` : plan;
}

export async function converse(script: Script, world: Scenario, playing: Playing = {}): Promise<Turn[]> {
  const conversation = new ScenarioTurns();
  const turns: Turn[] = [];
  for (const turn of script.turns.keys()) {
    const exchanges: Exchange[] = [];
    const { request, ports } = prepareScenario({
      ...world,
      tools: { ...world.tools, "shop.checkout": checkout },
      program: undefined,
      intent: intentOf(turn),
      plans(asked, attempts) {
        exchanges.push({ request: asked, attempts, reply: replyTo(asked, attempts, script, turn, playing) });
        return exchanges.at(-1)?.reply;
      },
    });
    const prepared = { request, ports: { ...ports, ...playing.ports } };
    turns.push({ ...(await recordScenario(prepared, conversation)), exchanges });
    playing.afterTurn?.();
  }
  return turns;
}
