import { setImmediate as nextTurn } from "node:timers/promises";
import * as z from "zod";
import type { ProjectId } from "../store/project-id.ts";
import type { QueryContext } from "./snapshots.ts";

export const partSchema = z.object({
  id: z.string(),
  name: z.string(),
  label: z.string().nullable(),
  path: z.string(),
  model: z.string(),
  parent_id: z.string().nullable(),
  has_states: z.boolean(),
  has_actions: z.boolean(),
});
export type Part = z.infer<typeof partSchema>;

/** A model's name and a part's place in it. */
export type PartPlace = [model: string, index: number];

export interface PartFilter {
  project: ProjectId;
  model?: string;
  /** By default, each model's current one. */
  revision?: number;
  parent_id?: string;
  /** Found anywhere in the path or the label, in any letter case. */
  q?: string;
  after?: PartPlace;
  limit: number;
}

/** By model, and parents before their children. */
export async function listParts({ snapshots }: QueryContext, filter: PartFilter): Promise<[Part, PartPlace][]> {
  const [afterModel, afterIndex] = filter.after ?? ["", -1];
  const search = filter.q?.toLowerCase() ?? "";
  const found: [Part, PartPlace][] = [];
  for (const current of await snapshots.models(filter.project)) {
    const { name: model } = current;
    if (model < afterModel || (filter.model ?? model) !== model) continue;
    const revision = await snapshots.at(current, filter.revision ?? current.revision);
    if (!revision) continue;
    await nextTurn();
    const { tree } = await snapshots.open(revision);
    for (const [index, part] of tree.outline.parts.entries()) {
      if ((model === afterModel && index <= afterIndex) || (filter.parent_id ?? part.parent_id) !== part.parent_id)
        continue;
      const { id, name, label = null, parent_id, has_states, has_actions } = part;
      const path = tree.pathOf(part);
      if (![path, label].some((text) => text?.toLowerCase().includes(search))) continue;
      found.push([{ id, name, label, path, model, parent_id, has_states, has_actions }, [model, index]]);
      if (found.length === filter.limit) return found;
    }
  }
  return found;
}
