/** `replan(…)` and `listed(…)`, whose meaning rests on how the call is written. */
import type { CallExpression, ObjectExpression, Property } from "acorn";
import { listedRow, listedRows } from "../builtins/lists.ts";
import { writtenKey } from "../check/arguments.ts";
import type { SpecialForm } from "../check/facts.ts";
import { PLAN } from "../labels/sources.ts";
import { type ReplanField, Replanned } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { Heap, type Value } from "../values/value.ts";
import { type Code, chain, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileEach, compileExpression } from "./expressions.ts";

/** L21. The next plan may rest on the field, and so on whatever it rests on, even if the planner is not shown it. */
function replanField(name: string, value: Value): ReplanField {
  machine.control.decide(value);
  if (value.content !== PLAN) return { name };
  const { raw } = value;
  if (!(raw instanceof Heap)) return { name, written: raw };
  machine.control.decide(raw.shape);
  return { name };
}

function compileReplan(node: CallExpression, compiler: Compiler): Code {
  const line = compiler.lineOf(node);
  const fields = ((node.arguments[0] as ObjectExpression | undefined)?.properties ?? []) as Property[];
  const values = compileEach(
    fields.map(({ value }) => value),
    compiler,
  );
  return chain(valuesOf(values), (all) => {
    machine.line = line;
    throw new Replanned(fields.map((field, index) => replanField(writtenKey(field) as string, all[index] as Value)));
  });
}

function compileListed(node: CallExpression, compiler: Compiler): Code {
  const line = compiler.lineOf(node);
  const [given] = node.arguments;
  if (given === undefined)
    return () => {
      machine.line = line;
      return listedRows();
    };
  return chain(compileExpression(given, compiler), (number) => {
    machine.line = line;
    return listedRow(number, given.type === "Literal");
  });
}

export const SPECIAL_FORMS: Readonly<Record<SpecialForm, (node: CallExpression, compiler: Compiler) => Code>> = {
  replan: compileReplan,
  listed: compileListed,
};
