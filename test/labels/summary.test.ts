import { expect, test } from "vitest";
import { History } from "../../interpreter/labels/history.ts";
import { labellerFor } from "../../interpreter/labels/labeller.ts";
import { joinContent, read } from "../../interpreter/labels/mixing.ts";
import { secretSource } from "../../interpreter/labels/new-sources.ts";
import { join, newNodes, PLAN } from "../../interpreter/labels/sources.ts";
import { STRICTEST } from "../../interpreter/labels/summary.ts";
import { by, call, fact, text } from "./fixtures.ts";

const PARTS = [{ fields: ["text"] }, { fields: ["envelope"], envelope: true }, { fields: ["fact"], trusted: true }];

test("a mailbox's readers are not worked out for a set that is already as strict as can be", () => {
  let asked = 0;
  const counting = call({ readersOf: (addresses) => ++asked && addresses });
  const history = new History();
  let digest = PLAN;
  for (let id = 0; id < 100; id++) {
    const labelling = { record: { kind: "mail", id: `${id}` }, readers: [`${id}`], author: by(`${id}`), parts: PARTS };
    const mail = labellerFor(labelling, counting);
    digest = joinContent(digest, joinContent(mail.child("text").own.content, mail.child("envelope").own.content));
    history.add(digest);
  }
  expect([digest.summary, history.sources.summary]).toEqual([STRICTEST, STRICTEST]);
  expect(asked).toBeLessThan(4);
});

test("a long run of joins that changes nothing shares one summary, and puts off only a few joins", () => {
  const first = join(fact(["a"]), fact(["a"]));
  let set = first;
  for (let count = 0; count < 100_000; count++) set = join(set, fact(["a", "b"]));
  let waiting = 0;
  for (let node = set; node.known === undefined; node = node.left) waiting++;
  expect(waiting).toBeLessThanOrEqual(64);
  expect(set.summary).toBe(first.summary);
});

test("mixing or steering the same sets again makes no new node, and a union is never taken for either", () => {
  const [a, b] = [text("m", ["a"]), secretSource(1)];
  const mixed = joinContent(a, b);
  const answer = read(mixed);
  const before = newNodes.uncharged;
  expect(joinContent(a, b)).toBe(mixed);
  expect(read(mixed)).toBe(answer);
  expect(joinContent(mixed, a)).toBe(mixed);
  expect(newNodes.uncharged).toBe(before);
  expect([join(a, b).mixed, joinContent(a, b).mixed]).toEqual([false, true]);
});
