import { required } from "../model/collections.ts";
import { type Locate, quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import type { RunnableModel } from "../system/library.ts";
import { DEFAULT_EXPLORE_LIMITS, type ExploreLimits } from "../system/search/limits.ts";
import { buildSystem, type System } from "../system/system.ts";
import type { SystemPart } from "../system/system-part.ts";
import type { SystemModel } from "../system/wiring.ts";
import { findPart, suggestPath } from "../views/find-part.ts";
import { buildPartTree } from "../views/part-tree.ts";
import { walkPart } from "../walker/walk-part.ts";
import { type Template, walkType } from "../walker/walk-type.ts";

/** A model as `prepareModel` gives it, or as the store has it. */
export interface ReviewableModel extends RunnableModel {
  /** The hashes of types that are known to have no findings by themselves. */
  soundTypes?: string[];
  locate?: Locate;
}

/** A whole model with all its types at hand. What is derived from it is made when it is first needed. */
export interface ReviewedModel extends ReviewableModel, SystemModel {
  limits: ExploreLimits;
  root: PartOutline;
  /** The root and all below it. */
  system(): System;
  systemPart(id: string): SystemPart;
  recordsOf(part: PartOutline): BehaviorRecords;
}

export interface ReviewOptions {
  limits?: Partial<ExploreLimits>;
}

export function openReview(
  { name, outline, typeOf, soundTypes, locate }: ReviewableModel,
  { limits }: ReviewOptions = {},
): ReviewedModel {
  const templates = new Map<string, Template>();
  let system: System | undefined;
  let systemParts: Map<string, SystemPart> | undefined;
  const model: ReviewedModel = {
    name,
    outline,
    typeOf,
    soundTypes,
    locate,
    tree: buildPartTree(outline),
    limits: { ...DEFAULT_EXPLORE_LIMITS, ...limits },
    root: outline.parts[0],
    system: () => (system ??= buildSystem(model, model.root)),
    systemPart(id) {
      systemParts ??= new Map(model.system().parts.map((part) => [part.id, part]));
      return required(systemParts, id);
    },
    recordsOf(part) {
      const template = templates.get(part.type_hash) ?? walkType(typeOf(part));
      templates.set(part.type_hash, template);
      return walkPart(part, template);
    },
  };
  return model;
}

/** The part with this id or path. By default, the root. */
export function partNamed(model: ReviewedModel, viewId = model.root.id): PartOutline {
  const found = findPart([model], viewId);
  if (found && found.actionId === undefined) return found.part;
  throw new RequestError("not-found", `The model has no part ${quote(viewId)}.${suggestPath(model.tree, viewId)}`);
}

/** The path of the part with this id, from the root on. */
export function pathOfId({ tree }: ReviewedModel, id: string): string {
  return tree.pathOf(required(tree, id));
}
