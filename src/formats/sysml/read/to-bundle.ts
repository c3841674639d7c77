import type { PartInstance, Variable } from "../../../model/bundle.ts";
import type { Locate, Path } from "../../../model/diagnostic.ts";
import type { Reading } from "../../format.ts";
import { docOf, lineageOf, type Model, type Part, UniqueNames } from "./model.ts";
import type { Place } from "./syntax/element.ts";

/** The place of an entry, and of the texts under its keys. */
export type KeyedPlace = Place & { keys?: ReadonlyMap<string, Place> };

/** Parts that have come out alike share a type. They may differ in their variables' first values. */
export function toBundle(model: Model, root: Part): Required<Pick<Reading, "bundle" | "locate">> {
  const types = new Map<string, unknown>();
  const firstParts = new Map<string, Part>();
  const byContent = new Map<string, string>();
  const names = new UniqueNames();

  function instanceOf(part: Part): PartInstance {
    const lineage = lineageOf(model, part.instance);
    const definition = lineage.find(({ isDefinition }) => isDefinition);
    const title = definition?.name ?? part.instance.element.name ?? part.name;
    const written = part.type.written({ semantics: "sysml", anchor: docOf(model, part.instance) });
    const { variables: _, ...behavior } = written as { variables?: unknown };
    const key = JSON.stringify([
      title,
      behavior,
      variablesOf(part).map(({ initial, ...rest }) => [typeof initial, rest]),
    ]);
    const type = byContent.get(key) ?? names.take(title);
    if (!byContent.has(key)) {
      byContent.set(key, type);
      types.set(type, written);
      firstParts.set(type, part);
    }
    const usual = variablesOf(firstParts.get(type) as Part);
    const own = variablesOf(part).filter(({ initial }, index) => initial !== usual[index]?.initial);
    const values =
      own.length > 0 ? new Map(own.map(({ name, initial = null }) => [name as string, initial])) : undefined;
    return { name: part.name, type, ...(values && { values }), parts: part.children.map(instanceOf) };
  }

  function placeOf([head, ...rest]: Path, offset: number | undefined): Place {
    if (head !== "types") {
      const indexes = rest.filter((step, index) => typeof step === "number" && rest[index - 1] === "parts") as number[];
      return indexes.reduce((part, index) => part.children[index] ?? part, root).instance.element;
    }
    const [type, ...path] = rest;
    const part = firstParts.get(type as string) ?? root;
    const entry: KeyedPlace | undefined = part.type.placeOf(path);
    const text = entry?.keys?.get(path[2] as string);
    if (text) return { file: text.file, at: text.at + (offset === undefined ? 0 : offset + 1) };
    return entry ?? part.instance.element;
  }

  const locate: Locate = (paths, within) =>
    paths.map((path, index) => model.report.positionOf(placeOf(path, within?.[index]?.offset)));
  return { bundle: { root: instanceOf(root), types }, locate };
}

function variablesOf({ type }: Part): Partial<Variable>[] {
  return type.entriesOf("variables").map(({ entry }) => entry);
}
