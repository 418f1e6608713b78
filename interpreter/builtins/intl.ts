/** `Intl`. Nothing here depends on the host's locale or time zone. */
import { machine } from "../runtime/machine.ts";
import { PlanFormatter } from "../values/opaque.ts";
import { type BuiltinFunction, builtinType, each, namespace, type Table } from "./builtin.ts";
import { derived, nativeFunctions } from "./derived.ts";

export const DEFAULT_LOCALE = "en-US";
/** What it costs ICU to set up a formatter. */
export const INTL_STEPS = 400;

export function inUserZone(options: Intl.DateTimeFormatOptions = {}): Intl.DateTimeFormatOptions {
  const { timeZone = machine.session.options.user.timeZone } = options;
  return { ...options, timeZone };
}

const FORMATTERS = [
  "DateTimeFormat",
  "NumberFormat",
  "RelativeTimeFormat",
  "ListFormat",
  "PluralRules",
  "Collator",
  "DisplayNames",
  "Segmenter",
] as const;

const WITHOUT_NEW = new Set(["DateTimeFormat", "NumberFormat", "Collator"]);

function formatterType(name: (typeof FORMATTERS)[number]): BuiltinFunction {
  const Native = Intl[name] as new (locale: string, options?: object) => object;
  const make = derived(
    "locale options",
    (_self, locale = DEFAULT_LOCALE, options) =>
      new PlanFormatter(new Native(locale, name === "DateTimeFormat" ? inUserZone(options) : options)),
    { steps: INTL_STEPS },
  );
  return builtinType(name, {
    called: WITHOUT_NEW.has(name) ? make : undefined,
    constructed: make,
    recognises: (raw) => raw instanceof PlanFormatter && raw.native instanceof Native,
  });
}

function format({ native }: PlanFormatter, method: string, args: unknown[]): unknown {
  const perform = Reflect.get(native, method);
  if (typeof perform !== "function") throw new TypeError(`This formatter has no ${method} method`);
  const readsClock = native instanceof Intl.DateTimeFormat && args[0] === undefined;
  const result = perform.apply(native, readsClock ? [machine.session.options.now] : args);
  if (method !== "segment") return result;
  // V8 copies the whole text for each segment.
  machine.meter.allocateText(String(args[0]).length ** 2);
  return [...result];
}

export const formatterMethods: Table = each(
  "format formatToParts formatRange formatRangeToParts select compare of segment resolvedOptions",
  (name) =>
    derived("options options", (formatter: PlanFormatter, ...args) => format(formatter, name, args), {
      steps: (_formatter, ...args) => 40 + (String(args).length >> 2),
    }),
);

export const IntlNamespace = namespace("Intl", {
  functions: {
    ...nativeFunctions(Intl, "getCanonicalLocales", "locale", { steps: INTL_STEPS }),
    ...nativeFunctions(Intl, "supportedValuesOf", "text", { steps: INTL_STEPS * 100 }),
  },
  values: Object.fromEntries(FORMATTERS.map((name) => [name, formatterType(name)])),
});
