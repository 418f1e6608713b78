import type { AnyNode, IfStatement, VariableDeclaration } from "acorn";
import { machine } from "../runtime/machine.ts";
import { isPause, type Paused } from "../runtime/pause.ts";
import { dottedName } from "../syntax/parse.ts";
import { Thrown } from "../values/errors.ts";
import { UNDEFINED, type Value } from "../values/value.ts";
import { Block, type Completion, type Line, leaveStatement, SAME_LINE, type Statement } from "./block.ts";
import { Code, chain, gather, Site } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileSwitch, compileTry } from "./control.ts";
import { type Env, NO_VARIABLES } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compileFunction } from "./functions.ts";
import { compileLoop } from "./loops.ts";
import { compilePattern, type Target } from "./patterns.ts";
import { watched } from "./watch.ts";

class Declaration {
  private readonly value: Code;
  private readonly target: Target;

  constructor(value: Code, target: Target) {
    this.value = value;
    this.target = target;
  }

  run(env: Env): Paused<undefined> {
    const value = this.value.in(env);
    return isPause(value) ? value.andThen(bind, this.target, env) : bind(value, this.target, env);
  }
}

const bind = (value: Value, target: Target, env: Env): Paused<undefined> => target.bind(value, env);

const declaration = (value: Code, target: Target): Statement =>
  new Code(Site.Declaration, new Declaration(value, target));

/** Declares the functions among these statements, which exist from the start of their scope. */
export function compileHoisting(nodes: readonly AnyNode[], compiler: Compiler): Line[] {
  return nodes
    .filter((node) => node.type === "FunctionDeclaration")
    .map((node) => {
      const code = declaration(compileFunction(node, compiler), compilePattern(node.id as never, compiler, "declare"));
      return { line: SAME_LINE, steps: 1, code, completes: false };
    });
}

const DOES_NOTHING = new Set(["FunctionDeclaration", "EmptyStatement", "DebuggerStatement"]);

export const compileLines = (nodes: readonly AnyNode[], compiler: Compiler): Line[] =>
  nodes.filter(({ type }) => !DOES_NOTHING.has(type)).map((node) => compileLine(node, compiler));

export const compileStatements = (nodes: readonly AnyNode[], compiler: Compiler, frame = NO_VARIABLES): Block =>
  new Block(frame, compileHoisting(nodes, compiler).concat(compileLines(nodes, compiler)));

/** A block, or the one statement that stands in its place. */
export function compileBlock(node: AnyNode, compiler: Compiler): Block {
  if (node.type !== "BlockStatement" && node.type !== "Program") return compileStatements([node], compiler);
  return compiler.within(node, (frame) => compileStatements(node.body, compiler, frame));
}

const runsOn = (): undefined => undefined;

const compileOptional = (node: AnyNode | null | undefined, compiler: Compiler, name?: string): Code =>
  node ? compileExpression(node, compiler, name) : Code.constant(UNDEFINED);

function compileDeclaration({ declarations, kind }: VariableDeclaration, compiler: Compiler): Statement {
  const parts = declarations
    .filter(({ init }) => init || kind !== "var")
    .map(({ id, init }) =>
      declaration(
        compileOptional(init, compiler, dottedName(id)),
        compilePattern(id, compiler, "declare", init ? compiler.quote(init) : undefined),
      ),
    );
  return parts.length === 1 ? (parts[0] as Statement) : gather(parts, runsOn, runsOn);
}

class If {
  readonly test: Code;
  readonly consequent: Block;
  readonly alternate: Block | undefined;

  constructor({ test, consequent, alternate }: IfStatement, compiler: Compiler) {
    this.test = compileExpression(test, compiler);
    this.consequent = compileBlock(consequent, compiler);
    this.alternate = alternate ? compileBlock(alternate, compiler) : undefined;
  }

  run(env: Env): Paused<Completion | undefined> {
    const test = this.test.in(env);
    return isPause(test) ? test.andThen(choose, this, env) : choose(test, this, env);
  }
}

function choose(test: Value, node: If, env: Env): Paused<Completion | undefined> {
  const taken = test.raw ? node.consequent : node.alternate;
  if (taken === undefined) return void machine.note(test);
  const outer = machine.enterBranch(machine.decide(test));
  const ended = taken.run(env);
  return isPause(ended) ? ended.andThen(leaveStatement, outer) : leaveStatement(ended, outer);
}

class Return {
  private readonly result: Code;

  constructor(result: Code) {
    this.result = result;
  }

  run(env: Env): Paused<Completion> {
    const value = this.result.in(env);
    return isPause(value) ? value.andThen(returning) : returning(value);
  }
}

const returning = (value: Value): Completion => ({ kind: "return", value, tests: machine.tests });

function compileBare(node: AnyNode, compiler: Compiler, labels: readonly string[]): Code<unknown> {
  switch (node.type) {
    case "ExpressionStatement":
      return compileExpression(node.expression, compiler);
    case "BlockStatement":
      return new Code(Site.Other, compileBlock(node, compiler));
    case "VariableDeclaration":
      return compileDeclaration(node, compiler);
    case "IfStatement":
      return new Code(Site.If, new If(node, compiler));
    case "ForStatement":
    case "ForOfStatement":
    case "ForInStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return compileLoop(node, compiler, labels);
    case "SwitchStatement":
      return compileSwitch(node, compiler);
    case "TryStatement":
      return compileTry(node, compiler);
    case "LabeledStatement": {
      const { name } = node.label;
      const lines = DOES_NOTHING.has(node.body.type) ? [] : [compileLine(node.body, compiler, [...labels, name])];
      const body: Statement = new Code(Site.Other, new Block(NO_VARIABLES, lines));
      return chain(body, (ended) => (ended?.kind === "break" && ended.label === name ? undefined : ended));
    }
    case "BreakStatement":
    case "ContinueStatement": {
      const jump: Completion = { kind: node.type === "BreakStatement" ? "break" : "continue", label: node.label?.name };
      return Code.of(() => jump);
    }
    case "ReturnStatement":
      return new Code(Site.Return, new Return(compileOptional(node.argument, compiler)));
    case "ThrowStatement":
      return chain(compileExpression(node.argument, compiler), (value) => {
        throw new Thrown(value, compiler.lineOf(node));
      });
    default:
      throw new Error(`The check let a ${node.type} through.`);
  }
}

/** `labels` are those written directly before the statement. */
function compileLine(node: AnyNode, compiler: Compiler, labels: readonly string[] = []): Line {
  const [bare, steps] = compiler.costed(() => compileBare(node, compiler, labels));
  if (node.type === "BlockStatement") return { line: SAME_LINE, steps, code: bare, completes: true };
  const code = watched(node, bare, compiler);
  return { line: compiler.lineOf(node), steps, code, completes: node.type !== "ExpressionStatement" };
}
