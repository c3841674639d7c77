import { INLINE_GUARD, type TypeDefinition } from "../../../model/bundle.ts";
import type { PartCode } from "../../../model/code/bind-code.ts";
import type { FieldLeaf } from "../../../model/code/tree.ts";
import type { FlowNode } from "../../../model/flow-graph.ts";
import type { Value, ValueKind } from "../../../model/values.ts";
import type { Losses } from "../../losses.ts";
import type { ModelPart } from "../../model-part.ts";
import { type MetadataName, RULES_PACKAGE } from "../behavior-rules.ts";
import { addMember, addStatement, type Element, freeName, isFree, newElement, newMember } from "./element.ts";
import { LOSS_SENTENCES, type LossKind } from "./loss-sentences.ts";
import { spellName, spellValue } from "./spell-text.ts";

/** What all part definitions share. */
export interface Package {
  element: Element;
  items: Map<string, Element>;
  /** By event and field, the attributes of the items. */
  fields: Map<string, { element: Element; kinds: Set<ValueKind> }>;
  losses: Losses;
  /** The metadata definitions of ours that the text uses. */
  metadata: Set<MetadataName>;
  /** The items that are marked as faults. */
  faults: Set<Element>;
  /** Of the attributes of items, as text. */
  bounds: Map<Element, string>;
}

/** A type's part definition, and what has been declared in it. */
export interface Definition {
  package: Package;
  typeName: string;
  type: TypeDefinition;
  /** One of its parts, and that part's code. */
  part: ModelPart;
  code: PartCode;
  element: Element;
  variables: Map<string, Element>;
  /** Of the actions that have been declared. */
  parameters: Map<FlowNode, Parameter[]>;
  ports: Map<string, Element>;
  /** The names under which the children of all the type's parts are written. */
  childNames: Map<string, string>;
  /** The children that every part of the type has. */
  children: Map<string, { element: Element; shape: Shape }>;
  guards: Map<string, Element>;
  /** Those of the guards that are marked as tests of states. */
  tests: Set<Element>;
  /** By item kind, the ports that it leaves through. */
  departures: Map<string, Set<string>>;
  /** By item kind, the ports that it arrives at, and the number of parts that it reaches. */
  arrivals: Map<string, { ports: Set<string>; parts: number }>;
  /** The events that can come through no port, whatever items of their names arrive at one. */
  directEvents: Set<string>;
  raised: Set<string>;
  partCount: number;
}

/** What hands an action a field of the event at hand. */
export interface Parameter {
  field: FieldLeaf;
  element: Element;
}

/** The parts of one type that have the same children, connections and flows. */
export interface Shape {
  id: number;
  definition: Definition;
  children: Map<string, Shape>;
}

/** Notes a loss at something that has this name in the type, or at the type itself. */
export function lose({ package: { losses }, typeName }: Definition, kind: LossKind, name?: string): void {
  losses.add(LOSS_SENTENCES[kind], name === undefined ? typeName : `${typeName}::${name}`);
}

/** Declares something of the model under its own name, if that is free. */
export function declare(
  owner: Definition | Package,
  parent: Element,
  [kind, keyword]: [Element["kind"], string],
  name: string,
  noun: string,
): Element {
  const member = newMember(parent, kind, keyword, freeName(parent, name, noun));
  parent.body.push(member);
  if (member.name === name) return member;
  annotate("type" in owner ? owner.package : owner, member, "Named", { name });
  if ("type" in owner) lose(owner, "renamed", name);
  else owner.losses.add(LOSS_SENTENCES.renamed, name);
  return member;
}

/** A member of a package of the standard library. It is imported, unless the model has taken its name. */
export function fromLibrary({ element }: Package, library: string, name: string): Element {
  const outermost = element.parent as Element;
  const holder = outermost.members.get(library) ?? newMember(outermost, "package", "package", library);
  const known = holder.members.get(name);
  if (known) return known;
  const member = newMember(holder, "attribute", "", name);
  if (isFree(element, name)) {
    addStatement(element, "private import ", holder, `::${name}`);
    element.members.set(name, member);
  }
  return member;
}

/** Says in metadata what SysML has no words for. Other tools keep that, and our reader follows it. */
export function annotate(
  inPackage: Package,
  element: Element,
  name: MetadataName,
  values: Record<string, Value | Value[] | undefined> = {},
  title?: string,
): void {
  inPackage.metadata.add(name);
  const spell = (value: Value | Value[]): string =>
    Array.isArray(value) ? `(${value.map(spellValue).join(", ")})` : spellValue(value);
  const given = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : `${spellName(key)} = ${spell(value)};`,
  );
  const head = title === undefined ? "@" : `metadata ${spellName(title)} : `;
  const statement = newElement(element, "statement", [
    head,
    fromLibrary(inPackage, RULES_PACKAGE, name),
    given.length > 0 ? ` { ${given.join(" ")} }` : "",
  ]);
  statement.isClosed = given.length > 0;
  // A `then` follows whatever stands just before it.
  if (title === undefined) element.body.unshift(statement);
  else element.body.push(statement);
}

/** The item definition of an event or an item kind. */
export function itemOf(inPackage: Package, name: string): Element {
  const item = inPackage.items.get(name) ?? declare(inPackage, inPackage.element, ["part", "item def"], name, "item");
  inPackage.items.set(name, item);
  return item;
}

/** The attribute that stands for a guard. Guards without a name have nothing in common, so each gets its own. */
export function guardOf(definition: Definition, name: string): Element {
  const known = definition.guards.get(name);
  if (known) return known;
  const isInline = name === INLINE_GUARD;
  const guard = isInline
    ? addMember(definition.element, "attribute", "attribute", "inline_guard")
    : declare(definition, definition.element, ["attribute", "attribute"], name, "guard");
  guard.words.push(" : ", fromLibrary(definition.package, "ScalarValues", "Boolean"));
  if (!isInline) definition.guards.set(name, guard);
  return guard;
}

/** A label is shown in place of the name, and SysML has only the doc for it. */
export function docOf({ name, label, doc }: { name: string; label?: string; doc?: string }): string {
  return [label === name ? undefined : label, doc].filter(Boolean).join("\n");
}
