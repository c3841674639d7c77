import { asPlainName } from "../../../../model/code/tokens.ts";
import type { Value, ValueKind } from "../../../../model/values.ts";
import { type Instance, pathFrom, withOwners } from "../instance.ts";
import { lineageOf, type Model } from "../model.ts";
import { isQuantityType, kindOfLibraryType } from "../names/library.ts";
import { type Element, is } from "../syntax/element.ts";

/** What the type of a feature that holds one value says of that value. */
export interface Shape {
  kind?: ValueKind;
  values?: Value[];
  isWhole?: boolean;
  least?: number;
  /** It has a unit, though its type does not say which. */
  isQuantity?: boolean;
}

const DATA_KINDS = new Set(["attribute", "ref", "item", "enum"]);
const LEAST: Record<string, number | undefined> = { Natural: 0, Positive: 1 };
const MOST_FIELDS = 1000;
const shapes = new WeakMap<Element, Shape | undefined>();

export function isData({ kind }: Element): boolean {
  return DATA_KINDS.has(kind);
}

export function isEnumValue({ owner, kind, isDefinition }: Element): boolean {
  return owner?.kind === "enum" && owner.isDefinition && !isDefinition && (kind === "enum" || kind === "ref");
}

/** Nothing if it is no single value, but an object, a structure or a list. */
export function shapeOf(model: Model, element: Element): Shape | undefined {
  if (!shapes.has(element)) shapes.set(element, findShape(model, element));
  return shapes.get(element);
}

function findShape(model: Model, element: Element): Shape | undefined {
  const lineage = lineageOf(model, { element });
  if (!lineage.every((each) => isData(each) || each.kind === "library" || each.kind === "unknown")) return undefined;
  const most = lineage.find(({ multiplicity }) => multiplicity)?.multiplicity?.high;
  if (most && (most.op !== "literal" || most.value !== 1)) return undefined;
  const names = lineage.flatMap(({ kind, name = "" }) => (kind === "library" ? name : []));
  const kind = names.map(kindOfLibraryType).find(Boolean);
  const listed = lineage.find((each) => each.kind === "enum" && each.isDefinition)?.members.filter(isEnumValue);
  if (listed?.length && !listed.some(({ value }) => value))
    return { kind: "text", values: [...new Set(listed.map(({ name = "" }) => name))] };
  if (!kind && !listed && model.inheritance.featuresOf(element).some(isData)) return undefined;
  const least = names.map((name) => LEAST[name]).find((each) => each !== undefined);
  const isWhole = least !== undefined || names.includes("Integer");
  // The library's quantities, such as `ISQ::mass`, are features and start in lower case.
  const isQuantity = names.some((name) => isQuantityType(name) || /^[a-z]/.test(name));
  return { kind: kind ?? (isQuantity ? "number" : undefined), isWhole, least, isQuantity };
}

/** The single values that an item or a structure is made of, at any depth. A single value is its own one field. */
export function fieldsOf(model: Model, whole: Instance): Instance[] {
  const fields: Instance[] = [];
  const pending = [whole];
  for (const instance of pending) {
    const { element, owner } = instance;
    const shape = shapeOf(model, element);
    if (shape && (instance !== whole || shape.kind)) fields.push(instance);
    const isInsideItself = instance !== whole && withOwners(owner as Instance).some((each) => each.element === element);
    if (shape || isInsideItself || (instance !== whole && element.multiplicity) || pending.length > MOST_FIELDS)
      continue;
    pending.push(...model.instances.children(instance, (each) => isData(each) && !is(each, "ref")));
  }
  return fields;
}

/** The nearest name that a variable or a field may have. */
export function dataName(name: string): string {
  return name.split(".").map(asPlainName).join(".");
}

/** Empty for the whole itself. */
export function fieldName(whole: Instance, field: Instance): string {
  return pathFrom(whole, field).map(dataName).join(".");
}
