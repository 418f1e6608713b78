/** Literals of lists and objects. */

import type { ArrayExpression, Expression, ObjectExpression, Property, SpreadElement } from "acorn";
import { writtenKey } from "../check/arguments.ts";
import { labelOf } from "../labels/label.ts";
import { AMONG_MANY } from "../labels/loop.ts";
import { read } from "../labels/mixing.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import { summedContent } from "../labels/sums.ts";
import { PlanArray, PlanObject, type Slot } from "../values/containers.ts";
import { Iteration } from "../values/iterate.ts";
import { Layout } from "../values/layout.ts";
import { newList } from "../values/new-list.ts";
import { copyProperties, define, type Key, toKey } from "../values/properties.ts";
import { PropertyTable } from "../values/property-table.ts";
import { type Heap, literal, spelledOut, Value } from "../values/value.ts";
import { type Code, chain, constant, gather, pair, valuesOf } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileEach, compileExpression } from "./expressions.ts";

/** The elements of a list or the arguments of a call, with the shapes of whatever was spread among them. */
export class Elements {
  readonly items: Slot[] = newList();
  content: Sources = PLAN;
  choice: Sources = PLAN;
  /** What chose the values that were spread. */
  via: Sources = PLAN;

  spread(source: Value, written: string): void {
    const iteration = new Iteration(source, written);
    iteration.rest(this.items as Value[]);
    const { shape, via } = iteration;
    const soFar = labelOf(this.content, join(this.choice, this.via));
    this.content = summedContent(soFar, labelOf(read(shape.content), join(shape.choice, via)), true);
    this.choice = join(this.choice, shape.choice);
    // L15: one list that an outsider picks is on the plan's menu. Several add up to a length of their making.
    if (via.outsiderText && this.via.outsiderText) this.choice = join(this.choice, join(this.via, via));
    this.via = join(this.via, via);
  }
}

const HOLE = constant<Slot>(undefined);

export function compileElements(
  nodes: readonly (Expression | SpreadElement | null)[],
  compiler: Compiler,
): Code<Elements> {
  const spreads = nodes.map((node) => (node?.type === "SpreadElement" ? compiler.quote(node.argument) : undefined));
  const parts = nodes.map((node): Code<Slot> => {
    return node ? compileExpression(node.type === "SpreadElement" ? node.argument : node, compiler) : HOLE;
  });
  return gather(
    parts,
    () => new Elements(),
    (elements, part, index) => {
      const written = spreads[index];
      if (written === undefined) elements.items.push(part);
      else elements.spread(part as Value, written);
    },
  );
}

/** L25. The containers that are spelled out inside a list are many of a kind, as those that a loop makes are. */
function compileFixedArray(elements: Expression[], compiler: Compiler): Code {
  const nested = elements.flatMap(({ type }, at) => (/^(Array|Object|New)Expression$/.test(type) ? [at] : []));
  return chain(valuesOf(compileEach(elements, compiler)), (items) => {
    for (const at of nested) ((items[at] as Value).raw as Heap).madeIn = AMONG_MANY;
    return literal(new PlanArray(items));
  });
}

export function compileArray({ elements }: ArrayExpression, compiler: Compiler): Code {
  if (elements.every((element) => element && element.type !== "SpreadElement"))
    return compileFixedArray(elements as Expression[], compiler);
  return chain(compileElements(elements, compiler), ({ items, content, choice, via }) => {
    return new Value(new PlanArray(items, labelOf(content, choice)), PLAN, via);
  });
}

/** Only a key in quotes is a literal, which can repeat a secret. */
function writtenKeyOf(property: Pick<Property, "key" | "computed">, compiler: Compiler): Value<string> {
  const name = writtenKey(property) ?? "";
  return property.key.type === "Literal" ? compiler.written(name, property.key) : spelledOut(name);
}

/** The key of a property in an object or a pattern. */
export const compileKey = (property: Pick<Property, "key" | "computed">, compiler: Compiler): Code<Key> =>
  property.computed
    ? chain(compileExpression(property.key, compiler), toKey)
    : constant(writtenKeyOf(property, compiler));

type Member = { readonly key?: Key; readonly value: Value };

const compileValue = (node: Property, compiler: Compiler): Code =>
  compileExpression(node.value, compiler, writtenKey(node));

function compileProperty(node: Property | SpreadElement, compiler: Compiler): Code<Member> {
  if (node.type === "SpreadElement") return chain(compileExpression(node.argument, compiler), (value) => ({ value }));
  return pair(compileKey(node, compiler), compileValue(node, compiler), (value, key) => ({ key, value }));
}

/** The layout of a literal that spells out each of its keys, once. */
function layoutOf({ properties }: ObjectExpression, compiler: Compiler): Layout | undefined {
  const layout = new Map<string, number>();
  for (const property of properties) {
    const key = property.type === "Property" && !property.computed ? writtenKeyOf(property, compiler) : undefined;
    if (key?.content !== PLAN || layout.has(key.raw)) return undefined;
    layout.set(key.raw, layout.size);
  }
  return Layout.ofLiteral(layout);
}

export function compileObject(node: ObjectExpression, compiler: Compiler): Code {
  if (node.properties.length === 0) return () => literal(new PlanObject());
  const layout = layoutOf(node, compiler);
  if (layout) {
    const values = node.properties.map((property) => compileValue(property as Property, compiler));
    return chain(valuesOf(values), (all) => literal(new PlanObject(undefined, new PropertyTable(layout, all))));
  }
  const object = gather(
    node.properties.map((property) => compileProperty(property, compiler)),
    () => new PlanObject(),
    (target, { key, value }) => (key ? define(target, key, value) : copyProperties(target, value)),
  );
  return chain(object, literal);
}
