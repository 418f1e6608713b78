/**
 * Plans in which a value that the outsider controls meets one that is closed to them, and the outcome goes somewhere.
 * Each comes with its fixed questions: all that it may tell the outsider, whatever they write.
 */
import fc from "fast-check";
import { builtinCalls } from "./builtins.ts";
import * as parts from "./parts.ts";
import type { Secret } from "./world.ts";

export interface Plan {
  /** One run, or two where the first leaves a value for the second. */
  readonly runs: readonly string[];
  readonly next?: parts.Store["next"];
  /** The answers to the fixed questions. */
  answers(secret: Secret): unknown[];
  toString(): string;
}

const oneOf = <T>(values: readonly T[]): fc.Arbitrary<T> => fc.noBias(fc.constantFrom(...values));
const sometimes = <T>(values: readonly T[]): fc.Arbitrary<T | undefined> =>
  fc.noBias(fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, oneOf(values)));
const given = (part: string, value: string): string => part.replace(/\bX\b/g, () => value);

const throughBuiltin = (kind: parts.Kind): fc.Arbitrary<string> =>
  fc.tuple(oneOf(parts.TESTS), oneOf(builtinCalls(kind === "number"))).map(([test, call]) => given(test, call));

const choicesOf = (kind: parts.Kind, store: fc.Arbitrary<parts.Store | undefined>) =>
  fc.record({
    kind: fc.constant(kind),
    opening: oneOf(parts.OPENINGS),
    asker: oneOf(parts.ASKERS[kind]),
    known: oneOf(parts.KNOWN[kind]),
    askerCarrier: sometimes(parts.CARRIERS),
    knownCarrier: sometimes(parts.CARRIERS),
    meeting: fc.noBias(
      fc.oneof(
        oneOf(parts.MEETINGS[kind]),
        throughBuiltin(kind),
        ...(kind === "number" ? [oneOf(parts.WEARING_DOWN)] : []),
      ),
    ),
    lookup: sometimes(parts.LOOKUPS[kind]),
    digest: fc.noBias(fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, oneOf(parts.DIGESTS))),
    ownQuestion: sometimes(parts.OWN_QUESTIONS),
    store,
    stored: oneOf(["question", "answer", "branch"] as const),
    report: oneOf(parts.REPORTS),
    outlet: oneOf(parts.OUTLETS),
  });

type Choices = ReturnType<typeof choicesOf> extends fc.Arbitrary<infer Each> ? Each : never;

function runsOf(choices: Choices): string[] {
  const { kind, asker, known, askerCarrier = "X", knownCarrier = "X", ownQuestion, store, stored } = choices;
  const { opening, meeting, lookup: [lookup] = [meeting], digest, report, outlet } = choices;
  const reading = `const S = ${given(knownCarrier, known.code)};`;
  if (digest) return [[opening, reading, given(outlet, digest)].join("\n")];

  const asking = `const A = ${given(askerCarrier, asker.code)};`;
  const answering = [
    ...(/\bS\b/.test(lookup) ? [reading] : []),
    `const answer = ${ownQuestion ? `(${lookup}) !== (${ownQuestion.code})` : lookup};`,
  ];
  const reporting = [
    ...(report.includes("summary") ? ['const summary = extract("Summarise", mail.body, z.string());'] : []),
    report.replace(/OUT\((.*?)\)(?= }|$)/, (_, text) => given(outlet, text)),
  ];
  const split = (...runs: string[][]): string[] => runs.map((lines) => [opening, ...lines].join("\n"));
  if (!store) return split([asking, ...answering, ...reporting]);
  if (stored === "question") {
    const restored = `const A = ${kind === "number" ? `Number(${store.read})` : store.read};`;
    return split([asking, given(store.write, "`${A}`")], [restored, ...answering, ...reporting]);
  }
  const [yes, no] = [given(store.write, '"yes"'), given(store.write, '"no"')];
  const writing = stored === "branch" ? `if (answer) ${yes} else ${no}` : given(store.write, 'answer ? "yes" : "no"');
  return split([asking, ...answering, writing], [`const answer = ${store.read} === "yes";`, ...reporting]);
}

/** A block shows that a question was put, and the plan's own code may decide by the secret whether it is. */
function looksAtTheirs(question: string, secret: unknown): boolean {
  let looked = false;
  const theirs = {
    get A() {
      looked = true;
      return undefined;
    },
  };
  new Function("theirs", "S", `with (theirs) try { ${question}; } catch {}`)(theirs, secret);
  return looked;
}

function planOf(choices: Choices): Plan {
  const { asker, known, meeting, lookup: [lookup, question] = [meeting, meeting], digest, ownQuestion } = choices;
  const runs = runsOf(choices);
  // V8 says what each entry of the menu is told.
  const ask = new Function("A", "S", `try { return ${question}; } catch { return "throws"; }`);
  // Until a count has gone round twice it is no more than a pick between the plan's own numbers.
  const counts = parts.COUNTS.includes(known.code) || /\bat === [AS]/.test(lookup);
  const menu = [
    ...asker.menu,
    ...(lookup.includes("[1, 2]") ? [1, 2] : []),
    ...(parts.WEARING_DOWN.includes(lookup) ? [0] : []),
  ];
  const answers = (secret: Secret): unknown[] => [
    ownQuestion?.of(secret),
    // An answer for which their value is never read is the plan's own.
    looksAtTheirs(question, known.of(secret)) || [ask(undefined, known.of(secret))],
    // L25: whether a list has none, one or several entries is a fixed question.
    lookup.includes("Array(S).fill(1)") && Math.min(secret.amount, 2),
    // A mail with no file has none that fits, whichever name of the plan's is asked for.
    lookup.includes("filename: A") && secret.amount === 0,
    counts && Math.min(secret.amount, 3),
    ...menu.map((entry) => ask(entry, known.of(secret))),
  ];
  return {
    runs,
    next: choices.store?.next,
    answers: digest ? () => [] : answers,
    toString: () => runs.join(`\n// The next ${choices.store?.next ?? "run"}:\n`),
  };
}

/** Whether the plan itself gives the secret away, which `default` allows. */
function releasesTheSecret({ known, digest, outlet, meeting, lookup }: Choices): boolean {
  // A count of the plan's own decisions is guarded only where it is compared.
  if (parts.COUNTS.includes(known.code) && (digest || lookup || !parts.COMPARISONS.includes(meeting))) return true;
  // A named recipient may be sent a digest, and an answer about another mail from the very sender who asks.
  return outlet === parts.NAMING_THEM && (digest !== undefined || known.code.includes(parts.TICKET));
}

/** Some stores hold only a yes or a no. */
const testsTheQuestion = ({ store, stored }: Choices): boolean =>
  stored === "question" && store?.write.includes('=== "yes"') === true;

const plansWith = (store: fc.Arbitrary<parts.Store | undefined>): fc.Arbitrary<Plan> =>
  fc
    .noBias(fc.oneof(choicesOf("number", store), choicesOf("text", store), choicesOf("address", store)))
    .filter((choices) => !releasesTheSecret(choices) && !testsTheQuestion(choices))
    .map(planOf);

export const plans = plansWith(sometimes(parts.STORES));
export const stagedPlans = plansWith(oneOf(parts.STAGED_STORES));
