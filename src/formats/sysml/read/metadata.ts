import { append } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import { suggestFrom } from "../../../model/nearest-name.ts";
import type { Value } from "../../../model/values.ts";
import { METADATA, type MetadataName, RULES_PACKAGE } from "../behavior-rules.ts";
import { lineageOf, type Model } from "./model.ts";
import { type Element, lastName, type Place, type Syntax } from "./syntax/element.ts";

/** One use of a metadata definition of ours. */
export interface Annotation {
  element: Element;
  /** By attribute. A single value is a list of one. */
  values: Map<string, { place: Place; list: Value[] }>;
}

/** Finds the uses of our own metadata. All other metadata is passed over. */
export class Annotations {
  readonly #model: Model;
  readonly #byTarget = new Map<Element, Element[]>();

  constructor(model: Model) {
    this.#model = model;
    for (const element of model.elements) {
      const { kind, isDefinition, owner, details } = element;
      if (kind !== "metadata" || isDefinition || !owner) continue;
      const targets = details.about?.map((reference) => model.names.resolve(reference, owner)) ?? [owner];
      for (const target of targets) append(this.#byTarget, target, element);
    }
    for (const [target, all] of this.#byTarget)
      if (all.some(({ types }) => types[0] && lastName(types[0]) === "Named"))
        target.modelName = valueIn(this.on(target, "Named")[0], "name")?.toString();
  }

  /** Those on the element, and on what it specializes. */
  on(target: Element, name: MetadataName): Annotation[] {
    const model = this.#model;
    if (this.#byTarget.size === 0) return [];
    return lineageOf(model, { element: target })
      .flatMap((general) => this.#byTarget.get(general) ?? [])
      .filter((element) =>
        lineageOf(model, { element: model.instances.browse(() => model.instances.use(element)) }).some(
          (type) => type.name === name && type.isDefinition && type.owner?.name === RULES_PACKAGE,
        ),
      )
      .map((element) => ({ element, values: this.#valuesOf(element, name) }));
  }

  has(target: Element, name: MetadataName): boolean {
    return this.on(target, name).length > 0;
  }

  #valuesOf(element: Element, name: MetadataName): Annotation["values"] {
    const { report, inheritance } = this.#model;
    const keys = Object.keys(METADATA[name].attributes);
    const values: Annotation["values"] = new Map();
    for (const feature of inheritance.featuresOf(element)) {
      const { name: key = "", value } = feature;
      if (!value) continue;
      const { syntax } = value;
      const list = (syntax.op === "operation" && syntax.sign === "," ? syntax.operands : [syntax]).map(literalOf);
      if (!keys.includes(key))
        report.error(
          feature,
          "dangling-reference",
          `${name} has no attribute ${quote(key)}.${suggestFrom(() => keys)(key)}`,
        );
      else if (list.includes(undefined))
        report.error(
          syntax,
          "invalid-value",
          `The value of ${quote(key)} must be a literal. Put a text in double quotes.`,
        );
      else values.set(key, { place: syntax, list: list as Value[] });
    }
    return values;
  }
}

function literalOf(syntax: Syntax): Value | undefined {
  return syntax.op === "literal" ? syntax.value : undefined;
}

/** The attribute's one value, if the annotation is there and gives it. */
export function valueIn(annotation: Annotation | undefined, key: string): Value | undefined {
  return annotation?.values.get(key)?.list[0];
}
