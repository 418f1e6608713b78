import { expect, test } from "vitest";
import { verdict } from "./world.ts";

export const PRELUDE = `const m = email.current();
  const read = (data = m.body) => extract("Read.", data, z.string());
  const boss = () => email.get({ id: "boss" }).body;
  const send = (to, body = "Hi") => email.send({ to: [to], subject: "S", body });
  const reply = (body, rest) => email.send_reply({ id: m.id, body, ...rest });\n`;

export const says = (...extract) => ({ extract });

/** Each case is a plan, the outcome of its last call with the rules that spoke, and what differs from the usual world. */
export function cases(table) {
  test.each(table.map(([name, plan, expected, rest]) => ({ name, plan, expected, rest })))(
    "$name",
    async ({ plan, expected, rest }) => {
      const result = await verdict(PRELUDE + plan, rest);
      expect(result.summary).toBe(expected);
      if (result.outcome === "hard_blocked") expect(result.approvable).toBe(!/P[12]|restricted/.test(expected));
    },
  );
}
