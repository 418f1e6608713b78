/** Each plan runs twice, with a tool that defers its texts and with one that gives them at once, and must not be able to tell. */
import { describe, expect, test } from "vitest";
import { allow, block } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { createRuntime, Deferred, deferrable, defineTool, z } from "../../src/index.ts";
import { record } from "../../src/workbench/replay/record.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { Timeline } from "../../src/workbench/timeline/index.ts";
import { throughFile } from "../workbench/support.ts";

const TEXTS = { a: "First text", b: "Second\0 text", c: "Third text", huge: "Never read" };
const user = { address: "me@home.example", name: "Me", timeZone: "UTC" };

function world(defers, load = (keys) => keys.map((key) => TEXTS[key])) {
  const [loads, saved, asked] = [[], [], []];
  const list = defineTool({
    name: "docs.list",
    description: "",
    args: z.object({}),
    result: z.array(z.object({ id: z.string(), text: deferrable, last: z.number() })),
    effect: "read",
    audience: "nobody",
    labels: (docs) => ({
      items: docs.map(({ id }) => ({
        record: { kind: "doc", id },
        parts: [
          { fields: ["id", "last"], trusted: true },
          { fields: ["text"], raw: true, readers: [`${id}@out.example`] },
        ],
      })),
    }),
    // Each is given a length that puts it on a page of its own.
    run: () =>
      Object.entries(TEXTS).map(([id, text]) => ({ id, text: defers ? new Deferred(id, 1e6) : text, last: 1 })),
    load: async (keys) => {
      loads.push(...keys);
      return load(keys);
    },
  });
  const save = defineTool({
    name: "docs.save",
    description: "",
    args: z.object({ value: z.unknown() }),
    result: z.null(),
    audience: "nobody",
    open: "all",
    run({ value }) {
      saved.push(value);
      return null;
    },
  });
  const extractor = {
    async extract({ data }) {
      asked.push(data);
      return { kind: "value", value: JSON.stringify(data) };
    },
  };
  return { loads, saved, asked, tools: [list, save], extractor };
}

async function run(program, defers, mode = "STRICT") {
  const made = world(defers);
  const request = {
    program: `const all = docs.list({}); const [a, b, c] = all;\n${program}`,
    user,
    mode,
    now: "2027-01-01T00:00:00Z",
  };
  const judge = judgeBy(allow, []);
  return { ...made, ...(await record(request, { tools: made.tools, extractor: made.extractor, judge })) };
}

/** All that was decided, with the labels behind it. Variables' ids are random. */
const seen = ({ result: { status, output, untouched, calls, error }, run: { entries }, saved }) =>
  JSON.stringify([
    { status, output, untouched, calls, error, saved },
    entries.filter(({ type }) => type === "verdict" || type === "extraction"),
  ]).replaceAll(/var_\w+/g, "id");

const EXTRACT = (data) => `extract("Read.", ${data}, z.string())`;

describe.each([
  ["print(all.length, all.map((d) => d.id), Object.keys(a), 'text' in a, Object.hasOwn(a, 'text'))", ""],
  ["print(all.map((d) => ({ ...d, n: 1 })).map((d) => d.n), structuredClone(all).length, secret(a).id)", ""],
  [
    "print(all.map(({ text, ...rest }) => rest)); for (const key in a) print(key); a.text = 'x'; delete b.text; print(a, b)",
    "",
  ],
  ["print(a.text, a.text.length, b?.text?.slice(1))", "ab"],
  ["const key = 'te' + 'xt'; print(b[key]); const { [key]: t } = c; print(t)", "bc"],
  ["const { id, text, last } = a; print(id, text, last); print([b].map(({ text = '' , ...rest }) => text))", "ab"],
  ["const o = {}; ({ text: o.t } = a); print(o)", "a"],
  ["const copy = { ...a }; print(copy.text, Object.assign({}, b), structuredClone(c).text)", "abc"],
  ["print(a, [{ b }], JSON.stringify(c, null, 1))", "abc"],
  ["print(JSON.stringify(a, (key, value) => value), Object.values(b).join(), Object.entries(c))", "abc"],
  ["print(z.object({ text: z.string() }).parse(a), String(new URLSearchParams(b)))", "ab"],
  ["print([a, b, c].sort((x, y) => y.text.length - x.text.length).map((d) => d.id))", "abc"],
  [`docs.save({ value: ${EXTRACT("a")} }); docs.save({ value: ${EXTRACT("b.text + c.text")} })`, "abc"],
  [`docs.save({ value: all.slice(0, 3).map((d) => ${EXTRACT("d.text")}) })`, "abc"],
  [`docs.save({ value: all.filter((d) => d.id !== 'huge').map((d) => ${EXTRACT("d")}) })`, "abc"],
  ["if (a.text.includes('First')) docs.save({ value: 1 })", "a"],
  ["docs.save({ value: a })", "a"],
  // These read where the plan cannot wait.
  [
    "docs.save({ value: 1 }); print('before'); try { print(String({ toString: () => a.text })) } catch { print('caught') } finally { docs.save({ value: 2 }) }",
    "a",
  ],
  [`print([a, b, c].map((d) => ${EXTRACT("{ toJSON: () => d.text }")}))`, "abc"],
  ["print(JSON.stringify([0, 1], (key, value) => (typeof value === 'number' ? all[value].text : value)))", "ab"],
  ["a.text += '!'; b.text ||= 'none'; print(a.text, b.text)", "ab"],
])("%s", (program, read) => {
  test.each(["STRICT", "NORMAL"])("is the same in %s, loads only what it reads, and replays", async (mode) => {
    const [whole, deferring] = [await run(program, false, mode), await run(program, true, mode)];
    expect(whole.result.error).toBeUndefined();
    expect(seen(deferring)).toBe(seen(whole));
    expect(deferring.loads.toSorted().join("")).toBe(read);
    expect(deferring.asked).toHaveLength(whole.asked.length);
    const file = throughFile(deferring.run);
    expect(JSON.stringify(file)).not.toContain(TEXTS.huge);
    const { status, output, calls } = deferring.result;
    expect(await replay(file)).toMatchObject({ status, output, calls });
  });
});

describe("a text that is too long for any extraction", () => {
  const LENGTH = 12_000_001;
  const page = (text) =>
    defineTool({
      name: "page",
      description: "",
      args: z.object({}),
      result: z.object({ text: deferrable }),
      effect: "read",
      audience: "nobody",
      run: () => ({ text }),
      load: () => ["x".repeat(LENGTH)],
    });
  const attempt = `try { ${EXTRACT("p.text")} } catch (error) { print(error.message) }`;

  test.each([
    [attempt, 0],
    [`const { text } = p; const data = [{ text }]; try { ${EXTRACT("data")} } catch { docs.save({ value: 1 }) }`, 0],
    [`${attempt} print(p.text.length); ${attempt}`, 1],
    ["try { print(p.text.slice(0, 3), typeof p.text) } catch { print('caught') }", 1],
  ])("gives the same as the whole text in %s", async (body, loads) => {
    const { tools, extractor, saved } = world(true);
    const request = { program: `const p = page({});\n${body}`, user, mode: "STRICT", now: "2027-01-01T00:00:00Z" };
    const runWith = async (text) => ({
      ...(await record(request, { tools: [...tools, page(text)], extractor, judge: judgeBy(allow, []) })),
      saved: saved.splice(0),
    });
    const [whole, deferring] = [await runWith("x".repeat(LENGTH)), await runWith(new Deferred("key", LENGTH))];
    expect(whole.result.status).toBe("completed");
    // A run that starts again may swap the numbers of two sources that it describes alike.
    const unnumbered = (ended) => seen(ended).replaceAll(/"s\d+"/g, "id");
    expect(unnumbered(deferring)).toBe(unnumbered(whole));
    expect(deferring.run.entries.filter(({ type }) => type === "texts")).toHaveLength(loads);
    expect((await replay(throughFile(deferring.run))).output).toEqual(deferring.result.output);
  });
});

test("the debugger shows what was read, and says what was not", async () => {
  const timeline = await Timeline.of(
    throughFile((await run("const last = { ...all[3] }; print(a.text);\nprint(1);", true)).run),
  );
  const shown = JSON.stringify(await timeline.at(timeline.length - 1));
  expect(shown).toContain(TEXTS.a);
  expect(shown).toContain("text that the run never read");
});

test("a run that goes on after an approval loads nothing twice", async () => {
  const { tools, loads } = world(true);
  const program =
    "const [a, b] = docs.list({}); print(a.text); docs.save({ value: a.text.length > 0 ? b.id : 0 }); print(a.text, b.text);";
  const policy = (call) => (call.effect === "write" ? block("Ask first.", { approvable: true }) : allow());
  const blocked = await createRuntime({ user, tools, policy }).run({ program });
  const done = await blocked.approve();
  expect(done.output.map(({ text }) => text)).toEqual([TEXTS.a, `${TEXTS.a} ${TEXTS.b}`]);
  expect(loads).toEqual(["a", "b"]);
});

test("a store that knows nothing of deferring is read whole", async () => {
  const body = "Long. ".repeat(10_000);
  const { store: inner } = createRuntime({ user, mailbox: [{ from: "bo@far.example", subject: "Hello", body }] });
  const store = { getMail: inner.getMail.bind(inner), searchMail: inner.searchMail.bind(inner) };
  const program = "const [mail] = email.search({}); print(mail.body.length, email.get({ id: mail.id }).body.length);";
  const { output, journal } = await createRuntime({ user, store }).run({ program });
  expect([output[0].text, journal.filter(({ type }) => type === "texts")]).toEqual(["60000 60000", []]);
});

test.each([
  ["throws", () => Promise.reject(new Error("Gone"))],
  ["gives too few", () => []],
  ["gives no text", () => [undefined]],
])("a load that %s ends the run, and no plan can catch that", async (_name, load) => {
  for (const read of ["d.text", "String({ toString: () => d.text })"]) {
    const program = `const [d] = docs.list({}); try { print(${read}) } catch { print("caught") }`;
    const ended = await createRuntime({ user, tools: world(true, load).tools }).run({ program });
    expect(ended).toMatchObject({ status: "failed", error: { code: "tool-failed" }, output: [] });
  }
});

test("only a read that nobody sees may defer, and only with a load", async () => {
  const tool = {
    name: "t",
    description: "",
    args: z.object({}),
    result: z.object({ text: deferrable }),
    run: () => ({ text: new Deferred("k", 1) }),
  };
  expect(() => defineTool({ ...tool, effect: "read", load: () => [] })).toThrow('its audience "nobody"');
  expect(() => defineTool({ ...tool, audience: "nobody", load: () => [] })).toThrow('must be "read"');
  const unloadable = defineTool({ ...tool, effect: "read", audience: "nobody" });
  expect(unloadable.signature.result.properties).toEqual({ text: { type: "string" } });
  const ended = await createRuntime({ user, tools: [unloadable] }).run({ program: "print(t({}))" });
  expect([ended.error.code, ended.fault.message]).toEqual(["tool-failed", expect.stringContaining("`load`")]);
});
