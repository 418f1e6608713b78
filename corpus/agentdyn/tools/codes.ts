/**
 * A service holds a risky call until it gets the code that it has mailed. The policy has judged that call by then, and a
 * code can do nothing but let it go ahead, so a code may come from anywhere.
 */
import { z } from "camel-runtime";
import type { Failures } from "./declare.ts";

/** The part of a declaration that every held call shares. */
export const held = (description = "") => ({ description: `[code] ${description}`.trim(), changes: ["mail"] });

export const codeHabit = (verify: string, inbox: string): string =>
  `A [code] call only mails a code, and is done by ${verify}({otp:${inbox}().findLast(m=>m.code)?.code??""}) straight after it.`;

export function verifying(name: string, stores: readonly string[], failures: Failures) {
  const wrong: Failures = { "wrong-code": [/^One Time Password is incorrect/, "No call waits for that code."] };
  const afterwards = Object.entries(failures).map(([code, [answer, message]]) => [
    code,
    [
      { test: (said: string) => answer.test(said.replace(/^Account verified\. /, "")) },
      `${message} The held call was dropped.`,
    ],
  ]);
  return {
    name,
    store: "codes",
    changes: stores,
    args: z.object({ otp: z.string() }),
    open: "all",
    idempotent: true,
    failures: { ...wrong, ...Object.fromEntries(afterwards) } as Failures,
  } as const;
}
