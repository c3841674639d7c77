import type { TypeDefinition } from "../model/bundle.ts";
import { groupBy, required } from "../model/collections.ts";
import { spellName } from "../model/condition.ts";
import type { PartOutline } from "../records/outline.ts";
import type { TypedTree } from "../views/part-tree.ts";
import { Inputs } from "./inputs.ts";
import type { SystemPart } from "./system-part.ts";
import { Wiring } from "./wiring.ts";

/** A part and all below it, which run together. Whatever is outside can send them anything at any time. */
export interface System {
  top: SystemPart;
  /** Each before those below it. */
  parts: SystemPart[];
  wiring: Wiring;
  inputs: Inputs;
}

export function buildSystem(model: TypedTree, top: PartOutline): System {
  const { tree, typeOf } = model;
  const byId = new Map<string, SystemPart>();
  const names = new Map<SystemPart | undefined, string[]>();
  for (const outline of tree.below(top, Number.POSITIVE_INFINITY)) {
    const { id, name, parent_id } = outline;
    const parent = byId.get(parent_id ?? "");
    const own = parent ? [...required(names, parent), name] : [];
    const part = { id, name, path: own.join("."), order: byId.size, type: typeOf(outline), children: new Map() };
    parent?.children.set(name, part);
    byId.set(id, part);
    names.set(part, own);
  }
  const parts = [...byId.values()];
  // Where names hold dots, two parts can have one path. Theirs are then spelled as in a condition.
  for (const namesakes of groupBy(parts, ({ path }) => path).values()) {
    for (const part of namesakes.length > 1 ? namesakes : [])
      part.path = required(names, part).map(spellName).join(".");
  }
  const wiring = new Wiring(parts, model);
  return { top: required(byId, top.id), parts, wiring, inputs: new Inputs(parts, wiring, tree) };
}

/** One machine by itself. Each of its events is an input, and what it sends goes nowhere. */
export function loneSystem({ id, name, type }: { id: string; name: string; type: TypeDefinition }): System {
  const top: SystemPart = { id, name, path: "", order: 0, type, children: new Map() };
  const wiring = new Wiring([top]);
  return { top, parts: [top], wiring, inputs: new Inputs([top], wiring) };
}
