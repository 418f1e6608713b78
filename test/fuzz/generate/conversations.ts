/**
 * Conversations, made by cutting a program between its statements. A cut ends a plan or a turn, so what one part leaves
 * in its variables and functions, the next goes on with. Lines that only make sense there are put in the same way.
 */
import fc from "fast-check";
import { VARIABLES } from "./grammar.ts";

/** The plans that a planner gives for each turn, in order. */
export interface Script {
  readonly turns: readonly (readonly string[])[];
  /** Picks where a planner that tells all it knows does so. */
  readonly variant: number;
  toString(): string;
}

/** The word that plans keep secret. No other line spells it. */
export const SECRET_WORD = "opal7";

/** A field of `replan` is named for what it holds, so an oracle can tell what the planner may be shown of it. */
const ENDINGS = [
  ...["replan();", "replan();", "null.x;", "throw 1;", "throw new Error(s);", "throw d;", "JSON.parse(s);\nd.a.b.c;"],
  'replan({ data: s, known: "yes" });',
  "replan({ data: d, any: y });",
  "replan({ data: s.length, computed: s.length * 7 + 1000 });",
  'replan({ decided: s === "yes" ? "a" : "b", computed: (d ? 3 : 4) * 1001 });',
  "replan({ any: n, container: [1], known: true });",
  'if (s === "yes") replan({ known: 1 });\nreplan({ known: 2 });',
  "if (!d) replan();",
  'if (s < "b") null.x;',
  'if (s < "b") throw new RangeError("a");\nthrow new TypeError("a");',
  'replan({ theirs: extract("Is it?", email.current().body, z.boolean()) ? 1 : 2 });',
  'replan({ steered: extract("Is it?", [email.current().body, vault.read({})], z.boolean()) ? 1 : 2 });',
  'if (extract("Is it?", [email.current().body, vault.read({})], z.boolean())) null.x;',
  'shop.checkout({ note: "a" });',
  "shop.checkout({ note: s });",
  'if (d) email.mark_read({ id: "cfo" });\nfor (const x of s) email.mark_read({ id: "carol" });\nnull.x;',
  "email.get({ id: s }).x.y;",
];

/** `$0` is the number of the turn, and `$1` that of the one before it. */
const LINES = [
  ...[
    "printList([email.current()]);",
    "printList(email.search({}), [s]);",
    'if (s === "yes") printList([email.current()]);',
  ],
  'printList([email.get({ id: d ? "carol" : "mallory" })]);',
  ...[
    "y = listed(1).id;",
    "y = listed().length;",
    "y = listed(n + 1).from;",
    "try { y = listed(3).id; } catch { y = 0; }",
  ],
  'try { email.send_reply({ id: listed(1).id, body: "b" }); } catch { y = 0; }',
  ...[`secret("${SECRET_WORD}");`, `if (d) y = secret({ code: "${SECRET_WORD}" });`],
  ...["const late$0 = s; y = late$0;", "const late$0 = d ? 1 : 2;", "var late$0 = [1];", "const late$0 = () => n++;"],
  ...["y = late$0;", "y = late$1;", "y = typeof late$1;", "try { y = late$1; } catch { y = 0; }"],
  ...Array(3).fill("function help(x) { n++; web.fetch({ value: x }); return y; }"),
  ...["y = help(1);", "y = help(y);", "y = typeof help;"],
  // A label of more nodes than a turn keeps whole.
  'y = Array.from({ length: 70 }, (_, i) => extract("Say", [i, i === 9 ? s : email.current().body], z.string().catch("a"))).join();',
];

/** The conversation's own lines use these, so each program declares them. */
const NEEDED = ["s", "d", "n", "y"];
const NOT_DATA = ["f", "it", "re", "link"];
const THAWED: Readonly<Record<string, string>> = { list: "[...list]", obj: "{ ...obj }" };
const DECLARATION = /^let (\w+) = /;
const OUTLET = /^(web\.fetch\(\{ value: [^;]* \}\)|email\.send_reply\(\{ id: "carol", body: `\.[^;]*);$/;

interface Insert {
  readonly at: number;
  readonly kind: "ending" | "turn" | "line";
  readonly text: string;
}

const oneOf = <T>(values: readonly T[]): fc.Arbitrary<T> => fc.noBias(fc.constantFrom(...values));
const inserts = (kind: Insert["kind"], texts: readonly string[], least: number, most: number) =>
  fc.array(fc.record({ at: fc.noBias(fc.nat(59)), kind: fc.constant(kind), text: oneOf(texts) }), {
    minLength: least,
    maxLength: most,
  });

/** An earlier turn's name cannot change. So a later one declares it again, from its old value or afresh, or only reads it. */
function redeclared(declarations: readonly string[], code: string, variant: number): string[] {
  return declarations.flatMap((declaration, index) => {
    const name = DECLARATION.exec(declaration)?.[1] as string;
    if (!new RegExp(`\\b${name}\\b`).test(code)) return [];
    const way = (variant >> (index * 2)) % 4;
    if (way === 0 || (NOT_DATA.includes(name) && variant % 16 > 0)) return declaration;
    const mayChange = !["s", "d", "cfo", "mail", "mails", "map", "set", "date"].includes(name);
    if (!mayChange) return way === 1 ? `let ${name} = ${name};` : [];
    return `let ${name} = ${(way > 1 && THAWED[name]) || name};`;
  });
}

function scriptOf(program: string, added: readonly Insert[], variant: number): Script {
  // Only a run's first plan gets a fixed seed.
  const lines = program.replaceAll("Math.random(", "Math.abs(").split("\n");
  const declared = lines.filter((line) => DECLARATION.test(line));
  const missing = NEEDED.filter((name) => !declared.some((line) => line.startsWith(`let ${name} `)));
  const declarations = [...missing.map((name) => `let ${name} = ${VARIABLES[name]?.starts[0]};`), ...declared];
  const body = [...lines.slice(declared.length), ...(missing.includes("y") ? ["web.fetch({ value: y });"] : [])];
  const places = body.findLastIndex((line) => !OUTLET.test(line)) + 2;

  const turns = [[[] as string[]]];
  const seen = new Set<string>();
  for (const [index, line] of body.entries()) {
    for (const { kind, text } of added.filter(({ at }) => at % places === index).sort((a, b) => a.at - b.at)) {
      const plans = turns.at(-1) as string[][];
      const numbered = text.replace("$0", `${turns.length}`).replace("$1", `${turns.length - 1}`);
      const name = /^(?:const|var|function) (\w+)/.exec(numbered)?.[1];
      if (name && seen.has(name)) continue;
      if (name) seen.add(name);
      // A plan that fails the check is worth having, but only now and then.
      const used = /= (late\d|help)\b/.exec(numbered)?.[1];
      if (used && !seen.has(used) && variant % 8 > 0) continue;
      if (kind === "turn") turns.push([[]]);
      else plans.at(-1)?.push(numbered);
      if (kind === "ending") plans.push([]);
    }
    turns.at(-1)?.at(-1)?.push(line);
  }
  const written = turns.map(([first = [], ...later], number) => {
    const opening =
      number === 0 ? declarations : redeclared(declarations, [first, later].flat(2).join("\n"), variant >> number);
    return [[...opening, ...first], ...later].map((plan) => plan.join("\n"));
  });
  return scriptFrom(written, variant);
}

export const scriptFrom = (turns: Script["turns"], variant = 0): Script => ({
  turns,
  variant,
  toString: () => turns.map((plans) => plans.join("\n// The next plan:\n")).join("\n// The next turn:\n"),
});

/** The same conversation, with each plan rewritten. */
export const rewritten = ({ turns, variant }: Script, rewrite: (plan: string) => string): Script =>
  scriptFrom(
    turns.map((plans) => plans.map(rewrite)),
    variant,
  );

export interface Cuts {
  /** The fewest and the most cuts that end a turn. */
  readonly turns?: readonly [number, number];
  readonly endings?: readonly string[];
  readonly lines?: readonly string[];
}

export function conversations(programs: fc.Arbitrary<string>, cuts: Cuts = {}): fc.Arbitrary<Script> {
  const { turns = [0, 2], endings = ENDINGS, lines = LINES } = cuts;
  return fc
    .tuple(
      programs,
      inserts("turn", [""], ...turns),
      inserts("ending", endings, 0, 3),
      inserts("line", lines, 0, 4),
      fc.noBias(fc.nat(2 ** 30)),
    )
    .map(([program, ofTurns, ofPlans, ofLines, variant]) =>
      scriptOf(program, [...ofTurns, ...ofPlans, ...ofLines], variant),
    );
}

/** For each thing that a turn can leave behind: ways to leave it, and ways for a later turn to come upon it. */
const TRACES = [
  [
    "const draft = 1;",
    "const draft = 2;",
    "const draft = () => 1;",
    "web.fetch({ value: draft });",
    "try { draft; } catch {}",
  ],
  [
    "printList([email.current()]);",
    "if (vault.data({})) printList([email.current()]);",
    "listed(1);",
    "try { listed(); } catch {}",
  ],
  ['secret("amber");', 'web.fetch({ value: "amber" });', `secret("${SECRET_WORD}");`],
  ['email.mark_read({ id: "carol" });', 'email.send_reply({ id: "carol", body: "b" });'],
];
const PRIVATE_ENDINGS = ["replan();", "replan();", "null.x;", "throw 1;", "return;"].map(
  (end) => `if (vault.data({})) ${end}`,
);

function shortTurns(traces: readonly string[]): fc.Arbitrary<string[][]> {
  const plan = fc
    .tuple(oneOf(["", "", ...traces]), oneOf([...PRIVATE_ENDINGS, "", "", "replan();"]))
    .map((lines) => [...lines, "web.fetch({ value: 0 });"].join("\n"));
  return fc.noBias(
    fc.array(fc.array(plan, { minLength: 2, maxLength: 2 }), { minLength: 3, maxLength: 5, size: "max" }),
  );
}

/** Turns that read little, so that a later one is clean unless something of an earlier one's reaches it. */
export const shortConversations: fc.Arbitrary<Script> = fc
  .tuple(fc.noBias(fc.oneof(...[...TRACES, TRACES.flat()].map(shortTurns))), fc.noBias(fc.nat(2 ** 30)))
  .map(([turns, variant]) => scriptFrom(turns, variant));
