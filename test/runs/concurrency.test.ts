import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ANN, mail } from "../policies/world.ts";
import { session } from "./harness.ts";

const mailbox = Array.from({ length: 12 }, (_, index) => mail(`m${index}`, ANN, { body: `${index}` }));

/** Later mails are answered sooner, so answers arrive out of order. */
function slow(answer = (data) => `<${data}>`) {
  const seen = { asked: [], open: 0, most: 0 };
  async function extract({ data }) {
    seen.asked.push(data);
    seen.most = Math.max(seen.most, ++seen.open);
    for (let turns = 25 - Number(data); turns > 0; turns--) await nextTurn();
    seen.open--;
    return answer(data);
  }
  return { seen, extract };
}

const visible = ({ status, calls, output, error }) => ({ status, calls, output, error });

async function bothWays(program, answer, rest = {}) {
  const [together, inOrder] = [slow(answer), slow(answer)];
  const run = session({ mailbox, program, extract: together.extract, ...rest });
  const result = await run.go();
  expect(visible(result)).toEqual(
    visible(await session({ mailbox, program, extract: inOrder.extract, concurrency: 1 }).go()),
  );
  return { result, run, ...together.seen, askedInOrder: inOrder.seen.asked };
}

const EXTRACT = `extract("Read.", m.body, z.string())`;

describe("map", () => {
  test("makes its extractions together, each once, and journals them by position", async () => {
    const { most, asked, run } = await bothWays(`print(email.search({}).map((m) => ${EXTRACT}));`);
    expect([most, asked.length]).toEqual([12, 12]);
    const values = run.entries.filter(({ type }) => type === "extraction").map(({ variable }) => variable.value);
    expect(values).toEqual(mailbox.map(({ body }) => `<${body}>`));
  });

  test("runs ahead past a callback's writes to its own variables and lists", async () => {
    const own = `let tries = 0; const notes = []; tries++; notes.push(${EXTRACT}); return [tries, notes];`;
    const { most } = await bothWays(`print(email.search({}).map((m) => { ${own} }));`);
    expect(most).toBe(12);
  });

  test("leaves the run free to change what it was given, which no machine made", async () => {
    const { result } = await bothWays(`user.name = "Renamed"; print(email.search({}).map(() => user.name)[0]);`);
    expect(result.output.map(({ text }) => text)).toEqual(["Renamed"]);
  });

  test("keeps within the concurrency limit, nested maps and helpers included", async () => {
    const program = `const read = async (m) => [1, 2].map(() => ${EXTRACT}); print(await Promise.all(email.search({}).map(read)));`;
    const { most, asked } = await bothWays(program, undefined, { concurrency: 4 });
    expect([most, asked.length]).toEqual([4, 24]);
  });

  test("audits a read that runs ahead first, and only once", async () => {
    const program = `print(email.search({}).map(({ id }) => { const m = email.get({ id }); return ${EXTRACT}; }));`;
    const { most, run } = await bothWays(program);
    expect(most).toBe(12);
    expect(run.rows()).toHaveLength(13);
    expect(run.rows().filter(({ step }) => step === undefined)).toHaveLength(11);
  });

  test("fails at the first index that throws, whichever answer came first", async () => {
    const { result } = await bothWays(`email.search({}).map((m) => print(${EXTRACT}));`, (data) =>
      data >= 2 ? { $fail: true } : data,
    );
    expect(result).toMatchObject({ error: { code: "not-enough-information" }, output: [{ text: "0" }, { text: "1" }] });
  });

  test.each([
    ["assigns outside", `let all = ""; email.search({}).map((m) => { all += ${EXTRACT}; }); print(all);`],
    ["pushes outside", `const all = []; email.search({}).map((m) => all.push(${EXTRACT})); print(all);`],
    ["sends", `email.search({}).map((m) => email.send_reply({ id: m.id, body: ${EXTRACT} }));`],
  ])("stays in order when its callback %s", async (_name, program) => {
    expect((await bothWays(program)).most).toBe(1);
  });

  test("keeps no change that a callback makes ahead of its turn through an alias", async () => {
    const program = `const box = { n: 0 }; print(email.search({}).map((m) => { const b = box; b.n++; return b.n + ${EXTRACT}; }), box);`;
    const { asked, askedInOrder } = await bothWays(program);
    expect(asked).toEqual(askedInOrder);
  });
});
