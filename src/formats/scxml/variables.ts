import type { AnyNode } from "acorn";
import { isDataName } from "../../model/check-data.ts";
import { isPlainName } from "../../model/code/tokens.ts";
import { groupBy } from "../../model/collections.ts";
import type { Position } from "../../model/diagnostic.ts";
import type { Value } from "../../model/values.ts";
import { pathsIn, pathsSetBy, type Use } from "../ecmascript/effects.ts";
import { constant, isStorable, type Meaning, whenThrown } from "../ecmascript/meaning.ts";
import { isMemberName, membersOf, pathOf } from "../ecmascript/parse-script.ts";
import { Slot } from "../ecmascript/slots.ts";
import { Translator } from "../ecmascript/translate.ts";
import { uniqueNames } from "../statechart/plain-chart.ts";
import { type DocumentCode, elementsIn } from "./document-code.ts";
import { wordsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

export interface DataVariable {
  slot: Slot;
  position: Position;
  initial?: Value;
}

/** A `<data>`, or one member of its object, whose value is only known in a run. */
export interface Binding {
  element: XmlElement;
  slot?: Slot;
  /** Absent if it cannot be read. */
  value?: AnyNode;
}

/** The variables of a document: its `<data>`, and those that its scripts and its `<foreach>` declare. */
export class Variables {
  /** By the path with which the code names each. */
  readonly all = new Map<string, DataVariable>();
  /** What is bound as the machine starts. */
  readonly early: Binding[] = [];
  /** What is bound when a state is first entered, with the variable that tells whether it has been. */
  readonly late = new Map<XmlElement, (Binding & { isBound: Slot })[]>();
  /** Those that do not exist until some action has run, so that to read them may throw. */
  readonly declaredLate = new Set<Slot>();
  readonly #code: DocumentCode;
  readonly #constants = new Map<string, Value | undefined>();
  /** By the name of a plain object, those of its members. */
  readonly #members = new Map<string, string[]>();
  readonly #byLeaf = new Map<string, Slot>();
  readonly #newName = uniqueNames();
  readonly #uses: Map<string | undefined, Use[]>;

  constructor(root: XmlElement, code: DocumentCode) {
    this.#code = code;
    // To log an object hands it to no other code.
    const nodes = code.elements.flatMap((each) =>
      code.nodesOf(each).filter((node) => each.name !== "log" || !pathOf(node)),
    );
    this.#uses = groupBy(
      nodes.flatMap((node) => pathsIn(node)),
      ({ path }) => path[0],
    );
    const data = code.elements.flatMap((owner) =>
      owner.children
        .flatMap(({ name, children }) => (name === "datamodel" ? children : []))
        .map((element) => ({ owner, element })),
    );
    const namesakes = groupBy(data, ({ element }) => element.attributes.id?.trim());
    for (const { owner, element } of data) {
      const id = element.attributes.id?.trim();
      if (!id || !code.isEcmascript) this.early.push({ element });
      else if (root.attributes.binding === "late" && owner !== root) this.#bindLate(id, element, owner);
      else this.#bindEarly(id, element, namesakes.get(id)?.length === 1);
    }
    if (code.isEcmascript) this.#declareOthers(root);
    this.#distrustSetUnseen();
  }

  slotAt(path: readonly string[]): Slot | undefined {
    return this.all.get(path.join("."))?.slot;
  }

  isDeclared(name: string): boolean {
    return this.all.has(name) || this.#members.has(name);
  }

  /** The slot that a name in our code stands for. */
  readonly slotOfLeaf = (names: readonly string[]): Slot | undefined => this.#byLeaf.get(names.join("."));

  /** The variables that may change if this path is set: itself, or the members of its object. */
  slotsUnder(path: readonly string[]): Slot[] {
    return (this.#members.get(path.join(".")) ?? [path.join(".")]).flatMap((name) => this.all.get(name)?.slot ?? []);
  }

  #declare(name: string, position: Position): DataVariable {
    const known = this.all.get(name);
    if (known) return known;
    const plain = isDataName(name) ? name : `${name.replace(/[^\p{L}\p{N}_$]/gu, "_").replace(/^\p{N}/u, "_$&")}_`;
    const variable = { slot: new Slot(this.#newName(plain).split(".")), position };
    this.all.set(name, variable);
    this.#byLeaf.set(variable.slot.leaf.names.join("."), variable.slot);
    return variable;
  }

  #startWith(name: string, position: Position, value: Value | undefined): Slot {
    const variable = this.#declare(name, position);
    variable.slot.admit(constant(value));
    variable.initial = value;
    this.#constants.set(name, value);
    return variable.slot;
  }

  #bindEarly(id: string, element: XmlElement, isOnly: boolean): void {
    const whole = this.#code.valueIn(element);
    const members = (whole && isOnly && this.#membersOf(id, whole)) || [[id, whole] as const];
    for (const [name, value] of members) {
      const known = value && !this.all.has(name) ? this.#constantOf(value) : undefined;
      if (known) this.#startWith(name, element.position, known.value);
      else {
        this.#constants.delete(name);
        this.early.push({ element, slot: this.#declare(name, element.position).slot, value });
      }
    }
  }

  #bindLate(id: string, element: XmlElement, state: XmlElement): void {
    const slot = this.slotAt([id]) ?? this.#startWith(id, element.position, undefined);
    const isBound = this.#startWith(`${id} is bound`, element.position, false);
    const binding = { element, slot, value: this.#code.valueIn(element), isBound };
    this.late.set(state, [...(this.late.get(state) ?? []), binding]);
  }

  /** Each member of a plain object is a variable, if the code only ever names single members. No alias can then exist. */
  #membersOf(id: string, value: AnyNode): [string, AnyNode | undefined][] | undefined {
    if (value.type !== "ObjectExpression" || !isPlainName(id)) return undefined;
    const members = new Map<string, AnyNode | undefined>(value.properties.length > 0 ? membersOf(value, id) : []);
    if (members.has(id) || whenThrown(this.#meaningOf(value)) !== false) return undefined;
    const objects = new Set([id, ...[...members.keys()].flatMap((name) => startsOf(name.split(".")).slice(0, -1))]);
    for (const { path, isCalled } of this.#uses.get(id) ?? []) {
      const depth = startsOf(path).findIndex((start) => !objects.has(start));
      const key = path[depth];
      if (key === undefined || !isMemberName(key) || (isCalled && depth === path.length - 1)) return undefined;
      const name = path.slice(0, depth + 1).join(".");
      if (!members.has(name)) members.set(name, this.#code.expression("undefined"));
    }
    if (members.size === 0) return undefined;
    this.#members.set(id, [...members.keys()]);
    return [...members];
  }

  /** What it gives as the machine starts. */
  #meaningOf(node: AnyNode): Meaning {
    const read = (path: string[]): Meaning | undefined =>
      this.#constants.has(path.join(".")) ? constant(this.#constants.get(path.join("."))) : undefined;
    return new Translator({ cause: "", read, reach: () => [] }).value(node);
  }

  #constantOf(node: AnyNode): { value: Value | undefined } | undefined {
    const meaning = this.#meaningOf(node);
    return meaning.sort === "constant" && isStorable(meaning.value) ? meaning : undefined;
  }

  #declareOthers(root: XmlElement): void {
    const declareLate = (name: string, position: Position): void => {
      if (!this.all.has(name)) this.declaredLate.add(this.#startWith(name, position, undefined));
    };
    // Data that is bound in a run could set what a script reads.
    if (this.early.length > 0) this.#constants.clear();
    const atTop = new Set(root.children);
    for (const element of new Set([...atTop, ...this.#code.elements])) {
      const { name, attributes, position } = element;
      if (name === "foreach")
        for (const each of [attributes.item, attributes.index]) if (each?.trim()) declareLate(each.trim(), position);
      // Up to the first statement that does more than declare, a script at the top gives initial values.
      let isStart = atTop.has(element);
      for (const statement of this.#code.script(element)?.body ?? []) {
        isStart &&= statement.type === "VariableDeclaration" || statement.type === "FunctionDeclaration";
        for (const { id, init } of statement.type === "VariableDeclaration" ? statement.declarations : []) {
          const known = init ? this.#constantOf(init) : { value: undefined };
          isStart &&= known !== undefined && id.type === "Identifier" && !this.all.has(id.name);
          if (id.type !== "Identifier") continue;
          if (isStart) this.#startWith(id.name, position, known?.value);
          else declareLate(id.name, position);
        }
      }
      if (!isStart) this.#constants.clear();
    }
  }

  /** A function can be called at any time, such as by a timer, and `<finalize>` runs whenever a service answers. */
  #distrustSetUnseen(): void {
    const code = this.#code;
    const distrust = (slots: Slot[], why: string): void => {
      for (const slot of slots) slot.distrust ??= `\`${slot.leaf.names.join(".")}\` ${why}`;
    };
    const slots = Array.from(this.all.values(), ({ slot }) => slot);
    if (code.isBoundless)
      distrust(slots, "may be set by a script that cannot be read, or that uses `eval` or the like. Use <assign>");
    distrust(
      code.functions.flatMap(pathsSetBy).flatMap((path) => this.slotsUnder(path)),
      "is set in a function. Use <assign>",
    );
    for (const invoke of code.elements.filter(({ name }) => name === "invoke"))
      distrust(
        pathsSetByService(invoke, code).flatMap((path) => this.slotsUnder(path)),
        "is set by an <invoke>, which is not run",
      );
  }
}

/** `a`, `a.b` and `a.b.c` */
function startsOf(path: readonly string[]): string[] {
  return path.map((_, index) => path.slice(0, index + 1).join("."));
}

/** An empty `<finalize>` writes the service's answer back to where its data came from. */
function pathsSetByService(invoke: XmlElement, code: DocumentCode): string[][] {
  const finalize = invoke.children.find(({ name }) => name === "finalize");
  const writesBack = finalize?.children.length === 0;
  const inside = (writesBack ? invoke.children : finalize ? [finalize] : []).flatMap(elementsIn);
  const names = [invoke.attributes.idlocation ?? [], writesBack ? wordsOf(invoke.attributes.namelist) : []].flat();
  return [...names.map((name) => name.trim().split(".")), ...inside.flatMap((element) => code.pathsSetIn(element))];
}
