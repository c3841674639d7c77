import { groupBy } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import { quote } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import { allNodes, type Diagram, type DiagramEdge, type DiagramNode } from "./diagram.ts";
import { endsOf, isCounted, NodeTree, plainName } from "./node-tree.ts";

/** One node with all that it holds, and what lies within so many arrows of it. Each node says what is left out at it. */
export function nearNode(diagram: Diagram, text: string, reach = 1): Diagram {
  const tree = new NodeTree(diagram);
  const named = tree.named(text);
  const [centre, second] = named;
  if (!centre) return diagram;
  if (second) {
    const paths = named.slice(0, 5).map((node) => quote(tree.pathOf(node)));
    throw new RequestError(
      "ambiguous-path",
      `${quote(text)} names several: ${paths.join(", ")}. Give a path or an id.`,
    );
  }

  const near = neighbourhood(diagram, tree, centre, reach);
  const kept = new Set([...near].flatMap((id) => tree.lineTo(id).map((node) => node.id)));
  const isKept = (edge: DiagramEdge): boolean => endsOf(edge).every((id) => kept.has(id));
  const cut = groupBy(diagram.edges.filter((edge) => !isKept(edge)).flatMap(endsOf), (id) => id);
  function prune(node: DiagramNode): DiagramNode {
    const children = node.children?.filter(({ id }) => kept.has(id)).map(prune);
    const inside = allNodes(node.children ?? []).filter((each) => isCounted(each) && !kept.has(each.id)).length;
    const arrows = cut.get(node.id)?.length ?? 0;
    const more = [inside > 0 && `${inside} more inside`, arrows > 0 && isCounted(node) && count(arrows, "more arrow")];
    const details = [...(node.details ?? []), ...more.filter((each) => each !== false)];
    return { ...node, details, children: children?.length ? children : undefined };
  }
  return {
    ...diagram,
    notes: [...diagram.notes, `Only what lies within ${count(reach, "arrow")} of ${plainName(centre)}`],
    nodes: diagram.nodes.filter(({ id }) => kept.has(id)).map(prune),
    edges: diagram.edges.filter(isKept),
  };
}

/** An arrow also leads from all that its source holds or stands for. */
function neighbourhood({ edges }: Diagram, tree: NodeTree, centre: DiagramNode, reach: number): Set<string> {
  const near = new Set(allNodes([centre]).map(({ id }) => id));
  for (let round = 0, size = 0; round < reach && size < near.size; round++) {
    size = near.size;
    const around = new Set([...near].flatMap((id) => tree.lineTo(id).map((node) => node.id)));
    const leaves = ({ source }: DiagramEdge): boolean =>
      [source, ...(tree.lineTo(source).at(-1)?.standsFor ?? [])].some((id) => around.has(id));
    for (const id of edges.filter((edge) => leaves(edge) || near.has(edge.target)).flatMap(endsOf)) near.add(id);
  }
  return near;
}
