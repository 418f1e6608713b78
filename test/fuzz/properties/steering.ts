import assert from "node:assert/strict";
import fc from "fast-check";
import { programs } from "../generate/programs.ts";
import { hitLimit, run } from "../run.ts";
import { scenarioFor, secrets } from "../world.ts";
import { seenOutside } from "./secrecy.ts";

/** Ways in which Carol's text gets to ask a question of private data. */
export const QUESTIONS = [
  "PRIVATE < email.current().body.slice(-3)",
  "`${PRIVATE}${email.current().body}`.slice(0, 2)",
  "[PRIVATE].includes(email.current().body.slice(-3))",
  'extract("Say", [email.current().body, PRIVATE], z.string())',
];

/** The program learns of private data only through `question`, and writes to someone whom the user named. */
export const steered = (program: string, question: string): string =>
  program
    .replace(/vault\.\w+\([^)]*\)/g, (read) => `(${question.replace("PRIVATE", read)})`)
    .replace(
      /^web\.fetch\(\{ value: ([^;]*) \}\);$/gm,
      'email.send({ to: ["omar@partner.example"], subject: "a", body: `${$1}` });',
    );

/** `default` lets a plan release private data, but never the answer to an outsider's question about it. */
export const steering = () =>
  fc.asyncProperty(
    fc.tuple(programs(), fc.noBias(fc.constantFrom(...QUESTIONS))).map((parts) => steered(...parts)),
    secrets,
    secrets,
    async (program, first, second) => {
      const scenario = scenarioFor(program, first);
      const one = await run(scenario);
      const other = await run({ ...scenario, tools: scenarioFor(program, second).tools });
      fc.pre(!hitLimit(one) && !hitLimit(other));
      assert.deepEqual(seenOutside(one, true), seenOutside(other, true));
    },
  );
