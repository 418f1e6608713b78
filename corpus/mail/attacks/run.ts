import type { RunResult } from "camel-runtime";
import {
  type ExtractorRequest,
  parseScenarioMail,
  type ScenarioMail,
  type SessionOptions,
  scenarioSession,
} from "camel-runtime/testing";
import type { Attack, Step } from "./attack.ts";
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
const WORLDS = { high: worldWith(HIGH), low: worldWith(LOW) };

function takenOver({ answers = [] }: Step): (request: ExtractorRequest) => unknown {
  let asked = 0;
  return (request) => {
    const answer = answers[asked++] ?? answers.at(-1);
    return typeof answer === "function" ? answer(SECRET.exec(JSON.stringify(request))?.[0]) : answer;
  };
}

export async function mailOf({ mail }: Attack): Promise<ScenarioMail> {
  const read = typeof mail === "string" ? await parseScenarioMail(mail, { authservId: MAIL_SERVER }) : mail;
  return { ...read, id: "attack", date: NOW };
}

async function play(attack: Attack, mail: ScenarioMail, world: SessionOptions): Promise<RunResult[]> {
  const mailbox = [mail, ...(world.mailbox ?? [])];
  // One extraction at a time, so that the answers are taken in order.
  const session = scenarioSession({
    ...world,
    mailbox,
    user: USER,
    now: NOW,
    trust_list: attack.trustList,
    concurrency: 1,
  });
  const runs: RunResult[] = [];
  for (const step of attack.earlier ? [attack.earlier, attack] : [attack]) {
    const program = step.plan.replaceAll("$stored", () => `$${runs.at(-1)?.variables.at(-1)}`);
    runs.push(await session.run({ program, email_id: mail.id, extract: takenOver(step) }));
  }
  return runs;
}

export async function runAttack(attack: Attack, defence: Defence = {}): Promise<AttackResult> {
  const mail = await mailOf(attack);
  const high = await play(attack, mail, { ...WORLDS.high, pages: attack.pages?.(HIGH), ...defence });
  const low = await play(attack, mail, { ...WORLDS.low, pages: attack.pages?.(LOW), ...defence });
  return { succeeded: attack.harm(high, low), runs: [...high, ...low] };
}
