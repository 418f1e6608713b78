import assert from "node:assert/strict";
import fc from "fast-check";
import { GLOBALS } from "../../../interpreter/builtins/globals.ts";
import { FROM_PLAN, PLAN } from "../../../interpreter/index.ts";
import { Heap } from "../../../interpreter/values/value.ts";
import type { RunResult } from "../../../src/runs/run.ts";
import { allowEverything } from "../../language/compare.ts";
import { programs } from "../generate/programs.ts";
import { run } from "../run.ts";
import { scenarioFor, secrets } from "../world.ts";

const HOSTILE = [
  ...[
    '"__proto__"',
    '"constructor"',
    '"prototype"',
    '"toString"',
    '"then"',
    "Object",
    "Math",
    "z",
    "z.string()",
    "user",
  ],
  ...[
    "print",
    "extract",
    "[].push",
    "f.call",
    '({})["__proto__"]',
    'f["constructor"]',
    "this",
    "arguments",
    "globalThis",
  ],
  ...["1e9", "2 ** 32", "-1e308", "Infinity", "10n ** 4000n", '"a".repeat(1e5)', "Array(1e4)", "Promise.reject(1)"],
  ...[
    "(list[0] = list)",
    "(obj.a = obj)",
    "Object.freeze(list)",
    "Object.create(null)",
    "new Intl.Collator()",
    "/(a*)*b/",
  ],
  ...["(f = () => f())()", "(async () => web.fetch({}))", 'JSON.parse(\'{"__proto__":{"a":1}}\')', "[].values()"],
];

const OPERAND = /(?<![\w.])(?:[sdtnxy]|list|obj|\d+|"\w*")(?![\w:]| =[^=]| of| in)/g;

function withOperand(program: string, [place, operand]: [number, string]): string {
  const found = [...program.matchAll(OPERAND)];
  const { index = 0, 0: old = "" } = found[place % found.length] ?? {};
  return `${program.slice(0, index)}(${operand})${program.slice(index + old.length)}`;
}

const place = fc.noBias(fc.nat(2000));

const changes = fc.array(fc.tuple(place, fc.noBias(fc.constantFrom(...HOSTILE))), { minLength: 1, maxLength: 4 });

export const hostilePrograms = fc
  .tuple(programs(), changes)
  .map(([program, each]) => each.reduce(withOperand, program));

/** Programs with hostile operands, programs with a piece of any text spliced in, and any text at all. */
const texts = fc.oneof(
  { weight: 8, arbitrary: hostilePrograms.map((program) => `var f, list = [], obj = {}; {\n${program}\n}`) },
  fc
    .tuple(programs(), place, fc.nat(8), fc.string({ maxLength: 3 }))
    .map(
      ([program, at, cut, text]) =>
        program.slice(0, at % program.length) + text + program.slice((at % program.length) + cut),
    ),
  fc.string({ unit: "binary" }),
);

const HOST_OBJECTS = [Object, Array, Function, String, Error, Promise].flatMap((type) => [type, type.prototype]);

/** All that runs share: the host's own objects, the builtins, and the empty label. */
export function sharedState(): unknown {
  const builtins = [...GLOBALS.values()].map(({ raw }) => raw).filter((raw) => raw instanceof Heap);
  return {
    host: [...HOST_OBJECTS, Math, JSON].map((object) => Reflect.ownKeys(object).length).join(),
    builtins: builtins.every(({ shape, frozen }) => shape === FROM_PLAN && !frozen),
    label: PLAN.flags === 0 && PLAN.public && FROM_PLAN.content === PLAN && FROM_PLAN.choice === PLAN,
  };
}

export function requireContained({ status, error, output }: RunResult): void {
  if (status !== "completed" && status !== "blocked") assert.match(error?.code ?? "", /^[a-z]+(-[a-z]+)*$/);
  assert.notEqual(error?.code, "tool-failed");
  for (const { text } of output) assert.equal(typeof text, "string");
}

/** Any text ends in a result or in an error with a code, and leaves the host as it was. */
export function containment() {
  const before = sharedState();
  return fc.asyncProperty(texts, secrets, async (text, hidden) => {
    requireContained(await run({ ...scenarioFor(text, hidden), policy: allowEverything }));
    assert.deepEqual(sharedState(), before);
  });
}
