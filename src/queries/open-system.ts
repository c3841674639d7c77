import type { TypeDefinition } from "../model/bundle.ts";
import { batches, required } from "../model/collections.ts";
import { RECORDS_A_BATCH } from "../records/outline.ts";
import { closedScope } from "../system/closed-scope.ts";
import { buildSystem, type System } from "../system/system.ts";
import type { SystemModel } from "../system/wiring.ts";
import type { Found } from "../views/find-part.ts";
import type { OpenModel } from "./open-model.ts";

/** Loads the types of a part, of all below it, and of those above it, which may connect them. */
export async function loadSystemModel(
  { model: { tree, loadTypes }, part }: Found<OpenModel>,
  depth = Number.POSITIVE_INFINITY,
): Promise<SystemModel> {
  const types = new Map<string, TypeDefinition>();
  const parts = [...tree.upFrom(part), ...tree.below(part, depth)];
  const distinct = new Map(parts.map((each) => [each.type_hash, each]));
  for (const batch of batches(distinct.values(), RECORDS_A_BATCH, ({ size }) => 1 + size)) {
    for (const [hash, type] of await loadTypes(batch.map(({ type_hash }) => type_hash))) types.set(hash, type);
  }
  return { tree, typeOf: ({ type_hash }) => required(types, type_hash) };
}

/** The same for the closed scope around the part. */
export function loadScopeModel({ model, part }: Found<OpenModel>): Promise<SystemModel> {
  return loadSystemModel({ model, part: closedScope(model.tree, part) });
}

export async function openSystem(found: Found<OpenModel>): Promise<System> {
  return buildSystem(await loadSystemModel(found), found.part);
}
