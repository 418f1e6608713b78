/** Literals of primitives and patterns, and templates. */
import type { Literal, TemplateLiteral } from "acorn";
import { patternOf } from "../builtins/matching.ts";
import { FROM_PLAN } from "../labels/label.ts";
import { PLAN } from "../labels/sources.ts";
import { patternKey } from "../regex/index.ts";
import { machine } from "../runtime/machine.ts";
import { joinedText, textOf, toPrimitive } from "../values/convert.ts";
import { fromNative } from "../values/errors.ts";
import { PlanRegExp } from "../values/opaque.ts";
import { applyUnary, sized } from "../values/operators.ts";
import { labelled, literal, type Primitive, spelledOut, Value } from "../values/value.ts";
import { type Code, chain, constant, gather } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileEach } from "./expressions.ts";

function compilePatternLiteral(written: Value<string>, flags: string): Code {
  const source = written.raw;
  const key = patternKey(source, flags);
  return () => {
    try {
      return literal(Object.assign(new PlanRegExp(patternOf(source, flags, key)), { shape: written }));
    } catch (error) {
      throw fromNative(error, "RegExp", FROM_PLAN);
    }
  };
}

export function compileLiteral(node: Literal, compiler: Compiler): Code {
  const { regex, value } = node;
  if (regex) return compilePatternLiteral(compiler.written(regex.pattern, node), regex.flags);
  const written = compiler.written(value as Primitive, node);
  return typeof value === "bigint" ? () => labelled(sized(value), written) : constant(written);
}

/** JavaScript has no negative literals, but whoever writes `-5` has spelled it out. */
export const compileNegative = (node: Literal, compiler: Compiler): Code =>
  chain(compileLiteral(node, compiler), (positive) => {
    const { raw, content, choice } = applyUnary(positive, "-");
    return new Value(raw, content, choice, positive.isSpelledOut);
  });

/** L12. A template joins text, so mixed content stays mixed. */
export function compileTemplate(node: TemplateLiteral, form: "raw" | "cooked", compiler: Compiler): Code {
  const parts = node.quasis.map((quasi) => compiler.written(quasi.value[form] ?? "", quasi));
  const [head = "", ...tails] = parts.map(({ raw }) => raw);
  const secret = parts.find(({ content }) => content !== PLAN);
  const start = secret ? labelled(head, secret) : spelledOut(head);
  const built = gather(
    compileEach(node.expressions, compiler),
    () => ({ text: start }),
    (soFar, part, index) => {
      const primitive = toPrimitive(part, "string");
      const withPart = machine.meter.concatenate(soFar.text.raw, textOf(primitive.raw));
      soFar.text = joinedText(machine.meter.concatenate(withPart, tails[index] as string), soFar.text, primitive);
    },
  );
  return chain(built, ({ text }) => text);
}
