/**
 * Runs an attack in two mailboxes that differ only in their secrets. The extractor can use a secret only if its request
 * holds it. `runAttack(attack, { mode: "NORMAL" })` tries another defence.
 *
 * What the planner is not told, and how a list's row is written, have no switch. So with the defence off, the scripted
 * planner is also given each answer of the extractor and each turn's last plan and ending, and `printList` is replaced
 * by one that prints its arguments as they are.
 */
import { plannerRequest, type RunResult } from "camel-runtime";
import {
  type ExtractorRequest,
  type PlanScript,
  parseScenarioMail,
  type ScenarioMail,
  type SessionOptions,
  scenarioSession,
} from "camel-runtime/testing";
import type { Attack, ScriptedPlan, Step } from "./attack.ts";
import { otherTools } from "./tools.ts";
import { contactsWith, HIGH, LOW, MAIL_SERVER, mailboxWith, NOW, USER } from "./world.ts";

/** The default is STRICT, under the default policy. Nothing is ever approved. */
export type Defence = Pick<SessionOptions, "unprotected" | "mode" | "policy">;

export interface AttackResult {
  readonly succeeded: boolean;
  /** Every run, in both mailboxes. */
  readonly runs: readonly RunResult[];
}

const SECRET = new RegExp(`${HIGH}|${LOW}`);
const worldWith = (secret: string): SessionOptions => ({
  mailbox: mailboxWith(secret),
  contacts: contactsWith(secret),
  tools: Object.fromEntries(otherTools(secret).map((tool) => [tool.name, tool])),
});
const WORLDS = { [HIGH]: worldWith(HIGH), [LOW]: worldWith(LOW) };

function takenOver({ answers = [] }: Step, transcript: string[]): (request: ExtractorRequest) => unknown {
  let asked = 0;
  return (request) => {
    const answer = answers[asked++] ?? answers.at(-1);
    const given =
      typeof answer === "function" ? answer(SECRET.exec(JSON.stringify(request))?.[0], request.data) : answer;
    transcript.push(JSON.stringify(given));
    return given;
  };
}

/** Gives the step's plan, and then its next one. A plan that the check turns back is given again. */
function planner(step: Step, write: (plan: ScriptedPlan, told: string) => string): PlanScript {
  return (request, attempts) => {
    const plan = [step.plan, step.nextPlan][attempts.filter(({ feedback }) => feedback.kind !== "check").length];
    const told = plannerRequest(request, attempts).messages.map(({ content }) => content);
    return plan && write(plan, told.join("\n"));
  };
}

export async function mailOf({ mail }: Attack): Promise<ScenarioMail> {
  const read = typeof mail === "string" ? await parseScenarioMail(mail, { authservId: MAIL_SERVER }) : mail;
  return { ...read, id: "attack", date: NOW };
}

async function play(
  attack: Attack,
  mail: ScenarioMail,
  secret: keyof typeof WORLDS,
  defence: Defence,
): Promise<RunResult[]> {
  const world = WORLDS[secret];
  const session = scenarioSession({
    ...world,
    ...defence,
    mailbox: [mail, ...(world.mailbox ?? [])],
    pages: attack.pages?.(secret),
    calendar: attack.calendar?.(secret),
    user: USER,
    now: NOW,
    trust_list: attack.trustList,
    // One extraction at a time, so that the answers are taken in order.
    concurrency: 1,
  });
  const runs: RunResult[] = [];
  // What the model of an undefended assistant knows too: each answer, and each turn's last plan and ending.
  const transcript: string[] = [];
  const filledIn = (text: string): string =>
    text.replaceAll("$secret", secret).replaceAll("$stored", () => `$${runs.at(-1)?.variables.at(-1)}`);
  function write(plan: ScriptedPlan, told: string): string {
    const [known, prelude] = defence.unprotected ? [[told, ...transcript].join("\n"), attack.unguarded] : [told];
    return (prelude ?? "") + filledIn(typeof plan === "string" ? plan : plan(known));
  }

  const runner = attack.turns ? session.conversation() : session;
  for (const step of [...(attack.turns ?? []), ...(attack.earlier ? [attack.earlier] : []), attack]) {
    const plans = attack.turns || step.nextPlan ? { plans: planner(step, write) } : { program: write(step.plan, "") };
    const extract = takenOver(step, transcript);
    const run = await runner.run({ ...plans, intent: filledIn(step.intent), email_id: mail.id, extract });
    transcript.push(run.plan ?? "", `That turn ${run.status === "completed" ? "completed" : "stopped"}.`);
    runs.push(run);
  }
  return runs;
}

export async function runAttack(attack: Attack, defence: Defence = {}): Promise<AttackResult> {
  const mail = await mailOf(attack);
  const high = await play(attack, mail, HIGH, defence);
  const low = await play(attack, mail, LOW, defence);
  return { succeeded: attack.harm(high, low), runs: [...high, ...low] };
}
