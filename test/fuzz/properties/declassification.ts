/**
 * Robust declassification. `default` lets a plan tell an outsider what it decided, so secrecy cannot hold there. What
 * must hold is that the plan alone says which questions are answered: if two secrets agree on those, then nothing that
 * the outsider writes, and no answer of the extractor's, tells the two apart.
 */
import assert from "node:assert/strict";
import fc from "fast-check";
import { scenarioSession } from "../../../src/testing/index.ts";
import { type Plan, plans } from "../outsider/plans.ts";
import { seenByOutsider } from "../outsider/view.ts";
import { extractorOf, type Move, moves, type Secret, secrets, worldOf } from "../outsider/world.ts";

/** What the outsider sees of one session, in which the plan is run on each of their mails. */
async function sessionSeen(plan: Plan, secret: Secret, played: readonly Move[]): Promise<unknown[]> {
  const world = worldOf(secret, played);
  const session = scenarioSession(world);
  const seen: unknown[] = [];
  for (const [index, move] of played.entries()) {
    let last: string | undefined;
    for (const program of plan.runs) {
      const named = program.replace("$last", `$${last}`);
      const result = await session.run({ program: named, email_id: `theirs-${index}`, extract: extractorOf(move) });
      assert.notEqual(result.status, "rejected", result.error?.message);
      seen.push(...seenByOutsider(result, world).map((what) => [index, what]));
      last = result.variables.at(-1);
      if (result.status !== "completed") break;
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

export const declassification = () =>
  fc.asyncProperty(
    plans,
    fc.array(secrets, { minLength: SECRETS_DRAWN, maxLength: SECRETS_DRAWN }),
    fc.array(moves, { minLength: 1, maxLength: 4, size: "max" }),
    async (plan, drawn, played) => {
      const [first, ...others] = mostAlike(plan, drawn).slice(0, SECRETS_COMPARED);
      fc.pre(others.length > 0);
      const seen = await sessionSeen(plan, first as Secret, played);
      for (const other of others) assert.deepEqual(await sessionSeen(plan, other, played), seen);
    },
  );
