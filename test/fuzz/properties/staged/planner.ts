/**
 * Whatever the data, a planner's request holds only the intents, the plans, the declarations and what docs/security.md lists.
 * The oracle builds each request again from those alone, and so does not have to know where else data could be put.
 */
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { tokenizer } from "acorn";
import fc from "fast-check";
import { plannerRequest } from "../../../../src/models/planner/prompt.ts";
import type { Attempt, RunFeedback, ShownTurn } from "../../../../src/models/roles.ts";
import { allowEverything } from "../../../language/compare.ts";
import { converse, DECLARED_MESSAGE, type Exchange, intentOf, plansOf, type Turn } from "../../converse.ts";
import { conversations } from "../../generate/conversations.ts";
import { programs } from "../../generate/programs.ts";
import { scenarioFor, secrets, USER } from "../../world.ts";
import { audited, MARKED, MARKER, markedScenario } from "../isolation.ts";

const CODES = `thrown type-error range-error syntax-error reference-error uri-error schema-error tool-error
  not-enough-information unsupported`.split(/\s+/);
const NEVER_SHOWN = ["data", "computed", "container"];

function spelledIn(plans: readonly string[]): string[] {
  const tokens = plans.flatMap((plan) => [...tokenizer(plan, { ecmaVersion: "latest" })]);
  return tokens.flatMap(({ type, value }, at) => [
    ...(tokens[at - 1]?.value === "-" && type.label === "num"
      ? [`-${value}${typeof value === "bigint" ? "n" : ""}`]
      : []),
    ...(typeof value === "string" ? [JSON.stringify(value)] : []),
    ...(type.keyword || type.label === "num" ? [`${value}${typeof value === "bigint" ? "n" : ""}`] : []),
  ]);
}

/** `plans` ends with the one that this is about. */
function requireListed(feedback: RunFeedback, plans: readonly string[]): void {
  const lineAt = ({ round, line }): string => plans[round]?.split("\n")[line - 1] ?? assert.fail("no such line");
  const { round, line, done } = feedback;
  const writing = [...new Set(done.map((place) => place.round * 1000 + place.line))].sort((a, b) => a - b);
  const places = writing.map((place) => ({ round: Math.floor(place / 1000), line: place % 1000 }));
  const stopped = { kind: feedback.kind, round, line, stoppedRound: plans.length - 1, done: places };
  for (const place of places) assert.match(lineAt(place), /(email|crm|shop)\./);
  const code = lineAt(feedback);
  if (feedback.kind === "run") {
    assert.ok(CODES.includes(feedback.code), `the code ${feedback.code}`);
    assert.deepEqual(feedback, {
      ...stopped,
      code: feedback.code,
      ...(feedback.message && { message: DECLARED_MESSAGE }),
    });
    return;
  }
  const spelled = spelledIn(plans);
  const keys = Array.from(code.matchAll(/(\w+): /g), ([, key]) => key).filter((key) => key !== "value");
  const fields = keys.map((name, index) => {
    const { literal = "" } = feedback.fields[index] ?? {};
    return spelled.includes(literal) && !NEVER_SHOWN.includes(name) ? { name, literal } : { name };
  });
  assert.deepEqual(feedback, { ...stopped, fields });
}

function requireOnlyReplies(attempts: readonly Attempt[], exchanges: readonly Exchange[]): void {
  const ran: string[] = [];
  for (const [index, { source, feedback, ...rest }] of attempts.entries()) {
    // A script that is used up gives its last plan again.
    assert.deepEqual([source, rest], [exchanges[index]?.reply ?? attempts[index - 1]?.source, {}]);
    if (feedback.kind === "check") continue;
    ran.push(source);
    requireListed(feedback, ran);
  }
}

/** The most that may be shown of a turn. The fields that the generator names `theirs` and `steered` are what they say. */
function requireShownAtMost(shown: ShownTurn, turn: Turn, number: number, isSealed: boolean): void {
  const endings = (turn.exchanges.at(-1)?.attempts ?? []).filter(({ feedback }) => feedback.kind !== "check");
  const endedWith = (key: string): number =>
    endings.findIndex(({ feedback }) => feedback.kind === "replan" && feedback.fields[0]?.name === key);
  const isSilent = isSealed || endedWith("steered") >= 0 || shown.ending === undefined;
  const most = isSilent ? 1 : endedWith("theirs") + 1 || Number.POSITIVE_INFINITY;
  const ending = turn.result.status === "completed" ? "completed" : "stopped";
  const plans = plansOf(turn).slice(0, Math.min(most, shown.plans.length));
  assert.deepEqual(shown, { intent: intentOf(number), plans, ending: isSilent ? undefined : ending });
}

function requireOnlyWhatIsListed(turns: readonly Turn[], isSealed: boolean): void {
  for (const [number, { exchanges, run }] of turns.entries()) {
    const { request, attempts } = exchanges.at(-1) as Exchange;
    const { tools, conversation, ...rest } = request;
    for (const each of exchanges) assert.equal(each.request, request);
    assert.ok(tools.every((tool) => run.tools.includes(tool)));
    assert.deepEqual(rest, { intent: intentOf(number), user: USER, variables: [] });
    assert.deepEqual(conversation, {
      isPartial: false,
      turns: turns.slice(0, number).map((_, at) => conversation?.turns[at]),
    });
    for (const [at, shown] of conversation.turns.entries()) requireShownAtMost(shown, turns[at] as Turn, at, isSealed);
    requireOnlyReplies(attempts, exchanges);
  }
}

/** Diagnostics come from the plans' texts. So until something else that it is told differs, so must they not. */
function requireSameDiagnostics(one: readonly Turn[], other: readonly Turn[]): void {
  for (const [number, { exchanges }] of one.entries()) {
    const [mine, twin] = [exchanges.at(-1), other[number]?.exchanges.at(-1)] as [Exchange, Exchange];
    assert.deepEqual(
      ...([mine, twin].map(({ request }) => request.tools.map(({ name }) => name)) as [unknown, unknown]),
    );
    if (!isDeepStrictEqual(mine.request.conversation, twin.request.conversation)) continue;
    for (const [index, attempt] of mine.attempts.entries()) {
      const same = twin.attempts[index];
      if (isDeepStrictEqual(attempt, same)) continue;
      assert.ok(![attempt, same].some((each) => each?.feedback.kind === "check"), "the check has told the two apart");
      break;
    }
  }
}

const POLICIES = { default: "default", sealed: "sealed", none: allowEverything } as const;

export const planner = () =>
  fc.asyncProperty(
    conversations(fc.oneof(programs(), programs("sending"))),
    secrets,
    fc.constantFrom(...MARKED),
    fc.constantFrom("default", "sealed", "none"),
    fc.constantFrom("STRICT", "NORMAL"),
    async (script, hidden, marked, name, mode) => {
      const settings = { policy: POLICIES[name], mode };
      // In the one world the data equals what plans spell out, and in the other it is like nothing else.
      const plain = await converse(script, { ...scenarioFor("", hidden), ...settings });
      const withMarker = await converse(script, { ...markedScenario("", marked), ...settings });
      for (const turns of [plain, withMarker]) requireOnlyWhatIsListed(turns, name === "sealed");
      requireSameDiagnostics(plain, withMarker);
      for (const { exchanges, result, run } of withMarker) {
        const prompts = exchanges.map(({ request, attempts }) => plannerRequest({ ...request, tools: [] }, attempts));
        const reasons = result.calls.map(({ reason }) => reason);
        assert.doesNotMatch(JSON.stringify([prompts, result.error, reasons, run.entries.map(audited)]), MARKER);
      }
    },
  );
