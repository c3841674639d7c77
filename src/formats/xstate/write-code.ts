import { type Arguments, type Expression, nodesOf } from "../../model/code/tree.ts";
import type { Losses } from "../losses.ts";
import { asIdentifier, DataNames } from "../statechart/data-names.ts";
import { type PlainChart, type PlainStatement, plainStatementsIn, type StateLeaf } from "../statechart/plain-chart.ts";
import {
  type Dialect,
  type Leaf,
  membersOf,
  printEcmascript,
  printLiteral,
  printObject,
} from "../statechart/print-ecmascript.ts";
import { IMPORTS } from "./print-module.ts";

/** A call of one of XState's functions that make an action. */
export interface ActionCall {
  creator: "assign" | "raise" | "sendTo" | "cancel" | "enqueueActions";
  /** Each as source text. */
  arguments: string[];
  options?: { delay: number; id?: string };
}

const PARAMETERS = ["context", "event", "enqueue", "check"] as const;

const PARAMETER_OF: Partial<Record<Expression["op"], (typeof PARAMETERS)[number]>> = {
  variable: "context",
  field: "event",
  state: "check",
  guard: "check",
};

function parametersOf(expressions: readonly Expression[]): Set<string> {
  return new Set(expressions.flatMap(nodesOf).flatMap(({ op }) => PARAMETER_OF[op] ?? []));
}

function arrow(parameters: ReadonlySet<string>, body: string): string {
  const used = PARAMETERS.filter((name) => parameters.has(name));
  return `(${used.length > 0 ? `{ ${used.join(", ")} }` : ""}) => ${body}`;
}

function computedIn(statement: PlainStatement): Expression[] {
  if ("data" in statement) return statement.data.map(([, value]) => value);
  return statement.op === "fail" || statement.op === "cancel"
    ? []
    : [statement.op === "if" ? statement.condition : statement.value];
}

/** Whether only a function that is handed `check` can compute it. */
export function needsCheck(expression: Expression): boolean {
  return parametersOf([expression]).has("check");
}

export function printCall({ creator, arguments: given, options }: ActionCall): string {
  const members = Object.entries(options ?? {}).flatMap(([key, value]): [string, string][] =>
    value === undefined ? [] : [[key, printLiteral(value)]],
  );
  return `${creator}(${[...given, ...(options ? [printObject(members)] : [])].join(", ")})`;
}

/** A chart's data and code as XState 5 takes them: a `context`, and the source of functions. */
export class CodeWriter implements Dialect {
  readonly #chart: PlainChart;
  readonly #idOf: (leaf: StateLeaf) => string;
  readonly #losses: Losses;
  readonly #names: DataNames;

  /** `idOf` gives what `stateIn` takes. */
  constructor(chart: PlainChart, idOf: (leaf: StateLeaf) => string, losses: Losses) {
    this.#chart = chart;
    this.#idOf = idOf;
    this.#losses = losses;
    this.#names = new DataNames(chart.variables, { areGlobal: false, taken: [...PARAMETERS, ...IMPORTS] }, losses);
  }

  context(): Record<string, unknown> | undefined {
    const context = Object.create(null);
    for (const { leaf, value } of this.#chart.variables) {
      const path = this.#names.variable(leaf);
      let holder = context;
      for (const key of path.slice(0, -1)) holder = holder[key] ??= Object.create(null);
      holder[path.at(-1) as string] = value;
    }
    return this.#chart.variables.length > 0 ? context : undefined;
  }

  /** For a condition that needs no `check`. */
  guard(condition: Expression): string {
    return arrow(parametersOf([condition]), this.#print(condition));
  }

  /** The actions that do what these statements do, in order. */
  actions(statements: readonly PlainStatement[]): ActionCall[] {
    const calls: ActionCall[] = [];
    for (const [index, statement] of statements.entries()) {
      // A name of `let` lasts only as long as its function.
      if (statement.op === "let") return [...calls, this.#collected(statements.slice(index))];
      const call = computedIn(statement).some(needsCheck) ? undefined : this.#call(statement);
      calls.push(call ?? this.#collected([statement]));
    }
    return calls;
  }

  leaf(leaf: Leaf): string {
    switch (leaf.op) {
      case "variable":
        return ["context", ...this.#names.variable(leaf)].join(".");
      case "field":
        return ["event", ...this.#fieldPath(leaf.name)].join(".");
      case "state":
        return `check(stateIn(${printLiteral(this.#idOf(leaf))}))`;
      case "guard":
        return `check(${printLiteral(leaf.name)})`;
      case "fail":
        this.#losses.add("A condition that fails will be false, and raise no error", leaf.message);
        return "false";
      case "local":
        return this.#names.loose("local", leaf.name);
    }
  }

  holders({ name }: Extract<Leaf, { op: "field" }>): string[] {
    const path = this.#fieldPath(name);
    return path.slice(1).map((_, depth) => ["event", ...path.slice(0, depth + 1)].join("."));
  }

  #print(expression: Expression): string {
    return printEcmascript(expression, this);
  }

  /** The parameters of a function inside `enqueueActions` or outside, which is never handed `check` itself. */
  #function(expressions: readonly Expression[], body: string, ...more: string[]): string {
    const parameters = new Set([...parametersOf(expressions), ...more]);
    parameters.delete("check");
    return arrow(parameters, body);
  }

  #call(statement: PlainStatement): ActionCall | undefined {
    if (statement.op === "assign") {
      const path = this.#names.variable(statement.target);
      // `assign` replaces a whole member of the context, so what else that holds is copied.
      const changed = path.reduceRight(
        (inner, key, depth) =>
          `{ ${depth > 0 ? `...context.${path.slice(0, depth).join(".")}, ` : ""}${key}: ${inner} }`,
        this.#print(statement.value),
      );
      const read = path.length > 1 ? [statement.target, statement.value] : [statement.value];
      return { creator: "assign", arguments: [this.#function(read, `(${changed})`)] };
    }
    if (statement.op === "cancel") return { creator: "cancel", arguments: [printLiteral(statement.id)] };
    if (statement.op !== "raise" && statement.op !== "send") return undefined;
    const object = this.#event(statement.event, statement.data);
    const event = statement.data.length > 0 ? this.#function(computedIn(statement), `(${object})`) : object;
    const { later } = statement;
    if (later) return { creator: "raise", arguments: [event], options: { delay: later.milliseconds, id: later.id } };
    return statement.op === "raise"
      ? { creator: "raise", arguments: [event] }
      : { creator: "sendTo", arguments: ["({ self }) => self", event] };
  }

  #event(type: string, data: Arguments): string {
    const fields = membersOf(data.map(([field, value]) => [this.#fieldPath(field), this.#print(value)]));
    return printObject([["type", printLiteral(type)], ...fields]);
  }

  #collected(statements: readonly PlainStatement[]): ActionCall {
    const parameters = new Set<string>();
    const { text } = this.#block(statements, false, parameters);
    if (plainStatementsIn(statements).some(({ op }) => op !== "fail" && op !== "if" && op !== "let"))
      parameters.add("enqueue");
    return { creator: "enqueueActions", arguments: [arrow(parameters, text)] };
  }

  /**
   * What is enqueued runs only after the function, whose `context` and `check` so do not see it. Where they would have to,
   * the statements go into a function of their own, which is enqueued too.
   */
  #block(
    statements: readonly PlainStatement[],
    wasStale: boolean,
    parameters: Set<string>,
  ): { text: string; isStale: boolean } {
    const lines: string[] = [];
    let isStale = wasStale;
    for (const [index, statement] of statements.entries()) {
      const needed = parametersOf(computedIn(statement));
      const call = this.#call(statement);
      if (isStale && (statement.op === "fail" || (!call && needed.has("context")))) {
        const deferred = statement.op === "let" ? statements.slice(index) : [statement];
        lines.push(`enqueue(${printCall(this.#collected(deferred))});`);
        if (statement.op === "let") break;
        continue;
      }
      for (const name of needed) if (!call || name === "check") parameters.add(name);
      if (call) lines.push(`enqueue.${printCall(call)};`);
      else if (statement.op === "let")
        lines.push(`const ${this.#names.loose("local", statement.name)} = ${this.#print(statement.value)};`);
      else if (statement.op === "fail") lines.push(`throw new Error(${printLiteral(statement.message)});`);
      else if (statement.op === "if") {
        const then = this.#block(statement.then, isStale, parameters);
        const otherwise = this.#block(statement.otherwise, isStale, parameters);
        lines.push(
          `if (${this.#print(statement.condition)}) ${then.text}${statement.otherwise.length > 0 ? ` else ${otherwise.text}` : ""}`,
        );
        isStale = then.isStale || otherwise.isStale;
      }
      isStale ||= statement.op === "assign";
    }
    return { text: `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`, isStale };
  }

  /** Data without fields is the event's `data`. `type` holds its name. */
  #fieldPath(field: string): string[] {
    const path =
      field === ""
        ? ["data"]
        : field
            .replace(/^type(?=\.|$)/, "type_")
            .split(".")
            .map(asIdentifier);
    if (field !== "" && path.join(".") !== field) this.#losses.add("These fields of events are renamed", field);
    return path;
  }
}
