/** Literals of primitives and patterns, and templates. */
import type { Literal, TemplateLiteral } from "acorn";
import { patternOf } from "../builtins/matching.ts";
import { FROM_PLAN } from "../labels/label.ts";
import { patternKey } from "../regex/index.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import { joinedText, textOf, toPrimitive } from "../values/convert.ts";
import { fromNative } from "../values/errors.ts";
import { PlanRegExp } from "../values/opaque.ts";
import { sized } from "../values/operators.ts";
import { literal, type Primitive, type Value } from "../values/value.ts";
import { Code } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";
import { compileEach } from "./expressions.ts";

function compilePatternLiteral(source: string, flags: string): Code {
  const key = patternKey(source, flags);
  return Code.of(() => {
    try {
      return literal(new PlanRegExp(patternOf(source, flags, key)));
    } catch (error) {
      throw fromNative(error, "RegExp", FROM_PLAN);
    }
  });
}

export function compileLiteral({ regex, value }: Literal): Code {
  if (regex) return compilePatternLiteral(regex.pattern, regex.flags);
  return typeof value === "bigint" ? Code.of(() => literal(sized(value))) : Code.constant(literal(value as Primitive));
}

/** A template joins text, so mixed content stays mixed. */
export class Template {
  private readonly head: Value<string>;
  private readonly parts: readonly Code[];
  /** The text after each part. */
  private readonly tails: readonly string[];

  constructor(node: TemplateLiteral, form: "raw" | "cooked", compiler: Compiler) {
    const fixed = node.quasis.map((quasi) => quasi.value[form] ?? "");
    this.head = literal(fixed[0] as string);
    this.parts = compileEach(node.expressions, compiler);
    this.tails = fixed.slice(1);
  }

  run(env: Env): Paused<Value> {
    return this.from(0, this.head, env);
  }

  private from(first: number, start: Value<string>, env: Env): Paused<Value> {
    let made = start;
    for (let index = first; index < this.parts.length; index++) {
      const part = (this.parts[index] as Code).in(env);
      if (isPause(part)) return this.later(part, index, made, env);
      made = this.append(made, part, index);
    }
    return made;
  }

  private later(pause: Pause, index: number, made: Value<string>, env: Env): Pause {
    return pause.andThen((part: Value) => this.from(index + 1, this.append(made, part, index), env));
  }

  private append(made: Value<string>, part: Value, index: number): Value<string> {
    const primitive = toPrimitive(part, "string");
    const text = machine.concatenate(machine.concatenate(made.raw, textOf(primitive.raw)), this.tails[index] as string);
    return joinedText(text, made, primitive);
  }
}
