import type {
  AnyNode,
  ArrayExpression,
  CallExpression,
  Function as FunctionNode,
  LogicalExpression,
  MemberExpression,
  ObjectExpression,
  SwitchStatement,
} from "acorn";
import { constant, type Test, throws, unknown } from "../../ecmascript/meaning.ts";
import { childrenOf, keyOf, scriptNodesOf } from "../../ecmascript/parse-script.ts";
import type { Flow } from "./flow.ts";
import { callUnread, globalNamed, isReadingMethod } from "./globals.ts";
import { expose, isNothingThere, readMember, spreadInto, writeMember } from "./objects.ts";
import { includes, isTrue, operate, unary } from "./operate.ts";
import { Scope } from "./scope.ts";
import {
  BREAK,
  type Callable,
  callable,
  type End,
  endsOf,
  made,
  mapEnds,
  NOTHING,
  orElse,
  perhaps,
  pick,
  TooLarge,
  truthOf,
  UNDEFINED,
  type Value,
  whenEnd,
} from "./values.ts";

/** Nodes inside each other, counted through calls. It bounds the stack. */
const DEEPEST = 300;

/**
 * Reads a function by going through it with values that stand for all that the context and the event can hold. The
 * function itself never runs. A statement gives what it returns, or `NOTHING` where the function goes on.
 */
export class Evaluator {
  readonly #flow: Flow;
  /** The functions that are being read. */
  readonly #calls: FunctionNode[] = [];
  #depth = 0;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  value(node: AnyNode, scope: Scope): Value {
    this.#flow.spend();
    if (++this.#depth > DEEPEST) throw new TooLarge();
    const value = this.#expression(node, scope) ?? this.#statement(node, scope) ?? this.#unread(node, scope);
    this.#depth--;
    return value;
  }

  #expression(node: AnyNode, scope: Scope): Value | undefined {
    const flow = this.#flow;
    const inner = (each: AnyNode): Value => this.value(each, scope);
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
        return this.#member(node, inner(node.object), scope);
      case "CallExpression":
        return this.#call(node, scope);
      case "NewExpression":
        return this.#invoke(inner(node.callee), undefined, node.arguments.map(inner), node, scope, true);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return this.#function(node, scope);
      case "ObjectExpression":
        return this.#object(node, scope);
      case "ArrayExpression":
        return this.#list(node, scope);
      case "SequenceExpression":
        return node.expressions.map(inner).at(-1);
      case "UnaryExpression":
        if (node.operator === "delete") return this.#assign(node.argument, unknown(scope.causeAt(node)), scope);
        return unary(flow, node.operator, inner(node.argument), scope.causeAt(node));
      case "BinaryExpression":
        return operate(flow, node.operator, inner(node.left), inner(node.right), scope.causeAt(node));
      case "LogicalExpression":
        return this.#logical(node, scope);
      case "ConditionalExpression":
      case "IfStatement": {
        const { test, consequent, alternate } = node;
        return this.#choose(
          inner(test),
          () => inner(consequent),
          () => (alternate ? inner(alternate) : NOTHING),
        );
      }
      case "UpdateExpression": {
        const old = unary(flow, "+", inner(node.argument), scope.causeAt(node));
        const now = operate(flow, node.operator.slice(1), old, constant(1), scope.causeAt(node));
        this.#assign(node.argument, now, scope);
        return node.prefix ? now : old;
      }
      case "AssignmentExpression": {
        const { operator, left, right } = node;
        if (operator === "=") return this.#assign(left, inner(right), scope);
        const [old, given] = [left, right].map(inner) as [Value, Value];
        if (/^(\|\||&&|\?\?)=$/.test(operator)) expose(flow, given, scope.causeAt(node));
        return this.#assign(left, operate(flow, operator.slice(0, -1), old, given, scope.causeAt(node)), scope);
      }
      case "AwaitExpression":
        inner(node.argument);
        flow.isLater = true;
        return unknown(scope.causeAt(node));
      default:
        return undefined;
    }
  }

  #statement(node: AnyNode, scope: Scope): Value | undefined {
    switch (node.type) {
      case "BlockStatement":
        return this.#block(node.body, new Scope(scope, false));
      case "EmptyStatement":
      case "FunctionDeclaration":
        return NOTHING;
      case "ExpressionStatement":
        return mapEnds(this.value(node.expression, scope), () => NOTHING);
      case "VariableDeclaration": {
        let result: Value = NOTHING;
        for (const { id, init } of node.declarations) {
          const value = init ? this.value(init, scope) : UNDEFINED;
          this.#bind(id, value, scope, (name, given) => {
            // It may have been declared in another branch.
            if (node.kind === "var") scope.ofFunction.declare(name, scope.get(name) ?? UNDEFINED);
            if (node.kind === "var") this.#change(name, given, node, scope);
            else scope.declare(name, given);
          });
          result = orElse(result, () => mapEnds(value, () => NOTHING));
        }
        return result;
      }
      case "ReturnStatement":
        return node.argument ? this.value(node.argument, scope) : UNDEFINED;
      case "ThrowStatement":
        return throws("the code throws");
      case "BreakStatement":
        return node.label || this.#flow.looseBy !== undefined ? NOTHING : BREAK;
      case "SwitchStatement":
        return this.#switch(node, scope);
      default:
        return undefined;
    }
  }

  /** A loop, a `try`, a class and their like. Each part may run any number of times, and what it gives is not known. */
  #unread(node: AnyNode, outer: Scope): Value {
    const cause = outer.causeAt(node);
    const scope = new Scope(outer, false);
    this.#flow.loosely(cause, () => {
      const children = childrenOf(node);
      for (const child of children) {
        // The variable of a `for … of`, the parameter of a `catch`.
        const [declared] =
          child.type === "VariableDeclaration" && node.type !== "ForStatement" ? child.declarations : [];
        const pattern = declared?.id ?? (node.type === "CatchClause" && child === node.param ? child : undefined);
        if (pattern) this.#bind(pattern, unknown(cause), scope, (name, value) => scope.declare(name, value));
        else if ("left" in node && child === node.left) this.#assign(child, unknown(cause), scope);
        else this.#handOver(this.value(child, scope), node, cause);
      }
    });
    if (!/Statement$|Declaration$|Clause$/.test(node.type)) return unknown(cause);
    const mayReturn = scriptNodesOf(node).some(({ type }) => type === "ReturnStatement");
    return mayReturn ? perhaps(cause, unknown(cause), NOTHING) : NOTHING;
  }

  /** To go through a list does not change it. */
  #handOver(value: Value, user: AnyNode, cause: string): void {
    const isLoop = ["ForOfStatement", "ForInStatement", "SpreadElement"].includes(user.type);
    for (const end of endsOf(value))
      if (!(isLoop && end.sort === "stored" && end.holder.holds.has("lists"))) expose(this.#flow, end, cause);
  }

  #block(statements: readonly AnyNode[], scope: Scope): Value {
    for (const node of statements)
      if (node.type === "FunctionDeclaration" && node.id) scope.declare(node.id.name, this.#function(node, scope));
    return this.#inTurn(statements, scope);
  }

  #inTurn(statements: readonly AnyNode[], scope: Scope): Value {
    for (const [index, node] of statements.entries()) {
      const result = this.value(node, scope);
      if (result === NOTHING) continue;
      const rest = this.#onlyIf(
        whenEnd(result, (end) => end === NOTHING),
        () => this.#inTurn(statements.slice(index + 1), scope),
      );
      return orElse(result, () => rest);
    }
    return NOTHING;
  }

  /** What `run` gives, where its effects take place only if the test holds. */
  #onlyIf(test: Test, run: () => Value): Value {
    if (typeof test === "boolean") return test ? run() : NOTHING;
    let result: Value = NOTHING;
    const keep = (): Value => {
      result = run();
      return NOTHING;
    };
    this.#flow.choose(test, keep, () => NOTHING);
    return result;
  }

  #switch(node: SwitchStatement, outer: Scope): Value {
    const { discriminant, cases } = node;
    const value = this.value(discriminant, outer);
    const from = (index: number): Value => {
      const statements = index < 0 ? [] : cases.slice(index).flatMap(({ consequent }) => consequent);
      return mapEnds(this.#block(statements, new Scope(outer, false)), (end) => (end === BREAK ? NOTHING : end));
    };
    const trying = (index: number): Value => {
      const { test } = cases[index] ?? {};
      if (index === cases.length) return from(cases.findIndex((each) => !each.test));
      if (!test) return trying(index + 1);
      return this.#choose(
        operate(this.#flow, "===", value, this.value(test, outer), outer.causeAt(discriminant)),
        () => from(index),
        () => trying(index + 1),
      );
    };
    return trying(0);
  }

  /** Each branch is read once, however many ways lead into it. */
  #choose(condition: Value, yes: () => Value, no: () => Value): Value {
    const truth = isTrue(this.#flow, condition);
    const thrown = mapEnds(truth, () => NOTHING);
    const run = (): Value => this.#flow.choose(whenEnd(truth, truthOf), yes, no);
    if (thrown === NOTHING) return run();
    const result = this.#onlyIf(
      whenEnd(truth, () => true),
      run,
    );
    return orElse(thrown, () => result);
  }

  #logical({ operator, left, right }: LogicalExpression, scope: Scope): Value {
    const flow = this.#flow;
    const first = this.value(left, scope);
    const second = (): Value => this.value(right, scope);
    if (operator === "??")
      return this.#choose(operate(flow, "==", first, UNDEFINED, scope.causeAt(left)), second, () =>
        flow.each(first, same),
      );
    // Where the left side is true or false and decides, it is known which.
    const own = (): Value =>
      flow.each(first, (end) => (end.sort === "boolean" && !end.isLoose ? constant(operator === "||") : end));
    return operator === "&&" ? this.#choose(first, second, own) : this.#choose(first, own, second);
  }

  /** `NOTHING` where `?.` has cut the chain short. */
  #member(node: MemberExpression, object: Value, scope: Scope): Value {
    const flow = this.#flow;
    const cause = scope.causeAt(node);
    const read = (from: Value): Value =>
      flow.each(this.#key(node.property, node.computed, scope), (key) => {
        if (key.sort === "constant") return readMember(flow, from, String(key.value), cause);
        // It may be any of the objects inside, which the code could then change.
        for (const end of endsOf(from)) for (const each of objectsIn(end)) expose(flow, each, cause);
        return unknown(cause);
      });
    return this.#unlessCut(object, node.optional, cause, read);
  }

  #unlessCut(value: Value, isOptional: boolean, cause: string, next: (value: Value) => Value): Value {
    if (!isOptional && !endsOf(value).includes(NOTHING)) return next(value);
    return this.#flow.each(value, (end) => {
      if (end === NOTHING || !isOptional) return end === NOTHING ? end : next(end);
      if (end.sort === "unknown") return next(end);
      const isCut = operate(this.#flow, "==", end, UNDEFINED, cause);
      return this.#choose(
        isCut,
        () => NOTHING,
        () => next(end),
      );
    });
  }

  #key(key: AnyNode, isComputed: boolean, scope: Scope): Value {
    const name = keyOf(key, isComputed);
    return name === undefined ? this.value(key, scope) : constant(name);
  }

  #call(node: CallExpression, scope: Scope): Value {
    const flow = this.#flow;
    const { callee } = node;
    const cause = scope.causeAt(node);
    const given = (): Value[] => node.arguments.map((each) => this.value(each, scope));
    const call = (value: Value, name?: string): Value =>
      this.#unlessCut(value, node.optional, cause, (each) => this.#invoke(each, name, given(), node, scope));
    if (callee.type !== "MemberExpression") return call(this.value(callee, scope), keyOf(callee, false));

    const name = keyOf(callee.property, callee.computed);
    return this.#unlessCut(this.value(callee.object, scope), callee.optional, cause, (object) =>
      flow.each(object, (end) => {
        const isOwn = end.sort === "function" || (end.sort === "made" && end.members.has(name ?? ""));
        if (isOwn && name !== undefined) return call(readMember(flow, end, name, cause), name);
        if (isNothingThere(end)) return unknown(cause);
        if (name === "includes" && end.sort === "made" && end.items && !end.base && node.arguments.length === 1)
          return includes(flow, end.items, given()[0] as Value, cause);
        // A list that the code has made may hold objects of the context, which its methods hand on.
        if (!isReadingMethod(name) || end.sort === "made") expose(flow, end, cause);
        return callUnread(flow, name, given(), cause);
      }),
    );
  }

  #invoke(callee: Value, name: string | undefined, given: Value[], node: AnyNode, scope: Scope, isNew = false): Value {
    const flow = this.#flow;
    const cause = scope.causeAt(node);
    const isSpread = childrenOf(node).some(({ type }) => type === "SpreadElement");
    return flow.each(callee, (end) => {
      if (end.sort !== "function") return callUnread(flow, name, given, cause);
      const isUnread = isSpread || (isNew && end.expose);
      return isUnread ? callUnread(flow, name, [end, ...given], cause) : end.call(given, cause);
    });
  }

  #function(node: FunctionNode, outer: Scope): Callable {
    const flow = this.#flow;
    const run = (given: Value[], rest: Value): Value => {
      const scope = new Scope(outer);
      if (node.type !== "ArrowFunctionExpression")
        scope.declare("arguments", { ...made({}), items: given, isList: true });
      if (node.id) scope.declare(node.id.name, own);
      for (const [index, parameter] of node.params.entries()) {
        const value = parameter.type === "RestElement" ? listOf(given.slice(index), rest) : (given[index] ?? rest);
        const pattern = parameter.type === "RestElement" ? parameter.argument : parameter;
        this.#bind(pattern, value, scope, (name, each) => scope.declare(name, each));
      }
      this.#calls.push(node);
      const result = orElse(this.value(node.body, scope), () => UNDEFINED);
      this.#calls.pop();
      return result;
    };
    const runLoosely = (given: Value[], cause: string): Value => {
      // Its first loose reading has done all that a second one inside it could.
      if (this.#calls.filter((each) => each === node).length < 2)
        flow.loosely(cause, () => expose(flow, run(given, unknown(cause)), cause));
      else for (const value of given) expose(flow, value, cause);
      return unknown(cause);
    };
    const own: Callable = callable(
      (given, cause) => {
        const isPlain = !node.async && !node.generator && !this.#calls.includes(node);
        return isPlain ? run(given, UNDEFINED) : runLoosely(given, cause);
      },
      { expose: (cause) => void runLoosely([], cause) },
    );
    return own;
  }

  #object({ properties }: ObjectExpression, scope: Scope): Value {
    const flow = this.#flow;
    const object = made({});
    for (const property of properties) {
      const cause = scope.causeAt(property);
      if (property.type === "SpreadElement") {
        spreadInto(flow, object, this.value(property.argument, scope), cause);
        continue;
      }
      const key = this.#key(property.key, property.computed, scope);
      const value = this.value(property.value, scope);
      if (property.kind !== "init") expose(flow, value, cause);
      const entry = flow.each(key, (end) =>
        end.sort === "constant"
          ? made({ [String(end.value)]: property.kind === "init" ? value : unknown(cause) })
          : unknown(cause),
      );
      spreadInto(flow, object, entry, cause);
    }
    return object;
  }

  #list(node: ArrayExpression, scope: Scope): Value {
    const flow = this.#flow;
    const cause = scope.causeAt(node);
    const items: Value[] = [];
    const spreads: Value[] = [];
    for (const element of node.elements) {
      if (element?.type === "SpreadElement") spreads.push(this.value(element.argument, scope));
      else items.push(element ? this.value(element, scope) : UNDEFINED);
    }
    if (spreads.length === 0) return listOf(items);
    const length = spreads.reduce<Value>(
      (sum, list) => operate(flow, "+", sum, readMember(flow, list, "length", cause), cause),
      constant(items.length),
    );
    return { ...made({ length }, unknown(cause)), isList: true };
  }

  /** Takes a value apart as the pattern says, and hands each name its part. */
  #bind(pattern: AnyNode, value: Value, scope: Scope, give: (name: string, value: Value) => void): void {
    const flow = this.#flow;
    const cause = scope.causeAt(pattern);
    const bindRest = (rest: AnyNode): void => {
      for (const inner of endsOf(value).flatMap(objectsIn)) expose(flow, inner, cause);
      this.#bind(rest, unknown(cause), scope, give);
    };
    if (pattern.type === "Identifier") give(pattern.name, value);
    else if (pattern.type === "MemberExpression") this.#assign(pattern, value, scope);
    else if (pattern.type === "AssignmentPattern") {
      const otherwise = (): Value => this.value(pattern.right, scope);
      const filled = this.#choose(operate(flow, "===", value, UNDEFINED, cause), otherwise, () =>
        flow.each(value, same),
      );
      this.#bind(pattern.left, filled, scope, give);
    } else if (pattern.type === "ObjectPattern" || pattern.type === "ArrayPattern") {
      const parts = pattern.type === "ObjectPattern" ? pattern.properties : pattern.elements;
      for (const [index, part] of parts.entries()) {
        const key = part?.type === "Property" ? keyOf(part.key, part.computed) : String(index);
        const inner = part?.type === "Property" ? part.value : part?.type === "RestElement" ? part.argument : part;
        if (inner && (key === undefined || part?.type === "RestElement")) bindRest(inner);
        else if (inner && key !== undefined) this.#bind(inner, readMember(flow, value, key, cause), scope, give);
      }
    }
  }

  #assign(target: AnyNode, value: Value, scope: Scope): Value {
    if (target.type === "ChainExpression") return this.#assign(target.expression, value, scope);
    if (target.type !== "MemberExpression") {
      this.#bind(target, value, scope, (name, given) => this.#change(name, given, target, scope));
      return value;
    }
    const object = this.value(target.object, scope);
    const key = this.#key(target.property, target.computed, scope);
    const name = key.sort === "constant" ? String(key.value) : undefined;
    writeMember(this.#flow, object, name, value, scope.causeAt(target));
    return value;
  }

  #change(name: string, value: Value, node: AnyNode, scope: Scope): void {
    const flow = this.#flow;
    const old = scope.get(name);
    // A name of the module keeps the value, for other code to find.
    const isOutside = !old || old.sort === "unknown";
    if (flow.looseBy !== undefined || isOutside) expose(flow, value, scope.causeAt(node));
    if (flow.looseBy !== undefined && old) expose(flow, old, flow.looseBy);
    scope.change(name, (before) =>
      flow.looseBy === undefined ? pick(flow.way, value, before) : unknown(flow.looseBy),
    );
  }
}

const same = (end: End): Value => end;

/** With `rest`, it may have more items, which are not known. */
function listOf(items: Value[], rest: Value = UNDEFINED): Value {
  const isWhole = rest.sort !== "unknown";
  return {
    ...made({ length: isWhole ? constant(items.length) : rest }, isWhole ? undefined : rest),
    items,
    isList: true,
  };
}

/** The objects that are members of this one. */
function objectsIn(end: Value): Value[] {
  if (end.sort === "made")
    return [...end.members.values(), ...(end.items ?? []), ...(end.base ? objectsIn(end.base) : [])];
  if (end.sort !== "stored") return [];
  return [...end.holder.members.values()].flatMap((holder) => (holder.holdsObjects ? { ...end, holder } : []));
}
