import { machine } from "../runtime/machine.ts";
import { builtinType, each, type Table } from "./builtin.ts";
import { type Cost, derived, nativeFunctions, nativeMethods } from "./derived.ts";
import { DEFAULT_LOCALE } from "./intl.ts";
import { searchSteps, stringPatternMethods } from "./string-patterns.ts";

const count = (value: unknown): number => Math.max(0, Math.trunc(Number(value)) || 0);
const scanned = (characters: number): number => Math.floor(characters / 32);

/** Text beyond ASCII goes through ICU, which is slow, and can come out many times as long. */
function mappingSteps(text: string, worstPerCharacter: number): number {
  if (text.length > 10_000 && /[^\0-~]/.test(text)) machine.meter.permit(text.length * worstPerCharacter);
  return scanned(text.length * 4);
}

const PART: Cost = { steps: 0, shares: true };

export const stringMethods: Table = {
  ...nativeMethods(String, "at charAt charCodeAt codePointAt", "number", { steps: 0 }),
  ...nativeMethods(String, "slice substring substr", "number number", PART),
  ...nativeMethods(String, "trim trimStart trimEnd trimLeft trimRight", "", { shares: true }),
  ...nativeMethods(String, "toString valueOf", "", PART),
  ...nativeMethods(String, "isWellFormed toWellFormed", ""),
  ...nativeMethods(String, "toLowerCase toUpperCase", "", { steps: (text) => mappingSteps(text, 1) }),
  ...nativeMethods(String, "includes", "needle number", { steps: searchSteps }),
  ...nativeMethods(String, "indexOf", "text number", { steps: searchSteps }),
  ...nativeMethods(String, "startsWith endsWith", "needle number", {
    steps: (_text, part) => scanned(String(part).length),
  }),
  ...nativeMethods(String, "lastIndexOf", "text number", {
    steps: (text, part) => scanned(text.length * String(part).length),
  }),
  // Putting combining marks in order is quadratic in the length of a run of them. Two Japanese signs become such marks.
  normalize: derived("text", (text: string, form) => text.normalize(form), {
    steps: (text: string) => {
      machine.meter.spend(mappingSteps(text, 6));
      return (text.match(/[\uff9e\uff9f\p{M}]{32,}/gu) ?? []).reduce(
        (steps, marks) => steps + scanned(marks.length ** 2),
        0,
      );
    },
  }),
  concat: derived("...text", (text: string, ...parts) => text.concat(...parts), {
    allocates: (...parts) => parts.reduce((length, part) => length + String(part).length, 0),
  }),
  ...nativeMethods(String, "padStart padEnd", "number text", {
    allocates: (text, length) => Math.max(text.length, count(length)),
  }),
  ...nativeMethods(String, "repeat", "number", {
    allocates: (text, times) => (Number.isFinite(count(times)) ? text.length * count(times) : 0),
  }),
  ...each("toLocaleLowerCase toLocaleUpperCase", (name) =>
    derived("locale", (text: string, locale = DEFAULT_LOCALE) => text[name as "toLocaleLowerCase"](locale), {
      steps: (text) => 20 + mappingSteps(text, 2),
    }),
  ),
  localeCompare: derived(
    "text locale options",
    (text: string, other, locale = DEFAULT_LOCALE, options) => text.localeCompare(other, locale, options),
    { steps: (text, other, _locale, options) => (options ? 150 : 2) + ((text.length + String(other).length) >> 2) },
  ),
  ...stringPatternMethods,
};

export const StringType = builtinType("String", {
  called: derived("text", (_self, ...args) => String(...args), { steps: 2, shares: true }),
  functions: nativeFunctions(String, "fromCharCode fromCodePoint", "...number"),
});
