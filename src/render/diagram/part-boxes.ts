import { groupBy } from "../../model/collections.ts";
import type { VariableData } from "../../records/views.ts";
import { variableLabel, variableLines } from "../notation.ts";
import { type DiagramNode, replacedTexts } from "./diagram.ts";
import type { PartGroup } from "./framing.ts";

/** Each part's nodes and variables, in a box of its own unless they all belong to the view's one part. */
export function inPartBoxes<T extends { parent_part: string }>(
  parts: ReadonlyMap<string, T[]>,
  variables: readonly VariableData[] | undefined,
  ownId: string | undefined,
  draw: (elements: T[], partId: string) => DiagramNode[],
): DiagramNode[] {
  const variablesOf = groupBy(variables ?? [], (variable) => variable.parent_part_id);
  const ids = new Set([...parts.keys(), ...variablesOf.keys()]);
  return [...ids].flatMap((id): DiagramNode[] => {
    const elements = parts.get(id) ?? [];
    const own = variablesOf.get(id) ?? [];
    const children = [...draw(elements, id), ...variablesNote(own)];
    if (ids.size === 1 && id === ownId) return children;
    return [{ id, shape: "part", name: `part ${(elements[0] ?? own[0])?.parent_part}`, children }];
  });
}

/** Puts the parts' boxes inside those of the parts above them, so that a group can be folded. */
export function nestPartBoxes(nodes: readonly DiagramNode[], parts: readonly PartGroup[]): DiagramNode[] {
  const boxes = new Map(nodes.map((node) => [node.id, node]));
  const ids = new Set(parts.map(({ id }) => id));
  const children = groupBy(parts, ({ parent_id }) => (ids.has(parent_id ?? "") ? parent_id : null));
  function nest({ id, name }: PartGroup): DiagramNode[] {
    const own = boxes.get(id);
    const below = children.get(id)?.flatMap(nest) ?? [];
    if (below.length === 0) return own ? [own] : [];
    return [{ id, shape: "part", name: `part ${name}`, children: [...(own?.children ?? []), ...below] }];
  }
  return [...nodes.filter(({ id }) => !ids.has(id)), ...(children.get(null)?.flatMap(nest) ?? [])];
}

/** One note stands for all of a part's variables. */
function variablesNote(variables: readonly VariableData[]): DiagramNode[] {
  const [first] = variables;
  if (!first) return [];
  return [
    {
      id: first.id,
      ids: variables.length > 1 ? variables.map(({ id }) => id) : undefined,
      change: variables.every(({ change }) => change === first.change) ? first.change : "updated",
      shape: "note",
      // Beside a run, a bare `tries = 0` would be taken for the present value.
      name: variables.some(({ initial }) => initial !== undefined) ? "variables at the start" : "variables",
      details: variableLines(variables),
      old: variables.flatMap((variable) => replacedTexts(variable, (each) => [variableLabel(each)])),
    },
  ];
}
