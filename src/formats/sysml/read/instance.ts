import type { Element, Syntax } from "./syntax/element.ts";

/** One occurrence of a feature: `left.idle` and `right.idle` are two, though one `state idle` declares both. */
export interface Instance {
  /** The most special of the features that stand for it. */
  element: Element;
  owner: Instance | undefined;
  /** Counted from 1, where a part has a multiplicity. */
  index: number | undefined;
  children: Map<Element, Instance[]> | undefined;
}

/** An expression or a reference, and where it is worked out. */
export interface Written<S extends Syntax = Syntax> {
  syntax: S;
  /** The element in which its names are looked up. */
  scope: Element;
  instance: Instance;
  /** A value never means the feature that it is the value of. */
  of?: Element;
}

export function newInstance(element: Element, owner?: Instance, index?: number): Instance {
  return { element, owner, index, children: undefined };
}

/** The instance and those around it, from the inside out. */
export function withOwners(instance: Instance): Instance[] {
  const all: Instance[] = [];
  for (let each: Instance | undefined = instance; each; each = each.owner) all.push(each);
  return all;
}

export function nameOf({ element, index }: Instance): string {
  const name =
    element.modelName ??
    element.name ??
    (element.types[0] ?? element.subsets[0])?.steps.at(-1)?.name ??
    element.role ??
    element.kind;
  return index === undefined ? name : `${name}[${index}]`;
}

/** The names that lead down to the instance from this owner, or else from the top. */
export function pathFrom(owner: Instance | undefined, instance: Instance): string[] {
  const names: string[] = [];
  for (const each of withOwners(instance)) {
    if (each === owner) break;
    names.unshift(nameOf(each));
  }
  return names;
}

/** What stands in the element's own declaration, as it is worked out in this instance of it. */
export function writtenIn<S extends Syntax>(instance: Instance, syntax: S, scope = instance.element): Written<S> {
  return { syntax, scope, instance, of: undefined };
}

/** Another expression in the same place. A spread would give each result a shape of its own in Node 20, which is slow. */
export function beside({ scope, instance, of }: Written, syntax: Syntax): Written {
  return { syntax, scope, instance, of };
}
