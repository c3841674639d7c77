import type { Diagnostic, Position } from "../../model/diagnostic.ts";
import { settle } from "../ecmascript/slots.ts";
import type { ReadContext, Reading } from "../format.ts";
import { arrowOf, Declarations, nameOfCode, WarningsByKind } from "../statechart/declarations.ts";
import { missingName, onePartBundle, Translation } from "../translation.ts";
import { checkAttributes } from "./check-attributes.ts";
import { ANYWHERE, DataModel, type Site } from "./data-model.ts";
import {
  type ContentScope,
  digestOf,
  digestOfText,
  readBlocks,
  readLateData,
  readStart,
} from "./executable-content.ts";
import { DOC, eventsOf, GUARD, LABEL, wordsOf } from "./extensions.ts";
import { parseXml, type XmlElement } from "./parse-xml.ts";
import { readCond } from "./read-cond.ts";
import { initialOf, isState, isStateOrHistory, StateTree } from "./state-tree.ts";

const OF_ANY_STATE = ["transition", "onentry", "onexit", "invoke", "datamodel"];

/** The children that are read, beside states. */
const OTHER_CHILDREN: Record<string, string[]> = {
  scxml: ["initial", "script", ...OF_ANY_STATE],
  state: ["initial", ...OF_ANY_STATE],
  parallel: OF_ANY_STATE,
  final: ["onentry", "onexit", "donedata", "datamodel"],
  history: ["transition"],
};

const UNTIMED =
  "What this sends with a delay is no timer, so no `wait` brings it. Give it a plain `event`, no `target`, and a delay such as `2s`.";

/** An SCXML document is a model of one part. */
export function readScxml(text: string, { limits, fallbackName }: ReadContext): Reading {
  const diagnostics: Diagnostic[] = [];
  const root = parseXml(text, limits, diagnostics);
  if (!root) return { diagnostics };
  const name = root.attributes.name?.trim() || fallbackName;
  if (name === undefined) return { diagnostics: [missingName()] };
  const tree = new StateTree(root, name, limits, diagnostics);
  if (diagnostics.length > 0) return { diagnostics };
  const data = new DataModel(root);
  const reader = settle(
    () => [...data.variableSlots, ...data.events.slots, data.events],
    () => new ScxmlReader(tree, data).read(root),
  );
  diagnostics.push(...reader.diagnostics);
  const { type } = reader;
  return {
    bundle: onePartBundle(name, type.written({ semantics: "scxml" }), limits, diagnostics),
    diagnostics: [...diagnostics, ...reader.warnings.list()],
    locate: (paths) => paths.map((path) => type.placeOf(path.slice(2)) ?? root.position),
  };
}

/** One round of reading. What it learns of the data stays in the data model, for the next. */
class ScxmlReader implements ContentScope {
  readonly type = new Translation<Position>();
  readonly declarations = new Declarations(this.type);
  readonly warnings = new WarningsByKind();
  readonly diagnostics: Diagnostic[] = [];
  readonly data: DataModel;
  readonly #tree: StateTree;

  constructor(tree: StateTree, data: DataModel) {
    this.#tree = tree;
    this.data = data;
  }

  read(root: XmlElement): this {
    const { variables, events } = this.data;
    checkAttributes(root, this.warnings, this.diagnostics);
    const machine = this.#tree.names.get(root);
    if (machine === undefined) this.#readInside(root);
    else {
      const effects = readBlocks([], ANYWHERE, this, readStart(root, this));
      this.type.add("initial_transitions", root.position, arrowOf([machine], effects));
      this.#readState(root, false);
    }
    for (const { slot, position, initial } of variables.all.values())
      this.type.add("variables", position, {
        name: slot.leaf.names.join("."),
        initial,
        type: initial == null ? slot.kind : undefined,
      });
    for (const position of events.untimed) this.warnings.add(UNTIMED, { position });
    for (const { position, event } of events.declarations()) this.type.add("events", position, event);
    return this;
  }

  #readInside(element: XmlElement): void {
    const initial = element.name === "parallel" ? undefined : this.#readInitial(element);
    for (const child of element.children) {
      const { name, position } = child;
      if (isStateOrHistory(child)) this.#readState(child, child === initial);
      else if (!OTHER_CHILDREN[element.name]?.includes(name))
        this.warnings.add(`<${name}> is unknown in <${element.name}>, and was left out.`, { position });
      else if (name === "transition") this.#readTransition(element, child);
    }
  }

  #readState(element: XmlElement, initial: boolean): void {
    const { name: kind, attributes, children, position } = element;
    const { names, parents } = this.#tree;
    const named = (name: string): XmlElement[] => children.filter((child) => child.name === name);
    const blocks = (name: string): XmlElement[][] => named(name).map((block) => block.children);
    const onEntry = [...blocks("onentry"), ...named("donedata").map((each) => [each])];
    const entry = readBlocks(onEntry, this.#tree.siteOfEntry(element), this, readLateData(element, this));
    const exit = readBlocks(blocks("onexit"), ANYWHERE, this);
    const invokes = named("invoke").map((invoke) => this.#readInvoke(invoke));
    this.type.add("states", position, {
      name: names.get(element),
      label: attributes[LABEL],
      doc: attributes[DOC],
      kind: kind === "final" || kind === "history" ? kind : undefined,
      deep: kind === "history" && attributes.type === "deep",
      is_parallel: kind === "parallel",
      is_machine: kind === "scxml",
      initial,
      parent_state: names.get(parents.get(element) as XmlElement),
      entry_actions: entry.length > 0 ? entry : undefined,
      exit_actions: exit.length > 0 ? exit : undefined,
      ...(invokes.length > 0 && { invokes, do_action: invokes.map(({ src }) => src).join(", ") }),
    });
    this.#readInside(element);
  }

  #readInvoke(element: XmlElement): { src: string; id?: string; code?: string } {
    const { attributes, children, position } = element;
    const { id, src, srcexpr, type } = attributes;
    this.warnings.add("<invoke> is drawn as the state's activity, and is not simulated.", { position });
    const saysMore = children.length > 0 || Object.keys(attributes).some((key) => key !== "id" && key !== "src");
    return {
      src: nameOfCode(src || srcexpr || id || type || "") || "invoke",
      id,
      code: saysMore ? digestOf([element]) : undefined,
    };
  }

  /** Returns the child that only needs to be marked as initial. Without a word, that is the first. */
  #readInitial(element: XmlElement): XmlElement | undefined {
    const { names, parents, byName } = this.#tree;
    const { targets: written, transition } = initialOf(element);
    const first = element.children.find(isState);
    const targets = written.length > 0 || !first ? written : [names.get(first) as string];
    if (targets.length === 0) return undefined;
    const start = element.name === "scxml" && !names.has(element) ? readStart(element, this) : [];
    const effects = readBlocks([transition?.children ?? []], this.#tree.siteOfEntry(element), this, start);
    const target = byName.get(targets[0] as string);
    if (target && targets.length === 1 && effects.length === 0 && parents.get(target) === element) return target;
    this.type.add("initial_transitions", (transition ?? element).position, {
      parent_state: names.get(element),
      ...arrowOf(targets, effects),
    });
    return undefined;
  }

  #readTransition(source: XmlElement, element: XmlElement): void {
    const { attributes, children, position } = element;
    const { names, byName } = this.#tree;
    const targets = wordsOf(attributes.target);
    const events = eventsOf(attributes);
    const site = this.#tree.siteOfTransition(source, element);
    // SCXML keeps only a compound state active, and only for targets inside it. It never leaves the machine itself.
    const staysIn = targets.length > 0 && targets.every((id) => this.#tree.isInside(byName.get(id), source));
    this.type.add("transitions", position, {
      from: names.get(source),
      ...arrowOf(targets, readBlocks([children], { ...site, isAskedAtRest: false }, this)),
      ...(events.length > 1 ? { events } : { event: events[0] }),
      guard: attributes.cond?.trim() ? this.#readGuard(element, site) : undefined,
      internal: staysIn && (source.name === "scxml" || (source.name === "state" && attributes.type === "internal")),
    });
  }

  #readGuard({ attributes, position }: XmlElement, site: Site): string {
    const cond = attributes.cond?.trim() ?? "";
    const { holds_when, isOpaque, guards = [] } = readCond(cond, site, this.data);
    for (const name of guards) this.declarations.guard(position, name);
    if (isOpaque) this.warnings.add(`This \`cond\` is opaque: ${this.data.cause}.`, { position });
    const code = isOpaque ? digestOfText(cond) : undefined;
    return this.declarations.guard(position, attributes[GUARD] ?? cond, { holds_when, code });
  }
}
