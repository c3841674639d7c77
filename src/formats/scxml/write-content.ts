import type { Arguments, Expression, FieldLeaf } from "../../model/code/tree.ts";
import type { Losses } from "../losses.ts";
import { asIdentifier, DataNames } from "../statechart/data-names.ts";
import {
  isBareRaise,
  type PlainAction,
  type PlainChart,
  type PlainState,
  type PlainStatement,
} from "../statechart/plain-chart.ts";
import { type Dialect, type Leaf, membersOf, printEcmascript, printLiteral } from "../statechart/print-ecmascript.ts";
import type { XmlElement } from "../text/write-xml.ts";

interface Spelling {
  idOf(state: PlainState): string;
  /** An element with attributes that hold the model's names. One of them is its `event`, if it has any. */
  element(
    name: string,
    event: string | undefined,
    attributes: Record<string, string | undefined>,
    content?: XmlElement[],
  ): XmlElement;
}

/** A chart's data, conditions and executable content, in SCXML's data model for ECMAScript. */
export class ContentWriter implements Dialect {
  readonly #chart: PlainChart;
  readonly #spelling: Spelling;
  readonly #losses: Losses;
  readonly #names: DataNames;
  readonly #locals = new Set<string>();

  constructor(chart: PlainChart, spelling: Spelling, losses: Losses) {
    this.#chart = chart;
    this.#spelling = spelling;
    this.#losses = losses;
    this.#names = new DataNames(chart.variables, { areGlobal: true, taken: ["In"] }, losses);
  }

  /** SCXML has no local names, so each `let` that has been written is data too. */
  datamodel(): XmlElement[] {
    const variables = membersOf(
      this.#chart.variables.map(({ leaf, value }) => [this.#names.variable(leaf), printLiteral(value)]),
    );
    const content = [...variables, ...[...this.#locals].map((id) => [id, "null"] as const)].map(([id, text]) => ({
      name: "data",
      attributes: { id, expr: asExpr(text) },
    }));
    return content.length > 0 ? [{ name: "datamodel", content }] : [];
  }

  expression(expression: Expression): string {
    return printEcmascript(expression, this);
  }

  leaf(leaf: Leaf): string {
    switch (leaf.op) {
      case "variable":
        return this.#names.variable(leaf).join(".");
      case "field":
        return ["_event.data", ...this.#fieldPath(leaf.name)].join(".");
      case "state":
        return `In(${printLiteral(this.#spelling.idOf(this.#chart.stateOf(leaf)))})`;
      case "fail":
        return `(function () { ${throwing(leaf.message)} })()`;
      default:
        return this.#names.loose(leaf.op, leaf.name);
    }
  }

  holders({ name, events }: FieldLeaf): string[] {
    const path = this.#fieldPath(name);
    // There is no event before the first.
    return [
      ...(events ? [] : ["_event"]),
      ...path.map((_, depth) => ["_event.data", ...path.slice(0, depth)].join(".")),
    ];
  }

  /** An action's name is a `log`, which every SCXML runtime can run. */
  actions(actions: readonly PlainAction[]): XmlElement[] {
    return actions.flatMap(({ name, statements }) => [
      ...(name === undefined ? [] : [this.#spelling.element("log", undefined, { label: name })]),
      ...this.#block(statements),
    ]);
  }

  #block(statements: readonly PlainStatement[]): XmlElement[] {
    return statements.map((statement) => this.#statement(statement));
  }

  #statement(statement: PlainStatement): XmlElement {
    switch (statement.op) {
      case "assign":
        return this.#assign(this.leaf(statement.target), statement.value);
      case "let": {
        const location = this.#names.loose("local", statement.name);
        this.#locals.add(location);
        return this.#assign(location, statement.value);
      }
      case "raise":
      case "send": {
        const { op, event, data, later } = statement;
        if (isBareRaise(statement)) return this.#spelling.element("raise", event, {});
        return this.#spelling.element(
          "send",
          event,
          {
            target: op === "raise" ? "#_internal" : undefined,
            delay: later && `${later.milliseconds}ms`,
            id: later?.id,
          },
          this.#payload(data),
        );
      }
      case "cancel":
        return this.#spelling.element("cancel", undefined, { sendid: statement.id });
      case "if":
        return {
          name: "if",
          attributes: { cond: this.expression(statement.condition) },
          content: this.#branches(statement),
        };
      case "fail":
        return { name: "script", content: throwing(statement.message) };
    }
  }

  #assign(location: string, value: Expression): XmlElement {
    return { name: "assign", attributes: { location, expr: this.expression(value) } };
  }

  #branches({ then, otherwise }: Extract<PlainStatement, { op: "if" }>): XmlElement[] {
    const [next] = otherwise;
    if (!next) return this.#block(then);
    if (next.op !== "if" || otherwise.length > 1)
      return [...this.#block(then), { name: "else" }, ...this.#block(otherwise)];
    return [
      ...this.#block(then),
      { name: "elseif", attributes: { cond: this.expression(next.condition) } },
      ...this.#branches(next),
    ];
  }

  #payload(data: Arguments): XmlElement[] {
    const whole = data.find(([field]) => field === "");
    if (whole) return [{ name: "content", attributes: { expr: this.expression(whole[1]) } }];
    const members = membersOf(data.map(([field, value]) => [this.#fieldPath(field), this.expression(value)]));
    return members.map(([name, text]) => ({ name: "param", attributes: { name, expr: asExpr(text) } }));
  }

  #fieldPath(field: string): string[] {
    const path = field === "" ? [] : field.split(".").map(asIdentifier);
    if (path.join(".") !== field) this.#losses.add("These fields of events are renamed", field);
    return path;
  }
}

function throwing(message: string): string {
  return `throw new Error(${printLiteral(message)});`;
}

/** Some engines would take an object without brackets for a block. */
function asExpr(text: string): string {
  return text.startsWith("{") ? `(${text})` : text;
}
