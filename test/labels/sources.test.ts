import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { History } from "../../interpreter/labels/history.ts";
import { asKeyIn } from "../../interpreter/labels/keys.ts";
import { asSelector, bothSets, FROM_PLAN } from "../../interpreter/labels/label.ts";
import { joinContent, read, steer } from "../../interpreter/labels/mixing.ts";
import { secretSource, variableSource } from "../../interpreter/labels/new-sources.ts";
import { Operands } from "../../interpreter/labels/operands.ts";
import { covers, intersect } from "../../interpreter/labels/readers.ts";
import { join, newNodes, PLAN, withoutRaw } from "../../interpreter/labels/sources.ts";
import { recordsIn, sourcesIn } from "../../interpreter/labels/walk.ts";
import { by, fact, label, source, text } from "./fixtures.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const readers = fc.oneof(fc.constant("public"), fc.subarray(["a", "b", "c", "d"]));
const everyone = (set) => (set === "public" ? ["a", "b", "c", "d", "z"] : set);
const variable = (inputs) => variableSource(inputs, { kind: "variable" });

test("readers behave as sets", () => {
  fc.assert(
    fc.property(readers, readers, (a, b) => {
      expect(covers(a, b)).toBe(everyone(b).every((reader) => everyone(a).includes(reader)));
      expect(everyone(intersect(a, b))).toEqual(everyone(a).filter((reader) => everyone(b).includes(reader)));
    }),
    SEEDED,
  );
});

test("however sets are joined, the summary is that of their sources, and the history holds them all", () => {
  const declared = fc.record({
    trusted: fc.boolean(),
    raw: fc.boolean(),
    readers,
    author: fc.constantFrom(by("a"), by("a", false), by("b"), undefined),
  });
  const sources = fc.array(fc.tuple(declared, fc.constantFrom("t", "u", "v")), { minLength: 1, maxLength: 5 });
  const joins = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(join, joinContent)), {
    minLength: 1,
    maxLength: 25,
  });
  fc.assert(
    fc.property(sources, joins, (declarations, steps) => {
      const leaves = declarations.map(([labelling, tool]) => source(labelling, { tools: [tool] }));
      const sets = [[PLAN, []], ...leaves.map((leaf) => [leaf, [leaf]])];
      for (const [i, j, joinOf] of steps) {
        const [[a, inA], [b, inB]] = [sets[i % sets.length], sets[j % sets.length]];
        sets.push([joinOf(a, b), [...new Set([...inA, ...inB])]]);
      }
      const [set, members] = sets.at(-1);
      const authors = members.filter(({ trusted }) => !trusted).map(({ author }) => author);
      const one = authors[0] && authors.every((author) => author?.address === authors[0].address);
      const history = new History();
      history.add(set);
      for (const found of [sourcesIn(set), sourcesIn(history.sources)]) {
        expect(found.map((each) => leaves.indexOf(each)).sort()).toEqual(
          members.map((each) => leaves.indexOf(each)).sort(),
        );
      }
      expect(set.trusted).toBe(members.every(({ trusted }) => trusted));
      expect(set.raw).toBe(members.some(({ raw }) => raw));
      expect(set.tools).toEqual([...new Set(members.flatMap(({ tools }) => tools))].sort());
      expect(set.author).toEqual(
        one
          ? by(
              authors[0].address,
              authors.every((author) => author.authenticated),
            )
          : undefined,
      );
      for (const reader of "az") expect(set.readableBy(reader)).toBe(members.every((each) => each.readableBy(reader)));
    }),
    SEEDED,
  );
});

test("the plan is trusted and public, and no run leaves a mark on it", () => {
  const { inHistory, visited } = PLAN;
  new History().add(PLAN);
  sourcesIn(PLAN);
  join(fact([]), PLAN);
  expect(PLAN).toMatchObject({
    trusted: true,
    public: true,
    written: true,
    lookedUp: false,
    outsiderText: false,
    extracted: false,
  });
  expect(PLAN).toMatchObject({ inHistory, visited, lastUsedIn: undefined });
});

test("joining the same sets again makes no new node", () => {
  const [a, b, c] = [fact([]), fact([]), fact([])];
  const all = join(a, join(b, c));
  expect(join(b, c)).toBe(all.right);
  const history = new History();
  history.add(all);
  const before = newNodes.uncharged;
  for (const part of [a, b, c, all, all.right, PLAN]) {
    expect(join(all, part)).toBe(all);
    expect(join(part, all)).toBe(all);
    expect(joinContent(all, part)).toBe(all);
    history.add(part);
  }
  expect(newNodes.uncharged).toBe(before);
  withoutRaw(text("m", ["a"]));
  join(c, fact([]));
  expect(newNodes.uncharged).toBe(before + 2);
});

describe("mixing", () => {
  const mail = (id, rest) => ({ record: { kind: "mail", id }, ...rest });
  test.each([
    ["text and the plan", text("m", ["a"]), PLAN, false],
    ["text and public data", text("m", ["a"]), fact("public"), false],
    ["text and data that all its readers can read", text("m", ["a"]), fact(["a", "b"]), false],
    ["text and data that one of its readers cannot", text("m", ["a", "b"]), fact(["a"]), true],
    ["text and the rest of its own record", text("m", ["a"]), fact(["a"], mail("m")), false],
    ["text and a closed part of its own record", text("m", ["a"]), fact([], mail("m")), true],
    [
      "text and another kind of record with that id",
      text("m", ["a"]),
      fact([], { record: { kind: "file", id: "m" } }),
      true,
    ],
    [
      "text and its own record together with another",
      text("m", ["a"]),
      join(fact([], mail("m")), fact([], mail("n"))),
      true,
    ],
    [
      "text and two parts of its own record",
      text("m", ["a"]),
      join(fact(["a"], mail("m")), fact(["a"], mail("m"))),
      false,
    ],
    [
      "text and its own record together with public data",
      text("m", ["a"]),
      join(fact(["a"], mail("m")), fact("public")),
      false,
    ],
    ["two texts and two records", join(text("m", ["a"]), text("n", ["a"])), join(fact([]), fact([])), true],
    ["two texts with the same readers", text("m", ["a"]), text("n", ["a"]), false],
    ["the wider of two texts", join(text("m", ["a"]), text("n", ["a", "b"])), fact(["a", "b"]), false],
    [
      "the wider of two texts, which came first",
      join(text("m", ["a", "b"]), text("n", ["a"])),
      fact(["a", "b"]),
      false,
    ],
    ["the narrower of two texts", join(text("m", ["a"]), text("n", ["a", "b"])), fact(["a"]), true],
    ["two texts with different readers", join(text("m", ["a"]), text("n", ["b"])), fact(["a"]), true],
    ["an envelope and a secret", text("m", ["a"], { envelope: true }), fact([]), false],
    ["unauthenticated text, whose reader is unknown", text("m", ["a"], { author: by("a", false) }), fact(["a"]), true],
    ["text of no known author", source({ readers: ["a"] }), fact(["a"]), false],
    ["text that only the user reads", source(), fact(["a"]), true],
    ["public text", source({ readers: "public" }), fact(["a"]), true],
    ["text and a secret of the plan", text("m", ["a"]), secretSource(1), true],
    [
      "text and its own record together with a secret",
      text("m", ["a"]),
      join(fact([], mail("m")), secretSource(1)),
      true,
    ],
  ])("%s", (_name, a, b, mixed) => {
    expect([joinContent(a, b).mixed, joinContent(b, a).mixed, join(a, b).mixed]).toEqual([mixed, mixed, false]);
  });
});

describe("steering", () => {
  const mixed = () => joinContent(text("m", ["a", "b"]), fact(["a", "c"]));

  test("reading mixed content steers it, and reading anything else changes nothing", () => {
    expect(mixed()).toMatchObject({ steered: false, steeredReaders: "public" });
    expect(read(mixed())).toMatchObject({
      steered: true,
      mixed: false,
      raw: true,
      trusted: false,
      steeredReaders: ["a"],
      origin: { kind: "steered" },
    });
    const plain = text("m", ["a"]);
    expect(read(plain)).toBe(plain);
  });

  test("one steered part steers all of the content, in the history too", () => {
    const steered = steer(fact(["a", "b"]));
    const history = new History();
    history.add(joinContent(steered, fact(["a"])));
    expect(
      [joinContent(steered, fact(["a"])), joinContent(fact(["a"]), steered), history.sources].map(
        (set) => set.steeredReaders,
      ),
    ).toEqual([["a"], ["a"], ["a"]]);
    expect(joinContent(steered, fact(["a"])).mixed).toBe(false);
    expect(join(steered, fact(["a"])).steeredReaders).toEqual(["a", "b"]);
  });

  test("a selector reads its content, and operands are read only when asked", () => {
    const choice = fact(["c"]);
    expect(asSelector(label(mixed(), choice))).toMatchObject({ steered: true, readers: [] });
    expect(bothSets(label(mixed(), choice))).toMatchObject({ steered: false, readers: [] });
    const operands = new Operands()
      .add(label(text("m", ["a"]), choice))
      .add(label(fact([])))
      .chosenBy(source());
    expect(operands).toMatchObject({ content: { mixed: true }, choice: { trusted: false, readers: [], mixed: false } });
    expect(operands.read().content.steered).toBe(true);
  });

  const search = fact([]);
  test.each([
    ["private keys", label(text("m", ["a"])), label(fact([])), true],
    ["an outsider's keys", label(fact([])), label(text("m", ["a"])), true],
    ["keys that private data picked", label(text("m", ["a"])), label(PLAN, fact([])), true],
    ["the same, by a key that the same data picked", label(text("m", ["a"]), search), label(PLAN, search), false],
    ["the same, by a key that other data picked", label(text("m", ["a"]), search), label(PLAN, fact([])), true],
    ["keys that an outsider picked", label(fact([])), label(PLAN, text("m", ["a"])), false],
    ["the plan's keys", label(text("m", ["a"])), FROM_PLAN, false],
  ])("a lookup among %s", (_name, key, shape, steered) => {
    const selector = asKeyIn(key, shape);
    expect(selector.steered).toBe(steered);
    expect(sourcesIn(selector)).toEqual(expect.arrayContaining(sourcesIn(join(bothSets(key), bothSets(shape)))));
  });
});

describe("a variable", () => {
  test("is never raw, and keeps its inputs' trust, readers, author and records", () => {
    const made = variable(joinContent(text("m", ["a"]), text("n", ["a"])));
    expect(made).toMatchObject({
      raw: false,
      trusted: false,
      extracted: true,
      steered: false,
      readers: ["a"],
      author: by("a"),
    });
    expect(recordsIn(made).map(({ id }) => id)).toEqual(["n", "m"]);
    expect(variable(PLAN)).toMatchObject({
      trusted: true,
      public: true,
      written: false,
      lookedUp: false,
      outsiderText: false,
    });
    expect(variable(joinContent(text("m", ["a"]), fact([]))).steered).toBe(true);
  });

  test("made from an envelope is an outsider's text all the same", () => {
    const envelope = (rest, who = ["a"]) => variable(text("m", who, { envelope: true, ...rest }));
    expect(envelope({})).toMatchObject({ outsiderText: true, askers: ["a"], summary: { textRecord: { id: "m" } } });
    expect(
      [envelope({ author: by("a", false) }), envelope({ author: undefined }), envelope({}, [])].map(
        ({ askers }) => askers,
      ),
    ).toEqual(["public", "public", "public"]);
    expect(variable(source({ readers: ["a"] })).askers).toEqual(["a"]);
  });
});

test("a secret is the plan's own, and the user's alone", () => {
  expect(secretSource(3)).toMatchObject({
    trusted: true,
    written: true,
    readers: [],
    origin: { kind: "secret", line: 3 },
  });
});

test("a shape drops raw and nothing else", () => {
  const [raw, cooked] = [text("m", ["a"]), fact([])];
  expect(withoutRaw(raw)).toMatchObject({ raw: false, trusted: false, readers: ["a"], outsiderText: true });
  expect(withoutRaw(cooked)).toBe(cooked);
});

test("a forked history leaves the original as it was", () => {
  const [known, ahead] = [fact(["a", "b"]), fact(["a"])];
  const history = new History();
  history.add(known);
  const fork = history.fork();
  fork.add(ahead);
  fork.add(known);
  expect([sourcesIn(fork.sources).length, history.sources.readers]).toEqual([2, ["a", "b"]]);
  history.add(ahead);
  expect(history.sources.readers).toEqual(["a"]);
});

test("a walk goes newest first, and stops where it is told", () => {
  const [a, b, c] = [text("a", ["a"]), fact([]), text("c", ["c"])];
  const made = variable(a);
  const set = join(join(made, b), c);
  expect(sourcesIn(set)).toEqual([c, b, made, a]);
  expect(sourcesIn(set, { throughVariables: false })).toEqual([c, b, made]);
  expect(sourcesIn(steer(b), { throughVariables: false })).toHaveLength(2);
  expect(sourcesIn(set, { where: ({ raw }) => raw })).toEqual([c]);
  expect([sourcesIn(set, { limit: 2 }), sourcesIn(set, { effort: 3 })]).toEqual([[c, b], [c]]);
  expect(recordsIn(join(set, text("a", ["a"]))).map(({ id }) => id)).toEqual(["a", "c"]);
});

test("a set of 100,000 sources is walked without recursion", () => {
  let set = PLAN;
  for (let count = 0; count < 100_000; count++) set = join(set, secretSource(1));
  const history = new History();
  history.add(set);
  expect(sourcesIn(history.sources)).toHaveLength(100_000);
});
