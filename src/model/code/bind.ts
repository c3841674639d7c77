import type { TypeDefinition, Variable } from "../bundle.ts";
import { quote } from "../diagnostic.ts";
import type { Machine } from "../machine.ts";
import { shownName } from "../namespace.ts";
import { suggestFrom } from "../nearest-name.ts";
import { declaredKind, type Value, type ValueKind } from "../values.ts";
import { findState } from "./find-state.ts";
import { Formulas } from "./formulas.ts";
import { checkKind, checkListed, kindOf, operandKind } from "./kinds.ts";
import { CodeFault } from "./tokens.ts";
import {
  type Arguments,
  type Expression,
  type FieldLeaf,
  isArithmetic,
  isOutcome,
  type Name,
  type Operation,
  type Span,
  STARTED,
  type Statement,
  type VariableLeaf,
} from "./tree.ts";

/** A part, as far as its code can name things. */
export interface Scope {
  readonly machine: Machine;
  readonly type?: Pick<TypeDefinition, "variables">;
  /** Absent where a type is taken by itself. Whatever it says of the parts below it is then opaque. */
  readonly children?: ReadonlyMap<string, Scope>;
  /** In a system: what holds the variable that a leaf names. Two names for one variable give the same. */
  holderOf?(leaf: VariableLeaf): { variable: Variable };
}

/** Where a piece of code stands. */
export interface Setting {
  /** The events on which it runs, or `any`. Absent for a rule, which is judged between steps. */
  events?: readonly string[] | "any";
  /** The guards that it may name. One that is computed cannot name another, so that none leads back to itself. */
  guards?: "all" | "free";
  isAction?: boolean;
  /** Shared by all of a part's code, so that each formula is bound once. */
  formulas?: Formulas;
}

const LITERALS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
export const NAMES_A_PART_BELOW = "it names a part below, and the machine runs alone here";

/** A timer holds no values, so only constants are known when it fires. */
function keptForLater(data: Arguments): Arguments {
  const cause = "the data of a `send` with a delay is kept only where it is constant";
  return data.map(([field, value]) => [field, value.op === "literal" ? value : { op: "opaque", cause }]);
}

/** Turns names into links, and checks kinds. Its methods throw a `CodeFault`. */
export class Binder {
  readonly #scope: Scope;
  readonly #text: string;
  readonly #setting: Setting;
  readonly #formulas: Formulas;
  #locals = new Map<string, ValueKind | undefined>();
  #isInCatch = false;

  constructor(scope: Scope, text: string, setting: Setting) {
    this.#formulas = setting.formulas ?? new Formulas();
    this.#scope = scope;
    this.#text = text;
    this.#setting = setting;
  }

  condition(expression: Expression): Expression {
    return this.#expression(expression, "boolean");
  }

  value(expression: Expression, wanted: ValueKind | undefined): Expression {
    return this.#expression(expression, wanted);
  }

  /** A name that `let` gives lasts to the end of its block. */
  statements(statements: readonly Statement[]): Statement[] {
    const outer = this.#locals;
    this.#locals = statements.some(({ op }) => op === "let") ? new Map(outer) : outer;
    const bound = statements.flatMap((statement) => this.#statement(statement) ?? []);
    this.#locals = outer;
    return bound;
  }

  #statement(statement: Statement): Statement | undefined {
    const bindAll = (data: Arguments): Arguments => data.map(([field, value]) => [field, this.#expression(value)]);
    switch (statement.op) {
      case "assign": {
        const target = this.#target(statement.target as Name);
        const value = this.#expression(statement.value, target && declaredKind(target.variable), true);
        return target && { ...statement, target, value };
      }
      case "let": {
        const { name, at } = statement;
        if (this.#locals.has(name) || this.#scope.machine.variables.has(name))
          throw new CodeFault(at, `the name ${quote(name)} is taken. Choose another, or set a variable with \`:=\`.`);
        const value = this.#expression(statement.value);
        this.#locals.set(name, kindOf(value));
        return { ...statement, value };
      }
      case "send": {
        if (this.#scope.children) this.#requirePart(statement.part, statement.at);
        const data = bindAll(statement.data);
        return statement.later ? { ...statement, data: keptForLater(data), fullData: data } : { ...statement, data };
      }
      case "cancel": {
        const ids = this.#scope.machine.timers.flatMap(({ later }) => later?.id ?? []);
        if (ids.includes(statement.id)) return statement;
        // There it does nothing, and the send may be one whose delay is not known.
        if (["scxml", "xstate"].includes(this.#scope.machine.semantics)) return undefined;
        const hint = suggestFrom(() => ids)(statement.id);
        throw new CodeFault(statement.at, `no \`send\` has the name ${quote(statement.id)}.${hint}`);
      }
      case "raise":
        return { ...statement, data: bindAll(statement.data) };
      case "if": {
        const condition = this.condition(statement.condition);
        return {
          ...statement,
          condition,
          then: this.statements(statement.then),
          otherwise: this.statements(statement.otherwise),
        };
      }
      case "try": {
        this.#requireTgModel("try", statement);
        const body = this.statements(statement.body);
        const wasInCatch = this.#isInCatch;
        this.#isInCatch = true;
        const handler = this.statements(statement.handler);
        this.#isInCatch = wasInCatch;
        return { ...statement, body, handler };
      }
      case "fail":
        if (statement.message === undefined && !this.#isInCatch)
          throw new CodeFault(statement.at, "outside `catch`, `fail` needs a text in quotes.");
        return statement;
      case "enter":
        return this.#entering(statement);
      default:
        return statement;
    }
  }

  #entering(statement: Extract<Statement, { op: "enter" }>): Statement | undefined {
    this.#requireTgModel("enter", statement);
    const { op } = statement.target;
    const target =
      op === "==" || op === "in" ? this.condition(statement.target) : this.#stateTest([], statement.target);
    if (target.op !== "state" && !this.#scope.children) return undefined;
    if (target.op !== "state") throw new CodeFault(target.at, "write `enter STATE` or `enter PART=STATE`.");
    if (this.#requirePart(target.part).machine.semantics !== "tg-model")
      throw new CodeFault(target.at, "only a part with the semantics tg-model can be put into a state.");
    return { ...statement, target };
  }

  #requireTgModel(word: string, { at }: Span): void {
    if (this.#scope.machine.semantics !== "tg-model")
      throw new CodeFault(at, `\`${word}\` needs the semantics tg-model.`);
  }

  #started({ operands: [written], at, end }: Operation): Expression {
    this.#requireTgModel("started", { at });
    const part = written?.op === "name" ? written.names : [];
    if (part.length > 0 && !this.#scope.children) return { op: "opaque", cause: NAMES_A_PART_BELOW, at, end };
    this.#requirePart(part, at);
    return { op: "variable", part, variable: STARTED, at, end };
  }

  #target(written: Name): VariableLeaf | undefined {
    const name = written.names.join(".");
    const target = this.#variable(written);
    if (target?.variable.external)
      throw new CodeFault(written.at, `${quote(name)} is external, so only the world sets it.`);
    if (target?.variable.computed !== undefined)
      throw new CodeFault(written.at, `${quote(name)} is computed, so no statement sets it.`);
    if (target && this.#requirePart(target.part).machine.delays.has(target.variable.name))
      throw new CodeFault(written.at, `${quote(name)} is a delay, so no statement sets it.`);
    if (this.#locals.has(name))
      throw new CodeFault(written.at, `${quote(name)} comes from \`let\`, and cannot be set again.`);
    if (!target && this.#scope.children) throw this.#unknownName(written, false);
    return target;
  }

  #expression(expression: Expression, wanted?: ValueKind, mayBeNull = false): Expression {
    const bound = this.#bound(expression, wanted === "boolean");
    checkKind(bound, wanted, mayBeNull);
    return bound;
  }

  #bound(expression: Expression, isCondition: boolean): Expression {
    if (expression.op === "name") return this.#name(expression, isCondition);
    if (expression.op === "started") return this.#started(expression);
    if (expression.op === "local" && isOutcome(expression.name)) {
      this.#requireTgModel(expression.name, expression);
      if (!this.#setting.isAction)
        throw new CodeFault(expression.at, `only an action's statements have \`${expression.name}\`.`);
    }
    const state = isCondition ? this.#ownState(expression) : undefined;
    if (state || !("operands" in expression)) return state ?? expression;
    const { op, operands } = expression;
    const [first, second] = operands as [Expression, Expression];
    if (op === "in") return this.#stateTest([], first, expression);
    if (op === "if")
      return {
        ...expression,
        operands: [this.condition(first), ...operands.slice(1).map((each) => this.#expression(each))],
      };
    if (op !== "==" && op !== "!=")
      return { ...expression, operands: operands.map((each) => this.#expression(each, operandKind(expression))) };
    const part = this.#partNamedBy(first);
    if (part) {
      const test = this.#stateTest(part, second, expression);
      return op === "==" ? test : { ...expression, op: "not", operands: [test] };
    }
    // In `PART=STATE` with a slip in PART, the left side is the one to report.
    const left =
      first.op === "name"
        ? this.#name(first, false, second.op === "name" && !second.isQuoted)
        : this.#expression(first);
    const right = this.#expression(second);
    checkKind(right, kindOf(left), true);
    // Code that was translated from another language may well test for more than its variable lists.
    if (!this.#setting.events || this.#scope.machine.semantics === "bundle") checkListed([left, right]);
    return { ...expression, operands: [left, right] };
  }

  /** The names that an expression spells. `half-open` and `2` may be states, though they read as a sum and a number. */
  #namesIn(expression: Expression): string[] | undefined {
    if (expression.op === "name") return expression.names;
    if (expression.op === "literal" && typeof expression.value === "string") return [expression.value];
    if (expression.op !== "literal" && !isArithmetic(expression.op)) return undefined;
    const text = this.#text.slice(expression.at, expression.end);
    return /[\s"'()]/.test(text) ? undefined : text.split(".");
  }

  #partAt(path: readonly string[]): Scope | undefined {
    return path.reduce<Scope | undefined>((above, name) => above?.children?.get(name), this.#scope);
  }

  #requirePart(path: readonly string[], at?: number): Scope {
    let part = this.#scope;
    for (const name of path) {
      const { children } = part;
      const child = children?.get(name);
      if (!child) {
        const hint = suggestFrom(() => children?.keys() ?? [])(name) || " Paths start below the part that is asked.";
        throw new CodeFault(at, `there is no part ${quote(path.join("."))}.${hint}`);
      }
      part = child;
    }
    return part;
  }

  /** The path of the part that the left side of a comparison names, unless it names a value. */
  #partNamedBy(expression: Expression): string[] | undefined {
    const path = this.#namesIn(expression)?.filter(Boolean);
    if (!path || !this.#partAt(path)) return undefined;
    return expression.op === "name" && !expression.isQuoted && this.#value(expression) ? undefined : path;
  }

  #ownState(expression: Expression): Expression | undefined {
    const names = this.#namesIn(expression);
    const { at, end } = expression;
    const state = names && findState(this.#scope.machine.states, names, "the part", at);
    return state && { op: "state", part: [], state, at, end };
  }

  #stateTest(part: string[], written: Expression, { at, end }: Span = written): Expression {
    const { states } = this.#requirePart(part).machine;
    const owner = part.length > 0 ? quote(part.join(".")) : "the part";
    const names = this.#namesIn(written);
    if (!names) throw new CodeFault(written.at, `${owner} is a part, so a state must follow.`);
    const state = findState(states, names, owner, written.at);
    if (state) return { op: "state", part, state, at, end };
    const name = names.join(".");
    throw new CodeFault(
      written.at,
      `${owner} has no state ${quote(name)}.${suggestFrom(() => states.map(shownName))(name)}`,
    );
  }

  #name(written: Name, isCondition: boolean, mayBePart = false): Expression {
    const { names, isQuoted, at, end } = written;
    const name = names.join(".");
    if (isQuoted && !isCondition && !mayBePart) return { op: "literal", value: name, at, end };
    const value = isQuoted ? undefined : this.#value(written);
    const literal = isQuoted ? undefined : LITERALS.get(name.toLowerCase());
    if (value) return value;
    // SCXML and XState name a guard by its text, which may be `true`, and their readers put a state's name in quotes.
    const isTranslated = this.#setting.events && ["scxml", "xstate"].includes(this.#scope.machine.semantics);
    if (literal !== undefined && (!isCondition || isTranslated)) return { op: "literal", value: literal, at, end };
    const found = mayBePart ? undefined : (this.#ownState(written) ?? this.#guard(written));
    if (found) return found;
    if (literal !== undefined || (isQuoted && !isCondition))
      return { op: "literal", value: isQuoted ? name : (literal ?? null), at, end };
    if (!this.#scope.children) return { op: "opaque", cause: NAMES_A_PART_BELOW, at, end };
    throw this.#unknownName(written, isCondition, mayBePart);
  }

  /** A name of `let`, a variable, or the event's data. */
  #value(written: Name): Expression | undefined {
    const { names, at, end } = written;
    const name = names.join(".");
    if (this.#locals.has(name)) return { op: "local", name, kind: this.#locals.get(name), at, end };
    const isData = names[0] === "event" && this.#setting.events && !this.#scope.children?.has("event");
    if (written.staged !== undefined) this.#requireTgModel("event(…)", written);
    if (isData || (written.staged !== undefined && this.#setting.events)) return this.#field(written);
    const leaf = this.#variable(written);
    if (leaf?.variable.computed === undefined) return leaf;
    const owner = this.#requirePart(leaf.part);
    return this.#formulas.inPlaceOf(leaf, owner, ({ text, tree }) =>
      new Binder(owner, text, { formulas: this.#formulas }).value(tree, declaredKind(leaf.variable)),
    );
  }

  /** A variable's own name may have dots, so each place where the part's path could end is tried. */
  #variable({ names, at, end }: Name): VariableLeaf | undefined {
    let scope: Scope | undefined = this.#scope;
    for (let depth = 0; scope && depth < names.length; scope = scope.children?.get(names[depth++] as string)) {
      const variable = scope.machine.variables.get(names.slice(depth).join("."));
      if (variable) return { op: "variable", part: names.slice(0, depth), variable, at, end };
    }
    return undefined;
  }

  #field({ names, staged, at, end }: Name): FieldLeaf {
    const name = names.slice(1).join(".");
    const { events: declared } = this.#scope.machine;
    const events = staged !== undefined ? [staged] : this.#setting.events === "any" ? undefined : this.#setting.events;
    const candidates = events?.map((event) => declared.get(event)) ?? [...declared.values()];
    const listed = candidates.flatMap((event) => event?.fields ?? []);
    const bare = candidates.flatMap((event) => (event && declaredKind(event) ? event : []));
    const fitting = name === "" ? bare : listed.filter((field) => field.name === name);
    // As with events and guards, a use implies the field, unless the model lists them.
    if (fitting.length === 0 && listed.length + bare.length > 0) {
      const hint = suggestFrom(() => listed.map((field) => field.name))(name);
      const cause =
        name === ""
          ? "the event's data has fields. Write event.FIELD."
          : `the event has no field ${quote(name)}.${hint}`;
      throw new CodeFault(at, cause);
    }
    const kinds = new Set(fitting.map(declaredKind));
    return { op: "field", name, kind: kinds.size === 1 ? [...kinds][0] : undefined, events, staged, at, end };
  }

  #guard({ names, at, end }: Name): Expression | undefined {
    const name = names.join(".");
    const guard = this.#scope.machine.guards.get(name);
    if (!guard) return undefined;
    const { guards } = this.#setting;
    if (guards === "all" || (guards === "free" && !guard.condition)) return { op: "guard", name, at, end };
    throw new CodeFault(at, `${quote(name)} is a guard, which cannot be named here. Write its condition instead.`);
  }

  #unknownName({ names, at }: Name, isCondition: boolean, mayBePart = false): CodeFault {
    const name = names.join(".");
    if (this.#partAt(names)) return new CodeFault(at, `${quote(name)} is a part. Write PART=STATE.`);
    if (names[0] === "event") return new CodeFault(at, "no event is at hand between two steps.");
    let depth = 0;
    while (depth < names.length - 1 && this.#partAt(names.slice(0, depth + 1))) depth++;
    const { machine, children = new Map() } = this.#partAt(names.slice(0, depth)) as Scope;
    const rest = names.slice(depth).join(".");
    const variables = [...machine.variables.keys(), ...(depth === 0 ? this.#locals.keys() : [])];
    const states = isCondition && depth === 0 ? machine.states.map(shownName) : [];
    const guards = isCondition && depth === 0 && this.#setting.guards ? machine.guards.keys() : [];
    const hint = suggestFrom(() => [...variables, ...states, ...guards])(rest);
    const partHint = suggestFrom(() => children.keys())(names[depth] ?? "");
    if (!hint && (mayBePart || (partHint && depth < names.length - 1))) {
      const path = mayBePart ? name : names.slice(0, depth + 1).join(".");
      const what = mayBePart && variables.length > 0 ? "part or variable" : "part";
      return new CodeFault(
        at,
        `there is no ${what} ${quote(path)}.${partHint || " Paths start below the part that is asked."}`,
      );
    }
    const owner = depth > 0 ? quote(names.slice(0, depth).join(".")) : "the part";
    const what = states.length === 0 ? "variable" : variables.length === 0 ? "state" : "state or variable";
    return new CodeFault(at, `${owner} has no ${what} ${quote(rest)}.${hint}`);
  }
}
