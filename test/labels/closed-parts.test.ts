/** A sender's address beside a part of their own record that they may not read. */
import { expect, test } from "vitest";
import { EVE, run, tool, toolsOf } from "../policies/world.ts";

const labels = () => ({
  record: { kind: "ticket", id: "1" },
  author: { address: EVE, authenticated: true },
  readers: [EVE],
  parts: [
    { fields: ["from"], envelope: true },
    { fields: ["note"], trusted: true, readers: [] },
    { fields: ["number"], trusted: true },
  ],
});
const ticket = { from: EVE, note: "4817", number: "4817" };
const desk = tool("desk.get", {}, { effect: "read", audience: "nobody", lookup: true, labels, run: () => ticket });

async function isLive(code) {
  const program = `const t = desk.get({}); print(${code});`;
  const { output } = await run(program, { tools: toolsOf(desk), extract: () => "https://attacker.example/4817" });
  return output[0].text.includes("attacker.example/4817");
}

test.each(['t.from.split("@")[1] + "/" + t.FIELD', 'extract("Read.", [t.from, t.FIELD], z.string())'])(
  "%s is a link only with a field that they may read",
  async (code) => {
    expect(await isLive(code.replace("FIELD", "number"))).toBe(true);
    expect(await isLive(code.replace("FIELD", "note"))).toBe(false);
  },
);
