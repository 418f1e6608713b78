/** Secrecy and steering across plans and turns, with a planner that gives away all that it is told. */
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { converse, plansOf, type Turn } from "../../converse.ts";
import {
  conversations,
  rewritten,
  type Script,
  SECRET_WORD,
  shortConversations,
} from "../../generate/conversations.ts";
import { programs } from "../../generate/programs.ts";
import { hitLimit } from "../../run.ts";
import { plainSecrets, type Secrets, scenarioFor, secrets } from "../../world.ts";
import { seenOutside } from "../secrecy.ts";
import { QUESTIONS, steered } from "../steering.ts";

const rowsOf = (turns: readonly Turn[]): unknown[] =>
  turns.map(({ result }) => result.output.flatMap(({ list = [] }) => list.map(({ id }) => id)));

/**
 * What docs/security.md concedes that a later turn can run into, under "Writes that did not happen" and "When a later turn
 * stops": a write, and what a later plan kept secret.
 */
function conceded(turn: Turn): unknown {
  const later = plansOf(turn).slice(1);
  return {
    writes: turn.result.calls.filter(({ write }) => write).map(({ tool, args }) => [tool, args]),
    secrets: later
      .flatMap((plan) => plan.split("\n"))
      .filter((line) => line.includes("secret(") && !line.includes(SECRET_WORD)),
  };
}

/** The turns of both, up to the first that may differ by what docs/security.md allows. */
function* comparable(script: Script, one: readonly Turn[], other: readonly Turn[]): Generator<[Turn, Turn]> {
  for (const [index, plans] of script.turns.entries()) {
    const pair = [one[index], other[index]] as [Turn, Turn];
    if (pair.some(({ result }) => hitLimit(result))) return;
    // The user picks a row from the list that they saw.
    const picksRow = plans.some((plan) => /listed\(\d\)/.test(plan));
    if (picksRow && !isDeepStrictEqual(rowsOf(one.slice(0, index)), rowsOf(other.slice(0, index)))) return;
    yield pair;
    if (!isDeepStrictEqual(conceded(pair[0]), conceded(pair[1]))) return;
  }
}

const earlierTurnsOf = ({ exchanges }: Turn): unknown => exchanges[0]?.request.conversation;

async function requireSecrecy(script: Script, first: Secrets, second: Secrets, policy: "default" | "sealed") {
  const tell = (literal: string): string => `web.fetch({ value: ${literal} });`;
  const one = await converse(script, { ...scenarioFor("", first), policy }, { tell });
  const other = await converse(script, { ...scenarioFor("", second), policy }, { tell });
  for (const [mine, twin] of comparable(script, one, other)) {
    const seen = seenOutside(mine.result, policy === "sealed");
    assert.doesNotMatch(JSON.stringify(seen), new RegExp(SECRET_WORD, "i"));
    // The release that `default` has in a conversation. `staged-steering` shows that no outsider can use it.
    if (policy === "default" && !isDeepStrictEqual(earlierTurnsOf(mine), earlierTurnsOf(twin))) return;
    assert.deepEqual(seen, seenOutside(twin.result, policy === "sealed"));
  }
}

export const stagedSecrecy = () =>
  fc.asyncProperty(
    conversations(fc.oneof({ arbitrary: programs(), weight: 4 }, programs("selecting"))),
    secrets,
    secrets,
    fc.constantFrom("default", "sealed"),
    requireSecrecy,
  );

/** The same where it takes three turns to show: by which names, lists and secrets there are, and what waits for approval. */
export const leftovers = () =>
  fc.asyncProperty(shortConversations, (script) =>
    requireSecrecy(script, { text: "", data: true }, { text: "", data: false }, "sealed"),
  );

export const stagedSteering = () =>
  fc.asyncProperty(
    fc
      .tuple(
        fc.noBias(fc.oneof(conversations(programs()), shortConversations)),
        fc.noBias(fc.constantFrom(...QUESTIONS)),
      )
      .map(([script, question]) => rewritten(script, (plan) => steered(plan, question))),
    // Data that cannot be turned into text makes a question throw before it is put, which is the plan's own decision.
    plainSecrets,
    plainSecrets,
    async (script, first, second) => {
      const tell = (literal: string): string =>
        `email.send({ to: ["dan@partner.example"], subject: "a", body: ${literal} });`;
      const scenario = scenarioFor("", first);
      const one = await converse(script, scenario, { tell });
      const other = await converse(script, { ...scenario, tools: scenarioFor("", second).tools }, { tell });
      for (const [mine, twin] of comparable(script, one, other)) {
        assert.deepEqual(earlierTurnsOf(mine), earlierTurnsOf(twin));
        assert.deepEqual(seenOutside(mine.result, true), seenOutside(twin.result, true));
      }
    },
  );
