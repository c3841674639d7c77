import { allNodes, type Diagram, type DiagramNode } from "./diagram.ts";
import type { Framing } from "./framing.ts";
import { endsOf, isCounted, type NodeTree } from "./node-tree.ts";

export const AUTO = "auto";
/** About as many states as a screen shows at a size that can be read. */
const MOST_READABLE = 30;
/** Frames, and the arrows that cross them, take more room than plain states. */
const MOST_WITH_FOLDS = 16;
/** A comparison opens what has changed until the picture has this many. Further folds say what they hide. */
const MOST_FOR_CHANGES = 90;

export function isSmall(nodes: readonly DiagramNode[]): boolean {
  return allNodes(nodes).filter(isCounted).length <= MOST_READABLE;
}

/** The ids of the nodes that are drawn as one box. What `fold` names is folded whatever `unfold` says. */
export function chooseFolds(diagram: Diagram, tree: NodeTree, { fold = [], unfold = [] }: Framing): Set<string> {
  const folds = fold.includes(AUTO) && !isSmall(diagram.nodes) ? foldsToFit(diagram, tree) : new Set<string>();
  for (const node of unfold.flatMap((text) => tree.named(text)))
    for (const { id } of tree.lineTo(node.id)) folds.delete(id);
  for (const node of fold.flatMap((text) => (text === AUTO ? [] : tree.named(text))))
    if (node.children) folds.add(node.id);
  return folds;
}

/** Opens level after level while the whole of it fits, so that like things look alike, and then what has changed. */
function foldsToFit({ nodes, edges }: Diagram, tree: NodeTree): Set<string> {
  const folds = new Set(tree.nodes.flatMap(({ id, children }) => (children ? id : [])));
  const insideOf = (frames: readonly DiagramNode[]): DiagramNode[] => frames.flatMap(({ children = [] }) => children);
  let size = nodes.filter(isCounted).length;
  function open(frames: readonly DiagramNode[], most: number): boolean {
    const after = size + insideOf(frames.filter(({ id }) => folds.has(id))).filter(isCounted).length;
    if (after > most) return false;
    for (const { id } of frames) folds.delete(id);
    size = after;
    return true;
  }

  // A picture of one box would say nothing.
  const mostFor = (level: readonly DiagramNode[]): number =>
    level.filter(isCounted).length === 1 && size <= 2 ? Number.POSITIVE_INFINITY : MOST_WITH_FOLDS;
  for (let level = nodes; level.length > 0 && open(level, mostFor(level)); ) level = insideOf(level);

  const changed = [
    ...tree.nodes.flatMap(({ id, change }) => (change ? [[id]] : [])),
    ...edges.flatMap((edge) => (edge.change ? [endsOf(edge)] : [])),
  ];
  for (const ids of changed) open([...new Set(ids.flatMap((id) => tree.lineTo(id).slice(0, -1)))], MOST_FOR_CHANGES);
  return folds;
}
