/** A value that is carried to a later turn equals the original, and each piece's label is at least as strict. */
import assert from "node:assert/strict";
import fc from "fast-check";
import { runAside } from "../../../../interpreter/carry/aside.ts";
import {
  Heap,
  type Label,
  type Moment,
  type Readers,
  recordsIn,
  type Session,
  type Sources,
  type Value,
} from "../../../../interpreter/index.ts";
import { PlanArray, PlanCollection, PlanError, PlanObject } from "../../../../interpreter/values/containers.ts";
import { Layout } from "../../../../interpreter/values/layout.ts";
import { PlanDate } from "../../../../interpreter/values/opaque.ts";
import { allowEverything } from "../../../language/compare.ts";
import { converse } from "../../converse.ts";
import { scriptFrom } from "../../generate/conversations.ts";
import { VARIABLES } from "../../generate/grammar.ts";
import { programs } from "../../generate/programs.ts";
import { hitLimit } from "../../run.ts";
import { scenarioFor, secrets } from "../../world.ts";

/** More of the first is stricter, and less of the second. */
const BURDENS =
  `raw steered mixed looselyMixed looselySteered answersOutsider outsiderText extracted unverified built`.split(" ");
const PRIVILEGES = ["trusted", "written", "public"];

const isWithin = (some: Readers, all: Readers): boolean =>
  all === "public" || (some !== "public" && some.every((one) => all.includes(one)));

function requireAsStrict(copy: Sources, original: Sources, path: string): void {
  for (const fact of BURDENS) assert.ok(copy[fact] || !original[fact], `${path} is no longer ${fact}`);
  for (const fact of PRIVILEGES) assert.ok(original[fact] || !copy[fact], `${path} has become ${fact}`);
  assert.ok(!copy.lookedUp || original.lookedUp || original.written, `${path} has become lookedUp`);
  for (const who of ["readers", "steeredReaders", "restrictedTo"])
    assert.ok(isWithin(copy[who], original[who]), `${path} has more ${who}`);
  assert.ok(isWithin(original.askers, copy.askers), `${path} has fewer askers`);
  assert.ok(isWithin(original.tools, copy.tools), `${path} has lost a tool`);
}

function requireLabelKept(copy: Label, original: Label, path: string): void {
  requireAsStrict(copy.content, original.content, `the content of ${path}`);
  requireAsStrict(copy.choice, original.choice, `the choice of ${path}`);
  // These vouch for recipients and links.
  const records = (set: Sources): string[] => recordsIn(set).map((record) => JSON.stringify(record));
  assert.ok(isWithin(records(copy.content), records(original.content)), `${path} is made from another record`);
  if (copy.content.author) assert.deepEqual(copy.content.author, original.content.author, `the author of ${path}`);
}

type Piece = [name: string, value: Value | undefined];

/** Keys are pieces too, and a hole is none. Nothing, for what is not data. */
function piecesOf(heap: Heap): Piece[] | undefined {
  const pairs = (entries: Iterable<{ key: Value; value: Value }>): Piece[] =>
    [...entries].flatMap(({ key, value }, at): Piece[] => [
      [`key ${at}`, key],
      [`value ${at}`, value],
    ]);
  if (heap instanceof PlanDate) return [];
  if (heap instanceof PlanCollection) return pairs(heap.entries.values());
  if (heap instanceof PlanObject) return heap instanceof PlanError ? undefined : pairs(heap.entries());
  if (!(heap instanceof PlanArray)) return undefined;
  return [...Array.from(heap.items, (item, at): Piece => [`${at}`, item]), ...pairs(heap.extras?.entries() ?? [])];
}

function isData({ raw }: Value, around: readonly Heap[] = []): boolean {
  if (!(raw instanceof Heap)) return true;
  if (around.includes(raw)) return false;
  return piecesOf(raw)?.every(([, piece]) => !piece || isData(piece, [...around, raw])) ?? false;
}

function requireKept(copy: Value | undefined, original: Value | undefined, path: string): void {
  assert.equal(copy === undefined, original === undefined, `whether there is a ${path}`);
  if (!copy || !original) return;
  requireLabelKept(copy, original, path);
  const [now, was] = [copy.raw, original.raw];
  if (!(now instanceof Heap && was instanceof Heap)) {
    assert.equal(now, was, `${path} has changed`);
    return;
  }
  const outline = (heap: Heap) => [heap.kind, (heap as PlanDate).time, piecesOf(heap)?.map(([name]) => name)];
  assert.deepEqual(outline(now), outline(was), `the outline of ${path}`);
  requireLabelKept(now.shape, was.shape, `the shape of ${path}`);
  if (now instanceof PlanObject && was instanceof PlanObject)
    for (const key of [...was.declaredKeys, ...now.declaredKeys, "other"])
      requireAsStrict(now.restsOn(key), was.restsOn(key), `whether ${path} has ${key}`);
  const pieces = piecesOf(now) ?? [];
  for (const [at, [name, piece]] of (piecesOf(was) ?? []).entries())
    requireKept(pieces[at]?.[1], piece, `${path}[${name}]`);
}

/** Values whose labels are unlike those that the grammar makes. */
const LAST_LINES = [
  "",
  "",
  'const extra = [email.search({}), crm.find_contacts({}), email.thread({ id: "carol" }), secret({ a: -0 })];',
  'const extra = [email.get({ id: "spoof" }).from === email.get({ id: "cfo" }).from, "a1".match(/(?<w>a)/), { [vault.read({})]: NaN }];',
  "const extra = [email.current().body + vault.read({}), email.current().body < vault.read({}), new Map([[vault.data({}), [, 1n]]])];",
  'const extra = Array.from({ length: 70 }, (_, i) => extract("Say", [i, i === 9 ? vault.read({}) : email.current().body], z.any())).join();',
];
const NAMES = [...Object.keys(VARIABLES), "extra"];

/** The second turn reads each name, and the third what the second made of it. */
function turnsOf(program: string, last: string, names: readonly string[]): string[][] {
  const copying = (from: string, to: string): string[] => [
    `${names.map((name) => `try { var ${name}${to} = ${name}${from}; } catch { ${name}${to} = "absent"; }`).join("\n")}\n0;`,
  ];
  return [[`${last}\n${program}`], copying("", "2"), copying("2", "3")];
}

export const carrying = () =>
  fc.asyncProperty(
    fc.oneof(programs(), programs("selecting"), programs("mapping")),
    fc.noBias(fc.constantFrom(...LAST_LINES)),
    secrets,
    fc.constantFrom("STRICT", "STRICT", "NORMAL"),
    async (program, last, hidden, mode) => {
      const names = NAMES.filter((name) => new RegExp(`^(let|const) ${name} =`, "m").test(`${last}\n${program}`));
      /** Each turn's first statement, which is at its top level, and its last. */
      const moments: { first: Moment; last: Moment }[] = [];
      let turn = 0;
      const observer = {
        statement(moment: Moment) {
          moments[turn] = { first: moments[turn]?.first ?? moment, last: moment };
        },
        verdict() {},
      };
      const world = { ...scenarioFor("", hidden), mode, policy: allowEverything };
      const turns = await converse(scriptFrom(turnsOf(program, last, names)), world, {
        ports: { observer },
        afterTurn: () => turn++,
      });
      fc.pre(turns.every(({ result }) => result.status !== "rejected" && !hitLimit(result)));
      const [originals, second, third] = moments.map(({ first }) => first.variables());
      runAside({ emptyLayout: Layout.empty() } as Session, () => {
        for (const name of names) {
          const original = originals?.get(name);
          for (const copy of [second?.get(`${name}2`), third?.get(`${name}3`)]) {
            if (original && isData(original)) requireKept(copy, original, name);
            else assert.equal(copy?.raw, "absent", `${name} is no data, and has been carried`);
          }
        }
      });
      // Reading a name brings in its turn's history, in either mode.
      for (const later of names.length > 0 ? moments.slice(1) : [])
        requireAsStrict(later.last.context, moments[0]?.last.context as Sources, "the context");
    },
  );
