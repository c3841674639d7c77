import type { PartCode } from "../../model/code/bind-code.ts";
import { printExpression } from "../../model/code/print.ts";
import { type Arguments, type Expression, joined, nodesOf, STARTED, type Statement } from "../../model/code/tree.ts";
import { required, withAncestors } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Guard } from "../../model/machine.ts";
import type { Losses } from "../losses.ts";
import { type ModelPart, partAt, setsUnwrittenPart } from "../model-part.ts";
import type { PlainStatement } from "./plain-chart.ts";
import type { PlainTimers } from "./plain-timers.ts";
import type { Renaming } from "./service-events.ts";

export const UNREAD_CODE = "Code that cannot be read, or that names a part which is not written, is left out";

interface Setting {
  action: string;
  renaming: Renaming;
  /** By its name in the model, each `let` that is written. */
  locals: Map<string, string>;
}

/** One part's code, as it stands in a chart of several: paths start at the top, and computed guards are spelled out. */
export class PlainCode {
  readonly #part: ModelPart;
  readonly #path: readonly string[];
  readonly #code: PartCode;
  readonly #newLocal: (wanted: string) => string;
  readonly #losses: Losses;
  readonly timers: PlainTimers;
  /** An action is written wherever it is used, and its `let` keeps one name. */
  readonly #localNames = new Map<Statement, string>();

  constructor(
    part: ModelPart,
    path: readonly string[],
    code: PartCode,
    newLocal: (wanted: string) => string,
    timers: PlainTimers,
    losses: Losses,
  ) {
    this.timers = timers;
    this.#part = part;
    this.#path = path;
    this.#code = code;
    this.#newLocal = newLocal;
    this.#losses = losses;
  }

  /** Nothing if the guard is only a name, or cannot be computed. */
  condition(guard: Guard, renaming: Renaming): Expression | undefined {
    const bound = this.#code.conditions.get(guard);
    const condition = bound && this.#known(bound, { action: guard.name, renaming, locals: new Map() });
    if (!condition && (bound || guard.unread))
      this.#losses.add(
        "A guard that cannot be read, or that names a part which is not written, is only a name",
        guard.name,
      );
    return condition;
  }

  statements(action: FlowNode, renaming: Renaming): PlainStatement[] {
    if (setsUnwrittenPart(this.#part, this.#code, action)) this.#losses.add(UNREAD_CODE, action.name);
    return this.#block(this.#code.programs.get(action) ?? [], { action: action.name, renaming, locals: new Map() });
  }

  #block(statements: readonly Statement[], outer: Setting): PlainStatement[] {
    const setting = statements.some(({ op }) => op === "let") ? { ...outer, locals: new Map(outer.locals) } : outer;
    const plain = statements.flatMap((statement) => this.#statement(statement, setting));
    // What only served a send to another part is of no use without it.
    return plain.slice(0, plain.findLastIndex(({ op }) => op !== "let") + 1);
  }

  #statement(statement: Statement, setting: Setting): PlainStatement | PlainStatement[] {
    const { action, renaming, locals } = setting;
    const leaveOut = (sentence = UNREAD_CODE): [] => {
      this.#losses.add(sentence, action);
      return [];
    };
    const known = (data: Arguments): Arguments =>
      data.flatMap(([field, given]): Arguments => {
        const value = this.#known(given, setting);
        return value ? [[field, value]] : leaveOut();
      });
    switch (statement.op) {
      case "assign": {
        const target = this.#known(statement.target, setting);
        const value = this.#known(statement.value, setting);
        return target?.op === "variable" && value ? { op: "assign", target, value } : leaveOut();
      }
      case "let": {
        const value = this.#known(statement.value, setting);
        if (!value) return [];
        if (!this.#localNames.has(statement)) this.#localNames.set(statement, this.#newLocal(statement.name));
        locals.set(statement.name, required(this.#localNames, statement));
        return { op: "let", name: required(locals, statement.name), value };
      }
      case "raise":
        return { op: "raise", event: renaming.event(statement.event), data: known(statement.data) };
      case "send": {
        // `findOtherContent` names these.
        if (!statement.isDirect || statement.part.length > 0) return [];
        const later = statement.later && this.timers.later(statement.later);
        if (statement.later && !later) return [];
        const data = known(statement.fullData ?? statement.data);
        return { op: "send", event: renaming.event(statement.kind), data, later };
      }
      case "if": {
        const then = this.#block(statement.then, setting);
        const otherwise = this.#block(statement.otherwise, setting);
        if (then.length + otherwise.length === 0) return [];
        const condition = this.#known(statement.condition, setting);
        if (!condition) return leaveOut();
        if (then.length > 0) return { op: "if", condition, then, otherwise };
        return { op: "if", condition: { op: "not", operands: [condition] }, then: otherwise, otherwise: [] };
      }
      case "fail":
        return statement.message === undefined ? leaveOut() : { op: "fail", message: statement.message };
      case "try":
        leaveOut("What an action does when its code fails is left out");
        return this.#block(statement.body, setting);
      case "cancel":
        return { op: "cancel", id: this.timers.id(statement.id) };
      case "enter":
        return leaveOut("A statement that puts a part into a state is left out");
      case "at-rest":
        return this.#block(statement.body, setting);
      case "while":
        return this.#block(statement.body, setting).length > 0
          ? leaveOut("What an action can send many times is sent at most once")
          : [];
      case "opaque":
        return leaveOut();
    }
  }

  /** Nothing if it depends on what cannot be read. */
  #known(expression: Expression, setting: Setting): Expression | undefined {
    const plain = this.#expression(expression, setting);
    return nodesOf(plain).some(({ op }) => op === "opaque") ? undefined : plain;
  }

  #expression(expression: Expression, setting: Setting): Expression {
    switch (expression.op) {
      case "variable":
        if (expression.variable === STARTED) return { op: "opaque", cause: printExpression(expression) };
        return { ...expression, part: [...this.#path, ...expression.part] };
      case "state": {
        const { state } = expression;
        const part = [...this.#path, ...expression.part];
        const { states, semantics } = partAt(this.#part, expression.part).machine;
        // tg-model's nesting is not written, so the states that are drawn inside this one are tested too.
        const tested = semantics === "tg-model" ? states.filter((each) => withAncestors([each]).has(state)) : [state];
        return joined(
          "or",
          tested.map((each) => ({ op: "state", part, state: each })),
        );
      }
      case "field":
        if (expression.staged !== undefined) return { op: "opaque", cause: printExpression(expression) };
        return { ...expression, name: setting.renaming.field(expression.name) };
      case "local": {
        const name = setting.locals.get(expression.name);
        return name === undefined ? { op: "opaque", cause: printExpression(expression) } : { ...expression, name };
      }
      case "guard": {
        const guard = this.#part.machine.guards.get(expression.name);
        return (guard && this.condition(guard, setting.renaming)) ?? expression;
      }
      default:
        if (!("operands" in expression)) return expression;
        return { ...expression, operands: expression.operands.map((each) => this.#expression(each, setting)) };
    }
  }
}
