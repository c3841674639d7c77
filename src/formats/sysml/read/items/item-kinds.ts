import { groupBy } from "../../../../model/collections.ts";
import { isData, isEnumValue } from "../data/shapes.ts";
import { lineageOf, type Model } from "../model.ts";
import { type Element, is, isPackage, qualifiedName } from "../syntax/element.ts";

export type KindKey = Element | string;

/** Features without a type are one kind if they have one name. */
export function keyOf(kind: Element): KindKey {
  return kind.isDefinition ? kind : (kind.name ?? kind);
}

/** The kinds of items that the model sends, accepts or lets flow. Each is a definition, where its feature has one. */
export class ItemKinds {
  readonly #model: Model;
  readonly #used = new Set<Element>();
  #specials: Map<Element, { special: Element }[]> | undefined;
  #namesakes: Map<string | undefined, Element[]> | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  /** The kind of what this feature holds. Without a type, it is a kind of its own. */
  of(feature: Element): Element {
    const lineage = lineageOf(this.#model, { element: this.#model.instances.use(feature) });
    const value = lineage.find(isEnumValue);
    const isType = (each: Element): boolean => each.isDefinition || (each !== feature && isPackage(each.owner ?? each));
    const found = value?.owner ?? lineage.find(isType) ?? (lineage.at(-1) as Element);
    // Each use of a missing name has a stand-in of its own.
    const kind =
      (found.kind === "unknown" &&
        [...this.#used].find((each) => each.kind === "unknown" && each.name === found.name)) ||
      found;
    this.#used.add(kind);
    return kind;
  }

  /** The definitions that specialize it, and can have items of their own. */
  specialsOf(general: Element): Element[] {
    const model = this.#model;
    this.#specials ??= groupBy(
      model.elements
        .filter((each) => each.isDefinition && each.subsets.length > 0 && isData(each) && !is(each, "abstract"))
        .flatMap((special) =>
          lineageOf(model, { element: special })
            .slice(1)
            .map((each) => ({ special, general: each })),
        ),
      (each) => each.general,
    );
    return general.kind === "library"
      ? []
      : (this.#specials.get(general)?.map(({ special }) => this.of(special)) ?? []);
  }

  isKindOf(special: Element, general: Element): boolean {
    return this.keysOf(special).includes(keyOf(general));
  }

  /** Its own key, and those of all that it specializes. */
  keysOf(kind: Element): KindKey[] {
    return this.#model.inheritance.lineageOf(kind).map(keyOf);
  }

  /** To be asked once all kinds are known. */
  nameOf(kind: Element): string {
    this.#namesakes ??= groupBy(
      [...this.#used].filter(({ isDefinition }) => isDefinition),
      ({ name }) => name,
    );
    const isShared = kind.isDefinition && (this.#namesakes.get(kind.name)?.length ?? 0) > 1;
    return (isShared ? qualifiedName(kind) : (kind.modelName ?? kind.name)) || "item";
  }
}
