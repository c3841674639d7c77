import { isDeepStrictEqual } from "node:util";
import type { ProjectId } from "../records/project-id.ts";
import { labelName, type NodeKind, OWN_LABEL } from "../store/graph-kinds.ts";
import type { HeldEdge, HeldNode, WantedEdge, WantedNode } from "./graph-elements.ts";

export interface Diff<Wanted, Held> {
  create: Wanted[];
  update: [Wanted, Held][];
  keep: [Wanted, Held][];
  remove: Held[];
}

export function labelsOf(kind: NodeKind, project: ProjectId): string[] {
  return [labelName("Element", project), labelName(kind.label, project), OWN_LABEL];
}

/** Only the kind's own properties count. Any other is another writer's. */
function hasValues({ kind, row }: WantedNode | WantedEdge, { properties }: HeldNode | HeldEdge): boolean {
  return (
    kind.fields.every((field, index) => isDeepStrictEqual(properties[field] ?? null, row[index])) &&
    Object.entries(kind.derived ?? {}).every(
      ([name, how]) => properties[name] === ("copy" in how ? properties[how.copy] : how.constant),
    )
  );
}

export function isUpToDate(wanted: WantedNode, held: HeldNode, project: ProjectId): boolean {
  return hasValues(wanted, held) && labelsOf(wanted.kind, project).every((label) => held.labels.includes(label));
}

export function diffNodes(wanted: WantedNode[], held: HeldNode[], project: ProjectId): Diff<WantedNode, HeldNode> {
  return diff(wanted, held, (node, found) => (isUpToDate(node, found, project) ? "keep" : "update"));
}

/** `elements` gives each node's element id. An edge cannot be moved, so one with other ends is replaced. */
export function diffEdges(
  wanted: WantedEdge[],
  held: HeldEdge[],
  elementOf: (id: string) => string | undefined,
): Diff<WantedEdge, HeldEdge> {
  return diff(wanted, held, (edge, found) => {
    const isInPlace =
      found.type === edge.kind.type &&
      found.source === elementOf(edge.source) &&
      found.target === elementOf(edge.target);
    return !isInPlace ? "remove" : hasValues(edge, found) ? "keep" : "update";
  });
}

function diff<Wanted extends { id: string }, Held extends HeldNode | HeldEdge>(
  wanted: Wanted[],
  held: Held[],
  judge: (wanted: Wanted, held: Held) => "keep" | "update" | "remove",
): Diff<Wanted, Held> {
  const result: Diff<Wanted, Held> = { create: wanted, update: [], keep: [], remove: [] };
  if (held.length === 0) return result;
  const unmatched = new Map<unknown, Wanted>(wanted.map((entry) => [entry.id, entry]));
  for (const found of held) {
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
