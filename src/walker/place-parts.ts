import type { PartInstance } from "../model/bundle.ts";
import { type Diagnostic, error, type Path, quote } from "../model/diagnostic.ts";
import { deriveId } from "../model/ids.ts";
import { type Limits, limitError } from "../model/limits.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import type { SummarizedBundle, TypeSummary } from "./summarize-type.ts";

/** A part instance with its id, its type and its neighbours. */
export interface PlacedPart {
  instance: PartInstance;
  id: string;
  at: Path;
  parent?: PlacedPart;
  children: Map<string, PlacedPart>;
  /** Absent where the part names a type that the bundle lacks. */
  type?: TypeSummary;
}

/** Lays the part tree flat, parents first. Reports unknown types, repeated names and ids, and excessive depth. */
export function placeParts(
  bundle: SummarizedBundle,
  modelName: string,
  limits: Limits,
  diagnostics: Diagnostic[],
): PlacedPart[] {
  const parts: PlacedPart[] = [];
  const owners = new Map<string, string>();
  const suggestType = suggestFrom(() => bundle.types.keys());

  function claim(id: string, name: string, at: Path): void {
    const owner = owners.get(id);
    if (owner === undefined) owners.set(id, name);
    else
      diagnostics.push(
        error("duplicate-id", at, `${quote(name)} has the id ${quote(id)}, and so has ${quote(owner)}.`),
      );
  }

  function place(instance: PartInstance, at: Path, depth: number, parent?: PlacedPart): void {
    const { name, stable_id } = instance;
    if (depth > limits.nesting) {
      diagnostics.push(limitError(limits, "nesting", at, "The part is nested too many levels deep"));
      return;
    }
    const id = stable_id ?? (parent ? deriveId(parent.id, "part", name) : deriveId(modelName, "root", name));
    const part: PlacedPart = { instance, id, at, parent, children: new Map(), type: bundle.types.get(instance.type) };
    if (!part.type) {
      const message = `There is no type ${quote(instance.type)}.${suggestType(instance.type)}`;
      diagnostics.push(error("dangling-reference", [...at, "type"], message));
    }
    if (parent?.children.has(name)) {
      const message = `${quote(parent.instance.name)} has two parts named ${quote(name)}.`;
      diagnostics.push(error("duplicate-name", [...at, "name"], message));
      part.id = deriveId(id, "part", String(parts.length));
    } else {
      parent?.children.set(name, part);
      claim(id, name, [...at, "stable_id"]);
    }
    for (const [port, portId] of instance.ports ?? []) claim(portId, port, [...at, "ports", port]);
    parts.push(part);
    for (const [index, child] of instance.parts.entries()) place(child, [...at, "parts", index], depth + 1, part);
  }

  place(bundle.root, ["root"], 1);
  return parts;
}
