import fc from "fast-check";
import { expect, test } from "vitest";
import { packed, unpacked } from "../../src/service/runs/packed.ts";

const flags = { trusted: fc.boolean(), public: fc.boolean(), raw: fc.boolean(), steered: fc.boolean() };
const source = fc.record(
  {
    ...flags,
    id: fc.string(),
    kind: fc.constantFrom("record", "variable"),
    tool: fc.string(),
    record: fc.record({ kind: fc.string(), id: fc.string() }),
    fields: fc.array(fc.string()),
    step: fc.nat(),
    line: fc.nat(),
    senderDomain: fc.string(),
  },
  { requiredKeys: ["id", "kind", "trusted", "public", "raw", "steered"] },
);
const set = fc.record({ ...flags, sources: fc.array(source, { maxLength: 3 }), more: fc.boolean() });
const label = fc.record({ content: set, choice: set });
const args = fc.dictionary(fc.constantFrom("to", "body", "__proto__"), label);
const entry = fc.oneof(
  fc.record({ type: fc.constant("extraction" as const), trace: label }),
  fc.record({
    type: fc.constant("verdict" as const),
    args: fc.array(fc.nat()),
    trace: fc.record({ args, context: set }),
  }),
  fc.record({ type: fc.constant("result" as const), step: fc.nat() }),
);

const throughJson = (value: object) => JSON.parse(JSON.stringify(value));

test("an entry is read back as it was, whether it was stored packed or by name", () => {
  fc.assert(
    fc.property(entry, (given) => {
      expect(unpacked(throughJson(packed(given)))).toEqual(throughJson(given));
      expect(unpacked(throughJson(given))).toEqual(throughJson(given));
    }),
  );
});
