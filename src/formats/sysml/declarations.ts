import { INLINE_GUARD, type TypeDefinition } from "../../model/bundle.ts";
import type { Losses } from "../losses.ts";
import { addMember, type Element, freeName, newMember } from "./element.ts";
import { LOSS_SENTENCES, type LossKind } from "./loss-sentences.ts";

/** What all part definitions share. */
export interface Package {
  element: Element;
  boolean: Element;
  items: Map<string, Element>;
  losses: Losses;
}

/** A type's part definition, and what has been declared in it. */
export interface Definition {
  package: Package;
  typeName: string;
  type: TypeDefinition;
  element: Element;
  ports: Map<string, Element>;
  /** The names under which the children of all the type's parts are written. */
  childNames: Map<string, string>;
  /** The children that every part of the type has. */
  children: Map<string, { element: Element; shape: Shape }>;
  guards: Map<string, Element>;
  /** By item kind, the ports that it leaves through. */
  departures: Map<string, Set<string>>;
  /** By item kind, the ports that it arrives at, and the number of parts that it reaches. */
  arrivals: Map<string, { ports: Set<string>; parts: number }>;
  /** The events that can come through no port, whatever items of their names arrive at one. */
  directEvents: Set<string>;
  partCount: number;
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
  member.comments.push(`The model calls this ${JSON.stringify(name)}.`);
  if ("type" in owner) lose(owner, "renamed", name);
  else owner.losses.add(LOSS_SENTENCES.renamed, name);
  return member;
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
  guard.words.push(" : ", definition.package.boolean);
  if (!isInline) definition.guards.set(name, guard);
  return guard;
}

/** A label is shown in place of the name, and SysML has only the doc for it. */
export function docOf({ name, label, doc }: { name: string; label?: string; doc?: string }): string {
  return [label === name ? undefined : label, doc].filter(Boolean).join("\n");
}
