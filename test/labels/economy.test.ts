/** Labels must stay small: these are the shortcuts that keep a long run linear. */
import { expect, test } from "vitest";
import { History } from "../../interpreter/labels/history.ts";
import { LatestLookUp } from "../../interpreter/labels/keys.ts";
import { RecordLabeller } from "../../interpreter/labels/labeller.ts";
import { joinContent, steer } from "../../interpreter/labels/mixing.ts";
import { secretSource } from "../../interpreter/labels/new-sources.ts";
import { covers, intersect } from "../../interpreter/labels/readers.ts";
import { join, newNodes, PLAN } from "../../interpreter/labels/sources.ts";
import { storeLabel } from "../../interpreter/labels/stored.ts";
import { sourcesIn } from "../../interpreter/labels/walk.ts";
import { call, fact, label, source, text } from "./fixtures.ts";

test("an intersection is one of its operands where it can be", () => {
  const [few, many] = [["a"], ["a", "b"]];
  for (const result of [
    intersect(few, many),
    intersect(many, few),
    intersect("public", few),
    intersect(few, "public"),
  ]) {
    expect(result).toBe(few);
  }
});

test("no list of readers covers the public", () => {
  expect(covers([..."public"], "public")).toBe(false);
});

test("a union shares the list of tools that already covers both", () => {
  const both = source({}, { tools: ["t", "u"] });
  expect(join(both, fact([])).tools).toBe(both.tools);
});

test("steered content that gains nothing stays the same set", () => {
  const steered = steer(text("m", ["a"]));
  for (const same of [joinContent(steered, steered), joinContent(steered, PLAN), joinContent(PLAN, steered)])
    expect(same).toBe(steered);
});

test("the history grows by at most one node for each source, however many unions hold them", () => {
  const [a, b, c] = [secretSource(1), secretSource(2), secretSource(3)];
  const sets = [join(a, b), join(b, a), join(c, a), join(b, c), join(a, c)];
  const history = new History();
  const before = newNodes.uncharged;
  for (const set of sets) history.add(set);
  expect(newNodes.uncharged - before).toBeLessThan(3);
  expect(before).toBeGreaterThan(0);
});

test("a look-up is answered from the last one only if it asks the same", () => {
  const lookUp = new LatestLookUp();
  const key = { raw: "word", content: PLAN, choice: text("m", ["a"]) };
  const shape = label(secretSource(1));
  const first = lookUp.of(key, shape);
  const before = newNodes.uncharged;
  expect(lookUp.of({ ...key, raw: "other" }, { ...shape })).toBe(first);
  expect(newNodes.uncharged).toBe(before);
  const number = { ...key, raw: 1 };
  const asked = [
    [number, shape],
    [number, label(PLAN)],
    [{ ...key, content: key.choice }, label(PLAN)],
    [{ ...key, content: key.choice }, shape],
  ].map(([each, keys]) => lookUp.of(each, keys).steered);
  expect([first.steered, ...asked]).toEqual([false, true, false, false, true]);
});

test("a fork starts from all that the history holds", () => {
  const history = new History();
  const known = secretSource(1);
  history.add(known);
  expect(sourcesIn(history.fork().sources)).toEqual([known]);
});

test("a stored label holds a summary and no records", () => {
  expect(storeLabel(label(secretSource(1))).content).toMatchObject({ readers: [], records: [] });
});

test("that a record is there is data, unless its tool always returns one", () => {
  const labelling = { parts: [] };
  expect(new RecordLabeller(labelling, call()).reference.choice.trusted).toBe(false);
  expect(new RecordLabeller(labelling, call(), true).reference.choice).toBe(PLAN);
  const items = [labelling];
  const fields = { a: labelling };
  expect(new RecordLabeller({ fields, onlyObjects: true }, call()).child("a").reference.choice.trusted).toBe(false);
  expect(new RecordLabeller({ items }, call()).child(0).reference.choice.trusted).toBe(false);
  expect(new RecordLabeller({ items, onlyObjects: true }, call()).child(0).reference.choice).toBe(PLAN);
});
