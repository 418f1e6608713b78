import { after } from "../runtime/pause.ts";
import { PlanRegExp } from "../values/opaque.ts";
import { builtinType, type Table } from "./builtin.ts";
import { derived, derivedSlowly } from "./derived.ts";
import { matchArray, nextMatch, patternOf } from "./matching.ts";

export const regExpMethods: Table = {
  test: derivedSlowly("text", (label, regExp: PlanRegExp, text: unknown) =>
    after(nextMatch(label, regExp, String(text)), (matches) => matches.length > 0),
  ),

  exec: derivedSlowly("text", (label, regExp: PlanRegExp, text: unknown) =>
    after(nextMatch(label, regExp, String(text)), ([match]) =>
      match ? matchArray(match, String(text), label).raw : null,
    ),
  ),
};

const makeRegExp = derived("pattern text", (_self, source: unknown = "", flags: unknown) => {
  const model = source instanceof PlanRegExp ? source.pattern : { source: String(source), flags: "" };
  return new PlanRegExp(patternOf(model.source, flags === undefined ? model.flags : String(flags)));
});

export const RegExpType = builtinType("RegExp", {
  called: makeRegExp,
  constructed: makeRegExp,
  recognises: (raw) => raw instanceof PlanRegExp,
});
