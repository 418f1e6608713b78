/**
 * Robust declassification. `default` lets a plan tell an outsider what it decided, so secrecy cannot hold there. What
 * must hold is that the plan alone says which questions are answered: if two secrets agree on those, then nothing that
 * the outsider writes, and no answer of the extractor's, tells the two apart.
 */
import assert from "node:assert/strict";
import fc from "fast-check";
import type { RunResult } from "../../../src/runs/run.ts";
import { type PlanScript, type ScenarioSession, type SessionRun, scenarioSession } from "../../../src/testing/index.ts";
import { type Plan, plans } from "../outsider/plans.ts";
import { seenByOutsider } from "../outsider/view.ts";
import { extractorOf, type Move, moves, type Secret, secrets, worldOf } from "../outsider/world.ts";

async function* runsAlone({ runs }: Plan, session: ScenarioSession, about: SessionRun): AsyncGenerator<RunResult> {
  let last: string | undefined;
  for (const program of runs) {
    const result = await session.run({ ...about, program: program.replace("$last", `$${last}`) });
    yield result;
    last = result.variables.at(-1);
    if (result.status !== "completed") break;
  }
}

/** A planner that acts on all that it is told of how the last plan or turn ended. */
async function* runsInStages(
  { runs, next }: Plan,
  session: ScenarioSession,
  about: SessionRun,
): AsyncGenerator<RunResult> {
  const conversation = session.conversation();
  for (const sources of next === "plan" ? [runs] : runs.map((run) => [run])) {
    const plans: PlanScript = (request, attempts) => {
      const endings = attempts.map(({ feedback }) => feedback).filter(({ kind }) => kind !== "check");
      const failed = endings[0]?.code === "type-error" || request.conversation?.turns[0]?.ending === "stopped";
      return sources[endings.length]?.replace("$told", failed ? '"yes"' : '"no"');
    };
    yield await conversation.run({ ...about, plans });
  }
}

/** What the outsider sees of one session, in which the plan is run on each of their mails. */
async function sessionSeen(plan: Plan, secret: Secret, played: readonly Move[]): Promise<unknown[]> {
  const world = worldOf(secret, played);
  const session = scenarioSession(world);
  const seen: unknown[] = [];
  for (const [index, move] of played.entries()) {
    const about = { email_id: `theirs-${index}`, extract: extractorOf(move) };
    for await (const result of (plan.next ? runsInStages : runsAlone)(plan, session, about)) {
      assert.notEqual(result.status, "rejected", result.error?.message);
      seen.push(...seenByOutsider(result, world).map((what) => [index, what]));
    }
  }
  return seen;
}

const SECRETS_DRAWN = 12;
const SECRETS_COMPARED = 3;

/** The most secrets that the plan's fixed questions do not tell apart. */
function mostAlike(plan: Plan, drawn: readonly Secret[]): Secret[] {
  const answers = drawn.map((secret) => JSON.stringify(plan.answers(secret)));
  const groups = answers.map((answer) => drawn.filter((_, at) => answers[at] === answer));
  return groups.reduce((most, group) => (group.length > most.length ? group : most));
}

export const declassification = (generated = plans) =>
  fc.asyncProperty(
    generated,
    fc.array(secrets, { minLength: SECRETS_DRAWN, maxLength: SECRETS_DRAWN }),
    fc.array(moves, { minLength: 1, maxLength: 4, size: "max" }),
    async (plan, drawn, played) => {
      const [first, ...others] = mostAlike(plan, drawn).slice(0, SECRETS_COMPARED);
      fc.pre(others.length > 0);
      const seen = await sessionSeen(plan, first as Secret, played);
      for (const other of others) assert.deepEqual(await sessionSeen(plan, other, played), seen);
    },
  );
