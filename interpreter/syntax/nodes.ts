/** A plan's nodes by type, so that each check looks only at those that concern it. */
import type { AnyNode, Program } from "acorn";
import { base } from "acorn-walk";

type NodeOf<Type> = Extract<AnyNode, { type: Type }>;
type Visit = (node: AnyNode, depth: number, as?: string) => void;

const CHILDREN_OF = new Map(
  Object.entries(base as Record<string, (node: AnyNode, depth: number, visit: Visit) => void>),
);

export class Nodes {
  /** The first node past the limit. The walk goes no deeper, since acorn accepts chains that would overflow the stack. */
  tooDeep: AnyNode | undefined = undefined;
  private readonly byType = new Map<string, AnyNode[]>();

  constructor(program: Program, limit: number) {
    const visit: Visit = (node, depth) => {
      if (depth > limit) {
        this.tooDeep ??= node;
        return;
      }
      const { type } = node;
      CHILDREN_OF.get(type)?.(node, depth + 1, visitChild);
      const alike = this.byType.get(type);
      if (alike) alike.push(node);
      else this.byType.set(type, [node]);
    };
    // acorn-walk hands a function to itself once more, as a `Function`, and likewise a class.
    const visitChild: Visit = (node, depth, as) =>
      as === "Function" || as === "Class" ? CHILDREN_OF.get(as)?.(node, depth, visitChild) : visit(node, depth);
    visit(program, 0);
  }

  /** Each comes after those inside it. The parts of an object pattern, and names that are no variable, are left out. */
  of<Type extends AnyNode["type"]>(type: Type): readonly NodeOf<Type>[] {
    return (this.byType.get(type) ?? []) as NodeOf<Type>[];
  }

  get types(): Iterable<AnyNode["type"]> {
    return this.byType.keys() as Iterable<AnyNode["type"]>;
  }
}
