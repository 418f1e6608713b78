/**
 * Resolves each name to its declaration. One walk builds the scopes and notes every use of a name; the uses are looked
 * up afterwards, when hoisted declarations are all in place.
 *
 * A later plan of a run is resolved as a block at the end of the one before it, which is how their names stay in scope.
 */
import type {
  AnyNode,
  ForInStatement,
  ForOfStatement,
  Function as FunctionNode,
  Identifier,
  Node,
  Pattern,
  Program,
  VariableDeclarator,
} from "acorn";
import { base, type RecursiveVisitors, recursive, type WalkerCallback } from "acorn-walk";

export interface Binding {
  readonly name: string;
  readonly kind: "const" | "let" | "var" | "parameter";
  readonly scope: Scope;
  readonly slot: number;
  readonly declaration: Identifier;
  /** The function that it is declared as, if it is one. */
  callable?: FunctionNode;
  /** For a variable: the `name = value` that declares it. */
  declarator?: VariableDeclarator;
  /** Whether the plan names it anywhere but in its declaration. */
  used?: true;
  /** Where it is assigned to, if that is in one place and in its own function. `null` if it is assigned to otherwise. */
  onlyWrite?: Node | null;
}

export class Scope {
  readonly parent: Scope | undefined;
  readonly bindings = new Map<string, Binding>();
  /** Where `var` declarations go. */
  readonly enclosingFunction: Scope;

  constructor(parent: Scope | undefined, isFunction: boolean) {
    this.parent = parent;
    this.enclosingFunction = isFunction || !parent ? this : parent.enclosingFunction;
  }

  declare(declaration: Identifier, kind: Binding["kind"]): Binding {
    const { name } = declaration;
    const binding = this.bindings.get(name) ?? { name, kind, scope: this, slot: this.bindings.size, declaration };
    this.bindings.set(name, binding);
    return binding;
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }
}

export interface Resolution {
  /** By the node that opens it. A function expression's own name has a scope under its `id`. */
  readonly scopes: ReadonlyMap<Node, Scope>;
  readonly bindings: ReadonlyMap<Node, Binding>;
  /** The names that no declaration covers, each with the scope that it is used in. */
  readonly free: ReadonlyMap<Identifier, Scope>;
  readonly topLevel: Scope;
  /** The uses of a top-level name that stand before its value, as the second `draft` in `const draft = shorter(draft)`. */
  readonly early: ReadonlySet<Identifier>;
  /** The uses of a name that an earlier plan declared. */
  readonly inherited: ReadonlySet<Node>;
}

export function namesIn(pattern: Pattern | null): Identifier[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "RestElement":
      return namesIn(pattern.argument);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    default:
      return [];
  }
}

export const isFunction = (node: AnyNode | null | undefined): node is AnyNode & FunctionNode =>
  node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression";

/** `earlier` is the top level of the run's previous plan. */
export function resolve(program: Program, earlier?: Scope): Resolution {
  const scopes = new Map<Node, Scope>();
  const uses = new Map<Identifier, Scope>();
  const written = new Set<Node>();
  const open = (node: Node, parent?: Scope, isFunctionScope = false): Scope => {
    const scope = new Scope(parent, isFunctionScope);
    scopes.set(node, scope);
    return scope;
  };
  /** The scope of the innermost function that is no arrow. */
  let called: Scope | undefined;
  const use = (name: Identifier, scope: Scope): void => {
    if (name.name === "arguments") called?.declare(name, "parameter");
    uses.set(name, scope);
  };

  const loopOver = (node: ForOfStatement | ForInStatement, outer: Scope, walk: WalkerCallback<Scope>): void => {
    const scope = open(node, outer);
    walk(node.right, scope);
    walk(node.left, scope);
    if (node.left.type !== "VariableDeclaration") for (const name of namesIn(node.left)) written.add(name);
    walk(node.body, scope);
  };

  const visitors = {
    Identifier: use,
    VariablePattern(name: Identifier, scope: Scope) {
      written.add(name);
      use(name, scope);
    },
    UpdateExpression(node, scope, walk) {
      written.add(node.argument);
      walk(node.argument, scope);
    },
    ForOfStatement: loopOver,
    ForInStatement: loopOver,
    BlockStatement: (node, outer, walk) => base.BlockStatement?.(node, open(node, outer), walk),
    ForStatement: (node, outer, walk) => base.ForStatement?.(node, open(node, outer), walk),
    SwitchStatement(node, outer, walk) {
      const scope = open(node, outer);
      walk(node.discriminant, outer);
      for (const clause of node.cases) walk(clause, scope);
    },
    CatchClause(node, outer, walk) {
      const scope = open(node, outer);
      for (const name of namesIn(node.param ?? null)) scope.declare(name, "let");
      base.CatchClause?.(node, scope, walk);
    },
    VariableDeclaration(node, scope, walk) {
      const kind = node.kind as Binding["kind"];
      for (const declarator of node.declarations) {
        const { id, init } = declarator;
        for (const name of namesIn(id)) {
          const binding = (kind === "var" ? scope.enclosingFunction : scope).declare(name, kind);
          binding.declarator ??= declarator;
          if (name === id && isFunction(init)) binding.callable = init;
        }
      }
      base.VariableDeclaration?.(node, scope, walk);
    },
    Function(node, outer, walk) {
      const home = node.id && node.type === "FunctionExpression" ? open(node.id, outer) : outer;
      if (node.id) {
        home.declare(node.id, home === outer ? "let" : "const").callable = node;
        use(node.id, home);
      }
      const scope = open(node, home, true);
      const caller = called;
      if (node.type !== "ArrowFunctionExpression") called = scope;
      // A default value sees the parameters, and nothing that the body declares.
      const head = new Scope(home, false);
      for (const name of node.params.flatMap(namesIn)) head.bindings.set(name.name, scope.declare(name, "parameter"));
      for (const parameter of node.params) walk(parameter, head);
      const body = node.body.type === "BlockStatement" ? node.body.body : [node.body];
      for (const part of body) walk(part, scope);
      called = caller;
    },
  } as RecursiveVisitors<Scope>;
  const topLevel = open(program, earlier, true);
  recursive(program, topLevel, visitors);

  const bindings = new Map<Node, Binding>();
  const free = new Map<Identifier, Scope>();
  const [early, inherited] = [new Set<Identifier>(), new Set<Node>()];
  for (const [name, scope] of uses) {
    const binding = scope.find(name.name);
    if (binding) bindings.set(name, binding);
    else free.set(name, scope);
    if (!binding || name === binding.declaration) continue;
    if (binding === earlier?.find(name.name)) {
      inherited.add(name);
      continue;
    }
    binding.used = true;
    if (written.has(name)) {
      const isOnly = binding.onlyWrite === undefined && scope.enclosingFunction === binding.scope.enclosingFunction;
      binding.onlyWrite = isOnly ? name : null;
    }
    if (binding.scope === topLevel && !binding.callable && name.start < (binding.declarator?.end ?? 0)) early.add(name);
  }
  return { scopes, bindings, free, topLevel, early, inherited };
}
