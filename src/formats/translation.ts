import type { TypeDefinition } from "../model/bundle.ts";
import { addDiagnostics, type Diagnostic, error, type Path } from "../model/diagnostic.ts";
import type { Limits } from "../model/limits.ts";
import { conform } from "./conform.ts";
import { schemasFor } from "./read-types.ts";
import type { Reading } from "./text/document.ts";

type ListKey =
  "states" | "transitions" | "actions" | "decisions" | "merges" | "fork_joins" | "sequences" | "successions";

/** A type being put together from another format. Each entry remembers its `Place` in the source, for diagnostics. */
export class Translation<Place> {
  readonly #lists = new Map<ListKey, { entry: object; place: Place }[]>();

  add<K extends ListKey>(key: K, place: Place, entry: Partial<TypeDefinition[K][number]>): void {
    const list = this.#lists.get(key) ?? [];
    this.#lists.set(key, list);
    list.push({ entry, place });
  }

  /** Where the entry at this path of the type came from. */
  placeOf([key, index]: Path): Place | undefined {
    return this.#lists.get(key as ListKey)?.[index as number]?.place;
  }

  /** The type, held to the same schema and limits as one that was uploaded. */
  finish(typeName: string, flags: Partial<TypeDefinition>, limits: Limits, diagnostics: Diagnostic[]): TypeDefinition {
    const lists = [...this.#lists].map(([key, list]) => [key, list.map(({ entry }) => entry)]);
    const own: Diagnostic[] = [];
    const type = conform(schemasFor(limits).type, { ...flags, ...Object.fromEntries(lists) }, own);
    addDiagnostics(diagnostics, ["types", typeName], own);
    return type;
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
  type: TypeDefinition,
  limits: Limits,
  diagnostics: Diagnostic[],
): Reading["bundle"] {
  conform(schemasFor(limits).name, name, diagnostics);
  return { types: new Map([[name, type]]), root: { name, type: name, parts: [] } };
}
