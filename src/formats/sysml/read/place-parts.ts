import { groupBy } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import { limitMessage } from "../../../model/limits.ts";
import type { Choice } from "./choose-root.ts";
import { type Instance, nameOf, newInstance, type Written, withOwners } from "./instance.ts";
import { addPart, lineageOf, type Model, type Part, UniqueNames } from "./model.ts";
import { Refusal } from "./report.ts";
import { type Element, is, newElement, type Place, qualifiedName } from "./syntax/element.ts";

/** The number that an expression always gives, if it does. */
type NumberOf = (written: Written) => number | undefined;

/** A part costs about as much to read as this many records do to store. */
const RECORDS_A_PART = 10;

/** Makes the tree of parts. `name` and `place` are for a root that stands around several. */
export function placeParts(model: Model, { tops }: Choice, name: string, place: Place, numberOf: NumberOf): Part {
  const { instances, inheritance, limits, report } = model;
  const [only, second] = tops;
  const root =
    only && !second
      ? addPart(model, only.modelName ?? (only.name as string), instances.top(only))
      : addPart(model, name, newInstance(Object.assign(newElement("part", undefined, place), { name })));
  const namesakes = groupBy(tops, (top) => top.name);
  // A folder may hold two versions of one package.
  const topNames = new UniqueNames();
  for (const top of second ? tops : []) {
    const isAlone = namesakes.get(top.name)?.length === 1;
    addPart(model, topNames.take(isAlone ? (top.name as string) : qualifiedName(top)), instances.top(top), root);
  }

  /** The fewest and the most parts that a feature stands for. */
  function boundsOf(feature: Element, instance: Instance): [low: number, high: number] {
    const declared = inheritance.redefinitionsOf(feature).find(({ multiplicity }) => multiplicity);
    if (!declared?.multiplicity) return [1, 1];
    const [low, high = Number.POSITIVE_INFINITY] = [declared.multiplicity.low, declared.multiplicity.high].map(
      (syntax) => syntax && numberOf({ syntax, scope: declared.owner as Element, instance }),
    );
    return [low ?? (Number.isFinite(high) ? high : 0), high];
  }

  function addChildren(part: Part, depth: number): void {
    const { instance } = part;
    const features = inheritance.featuresOf(instance.element).filter((each) => isComposite(model, each));
    const bounds = new Map(features.map((feature) => [feature, boundsOf(feature, instance)]));
    const subsets = groupBy(
      features.flatMap((feature) =>
        feature.subsets.length > 0
          ? lineageOf(model, { element: feature })
              .slice(1)
              .map((general) => ({ general, feature }))
          : [],
      ),
      ({ general }) => inheritance.standInFor(general, instance.element),
    );
    const names = new UniqueNames();
    for (const [feature, [low, high]] of bounds) {
      // The parts that subset it are some of its own.
      const among = [...new Set(subsets.get(feature)?.map((each) => each.feature))].filter((each) => each !== feature);
      const named = among.reduce((sum, each) => sum + Math.max(1, bounds.get(each)?.[0] ?? 1), 0);
      const count = Math.min(high, is(feature, "abstract") ? 0 : Math.max(1, Math.floor(low))) - named;
      if (count <= 0 || isInsideItself(feature, instance, low)) {
        instances.multiply(instance, feature, 0);
        continue;
      }
      if ((model.parts.size + count) * RECORDS_A_PART > limits.records)
        throw new Refusal(
          feature,
          "limit-exceeded",
          limitMessage(limits, "records", `The model has too many parts, at ${RECORDS_A_PART} records each`),
        );
      if (depth >= limits.nesting)
        throw new Refusal(
          feature,
          "limit-exceeded",
          limitMessage(limits, "nesting", "The part is nested too many levels deep"),
        );
      if (low !== high && inheritance.featuresOf(feature).some(({ kind }) => kind === "state"))
        report.warn(
          feature,
          "open-multiplicity",
          `The number of ${quote(feature.name ?? "")} is open, and the model is read with ${count + named}.`,
        );
      if (!feature.value && lineageOf(model, { element: feature }).some((general) => is(general, "variation")))
        report.warn(
          feature,
          "open-variation",
          `No variant of ${quote(feature.name ?? "")} is chosen, so it has only what all have in common.`,
        );
      for (const child of count > 1 ? instances.multiply(instance, feature, count) : instances.all(instance, feature))
        addChildren(addPart(model, feature.name ? nameOf(child) : names.take(nameOf(child)), child, part), depth + 1);
    }
  }

  /** A recursion ends where its part is optional. Any other has no end. */
  function isInsideItself(feature: Element, owner: Instance, low: number): boolean {
    const around = withOwners(owner).map(({ element }) => element);
    const type = lineageOf(model, { element: feature }).find(({ isDefinition }) => isDefinition);
    if (low === 0)
      return around.some((each) => each === feature || (type && inheritance.lineageOf(each).includes(type)));
    if (!around.includes(feature)) return false;
    throw new Refusal(
      feature,
      "circular-reference",
      `The part ${quote(feature.name ?? "")} is inside itself, by a circle of types. Make it a \`ref\`, or optional.`,
    );
  }

  for (const part of second ? [...root.children] : [root]) addChildren(part, part === root ? 1 : 2);
  return root;
}

/** Whether the feature is a part of its owner, and does not just refer to one. */
function isComposite(model: Model, feature: Element): boolean {
  if (!["part", "item", "ref"].includes(feature.kind)) return false;
  const redefinitions = model.inheritance.redefinitionsOf(feature);
  if (feature.kind === "item")
    return (
      !feature.direction &&
      !is(feature, "ref") &&
      model.inheritance.featuresOf(feature).some(({ kind }) => kind === "state")
    );
  if (!redefinitions.some(({ kind }) => kind === "part") || feature.role || feature.references) return false;
  const isChoice = lineageOf(model, { element: feature }).some((general) => is(general, "variation"));
  return !redefinitions.some(
    (each) =>
      each.direction ||
      (each.value && !isChoice) ||
      ["ref", "end", "snapshot", "timeslice"].some((word) => is(each, word)),
  );
}
