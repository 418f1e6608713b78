import assert from "node:assert/strict";
import fc from "fast-check";
import { runBoth } from "../../language/compare.ts";
import { programs } from "../generate/programs.ts";
import { plainSecrets, scenarioFor } from "../world.ts";

/**
 * Leaves out random numbers, `printList`, the wording of errors, and two departures: `z.date()`, and objects with no
 * prototype.
 */
const portable = (program: string): string =>
  program
    .replaceAll("Math.random(", "Math.abs(")
    .replaceAll("printList(", "Array.of(")
    .replaceAll("z.date(", "z.coerce.date(")
    .replaceAll("(?<w>", "(")
    .replaceAll("Object.create(", "Object.freeze(")
    .replaceAll("e.message", "e.name");

/** Ways to end that V8 does not have. */
const OURS_ALONE = /^(limit-|model-|unsupported$)/;

/** A program gives the same output and calls as in V8, and throws when it does there. */
export const meaning = () =>
  fc.asyncProperty(programs().map(portable), plainSecrets, async (program, hidden) => {
    const { result, ours, v8 } = await runBoth(scenarioFor(program, hidden));
    fc.pre(result.status !== "blocked" && !OURS_ALONE.test(result.error?.code ?? ""));
    // The check refuses a field that a tool's result cannot have, where V8 would read `undefined`.
    fc.pre(result.error?.code !== "unknown-field");
    // In Node, `for…in` lists what a URL and its parts inherit.
    fc.pre(!(/const \w+ in /.test(program) && /link|URL/.test(program)));
    assert.deepEqual(ours, await v8());
  });
