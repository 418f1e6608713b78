/**
 * Regular expressions, compared with V8's. For more: `REGEX_PATTERNS=20000 REGEX_SEED=2 npx vitest run test/regex`.
 * About one pattern in 30,000 takes exponential time, and stalls such a run.
 */
import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compilePattern, expandReplacement, search, split } from "../../interpreter/regex/index.ts";
import { cases, drain, nativeMatches, StandardRegExp, searchAll, searchWithMemo, textOf } from "./support.ts";

const seed = Number(process.env.REGEX_SEED ?? 1);
const numRuns = Number(process.env.REGEX_PATTERNS ?? 4000);

function expectSameMatches(source, flags, text, from = 0) {
  const pattern = compilePattern(source, flags);
  const sticky = flags.includes("y");
  const expected = nativeMatches(source, flags, text, from);
  deepStrictEqual(drain(search(pattern, text, from, { all: true, sticky })).result, expected);
  deepStrictEqual(drain(search(pattern, text, from, { all: false, sticky })).result, expected.slice(0, 1));
  deepStrictEqual(searchWithMemo(pattern, text, from, sticky), expected);
}

test("generated patterns match and split four texts each as V8 does", { timeout: 0 }, () => {
  const property = fc.property(cases, ({ source, flags, texts, from }) => {
    for (const text of texts) {
      expectSameMatches(source, flags, text, from);
      // Node 20 splits by units under `v`, not by code points.
      if (flags.includes("v")) continue;
      const limit = from === 0 ? undefined : from;
      const pieces = drain(split(compilePattern(source, flags), text, limit)).result;
      deepStrictEqual(pieces, text.split(new StandardRegExp(source, flags), limit));
    }
  });
  fc.assert(property, { seed, numRuns });
});

describe("texts that span many pauses, scanning windows and memo pages", () => {
  const stretch = fc.tuple(fc.constantFrom("a", "b", "ab", "1", " ", "\n", "😀", "É"), fc.nat(1100));
  const text = fc
    .array(stretch, { minLength: 6, maxLength: 8 })
    .map((stretches) => stretches.map(([unit, count]) => unit.repeat(count)).join(""));

  test.each([
    /a*b|a/,
    /(\w+)\s/,
    /.*?1/su,
    /^.*$/m,
    /b😀/u,
    /\ude00/u,
    /😀+(?<=(.{2,}))/u,
    /[é1]+ /i,
    /(?=(a|b)*(\d)?)[ab]/,
    /(?<=(a+)(b*))./,
    /(?<!1.*)b/,
    /\B(?=(\d{3})+(?!\d))/,
    /(?=(?:a(?=(.*)))+)/,
    /(..)\1{300}[ab]*1?/i,
  ])("%s", (regex) => {
    const property = fc.property(text, (sample) => expectSameMatches(regex.source, regex.flags, sample));
    fc.assert(property, { seed, numRuns: 4, endOnFailure: true });
  });
});

test.each([
  ["(z)((a+)?(b+)?(c))*", "", "zaacbbbcac"],
  ["(a*)*", "", "b"],
  ["(?:|a)*", "", "aa"],
  ["(?:a*?b??)*", "", "abab"],
  ["(?=(a+))a*b\\1", "", "baaabac"],
  ["(?<=\\1(a))b", "", "aab"],
  ["(?<=(\\d+)(\\d+))$", "", "1053"],
  ["(?=(a))*(?=(a)){2}", "", "a"],
  ["(?<__proto__>a)(?<constructor>b)?", "d", "a"],
  ["^.$", "m", "a\r\nb\u2028c"],
  ["(.)\\1", "i", "ſs kK ßẞ éÉ"],
  ["(.)\\1", "iu", "ſs kK ßẞ 𐐀𐐨"],
  ["[\\p{L}--[a-c]]+", "v", "abdéc"],
])("/%s/%s on %j", (source, flags, text) => expectSameMatches(source, flags, text));

test("an empty match never splits a surrogate pair under u", () => {
  expect(searchAll(/\B/u, "a😀b").result).toEqual([]);
});

test("split with a limit of zero gives nothing", () => {
  expect(drain(split(compilePattern(",", ""), "a,b", 0)).result).toEqual([]);
});

test("replacement templates expand as V8's do", () => {
  const template = textOf([..."$$$$0129&`'<>x", "$<n>", "$<toString>"], 8);
  const regex = fc.constantFrom(/b/, /(b)(x)?/, /(?<n>b)/, /(b)()()()()()()()()(c)(d)(x)?/);
  const property = fc.property(template, regex, (replacement, pattern) => {
    const text = "abcde";
    const [match] = searchAll(pattern, text).result;
    const pieces = [text.slice(0, match.index), ...expandReplacement(replacement, match, text), text.slice(match.end)];
    deepStrictEqual(pieces.join(""), text.replace(pattern, replacement));
  });
  fc.assert(property, { seed, numRuns: 3000 });
});

test("source and flags are normalised as a RegExp's are", () => {
  expect(compilePattern("a/\n", "yig")).toMatchObject({ source: "a\\/\\n", flags: "giy" });
  expect(compilePattern("", "").source).toBe("(?:)");
});

test.each([
  ["(", "", "Invalid regular expression: /(/: Unterminated group"],
  ["a**", "", "Invalid regular expression: /a**/: Nothing to repeat"],
  ["a", "gg", "Invalid flags supplied to RegExp constructor 'gg'"],
  ["\\p{RGI_Emoji}", "v", "Sets of strings (\\p{RGI_Emoji}) are not supported"],
  ["[\\q{ab}]", "v", "Sets of strings (\\q{}) are not supported"],
])("/%s/%s is a syntax error", (source, flags, message) => {
  expect(() => compilePattern(source, flags)).toThrow(SyntaxError);
  expect(() => compilePattern(source, flags)).toThrow(message);
});
