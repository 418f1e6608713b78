import type { AnyNode, IfStatement, Program, VariableDeclaration } from "acorn";
import { mayBeTheirs } from "../labels/control-flow.ts";
import { machine } from "../runtime/machine.ts";
import { after } from "../runtime/pause.ts";
import { dottedName } from "../syntax/parse.ts";
import { Thrown } from "../values/errors.ts";
import { UNDEFINED, type Value } from "../values/value.ts";
import { block, type Completion, type Line, leaving, SAME_LINE, type Statement } from "./block.ts";
import { type Code, chain, constant, gather } from "./code.ts";
import type { Compiler } from "./compiler.ts";
import { compileSwitch, compileTry } from "./control.ts";
import { NO_VARIABLES } from "./env.ts";
import { compileExpression } from "./expressions.ts";
import { compileFunction } from "./functions.ts";
import { compileLoop } from "./loops.ts";
import { compilePattern, type Target } from "./patterns.ts";
import { watched } from "./watch.ts";

const declaration = (source: Code, target: Target): Statement => chain(source, target.bind);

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

export const compileStatements = (nodes: readonly AnyNode[], compiler: Compiler, frame = NO_VARIABLES): Statement =>
  block(frame, compileHoisting(nodes, compiler).concat(compileLines(nodes, compiler)));

/** A block, or the one statement that stands in its place. */
export function compileBlock(node: AnyNode, compiler: Compiler): Statement {
  if (node.type !== "BlockStatement") return compileStatements([node], compiler);
  return compiler.within(node, (frame) => compileStatements(node.body, compiler, frame));
}

/** A plan runs inside the top level of the one before it, and leaves its own for the next. */
export const compileProgram = (node: Program, compiler: Compiler): Statement =>
  compiler.within(node, (frame) => {
    const body = compileStatements(node.body, compiler);
    return (earlier) => {
      const env = frame.enter(earlier);
      machine.session.topLevel = { scope: compiler.facts.resolution.topLevel, env };
      return body(env);
    };
  });

const runsOn = (): undefined => undefined;

const compileOptional = (node: AnyNode | null | undefined, compiler: Compiler, name?: string): Code =>
  node ? compileExpression(node, compiler, name) : constant(UNDEFINED);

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

function compileIf(node: IfStatement, compiler: Compiler): Statement {
  const test = compileExpression(node.test, compiler);
  const consequent = compileBlock(node.consequent, compiler);
  const alternate = node.alternate && compileBlock(node.alternate, compiler);
  const leave = leaving(node);
  return chain(test, (value, env) => {
    // L18: the test joins the history even if there is no branch to take.
    const selector = machine.control.condition(value);
    const taken = value.raw ? consequent : alternate;
    if (!taken && !mayBeTheirs(selector)) return undefined;
    const outer = machine.control.enterBranch(selector);
    return after(taken?.(env), leave, outer);
  });
}

const returning = (value: Value): Completion => ({ kind: "return", value, pc: machine.control.pc });

function compileBare(node: AnyNode, compiler: Compiler, labels: readonly string[]): Code<unknown> {
  switch (node.type) {
    case "ExpressionStatement":
      return compileExpression(node.expression, compiler);
    case "BlockStatement":
      return compileBlock(node, compiler);
    case "VariableDeclaration":
      return compileDeclaration(node, compiler);
    case "IfStatement":
      return compileIf(node, compiler);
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
      return chain(block(NO_VARIABLES, lines), (ended) =>
        ended?.kind === "break" && ended.label === name ? undefined : ended,
      );
    }
    case "BreakStatement":
    case "ContinueStatement": {
      const jump: Completion = { kind: node.type === "BreakStatement" ? "break" : "continue", label: node.label?.name };
      return constant(jump);
    }
    case "ReturnStatement":
      return chain(compileOptional(node.argument, compiler), returning);
    case "ThrowStatement":
      return chain(compileExpression(node.argument, compiler), (value) => {
        machine.noteThrow(value.raw);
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
