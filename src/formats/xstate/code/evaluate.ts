import type { AnyNode, Function as FunctionNode } from "acorn";
import { constant, unknown } from "../../ecmascript/meaning.ts";
import { choose, logicalValue } from "./branches.ts";
import { callValue, functionValue, invoke } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { globalNamed } from "./globals.ts";
import { listValue, objectValue } from "./literals.ts";
import { memberValue } from "./members.ts";
import { expose } from "./objects.ts";
import { operate, unary } from "./operate.ts";
import { assign } from "./patterns.ts";
import type { NodeReader, Scope } from "./scope.ts";
import { statementValue, unreadValue } from "./statements.ts";
import { NOTHING, orElse, TooLarge, UNDEFINED, type Value } from "./values.ts";

/** Nodes inside each other, counted through calls. It bounds the stack. */
const DEEPEST = 300;

/**
 * Reads a function by going through it with values that stand for all that the context and the event can hold. The
 * function itself never runs. A statement gives what it returns, or `NOTHING` where the function goes on.
 */
export class Evaluator implements NodeReader {
  readonly flow: Flow;
  readonly calls: FunctionNode[] = [];
  #depth = 0;

  constructor(flow: Flow) {
    this.flow = flow;
  }

  value(node: AnyNode, scope: Scope): Value {
    this.flow.spend();
    if (++this.#depth > DEEPEST) throw new TooLarge();
    const value =
      expressionValue(this, node, scope) ?? statementValue(this, node, scope) ?? unreadValue(this, node, scope);
    this.#depth--;
    return value;
  }
}

function expressionValue(reader: NodeReader, node: AnyNode, scope: Scope): Value | undefined {
  const { flow } = reader;
  const inner = (each: AnyNode): Value => reader.value(each, scope);
  switch (node.type) {
    case "Literal":
      return node.regex || node.bigint ? unknown(scope.causeAt(node)) : constant(node.value as string);
    case "TemplateLiteral":
      return node.expressions.reduce<Value>(
        (text, inserted, index) =>
          [inner(inserted), constant(node.quasis[index + 1]?.value.cooked ?? "")].reduce(
            (left, right) => operate(flow, "+", left, right, scope.causeAt(node)),
            text,
          ),
        constant(node.quasis[0]?.value.cooked ?? ""),
      );
    case "Identifier":
      return scope.get(node.name) ?? globalNamed(flow, node.name) ?? unknown(scope.causeAt(node));
    case "ChainExpression":
      return orElse(inner(node.expression), () => UNDEFINED);
    case "MemberExpression":
      return memberValue(reader, node, inner(node.object), scope);
    case "CallExpression":
      return callValue(reader, node, scope);
    case "NewExpression":
      return invoke(flow, inner(node.callee), undefined, node.arguments.map(inner), node, scope, true);
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return functionValue(reader, node, scope);
    case "ObjectExpression":
      return objectValue(reader, node, scope);
    case "ArrayExpression":
      return listValue(reader, node, scope);
    case "SequenceExpression":
      return node.expressions.map(inner).at(-1);
    case "UnaryExpression":
      if (node.operator === "delete") return assign(reader, node.argument, unknown(scope.causeAt(node)), scope);
      return unary(flow, node.operator, inner(node.argument), scope.causeAt(node));
    case "BinaryExpression":
      return operate(flow, node.operator, inner(node.left), inner(node.right), scope.causeAt(node));
    case "LogicalExpression":
      return logicalValue(reader, node, scope);
    case "ConditionalExpression":
    case "IfStatement": {
      const { test, consequent, alternate } = node;
      return choose(
        flow,
        inner(test),
        () => inner(consequent),
        () => (alternate ? inner(alternate) : NOTHING),
      );
    }
    case "UpdateExpression": {
      const old = unary(flow, "+", inner(node.argument), scope.causeAt(node));
      const now = operate(flow, node.operator.slice(1), old, constant(1), scope.causeAt(node));
      assign(reader, node.argument, now, scope);
      return node.prefix ? now : old;
    }
    case "AssignmentExpression": {
      const { operator, left, right } = node;
      if (operator === "=") return assign(reader, left, inner(right), scope);
      const [old, given] = [left, right].map(inner) as [Value, Value];
      if (/^(\|\||&&|\?\?)=$/.test(operator)) expose(flow, given, scope.causeAt(node));
      return assign(reader, left, operate(flow, operator.slice(0, -1), old, given, scope.causeAt(node)), scope);
    }
    case "AwaitExpression":
      inner(node.argument);
      flow.isLater = true;
      return unknown(scope.causeAt(node));
    default:
      return undefined;
  }
}
