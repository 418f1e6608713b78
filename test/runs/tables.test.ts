/** Long lists in a journal, judged by JSON alone: what comes back must read exactly as the plain entry would. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { tabulated, untabulated } from "../../src/runs/journal/tables.ts";

const entryOf = (value, items, deferred) => ({
  type: "result",
  step: 0,
  tool: "t",
  performed: true,
  answer: { kind: "value", value, labels: { items }, deferred },
});
const stored = (entry) => JSON.stringify(tabulated(entry)?.entry ?? entry);

/** Makes a field's value from the number of its row. */
const column = fc.letrec((tie) => ({
  column: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      (row) => `id ${row}`,
      (row) => row,
      (row) => [row],
    ),
    fc
      .array(fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }), { minLength: 1, maxLength: 20, size: "max" })
      .map((few) => (row) => few[row % few.length]),
    tie("row"),
  ),
  row: fc
    .array(
      fc.array(fc.tuple(fc.constantFrom("a", "b", "7", "__proto__", "each", "groups"), tie("column")), {
        maxLength: 3,
      }),
      { minLength: 1, maxLength: 2 },
    )
    .map((shapes) => (row) => Object.fromEntries(shapes[row % shapes.length].map(([key, make]) => [key, make(row)]))),
}));
const list = fc
  .tuple(column.row, fc.constantFrom(3, 70, 140))
  .map(([make, length]) => Array.from({ length }, (_, row) => make(row)));

test("any lists come back with the same values, and their keys in the same order", () => {
  const same = fc.property(list, list, list, (...lists) => {
    const entry = entryOf(...lists);
    expect(JSON.stringify(untabulated(JSON.parse(stored(entry))))).toBe(JSON.stringify(entry));
  });
  fc.assert(same, { numRuns: 150, seed: 1 });
});

test("a mailbox takes a fraction of the room, and is still counted at its full size", () => {
  const parts = [{ fields: ["subject", "body", "attachments"], raw: true }];
  const mails = Array.from({ length: 1000 }, (_, row) => ({
    id: crypto.randomUUID(),
    unread: row % 3 === 0,
    body: "",
  }));
  const entry = entryOf(
    mails,
    mails.map(({ id }) => ({ record: { kind: "mail", id }, parts })),
  );
  const { length } = JSON.stringify(entry);
  expect(stored(entry).length).toBeLessThan(length / 4);
  expect((stored(entry).length + tabulated(entry).savedBytes) / length).toBeCloseTo(1, 1);
});
