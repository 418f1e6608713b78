/**
 * Holds the real sets of sources to the model. Random steps make sets from earlier ones, in both at once. After each
 * step the real set must be at least as strict as the rules say, and no stricter than a summary has an excuse for.
 */
import fc from "fast-check";
import { expect, test } from "vitest";
import { ControlFlow } from "../../interpreter/labels/control-flow.ts";
import { asBuilt } from "../../interpreter/labels/counts.ts";
import { History } from "../../interpreter/labels/history.ts";
import { asKeyIn } from "../../interpreter/labels/keys.ts";
import { asSelector } from "../../interpreter/labels/label.ts";
import { labellerFor } from "../../interpreter/labels/labeller.ts";
import { joinContent, read, steer } from "../../interpreter/labels/mixing.ts";
import { secretSource, variableSource } from "../../interpreter/labels/new-sources.ts";
import { Operands } from "../../interpreter/labels/operands.ts";
import { questionsBetween } from "../../interpreter/labels/questions.ts";
import { join, PLAN, withoutRaw } from "../../interpreter/labels/sources.ts";
import { restore, storeLabel } from "../../interpreter/labels/stored.ts";
import { countedContent, summedContent } from "../../interpreter/labels/sums.ts";
import { mayCarrySecret } from "../../policies/links.ts";
import { by, call, label } from "./fixtures.ts";
import * as model from "./model.ts";

const { EVERYONE } = model;
const SEEDED = { seed: Number(process.env.CAMEL_TEST_SEED ?? 1), numRuns: Number(process.env.CAMEL_TEST_RUNS ?? 1500) };

const listOf = (readers) => (readers === "public" ? EVERYONE : readers);
const leftOut = (readers) => EVERYONE.filter((person) => !listOf(readers).includes(person));
const WARNINGS =
  "raw extracted outsiderText unverified built summed defused mixed looselyMixed unanswered steered looselySteered".split(
    " ",
  );

/** The facts of a set, real or modelled, in such a form that a stricter set has all of them and more. */
const restrictionsOf = (facts): string[] =>
  [
    ...WARNINGS.filter((name) => facts[name]),
    facts.flags !== undefined && mayCarrySecret(label(facts), PLAN) && "defused",
    ...leftOut(facts.contentRestrictedTo).map((person) => `forbidden as content to ${person}`),
    ...leftOut(facts.readers).map((person) => `closed to ${person}`),
    ...leftOut(facts.restrictedTo).map((person) => `forbidden to ${person}`),
    ...leftOut(facts.steeredReaders).map((person) => `an answer that is closed to ${person}`),
    ...listOf(facts.askers).map((person) => `asked by ${person}`),
    ...new Set(facts.tools.map((tool) => `from ${tool}`)),
    ...(facts.trusted ? [] : leftOut([facts.author?.address]).map((person) => `not by ${person} alone`)),
    !facts.trusted && !facts.author?.authenticated && "by someone unknown",
    !facts.written && "data",
    !facts.written && !facts.lookedUp && "not looked up",
  ].filter(Boolean);

const missingFrom = (restrictions, wanted) => wanted.filter((each) => !restrictions.includes(each));

/** Checks a real set against both bounds, and returns the one that it agrees with, if any. */
function check(name, real, modelled: (caution: model.Caution) => model.SourceSet, ignored: string[] = []) {
  const found = restrictionsOf(real);
  const [exact, most] = [modelled("exact"), modelled("most")];
  const [needed, allowed] = [model.factsOf(exact, "exact"), model.factsOf(most, "most")].map(restrictionsOf);
  const lost = missingFrom([...found, ...ignored], needed);
  const invented = missingFrom([...allowed, ...ignored], found);
  if (lost.length + invented.length > 0) throw new Error(`${name} lost [${lost}] and invented [${invented}].`);
  return found.length === needed.length ? exact : found.length === allowed.length ? most : undefined;
}

const readers = fc.constantFrom("public", [], ["a"], ["a"], ["b"], ["a", "b"], ["a", "b"], ["a", "b", "c"], ["b", "c"]);
const rarely = fc.nat(7).map((number) => number === 7);

/** Two calls of one tool, and one of another. */
const CALLS = ["t", "t", "u"].map((tool, step) => ({ kind: "record", tool, step }));

const fields = fc.record({
  id: fc.constantFrom("m", "m", "n", "o", undefined),
  kind: fc.constantFrom("trusted", "address", "flag", "text", "text"),
  /** A field may have readers of its own. */
  own: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, readers),
  made: fc.constantFrom(...CALLS),
  inConversation: fc.boolean(),
  lookedUp: fc.boolean(),
  steered: rarely,
});
const records = fc.record({
  readers,
  author: fc.constantFrom(by("a"), by("b"), by("a", false), by("c", false), undefined),
  restricted: rarely,
});

const FACTS = {
  trusted: { trusted: true },
  address: { envelope: true },
  flag: { envelope: true, addressless: true },
  text: { raw: true },
};
const CONVERSATION = {};

/** A field of a tool's result: the real source, and the same declaration for the model. */
function returned({ id, kind, own, made, inConversation, lookedUp, steered }, world, stored?) {
  const { tool, step } = made;
  const record = world[id ?? "unnamed"];
  const parts = [{ fields: ["field"], readers: own, ...FACTS[kind], stored }];
  const labeller = labellerFor(
    { ...record, record: id && { kind: "mail", id }, parts },
    call({
      origin: made,
      tools: [tool],
      asked: lookedUp,
      steered,
      conversation: inConversation ? CONVERSATION : undefined,
    }),
  );
  const field: model.Field = {
    ...record,
    record: id ?? Symbol("unnamed"),
    conversation: inConversation ? "thread" : undefined,
    readers: listOf(own ?? record.readers),
    call: `step ${step}`,
    hasOwnReaders: own !== undefined,
    isClosedPart: Boolean(record.author && own && missingFrom(listOf(own), listOf(record.readers)).length > 0),
    undivided: !id && !record.author,
    ...{ kind, tool, lookedUp, steered },
  };
  return { real: labeller.child("field").own.content, field };
}

const stored = (set) => JSON.parse(JSON.stringify(storeLabel(label(set))));
const operand = (raw, content, choice) => ({ raw, content, choice });

function comparison(a, b) {
  const rests = [read(joinContent(a.content, b.content)), a.choice, b.choice, questionsBetween(a, b)];
  return rests.reduce((all, set) => join(all, set));
}

/** Each operation, real and modelled, on up to four earlier sets. */
const OPERATIONS = {
  join: [([a, b]) => join(a, b), ([a, b]) => model.join(a, b)],
  joinContent: [([a, b]) => joinContent(a, b), ([a, b], caution) => model.joinContent(a, b, caution)],
  read: [([a]) => read(a), ([a]) => model.read(a)],
  steer: [([a]) => (a === PLAN ? a : steer(a)), ([a]) => model.steer(a)],
  shape: [([a]) => withoutRaw(a), ([a]) => model.withoutRaw(a)],
  select: [([a, b]) => asSelector(label(a, b)), ([a, b]) => model.selector(label(a, b))],
  build: [([a]) => asBuilt(PLAN, a), ([a]) => model.built(label(model.PLAN, a))],
  extract: [([a]) => variableSource(a, { kind: "variable" }), ([a], caution) => model.variable(a, caution)],
  restore: [([a]) => restore(stored(a).content), ([a]) => model.restored(a)],
  sum: [
    ([a, b, c, d]) => summedContent(label(a, c), label(b, d)),
    ([a, b, c, d], caution) => model.sum(label(a, c), label(b, d), caution),
  ],
  count: [([a, b], [x]) => countedContent(operand(x, a, b)), ([a, b], _, [x]) => model.counted(operand(x, a, b))],
  beside: [
    ([a, b, c]) => new Operands().add(label(a, b)).add(label(PLAN, c)).withDecisions().content,
    ([a, b, c], caution) => model.beside(label(a, b), c, caution),
  ],
  compare: [
    ([a, b, c, d], [x, y]) => comparison(operand(x, a, c), operand(y, b, d)),
    ([a, b, c, d], caution, [x, y]) => model.comparison(operand(x, a, c), operand(y, b, d), caution),
  ],
  lookUp: [
    ([a, b, c, d], [x]) => asKeyIn(operand(x, a, c), label(b, d)),
    ([a, b, c, d], caution, [x]) => model.lookUp(operand(x, a, c), label(b, d), caution),
  ],
};

const value = fc.constantFrom(1, "text");
const step = fc.record({
  name: fc.constantFrom(...Object.keys(OPERATIONS), "join", "joinContent", "joinContent", "compare", "storeInField"),
  picks: fc.array(fc.nat(59), { minLength: 4, maxLength: 4 }),
  values: fc.tuple(value, value),
  field: fields,
});
const scripts = fc.record({
  world: fc.record({ m: records, n: records, o: records, unnamed: records }),
  declarations: fc.array(fields, { minLength: 2, maxLength: 6 }),
  steps: fc.array(step, { maxLength: 16, size: "max" }),
});

/** Runs a script, and returns each set that it made as a real one and a modelled one. */
function perform({ world, declarations, steps }, tally = { steps: 0, exact: 0 }, broken = {}) {
  const sets = [
    { real: secretSource(1), modelled: model.secret() },
    { real: PLAN, modelled: model.PLAN },
  ];
  const unchecked = [];
  const keep = (name, real, modelled) => {
    const agreed = check(name, real, modelled);
    tally.steps++;
    if (restrictionsOf(real).length === restrictionsOf(model.factsOf(modelled("exact"), "exact")).length) tally.exact++;
    // The model takes a set with no sources for the plan, whatever it says of itself.
    if (agreed?.sources.length) sets.push({ real, modelled: agreed });
  };
  for (const declaration of declarations) {
    const { real, field } = returned(declaration, world);
    keep("a declaration", real, () => model.declared(field));
  }
  const items = [world.m, world.n].map(({ readers, restricted }) => ({ readers, restricted }));
  const limits = items.map(({ readers, restricted }) => (restricted ? listOf(readers) : EVERYONE));
  const { shape } = labellerFor({ trusted: true, items }, call({ tools: ["t"] }));
  keep("a list", shape.content, () => model.listOf(limits, "t"));
  for (const { name, picks, values, field: declaration } of steps) {
    // The plan and the latest set are the likeliest operands.
    const picked = picks.map((pick) => sets.at(pick < 10 ? 1 : pick < 20 ? -1 : pick % sets.length));
    const [reals, modelled] = [picked.map((set) => set.real), picked.map((set) => set.modelled)];
    if (name === "storeInField") {
      const { real, field } = returned(declaration, world, stored(reals[0]));
      keep(name, real, () => model.restored(modelled[0], field));
      continue;
    }
    const [real, rule] = [(broken[name] ?? OPERATIONS[name][0])(reals, values), OPERATIONS[name][1]];
    // Asking a join for its facts makes it work out its summary, so some are asked only after they have been used.
    if (name === "join" && values[0] === 1) {
      sets.push({ real, modelled: rule(modelled) });
      unchecked.unshift(sets.at(-1));
    } else keep(name, real, (caution) => rule(modelled, caution, values));
  }
  for (const { real, modelled } of unchecked) check("join", real, () => modelled);
  return sets;
}

test("every set has the facts that the rules give it", { timeout: 600_000 }, () => {
  const tally = { steps: 0, exact: 0 };
  fc.assert(
    fc.property(scripts, (script) => void perform(script, tally)),
    SEEDED,
  );
  // The excuse for caution must stay a narrow one.
  expect(tally.exact / tally.steps).toBeGreaterThan(0.99);
});

/** The history keeps sources and not how they were joined, and the policies ask none of this of a context. */
const NOT_OF_A_CONTEXT = ["raw", "built", "mixed", "looselyMixed", "unanswered", "summed", "defused"];

test("the context and a write in a branch take what the rules give them", { timeout: 600_000 }, () => {
  const moves = fc.array(fc.tuple(fc.constantFrom("decide", "enter", "leave"), fc.nat(), fc.nat()), { minLength: 1 });
  const property = fc.property(scripts, fc.boolean(), moves, (script, strict, taken) => {
    const sets = perform(script);
    const control = new ControlFlow(strict, new History(), PLAN);
    const run: model.Run = { strict, conditions: [], history: [] };
    const outerPcs = [];
    for (const [move, ...picks] of taken) {
      const [content, choice] = picks.map((pick) => sets[pick % sets.length]);
      if (move === "leave") {
        control.pc = outerPcs.pop() ?? PLAN;
        run.conditions.pop();
      } else {
        const selector = control.decide(label(content.real, choice.real));
        run.history.push(model.selector(label(content.modelled, choice.modelled)));
        if (move === "enter") {
          outerPcs.push(control.enterBranch(selector));
          run.conditions.push(run.history.at(-1));
        }
      }
      check("the context", control.context, () => model.context(run), NOT_OF_A_CONTEXT);
      check("a write", join(choice.real, control.conditionsSince(PLAN)), () => model.written(run, choice.modelled));
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: Math.ceil(SEEDED.numRuns / 3) });
});

test.each([
  ["content is joined without mixing", { joinContent: ([a, b]) => join(a, b) }, "lost"],
  ["a set does not meet itself", { joinContent: ([a, b]) => (a === b ? a : joinContent(a, b)) }, "lost"],
  ["reading steers nothing", { read: ([a]) => a }, "lost"],
  [
    "a stored label forgets who may learn an answer",
    { restore: ([a]) => restore({ ...stored(a).content, steeredReaders: "public" }) },
    "lost",
  ],
  ["a comparison asks nothing", { compare: ([a, b, c, d]) => join(read(joinContent(a, b)), join(c, d)) }, "lost"],
  ["every join mixes", { join: ([a, b]) => joinContent(a, b) }, "invented"],
])("the model notices if %s", (_fault, broken, verb) => {
  const property = fc.property(scripts, (script) => void perform(script, undefined, broken));
  const { errorInstance } = fc.check(property, { seed: 1, numRuns: 1500, endOnFailure: true });
  expect(String(errorInstance)).toMatch(new RegExp(`${verb} \\[\\w`));
});
