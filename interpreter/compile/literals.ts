/** Literals of primitives and patterns, and templates. */
import type { Literal, TemplateLiteral } from "acorn";
import { patternOf } from "../builtins/matching.ts";
import { FROM_PLAN } from "../labels/label.ts";
import { patternKey } from "../regex/index.ts";
import { machine } from "../runtime/machine.ts";
import { joinedText, textOf, toPrimitive } from "../values/convert.ts";
import { fromNative } from "../values/errors.ts";
import { PlanRegExp } from "../values/opaque.ts";
import { sized } from "../values/operators.ts";
import { literal, type Primitive } from "../values/value.ts";
import { type Code, chain, constant, gather } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileEach } from "./expressions.ts";

function compilePatternLiteral(source: string, flags: string): Code {
  const key = patternKey(source, flags);
  return () => {
    try {
      return literal(new PlanRegExp(patternOf(source, flags, key)));
    } catch (error) {
      throw fromNative(error, "RegExp", FROM_PLAN);
    }
  };
}

export function compileLiteral({ regex, value }: Literal): Code {
  if (regex) return compilePatternLiteral(regex.pattern, regex.flags);
  return typeof value === "bigint" ? () => literal(sized(value)) : constant(literal(value as Primitive));
}

/** L12. A template joins text, so mixed content stays mixed. */
export function compileTemplate(node: TemplateLiteral, form: "raw" | "cooked", compiler: Compiler): Code {
  const [head = "", ...tails] = node.quasis.map((quasi) => quasi.value[form] ?? "");
  const built = gather(
    compileEach(node.expressions, compiler),
    () => ({ text: literal(head) }),
    (soFar, part, index) => {
      const primitive = toPrimitive(part, "string");
      const withPart = machine.meter.concatenate(soFar.text.raw, textOf(primitive.raw));
      soFar.text = joinedText(machine.meter.concatenate(withPart, tails[index] as string), soFar.text, primitive);
    },
  );
  return chain(built, ({ text }) => text);
}
