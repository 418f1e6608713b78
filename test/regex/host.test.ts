import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern, plainlyFails, search, split } from "../../interpreter/regex/index.ts";
import { Matcher } from "../../interpreter/regex/matcher.ts";
import { cases, drain } from "./support.ts";

const SEEDED = { seed: Number(process.env.REGEX_SEED ?? 1), numRuns: Number(process.env.REGEX_PATTERNS ?? 3000) };

const plain = (match) => ({ ...match, captures: [...match.captures] });

test("the host finds what the matcher finds", { timeout: 0 }, () => {
  let compared = 0;
  const property = fc.property(cases, ({ source, flags, texts, from }) => {
    const pattern = compilePattern(source, flags);
    const { host, sticky } = pattern;
    for (const text of texts.filter((each) => from <= each.length && host?.takes(each))) {
      for (const all of host.roams ? [false, true] : [false]) {
        const expected = drain(search(pattern, text, from, { all, sticky })).result;
        deepStrictEqual(host.find(text, from, all, { work: 0 }).map(plain), expected);
      }
      if (host.roams) deepStrictEqual(host.split(text, undefined, { work: 0 }), drain(split(pattern, text)).result);
      compared++;
    }
  });
  fc.assert(property, SEEDED);
  expect(compared).toBeGreaterThan(SEEDED.numRuns / 8);
});

/** The work of a search by backtracking alone, with no memo and no look ahead for a place to start. */
function backtrackingWork({ program }, text, roams) {
  const matcher = new Matcher(program, text);
  for (let start = 0; start <= (roams ? text.length : 0); start++) {
    matcher.begin(start);
    if (matcher.run(Number.POSITIVE_INFINITY) === "matched") break;
  }
  return matcher.work;
}

test("a search is charged for at least what plain backtracking does", { timeout: 0 }, () => {
  const unit = fc.constantFrom("a", "b", "ab", "aab", "a ", "c", "1");
  const property = fc.property(cases, unit, fc.constantFrom("", "b", "c", "\n"), ({ source, flags }, repeated, end) => {
    const pattern = compilePattern(source, flags);
    const { host } = pattern;
    for (const text of [10, 30, 600].map((count) => repeated.repeat(count) + end).filter((each) => host?.takes(each))) {
      const meter = { work: 0 };
      host.find(text, 0, false, meter);
      // A unit is 64 of the host's tests, and the matcher takes up to three steps for one.
      expect(backtrackingWork(pattern, text, host.roams)).toBeLessThanOrEqual(meter.work * 64 * 3);
    }
  });
  fc.assert(property, SEEDED);
});

test.each([
  [/invoice|refund|overdue/i, 60_000, true],
  [/\b\d{3}-\d{4}\b/, 60_000, true],
  [/https?:\/\/\S+/g, 60_000, true],
  [/\$\d+(\.\d\d)?/, 60_000, true],
  [/^[^@]+@[a-z.]+$/, 60_000, true],
  [/\s+/, 140_000, false],
  [/(a)(b)(c)/, 60_000, false],
  [/a/d, 10, false],
  [/\w+@\w+/, 30, true],
  [/\w+@\w+/, 1000, false],
  [/\s+$/, 1000, false],
  [/^.*a.*b.*c/, 100, false],
  [/(a+)+b/, 10, false],
  [/(?:a?){30}a{30}/, 10, false],
  [/a.*?b/, 10, false],
  [/(?=a)b/, 10, false],
  [/(a)\1/, 10, false],
  [/a/u, 10, false],
])("%s on %i characters goes to the host: %s", (regex, length, takes) => {
  expect(compilePattern(regex.source, regex.flags).host?.takes("a".repeat(length)) ?? false).toBe(takes);
});

test("a text that plainly fails has no match", { timeout: 0 }, () => {
  let failures = 0;
  const property = fc.property(cases, ({ source, flags, texts, from }) => {
    const pattern = compilePattern(source, flags);
    for (const text of texts.filter((each) => plainlyFails(pattern.opening, each, from, { work: 0 }))) {
      deepStrictEqual(drain(search(pattern, text, from, { all: true, sticky: false })).result, []);
      failures++;
    }
  });
  fc.assert(property, SEEDED);
  expect(failures).toBeGreaterThan(SEEDED.numRuns / 10);
});
