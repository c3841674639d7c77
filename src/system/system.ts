import { spellName } from "../model/code/tokens.ts";
import { groupBy, required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import type { TypedTree } from "../views/part-tree.ts";
import type { PlaceOf } from "./causes.ts";
import { Inputs } from "./inputs.ts";
import { type PartSource, SystemPart } from "./system-part.ts";
import { Wiring } from "./wiring.ts";

/** A part and all below it, which run together. Whatever is outside can send them anything at any time. */
export interface System {
  top: SystemPart;
  /** Each before those below it. */
  parts: SystemPart[];
  wiring: Wiring;
  inputs: Inputs;
  placeOf?: PlaceOf;
}

/** What a system is built from. */
export type SystemSource = TypedTree & Pick<System, "placeOf">;

export function buildSystem(model: SystemSource, top: PartOutline): System {
  const parts = partsBelow(model, top);
  const wiring = new Wiring(parts, model);
  return {
    top: parts[0] as SystemPart,
    parts,
    wiring,
    inputs: new Inputs(parts, wiring, model.tree),
    placeOf: model.placeOf,
  };
}

/** The same parts with no connections. Each event is an input, and the code still sees the parts below. */
export function unconnectedSystem(model: SystemSource, top: PartOutline): System {
  return withoutConnections(partsBelow(model, top), model.placeOf);
}

/** One machine by itself. Each of its events is an input, and what it sends goes nowhere. */
export function loneSystem(source: PartSource, placeOf?: PlaceOf): System {
  return withoutConnections([new SystemPart(source, 0, true)], placeOf);
}

function withoutConnections(parts: SystemPart[], placeOf?: PlaceOf): System {
  const wiring = new Wiring(parts);
  return { top: parts[0] as SystemPart, parts, wiring, inputs: new Inputs(parts, wiring), placeOf };
}

function partsBelow({ tree, typeOf }: TypedTree, top: PartOutline): SystemPart[] {
  const byId = new Map<string, SystemPart>();
  const names = new Map<SystemPart, string[]>();
  for (const outline of tree.below(top, Number.POSITIVE_INFINITY)) {
    const { id, name, values, parent_id } = outline;
    const parent = byId.get(parent_id ?? "");
    const own = parent ? [...required(names, parent), name] : [];
    const part = new SystemPart({ id, name, values, type: typeOf(outline) }, byId.size);
    part.path = own.join(".");
    part.parent = parent;
    part.depth = own.length;
    parent?.children.set(name, part);
    byId.set(id, part);
    names.set(part, own);
  }
  const parts = [...byId.values()];
  // Where names hold dots, two parts can have one path. Theirs are then spelled as in a condition.
  for (const namesakes of groupBy(parts, ({ path }) => path).values()) {
    for (const part of namesakes.length > 1 ? namesakes : [])
      part.path = required(names, part)
        .map((name) => (name.includes(".") ? spellName(name) : name))
        .join(".");
  }
  return parts;
}
