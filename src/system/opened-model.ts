import type { TypeDefinition } from "../model/bundle.ts";
import { batches, required } from "../model/collections.ts";
import { type Locate, quote, type SourcePlace } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { Aspect, BehaviorRecords } from "../records/behavior-records.ts";
import { type LoadTypes, type Outline, type PartOutline, RECORDS_A_BATCH } from "../records/outline.ts";
import { findPart, suggestPath } from "../views/find-part.ts";
import { buildPartTree, type TypedTree } from "../views/part-tree.ts";
import type { OutlinedModel } from "../walker/outline-model.ts";
import { walkPart } from "../walker/walk-part.ts";
import { walkParts } from "../walker/walk-stored.ts";
import { type Template, walkType } from "../walker/walk-type.ts";
import type { PlaceOf } from "./causes.ts";
import { DEFAULT_EXPLORE_LIMITS, type ExploreLimits } from "./search/limits.ts";
import { buildSystem, type System } from "./system.ts";
import type { SystemPart } from "./system-part.ts";

/**
 * A model that is ready for questions, whether a route, a command or the library asks them. What is derived from it is
 * made when it is first needed.
 */
export interface OpenedModel extends TypedTree {
  name: string;
  /** Null for a model that is not stored. */
  revision: number | null;
  outline: Outline;
  root: PartOutline;
  /** Where its searches give up. */
  limits: ExploreLimits;
  /** The hashes of types that have just been checked, and have no findings by themselves. */
  soundTypes?: string[];
  /** Finds paths of the bundle in the source. */
  locate?: Locate;
  placeOf?: PlaceOf;
  /** Gives types without keeping them, for work that goes through a large model a batch at a time. */
  loadTypes: LoadTypes;
  /** By part id. Records of the other aspect may be missing. */
  readRecords(parts: readonly PartOutline[], aspect: Aspect): Promise<Map<string, BehaviorRecords>>;
  recordsOf(part: PartOutline): BehaviorRecords;
  /** `top` and all below it. By default, the whole model. */
  system(top?: PartOutline): System;
  /** The part with this id, in the system of the whole model. */
  systemPart(id: string): SystemPart;
}

/** A stored model's types stay in the store until they are asked for. */
export interface LoadsTypes {
  /**
   * Loads the types of `top`, of the parts up to `depth` levels below it, and of those above it, which may connect them.
   * `typeOf`, `recordsOf` and `system` serve only parts whose types are loaded.
   */
  load(top: PartOutline, depth?: number): Promise<void>;
}

type Source = Omit<OpenedModel, "outline" | "root" | "limits" | "recordsOf" | "system" | "systemPart">;

/** Opens a model that has just been read, and so has all its types at hand. */
export function openModel(
  read: Omit<OutlinedModel, "bundle"> & Pick<OpenedModel, "soundTypes" | "locate"> & { fileName?: string },
  limits?: Partial<ExploreLimits>,
): OpenedModel {
  const { name, outline, typeOf, soundTypes, locate } = read;
  const parts = new Map(outline.parts.map((part) => [part.type_hash, part]));
  const loadTypes: LoadTypes = async (hashes) => new Map(hashes.map((hash) => [hash, typeOf(required(parts, hash))]));
  const readRecords: OpenedModel["readRecords"] = (wanted) => walkParts(loadTypes, wanted);
  const tree = buildPartTree(outline);
  const placeOf = locate && placeFinder(outline, locate, read.fileName);
  return open({ name, revision: null, tree, typeOf, soundTypes, locate, placeOf, loadTypes, readRecords }, limits);
}

/** To find a place reads the source again, so each is looked for once. */
function placeFinder({ parts, types, part_types }: Outline, locate: Locate, file?: string): PlaceOf {
  const known = new Map<string, SourcePlace | undefined>();
  return (partId, at) => {
    const typeName = types[part_types[parts.findIndex(({ id }) => id === partId)] ?? 0]?.[0] ?? "";
    const path = ["types", typeName, ...at];
    const key = JSON.stringify(path);
    if (!known.has(key)) known.set(key, at.length > 0 ? { file, ...locate([path])[0] } : undefined);
    return known.get(key);
  };
}

/** Opens a revision for one request. No type is read yet. */
export function openStoredModel(stored: Omit<Source, "typeOf">): OpenedModel & LoadsTypes {
  const { tree, loadTypes } = stored;
  const types = new Map<string, TypeDefinition>();
  async function load(top: PartOutline, depth = Number.POSITIVE_INFINITY): Promise<void> {
    const parts = [...tree.upFrom(top), ...tree.below(top, depth)].filter(({ type_hash }) => !types.has(type_hash));
    const distinct = new Map(parts.map((part) => [part.type_hash, part]));
    for (const batch of batches(distinct.values(), RECORDS_A_BATCH, ({ size }) => 1 + size)) {
      for (const [hash, type] of await loadTypes(batch.map(({ type_hash }) => type_hash))) types.set(hash, type);
    }
  }
  return Object.assign(open({ typeOf: ({ type_hash }) => required(types, type_hash), ...stored }), { load });
}

function open(source: Source, limits?: Partial<ExploreLimits>): OpenedModel {
  const { outline } = source.tree;
  const templates = new Map<string, Template>();
  const systems = new Map<string, System>();
  let systemParts: Map<string, SystemPart> | undefined;
  // Each request opens its model, and V8 is slow to add keys to a spread copy.
  const { name, revision, tree, typeOf, soundTypes, locate, placeOf, loadTypes, readRecords } = source;
  const model: OpenedModel = {
    name,
    revision,
    tree,
    typeOf,
    soundTypes,
    locate,
    placeOf,
    loadTypes,
    readRecords,
    outline,
    root: outline.parts[0],
    limits: limits ? { ...DEFAULT_EXPLORE_LIMITS, ...limits } : DEFAULT_EXPLORE_LIMITS,
    recordsOf(part) {
      const template = templates.get(part.type_hash) ?? walkType(model.typeOf(part));
      templates.set(part.type_hash, template);
      return walkPart(part, template);
    },
    system(top = model.root) {
      const system = systems.get(top.id) ?? buildSystem(model, top);
      systems.set(top.id, system);
      return system;
    },
    systemPart(id) {
      systemParts ??= new Map(model.system().parts.map((part) => [part.id, part]));
      return required(systemParts, id);
    },
  };
  return model;
}

/** The part with this id or path. By default, the root. */
export function partNamed(model: OpenedModel, viewId = model.root.id): PartOutline {
  const found = findPart([model], viewId);
  if (!found || found.actionId !== undefined) throw noSuchPart(model, viewId);
  return found.part;
}

export function noSuchPart({ tree }: OpenedModel, viewId = ""): RequestError {
  return new RequestError("not-found", `The model has no part ${quote(viewId)}.${suggestPath(tree, viewId)}`);
}

/** The path of the part with this id, from the root on. */
export function pathOfId({ tree }: OpenedModel, id: string): string {
  return tree.pathOf(required(tree, id));
}
