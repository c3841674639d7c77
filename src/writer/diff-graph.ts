import { isDeepStrictEqual } from "node:util";
import { labelName, type NodeKind, OWN_LABEL } from "../store/graph-kinds.ts";
import type { ProjectId } from "../store/project-id.ts";
import type { StoredEdge, StoredNode, WantedEdge, WantedNode } from "./graph-elements.ts";

export interface Diff<Wanted, Stored> {
  create: Wanted[];
  update: [Wanted, Stored][];
  keep: [Wanted, Stored][];
  remove: Stored[];
}

export function labelsOf(kind: NodeKind, project: ProjectId): string[] {
  return [labelName("Element", project), labelName(kind.label, project), OWN_LABEL];
}

/** Only the kind's own properties count. Any other is another writer's. */
function hasValues({ kind, row }: WantedNode | WantedEdge, { properties }: StoredNode | StoredEdge): boolean {
  return (
    kind.fields.every((field, index) => isDeepStrictEqual(properties[field] ?? null, row[index])) &&
    Object.entries(kind.derived ?? {}).every(
      ([name, how]) => properties[name] === ("copy" in how ? properties[how.copy] : how.constant),
    )
  );
}

export function isUpToDate(wanted: WantedNode, stored: StoredNode, project: ProjectId): boolean {
  return hasValues(wanted, stored) && labelsOf(wanted.kind, project).every((label) => stored.labels.includes(label));
}

export function diffNodes(
  wanted: WantedNode[],
  stored: StoredNode[],
  project: ProjectId,
): Diff<WantedNode, StoredNode> {
  return diff(wanted, stored, (node, found) => (isUpToDate(node, found, project) ? "keep" : "update"));
}

/** `elements` gives each node's element id. An edge cannot be moved, so one with other ends is replaced. */
export function diffEdges(
  wanted: WantedEdge[],
  stored: StoredEdge[],
  elementOf: (id: string) => string | undefined,
): Diff<WantedEdge, StoredEdge> {
  return diff(wanted, stored, (edge, found) => {
    const isInPlace =
      found.type === edge.kind.type &&
      found.source === elementOf(edge.source) &&
      found.target === elementOf(edge.target);
    return !isInPlace ? "remove" : hasValues(edge, found) ? "keep" : "update";
  });
}

function diff<Wanted extends { id: string }, Stored extends StoredNode | StoredEdge>(
  wanted: Wanted[],
  stored: Stored[],
  judge: (wanted: Wanted, stored: Stored) => "keep" | "update" | "remove",
): Diff<Wanted, Stored> {
  const result: Diff<Wanted, Stored> = { create: wanted, update: [], keep: [], remove: [] };
  if (stored.length === 0) return result;
  const unmatched = new Map<unknown, Wanted>(wanted.map((entry) => [entry.id, entry]));
  for (const found of stored) {
    const entry = unmatched.get(found.properties.stable_id);
    const verdict = entry ? judge(entry, found) : "remove";
    if (!entry || verdict === "remove") result.remove.push(found);
    else {
      result[verdict].push([entry, found]);
      unmatched.delete(entry.id);
    }
  }
  return { ...result, create: [...unmatched.values()] };
}
