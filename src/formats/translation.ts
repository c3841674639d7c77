import type { TypeDefinition } from "../model/bundle.ts";
import { type Diagnostic, error, type Path } from "../model/diagnostic.ts";
import type { Limits } from "../model/limits.ts";
import { readersFor } from "./bundle/read-type.ts";
import type { Reading } from "./format.ts";

type Lists = Required<TypeDefinition>;
type ListKey = { [K in keyof Lists]: Lists[K] extends unknown[] ? K : never }[keyof Lists];

/** A type being put together from another format. Each entry remembers its `Place` in the source, for diagnostics. */
export class Translation<Place> {
  readonly #lists = new Map<ListKey, { entry: object; place: Place }[]>();

  add<K extends ListKey>(key: K, place: Place, entry: Partial<Lists[K][number]>): void {
    const list = this.#lists.get(key) ?? [];
    this.#lists.set(key, list);
    list.push({ entry, place });
  }

  entriesOf<K extends ListKey>(key: K): readonly { entry: Partial<Lists[K][number]>; place: Place }[] {
    return this.#lists.get(key) ?? [];
  }

  /** Where the entry at this path of the type came from. */
  placeOf([key, index]: Path): Place | undefined {
    return this.#lists.get(key as ListKey)?.[index as number]?.place;
  }

  /** The type as a bundle would spell it. */
  written(settings: Partial<TypeDefinition>): unknown {
    const lists = [...this.#lists].map(([key, list]) => [key, list.map(({ entry }) => entry)]);
    return { ...settings, ...Object.fromEntries(lists) };
  }
}

export function missingName(): Diagnostic {
  return error(
    "missing-name",
    [],
    "The model has no name. Upload it with `name=`, or as a multipart file that has one.",
  );
}

/** A bundle whose root is its only part. */
export function onePartBundle(
  name: string,
  type: unknown,
  limits: Limits,
  diagnostics: Diagnostic[],
): Reading["bundle"] {
  readersFor(limits).readName(name, diagnostics);
  return { types: new Map([[name, type]]), root: { name, type: name, parts: [] } };
}
