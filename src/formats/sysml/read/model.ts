import type { Limits } from "../../../model/limits.ts";
import { Translation } from "../../translation.ts";
import { type Instance, withOwners } from "./instance.ts";
import type { Instances } from "./instances.ts";
import type { Inheritance } from "./names/inheritance.ts";
import type { Names } from "./names/names.ts";
import type { Report } from "./report.ts";
import type { Element, Place } from "./syntax/element.ts";

/** A part of our model. A state or an action that stands alone in a package is one too. */
export interface Part {
  name: string;
  instance: Instance;
  parent?: Part;
  children: Part[];
  type: Translation<Place>;
}

/** What every stage of the reading shares. */
export interface Model {
  limits: Limits;
  report: Report;
  names: Names;
  inheritance: Inheritance;
  instances: Instances;
  /** Of all files, in the order of the text. */
  elements: readonly Element[];
  /** Each ahead of its children. */
  parts: Map<Instance, Part>;
}

export function addPart({ parts }: Model, name: string, instance: Instance, parent?: Part): Part {
  const part: Part = { name, instance, parent, children: [], type: new Translation() };
  parent?.children.push(part);
  parts.set(instance, part);
  return part;
}

/** The innermost part that is the instance, or has it inside. */
export function partOf({ parts }: Model, instance: Instance): Part | undefined {
  for (const each of withOwners(instance)) {
    const part = parts.get(each);
    if (part) return part;
  }
  return undefined;
}

/** The names that lead from one part down to another. Nothing if that is not the part itself or below it. */
export function pathDown(from: Part, to: Part): string[] | undefined {
  const names: string[] = [];
  for (let part: Part | undefined = to; part; part = part.parent) {
    if (part === from) return names.reverse();
    names.push(part.name);
  }
  return undefined;
}

export function partAround(one: Part, other: Part): Part {
  let around = one;
  while (around.parent && !pathDown(around, other)) around = around.parent;
  return around;
}

export function lineageOf({ inheritance }: Model, { element }: Pick<Instance, "element">): readonly Element[] {
  return inheritance.lineageOf(element);
}

/** Its own doc, or else that of what it specializes. */
export function docOf(model: Model, instance: Pick<Instance, "element">): string | undefined {
  return lineageOf(model, instance).find(({ doc }) => doc)?.doc;
}

/** Hands out each name once. One that is taken gets a number. */
export class UniqueNames {
  readonly #counts = new Map<string, number>();
  readonly #numbered: (name: string, count: number) => string;

  constructor(numbered = (name: string, count: number) => `${name} (${count})`) {
    this.#numbered = numbered;
  }

  take(wanted: string): string {
    let name = wanted;
    let count = this.#counts.get(wanted) ?? 1;
    while (this.#counts.has(name)) name = this.#numbered(wanted, ++count);
    this.#counts.set(name, 1).set(wanted, count);
    return name;
  }
}
