import type { AnyNode, CallExpression, Identifier } from "acorn";
import { isPlainName } from "../../model/code/tokens.ts";
import type { Expression } from "../../model/code/tree.ts";
import { callsOutside, isHarmless, pathsSetBy } from "../ecmascript/effects.ts";
import {
  choice,
  constant,
  isComputed,
  literal,
  type Meaning,
  onEach,
  operation,
  throws,
  truthValue,
  unknown,
  unreadable,
} from "../ecmascript/meaning.ts";
import { isNullish } from "../ecmascript/operators.ts";
import type { Slot } from "../ecmascript/slots.ts";
import { type Names, Translator } from "../ecmascript/translate.ts";
import { DocumentCode } from "./document-code.ts";
import { Events } from "./events.ts";
import type { XmlElement } from "./parse-xml.ts";
import { Variables } from "./variables.ts";

/** Where a piece of code stands. */
export interface Site {
  /** Those of its transition. Without any, it can run on every event. */
  descriptors: readonly string[];
  /** It can run as the machine starts, when there is no event. */
  mayLackEvent?: boolean;
  /** It is asked again at rest, and so after any event, whether or not the document names that. */
  isAskedAtRest?: boolean;
  /** The recommendation lets only a script have side effects, so only there can the host's functions set variables. */
  isScript?: boolean;
  /** The names in it that stand for external guards. */
  guards?: ReadonlySet<AnyNode>;
}

export const ANYWHERE: Site = { descriptors: [], mayLackEvent: true };

export const SYSTEM_VARIABLES = ["_event", "_sessionid", "_name", "_ioprocessors", "_x"];

/** To forget more at each piece of opaque code would make the programs grow with the square of the document. */
const MOST_FORGOTTEN = 32;

/** What the names in a document's code stand for. It learns what they hold as the code is translated. */
export class DataModel {
  readonly code: DocumentCode;
  readonly variables: Variables;
  readonly events: Events;
  /** Why code is opaque. */
  readonly cause: string;
  readonly #states: Set<string | undefined>;

  constructor(root: XmlElement) {
    this.code = new DocumentCode(root);
    this.variables = new Variables(root, this.code);
    this.events = new Events(this.code);
    const states = this.code.elements.filter(({ name }) => ["state", "parallel", "final"].includes(name));
    this.#states = new Set(states.map(({ attributes }) => attributes.id?.trim()));
    this.cause = this.code.isEcmascript
      ? "its code does more than compute with declared numbers, booleans and texts. Keep to those"
      : "its code is not ECMAScript. Use that data model";
  }

  get variableSlots(): Slot[] {
    return Array.from(this.variables.all.values(), ({ slot }) => slot);
  }

  /** Whether nothing in the document, and nothing in the language, gives this name a meaning. */
  isFree(name: string): boolean {
    const { declared, isBoundless } = this.code;
    return !isBoundless && !declared.has(name) && ![...SYSTEM_VARIABLES, "undefined", "NaN", "Infinity"].includes(name);
  }

  /** The names in a condition that stand for external guards: those that are free, and of which only the truth counts. */
  guardsIn(node: AnyNode): Identifier[] {
    if (node.type === "LogicalExpression" && node.operator !== "??")
      return [node.left, node.right].flatMap((each) => this.guardsIn(each));
    if (node.type === "UnaryExpression" && node.operator === "!") return this.guardsIn(node.argument);
    // In our code, the name of a state would test that state.
    return node.type === "Identifier" && this.isFree(node.name) && isPlainName(node.name) && !this.hasState(node.name)
      ? [node]
      : [];
  }

  hasState(id: string): boolean {
    return this.#states.has(id);
  }

  translatorAt(site: Site): Translator {
    const names: Names = {
      cause: this.cause,
      read: (path, node) => this.#read(path, node, site),
      target: (path) => this.variables.slotAt(path),
      call: (path, node, translator) => this.#call(path, node, translator),
      declares: (name) => this.code.declared.has(name),
      reach: (node) => this.reach(pathsSetBy(node), site.isScript === true && this.callsHost(node)),
    };
    return new Translator(names);
  }

  callsHost(node: AnyNode): boolean {
    const { declared, callsHost } = this.code;
    return callsOutside(node, { has: (name) => name === "In" || (declared.has(name) && !callsHost) });
  }

  /** The variables that opaque code may set, and that are worth forgetting one by one. */
  reach(paths: readonly string[][], isAll = false): Slot[] {
    const reached = isAll ? this.variableSlots : paths.flatMap((path) => this.variables.slotsUnder(path));
    const slots = [...new Set(reached)].filter(({ distrust }) => !distrust);
    if (slots.length <= MOST_FORGOTTEN) return slots;
    for (const slot of slots) slot.distrust = `some opaque code may set \`${slot.leaf.names.join(".")}\`. Use <assign>`;
    return [];
  }

  #read(path: string[], node: AnyNode, site: Site): Meaning | undefined {
    const [first = "", second] = path;
    if (site.guards?.has(node)) return truthValue({ op: "name", names: [first] });
    if (first === "_event") return this.#readEvent(path.slice(1), node, site);
    if (SYSTEM_VARIABLES.includes(first)) return second === undefined ? unknown(this.cause) : undefined;
    if (first === "Math" && path.length === 2 && !this.code.declared.has(first)) return unknown(this.cause);
    const slot = this.variables.slotAt(path);
    if (slot) return this.#readSlot(slot);
    const holder = this.variables.slotAt(path.slice(0, -1));
    return holder && this.#memberOf(this.#readSlot(holder), node);
  }

  #readSlot(slot: Slot): Meaning {
    if (!this.variables.declaredLate.has(slot)) return slot.read();
    const isUnset: Expression = operation("==", slot.leaf, literal(null));
    return choice(isUnset, unreadable(this.cause), slot.read());
  }

  /** Such as a text's `length`. */
  #memberOf(holder: Meaning, node: AnyNode): Meaning {
    return onEach(holder, (term) => {
      if (isNullish(term)) return node.type === "ChainExpression" ? unreadable(this.cause) : throws("it is not set");
      const isThere = term.sort === "constant" || (isComputed(term) && !term.isLoose);
      return isThere ? unknown(this.cause) : unreadable(this.cause);
    });
  }

  #readEvent([member, ...field]: string[], node: AnyNode, site: Site): Meaning | undefined {
    const { descriptors, mayLackEvent, isAskedAtRest } = site;
    if (member === undefined) return unknown(this.cause);
    if (member !== "data") return field.length === 0 && !mayLackEvent ? unknown(this.cause) : undefined;
    if (isAskedAtRest) return undefined;
    if (field.at(-1) === "length") return this.#memberOf(this.events.read(descriptors, field.slice(0, -1)), node);
    // `_event.data?.x` is ready for an event without data.
    if (node.type === "ChainExpression" && field.length > 0)
      return onEach(this.events.read(descriptors, []), (data) =>
        isNullish(data) ? constant(undefined) : this.events.read(descriptors, field),
      );
    return this.events.read(descriptors, field);
  }

  #call(path: string[], node: CallExpression, translator: Translator): Meaning | undefined {
    const [name = ""] = path;
    const [argument, ...others] = node.arguments;
    if (this.code.declared.has(name)) return undefined;
    if (isHarmless(path)) return translator.unknownAfter(node.arguments);
    if (path.length > 1 || name !== "In" || !argument || others.length > 0) return undefined;
    return onEach(translator.value(argument), (id) => {
      if (id.sort !== "constant") return unknown(this.cause);
      const names = [String(id.value)];
      return truthValue(this.hasState(String(id.value)) && operation("in", { op: "name", names }));
    });
  }
}
