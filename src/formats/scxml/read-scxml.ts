import { type Diagnostic, error, type Position, quote } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import type { TextFormat } from "../format.ts";
import { arrowOf, Declarations, nameOfCode, WarningsByKind } from "../statechart/declarations.ts";
import { missingName, onePartBundle, Translation } from "../translation.ts";
import { checkAttributes } from "./check-attributes.ts";
import { type ContentScope, readContent } from "./executable-content.ts";
import { DOC, eventsOf, GUARD, LABEL, wordsOf } from "./extensions.ts";
import { conditionOf } from "./in-condition.ts";
import { firstTag, parseXml, type XmlElement } from "./parse-xml.ts";

const STATE_ELEMENTS = ["state", "parallel", "final"];
const isState = ({ name }: XmlElement): boolean => STATE_ELEMENTS.includes(name);
const isStateOrHistory = (element: XmlElement): boolean => isState(element) || element.name === "history";

/** The children that are read, beside states. */
const OTHER_CHILDREN: Record<string, string[]> = {
  scxml: ["initial"],
  state: ["initial", "transition", "onentry", "onexit", "invoke"],
  parallel: ["transition", "onentry", "onexit", "invoke"],
  final: ["onentry", "onexit"],
  history: ["transition"],
};

/** An SCXML document is a model of one part. */
export const scxmlFormat: TextFormat = {
  recognizes: (text) => firstTag(text) === "scxml",

  read(text, { limits, fallbackName }) {
    const diagnostics: Diagnostic[] = [];
    const root = parseXml(text, limits, diagnostics);
    if (!root) return { diagnostics };
    const name = root.attributes.name?.trim() || fallbackName;
    if (name === undefined) return { diagnostics: [missingName()] };
    const reader = new ScxmlReader(limits, diagnostics);
    if (!reader.read(root)) return { diagnostics };
    const { type } = reader;
    return {
      bundle: onePartBundle(name, type.written({ semantics: "scxml" }), limits, diagnostics),
      diagnostics: [...diagnostics, ...reader.warnings.list()],
      locate: (paths) => paths.map((path) => type.placeOf(path.slice(2)) ?? root.position),
    };
  },
};

class ScxmlReader implements ContentScope {
  readonly type = new Translation<Position>();
  readonly declarations = new Declarations(this.type);
  readonly warnings = new WarningsByKind();
  readonly diagnostics: Diagnostic[];
  readonly #limits: Limits;
  readonly #names = new Map<XmlElement, string>();
  readonly #byName = new Map<string, XmlElement>();
  readonly #parents = new Map<XmlElement, XmlElement>();

  constructor(limits: Limits, diagnostics: Diagnostic[]) {
    this.#limits = limits;
    this.diagnostics = diagnostics;
  }

  /** Returns false if the states cannot even be told apart. */
  read(root: XmlElement): boolean {
    this.#nameStates(root, 0);
    if (!root.children.some(isState))
      this.diagnostics.push(
        error("missing-key", [], "The document has no <state>, <parallel> or <final>.", root.position),
      );
    if (this.diagnostics.length > 0) return false;
    checkAttributes(root, this.warnings, this.diagnostics);
    this.#readInside(root);
    return true;
  }

  #nameStates(parent: XmlElement, depth: number): void {
    for (const [index, element] of parent.children.filter(isStateOrHistory).entries()) {
      const { attributes, position } = element;
      if (depth >= this.#limits.nesting) {
        this.diagnostics.push(
          limitError(this.#limits, "nesting", [], "The state is nested too many levels deep", position),
        );
        return;
      }
      // No id holds a space, so these names are free.
      const name =
        attributes.id?.trim() ||
        nameOfCode(`${element.name} ${index + 1} of ${this.#names.get(parent) ?? "the machine"}`);
      if (this.#byName.has(name))
        this.diagnostics.push(error("duplicate-name", [], `Two states have the id ${quote(name)}.`, position));
      if (parent.name === "final" || parent.name === "history")
        this.diagnostics.push(error("wrong-kind", [], `<${parent.name}> cannot hold <${element.name}>.`, position));
      this.#names.set(element, name);
      this.#byName.set(name, element);
      this.#parents.set(element, parent);
      this.#nameStates(element, depth + 1);
    }
  }

  #readInside(element: XmlElement): void {
    const initial = element.name === "parallel" ? undefined : this.#readInitial(element);
    for (const child of element.children) {
      const { name, position } = child;
      if (isStateOrHistory(child)) this.#readState(child, child === initial);
      else if (!OTHER_CHILDREN[element.name]?.includes(name)) {
        const isKnown = ["datamodel", "script", "donedata"].includes(name);
        this.warnings.add(
          isKnown
            ? `<${name}> is never evaluated, and was left out.`
            : `<${name}> is unknown in <${element.name}>, and was left out.`,
          { position },
        );
      } else if (name === "transition") this.#readTransition(element, child);
    }
  }

  #readState(element: XmlElement, initial: boolean): void {
    const { name: kind, attributes, children, position } = element;
    const named = (name: string): XmlElement[] => children.filter((child) => child.name === name);
    const content = (name: string): string[] | undefined => {
      const actions = readContent(
        named(name).flatMap((block) => block.children),
        this,
      );
      return actions.length > 0 ? actions : undefined;
    };
    const invokes = named("invoke").map(({ attributes: { id, src, srcexpr, type }, position: place }) => {
      this.warnings.add("<invoke> is drawn as the state's activity, and is not simulated.", { position: place });
      return { src: nameOfCode(src || srcexpr || id || type || "") || "invoke", id };
    });
    this.type.add("states", position, {
      name: this.#names.get(element),
      label: attributes[LABEL],
      doc: attributes[DOC],
      kind: kind === "final" || kind === "history" ? kind : undefined,
      deep: kind === "history" && attributes.type === "deep",
      is_parallel: kind === "parallel",
      initial,
      parent_state: this.#names.get(this.#parents.get(element) as XmlElement),
      entry_actions: content("onentry"),
      exit_actions: content("onexit"),
      ...(invokes.length > 0 && { invokes, do_action: invokes.map(({ src }) => src).join(", ") }),
    });
    this.#readInside(element);
  }

  /** Returns the child that only needs to be marked as initial. Without a word, that is the first. */
  #readInitial(element: XmlElement): XmlElement | undefined {
    const block = element.children.find(({ name }) => name === "initial");
    const transition = block?.children.find(({ name }) => name === "transition");
    const targets = wordsOf(transition?.attributes.target ?? element.attributes.initial);
    if (targets.length === 0) return element.children.find(isState);
    const effects = readContent(transition?.children ?? [], this);
    const target = this.#byName.get(targets[0] as string);
    if (target && targets.length === 1 && effects.length === 0 && this.#parents.get(target) === element) return target;
    this.type.add("initial_transitions", (transition ?? element).position, {
      parent_state: this.#names.get(element),
      ...arrowOf(targets, effects),
    });
    return undefined;
  }

  #readTransition(source: XmlElement, { attributes, children, position }: XmlElement): void {
    const targets = wordsOf(attributes.target);
    const events = eventsOf(attributes);
    const cond = attributes.cond?.trim();
    const condition = cond ? conditionOf(cond, this.#byName) : undefined;
    if (cond && !condition && /\bIn\(/.test(cond))
      this.warnings.add("This `cond` is more than tests of known states, so its In() is not computed.", { position });
    const isInside = (element?: XmlElement): boolean => {
      const parent = element && this.#parents.get(element);
      return parent !== undefined && (parent === source || isInside(parent));
    };
    // SCXML keeps only a compound state active, and only for targets inside it.
    const staysIn =
      source.name === "state" && targets.length > 0 && targets.every((id) => isInside(this.#byName.get(id)));
    this.type.add("transitions", position, {
      from: this.#names.get(source),
      ...arrowOf(targets, readContent(children, this)),
      ...(events.length > 1 ? { events } : { event: events[0] }),
      guard: cond ? this.declarations.guard(position, attributes[GUARD] ?? cond, condition) : undefined,
      internal: attributes.type === "internal" && staysIn,
    });
  }
}
