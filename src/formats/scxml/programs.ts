import type { AnyNode } from "acorn";
import { EXECUTION_ERROR } from "../../model/bundle.ts";
import { parseExpression } from "../../model/code/parse.ts";
import { type Expression, type Statement, statementsIn } from "../../model/code/tree.ts";
import { constant, type Meaning, unknown, unreadable } from "../ecmascript/meaning.ts";
import { pathOf, scriptNodesOf } from "../ecmascript/parse-script.ts";
import { branch, type Slot, statementsFor } from "../ecmascript/slots.ts";
import { THROWS, type Translator } from "../ecmascript/translate.ts";
import { type DataModel, type Site, SYSTEM_VARIABLES } from "./data-model.ts";
import { elementsIn } from "./document-code.ts";
import { eventsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";
import { stateTestsIn } from "./read-cond.ts";
import { cancelOf, RAISES_ANY, sendOf } from "./send.ts";

/** `<if>`s and `<elseif>`s inside each other past this depth are opaque, so that ours stay within their limit. */
const DEEPEST_IF = 40;

export const TOO_LARGE: Statement = { op: "opaque", cause: "it is too long, or is nested too deeply. Split it" };

/** A literal means the same, and cannot fail, in every data model. */
const LITERAL = /^\s*('[^'\\]*'|"[^"\\]*"|\d*)\s*$/;

/** Turns the executable content at one site into statements. Where it raises `error.execution`, they `fail`. */
export class Programs {
  /** The external guards that the statements name. */
  readonly guards = new Set<string>();
  readonly #data: DataModel;
  readonly #site: Site;
  readonly #translator: Translator;

  constructor(data: DataModel, site: Site) {
    this.#data = data;
    this.#site = site;
    this.#translator = data.translatorAt(site);
  }

  of(element: XmlElement, depth = 0): Statement[] {
    const { events } = this.#data;
    const { name, attributes, position } = element;
    switch (name) {
      case "raise":
        return eventsOf(attributes)
          .slice(0, 1)
          .map((event) => ({ op: "raise", event, data: events.give(event, position) }));
      case "send":
        return sendOf(element, { data: this.#data, translator: this.#translator });
      case "log":
        return this.#compute(attributes.expr);
      case "cancel":
        return cancelOf(element, { data: this.#data, translator: this.#translator });
      case "assign":
        return this.#assign(element);
      case "if":
        return this.#choice(element, element.children, depth);
      case "script":
        return this.#script(element);
      case "foreach":
        return this.#forEach(element);
      case "donedata":
        return element.children.flatMap((each) => this.#compute(each.attributes.expr ?? each.attributes.location));
      default:
        return [{ op: "opaque", cause: `<${name}> is no element of SCXML. Use those that are` }];
    }
  }

  /** Sets a variable. Without a value, or without the variable, that is opaque. */
  bind(slot: Slot | undefined, value: AnyNode | undefined): Statement[] {
    const use = (meaning: Meaning): Statement[] => slot?.assign(meaning) ?? statementsFor(meaning, () => []);
    return value ? this.#translator.evaluate(value, use) : use(unreadable(this.#data.cause));
  }

  #mayFail(): Statement[] {
    return this.bind(undefined, undefined);
  }

  /** Its value is dropped, but it may throw. */
  #compute(text = ""): Statement[] {
    if (LITERAL.test(text)) return [];
    const node = this.#data.code.expression(text);
    const path = node && pathOf(node);
    return path && this.#data.variables.slotsUnder(path).length > 1 ? [] : this.bind(undefined, node);
  }

  #assign(element: XmlElement): Statement[] {
    const { code, variables, cause } = this.#data;
    const location = code.expression(element.attributes.location ?? "");
    const path = location && pathOf(location);
    if (path?.length === 1 && SYSTEM_VARIABLES.includes(path[0] as string))
      return [{ op: "fail", message: "a system variable cannot be set" }];
    const value = code.valueIn(element);
    const slot = path && variables.slotAt(path);
    // The recommendation has it fail, though some engines declare the variable.
    if (path && code.isEcmascript && !variables.isDeclared(path[0] as string))
      return [
        ...this.bind(undefined, value),
        ...branch({ op: "opaque", cause: `no <data> declares \`${path[0]}\`. Declare it` }, [THROWS]),
      ];
    if (!slot)
      return [
        ...(value ? this.bind(undefined, value) : []),
        ...(location ? this.#translator.opaque(location) : this.#mayFail()),
      ];
    const exists = variables.declaredLate.has(slot) ? this.bind(undefined, location) : [];
    return [...exists, ...(value ? this.bind(slot, value) : slot.assign(unreadable(cause)))];
  }

  /** `first` is the `<if>` or an `<elseif>`, and `rest` all that follows it inside the `<if>`. */
  #choice(first: XmlElement, rest: readonly XmlElement[], depth: number): Statement[] {
    if (depth > DEEPEST_IF) return [TOO_LARGE];
    const found = rest.findIndex(({ name }) => name === "elseif" || name === "else");
    const end = found < 0 ? rest.length : found;
    const next = rest[end];
    // Some authors put a branch inside its `<else>`, and engines run it.
    const own = [...(first.name === "if" ? [] : first.children), ...rest.slice(0, end)];
    const then = own.flatMap((element) => this.of(element, depth + 1));
    if (first.name === "else") return then;
    const otherwise = next ? this.#choice(next, rest.slice(end + 1), depth + 1) : [];
    const cond = first.attributes.cond?.trim() ?? "";
    const ofStates = stateTestsIn(cond, this.#data);
    if (ofStates !== undefined) return branch(parseExpression(ofStates), then, otherwise);
    const node = this.#data.code.expression(cond);
    const isUsual: Expression = { op: "opaque", cause: this.#data.cause };
    // The recommendation takes it to be false, and engines differ in whether they then go on with the block.
    const onThrow = branch(isUsual, [{ op: "raise", event: EXECUTION_ERROR, data: [] }], [THROWS]);
    if (!node) return [...branch(isUsual, [], onThrow), ...branch(isUsual, then, otherwise)];
    const guards = this.#data.guardsIn(node);
    for (const { name } of guards) this.guards.add(name);
    return this.#data.translatorAt({ ...this.#site, guards: new Set(guards) }).choose(
      node,
      () => then,
      () => otherwise,
      onThrow,
    );
  }

  #script(element: XmlElement): Statement[] {
    const { code, variables } = this.#data;
    const program = code.script(element);
    if (!program) return this.#mayFail();
    const translator = this.#data.translatorAt({ ...this.#site, isScript: true });
    const statements = program.body.flatMap((node): Statement[] => {
      if (node.type === "FunctionDeclaration") return [];
      // Inside a block, a declaration can hide a variable of the same name.
      if (node.type !== "VariableDeclaration")
        return scriptNodesOf(node).some(isLexical) ? translator.opaque(node) : translator.statements([node]);
      return node.declarations.flatMap(({ id, init }) => {
        const slot = id.type === "Identifier" ? variables.slotAt([id.name]) : undefined;
        if (!slot) return translator.opaque(node);
        if (init) return translator.evaluate(init, (meaning) => slot.assign(meaning));
        return node.kind === "var" ? [] : slot.assign(constant(undefined));
      });
    });
    // Some engines hand a script their queue as `this`.
    const mayRaise = program.body.some(
      (node) => node.type !== "FunctionDeclaration" && scriptNodesOf(node).some(isCallOnThis),
    );
    return mayRaise ? [RAISES_ANY, ...statements] : statements;
  }

  /** Its body runs any number of times. */
  #forEach(element: XmlElement): Statement[] {
    const data = this.#data;
    const inside = elementsIn(element);
    const scripts = inside.flatMap((each) => data.code.script(each) ?? []);
    const slots = data.reach(
      inside.flatMap((each) => data.code.pathsSetIn(each)),
      scripts.some((each) => data.callsHost(each)),
    );
    const body = statementsIn(element.children.flatMap((child) => this.of(child)));
    const mayRaise = body.some(({ op }) => ["raise", "send", "cancel", "opaque"].includes(op));
    for (const each of body) if (each.op === "send" && each.later) data.events.noteUntimed(each.kind, element.position);
    return [
      ...(mayRaise ? [RAISES_ANY] : slots.flatMap((slot) => slot.assign(unknown(data.cause)))),
      ...this.#mayFail(),
    ];
  }
}

function isLexical(node: AnyNode): boolean {
  return node.type === "VariableDeclaration" && node.kind !== "var";
}

function isCallOnThis(node: AnyNode): boolean {
  return (
    node.type === "CallExpression" &&
    node.callee.type === "MemberExpression" &&
    node.callee.object.type === "ThisExpression"
  );
}
