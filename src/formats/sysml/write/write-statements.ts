import { kindOf } from "../../../model/code/kinds.ts";
import { printStatement } from "../../../model/code/print.ts";
import {
  type Arguments,
  type Expression,
  type FieldLeaf,
  type Send,
  type Statement,
  statementsIn,
} from "../../../model/code/tree.ts";
import { quote } from "../../../model/diagnostic.ts";
import type { FlowNode } from "../../../model/flow-graph.ts";
import { setsUnwrittenPart } from "../../model-part.ts";
import { annotate, type Definition, itemOf, lose, type Parameter } from "./declarations.ts";
import { addComment, addStatementOf, type Element, freeName, joinWords, newMember, type Word } from "./element.ts";
import { spellName } from "./spell-text.ts";
import { fieldOf, typing } from "./write-data.ts";
import { leafTerm, negation, type Term, writeExpression } from "./write-expression.ts";
import { referToPart, referToPort } from "./write-parts.ts";

/** The statements of one pair of braces, and the names of `let` that hold there. */
interface Block {
  scope: Element;
  locals: Map<string, Term | undefined>;
  hasSteps: boolean;
}

/** Writes what an action does into its declaration. `machine` is the state that takes what it raises. */
export function writeProgram(
  definition: Definition,
  node: FlowNode,
  action: Element,
  machine: Element | undefined,
): void {
  const { part, code } = definition;
  const declared = action.body;
  action.body = [];
  const writer = new ProgramWriter(definition, node, action, machine);
  writer.block(code.programs.get(node) ?? [], action, new Map());
  action.body = [...declared, ...writer.declarations, ...action.body];
  definition.parameters.set(node, [...writer.parameters.values()]);
  if (setsUnwrittenPart(part, code, node)) lose(definition, "unread", node.name);
}

class ProgramWriter {
  /** These stand ahead of the steps, since `then` follows whatever stands just before it. */
  readonly declarations: Element[] = [];
  /** By field, the parameters that hand it the event's data. */
  readonly parameters = new Map<string, Parameter>();
  readonly #definition: Definition;
  readonly #node: FlowNode;
  readonly #action: Element;
  readonly #machine: Element | undefined;

  constructor(definition: Definition, node: FlowNode, action: Element, machine: Element | undefined) {
    this.#definition = definition;
    this.#node = node;
    this.#action = action;
    this.#machine = machine;
  }

  block(statements: readonly Statement[], scope: Element, outer: Block["locals"]): void {
    const block: Block = {
      scope,
      locals: statements.some(({ op }) => op === "let" || op === "at-rest") ? new Map(outer) : outer,
      hasSteps: false,
    };
    // SysML delivers no item before the transition has ended.
    const flat = statements.flatMap((statement) => (statement.op === "at-rest" ? statement.body : statement));
    const lastAssign = flat.findLastIndex((statement) => statementsIn([statement]).some(({ op }) => op === "assign"));
    for (const [index, statement] of flat.entries()) {
      const isSteadyGuard = statement.op === "let" && statement.value.op === "guard" && index > lastAssign;
      if (isSteadyGuard) block.locals.set(statement.name, this.#term(statement.value, block));
      else if (!this.#write(statement, block)) {
        addComment(scope, `Left out: ${printStatement(statement)}`);
        lose(this.#definition, "unread", this.#node.name);
      }
    }
  }

  /** Returns false if SysML cannot say it. */
  #write(statement: Statement, block: Block): boolean {
    switch (statement.op) {
      case "assign":
        return this.#assign(this.#term(statement.target, block), this.#term(statement.value, block), block);
      case "let": {
        const value = this.#term(statement.value, block);
        const local = value && leafTerm(this.#declare("attribute", statement.name, statement.value));
        block.locals.set(statement.name, local);
        return this.#assign(local, value, block);
      }
      case "raise":
        lose(this.#definition, "raises", this.#node.name);
        return this.#send(statement.event, statement.data, [this.#toSelf()], block);
      case "cancel":
        return this.#onlyMetadata(statement, block);
      case "send": {
        if (statement.later) return this.#onlyMetadata(statement, block);
        const routes = this.#routesOf(statement);
        if (routes) return this.#send(statement.kind, statement.data, routes, block);
        addComment(block.scope, `Sends ${quote(statement.kind)} from the part ${quote(statement.part.join("."))}.`);
        lose(this.#definition, "cut-off", this.#node.name);
        return true;
      }
      case "if":
        return this.#branch(statement, block);
      case "fail":
        return this.#onlyMetadata({ op: "fail", message: statement.message ?? "again" }, block);
      case "while":
        addComment(block.scope, "What it may send, it can send more than once.");
        lose(this.#definition, "unknown-sends", this.#node.name);
        return true;
      case "opaque": {
        const unknown = this.#node.action?.unknown_sends;
        addComment(
          block.scope,
          unknown === undefined ? "It runs code that cannot be read." : `It may send more: ${unknown}`,
        );
        lose(this.#definition, unknown === undefined ? "unread" : "unknown-sends", this.#node.name);
        return true;
      }
      case "at-rest":
      case "try":
      case "enter":
        return false;
    }
  }

  #onlyMetadata(statement: Statement, block: Block): true {
    annotate(this.#definition.package, this.#step(block, ["action"]), "Runs", {
      statements: printStatement(statement),
    });
    if (statement.op !== "fail") lose(this.#definition, "delayed-send", this.#node.name);
    return true;
  }

  #step(block: Block, words: Word[]): Element {
    const step = addStatementOf(block.scope, [block.hasSteps ? "then " : "", ...words]);
    block.hasSteps = true;
    return step;
  }

  #term(expression: Expression, { locals }: Block): Term | undefined {
    const around = { local: (name: string) => locals.get(name), field: (leaf: FieldLeaf) => [this.#parameter(leaf)] };
    return writeExpression(this.#definition, expression, around);
  }

  #declare(keyword: string, wanted: string, value: Expression): Element {
    const element = newMember(this.#action, "attribute", keyword, freeName(this.#action, wanted));
    element.words.push(...typing(this.#definition.package, kindOf(value)));
    this.declarations.push(element);
    return element;
  }

  #parameter(field: FieldLeaf): Element {
    const element =
      this.parameters.get(field.name)?.element ??
      this.#declare("in attribute", `event_${field.name || "value"}`, field);
    this.parameters.set(field.name, { field, element });
    return element;
  }

  #assign(target: Term | undefined, value: Term | undefined, block: Block): boolean {
    if (target && value) this.#step(block, ["assign ", ...target.words, " := ", ...value.words]);
    return Boolean(target && value);
  }

  #branch({ condition, then, otherwise }: Extract<Statement, { op: "if" }>, block: Block): boolean {
    const term = this.#term(condition, block);
    if (!term) return false;
    const [test, first, second] = then.length > 0 ? [term, then, otherwise] : [negation(term), otherwise, []];
    if (first.length > 0) this.#body(this.#step(block, ["if ", ...test.words]), first, block);
    if (second.length > 0) this.#body(addStatementOf(block.scope, ["else"]), second, block);
    return true;
  }

  #body(scope: Element, statements: readonly Statement[], { locals }: Block): void {
    this.block(statements, scope, locals);
    // Without a body it would be written with a semicolon, which `if` does not take.
    if (scope.body.length === 0) addComment(scope, "Nothing.");
  }

  #send(kind: string, data: Arguments, routes: readonly Word[][], block: Block): boolean {
    const inPackage = this.#definition.package;
    const given = data.flatMap(([field, value]): Word[][] => {
      const term = this.#term(value, block);
      if (!term) lose(this.#definition, "unread", this.#node.name);
      return term ? [[`${spellName(fieldOf(inPackage, kind, field, kindOf(value)).name)} = `, ...term.words]] : [];
    });
    for (const route of routes)
      this.#step(block, ["send new ", itemOf(inPackage, kind), "(", ...joinWords(given, ", "), ")", ...route]);
    return true;
  }

  #toSelf(): Word[] {
    return this.#machine ? [" to ", this.#machine] : [];
  }

  /** What follows the item in each send that stands for this one. Nothing if its part is not always there. */
  #routesOf({ kind, part: path, port, isDirect }: Send): Word[][] | undefined {
    const part = referToPart(this.#definition, path);
    if (!part) return undefined;
    if (isDirect) return [path.length > 0 ? [" to ", ...part.words] : this.#toSelf()];
    const ports = port === undefined ? [...(part.definition.departures.get(kind) ?? [])] : [port];
    return ports.length > 0 ? ports.map((name) => [" via ", ...referToPort(part, name)]) : [[]];
  }
}
