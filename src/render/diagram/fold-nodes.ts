import { append, groupBy } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import { allNodes, type Diagram, type DiagramEdge, type DiagramNode, type Drawn } from "./diagram.ts";
import { isCounted, type NodeTree, plainName } from "./node-tree.ts";

/** An arrow that stands for more than this many only counts them. */
const MOST_TEXTS = 2;

/** Draws each of these nodes as one box, on which the arrows to and from its inside are gathered. */
export function foldNodes(diagram: Diagram, tree: NodeTree, folds: ReadonlySet<string>, noun: string): Diagram {
  const shownFor = (id: string): string => tree.lineTo(id).find((node) => folds.has(node.id))?.id ?? id;
  const hiddenEdges = new Map<string, DiagramEdge[]>();
  const shown: [DiagramEdge, moved?: Pick<DiagramEdge, "source" | "target">][] = [];
  for (const edge of diagram.edges) {
    const source = shownFor(edge.source);
    const target = shownFor(edge.target);
    if (source === edge.source && target === edge.target) shown.push([edge]);
    else if (source === target) append(hiddenEdges, source, edge);
    else shown.push([edge, { source, target }]);
  }

  function draw(node: DiagramNode): DiagramNode {
    if (!node.children) return node;
    if (!folds.has(node.id)) return { ...node, children: node.children.map(draw) };
    const inside = allNodes(node.children);
    const hidden: Drawn[] = [...inside, ...(hiddenEdges.get(node.id) ?? [])];
    const changes = hidden.filter(({ change }) => change).length;
    const parts = inside.filter(({ shape }) => shape === "part").length;
    const holds = parts > 0 ? count(parts, "part") : count(inside.filter(isCounted).length, noun);
    return {
      ...node,
      children: undefined,
      hides: hidden.flatMap(idsOf),
      change: node.change ?? (changes > 0 ? "updated" : undefined),
      details: [
        ...(node.details ?? []),
        `${holds} inside`,
        ...(changes > 0 ? [`${count(changes, "change")} inside`] : []),
      ],
    };
  }

  /** An arrow at a box's border would otherwise be read as one that leaves every state inside, or enters the first. */
  function textsOf(edge: DiagramEdge): string[] {
    const ends = (
      [
        ["from", edge.source],
        ["to", edge.target],
      ] as const
    ).flatMap(([word, id]) => {
      const node = tree.lineTo(id).at(-1);
      return node && shownFor(id) !== id ? `${word} ${plainName(node) || "inside"}` : [];
    });
    return (edge.texts.length > 0 ? edge.texts : [""]).map((text) =>
      [text, `(${ends.join(" ")})`].filter(Boolean).join("\n"),
    );
  }

  const ways = groupBy(shown, (each) => (each[1] ? JSON.stringify([each[1], each[0].kind]) : each));
  const edges = Array.from(ways.values(), (sharing): DiagramEdge => {
    const [first, moved] = sharing[0] as (typeof shown)[number];
    if (!moved) return first;
    const all = sharing.map(([edge]) => edge);
    const texts = all.flatMap(textsOf);
    const many = count(texts.length, first.kind === "item" ? "item flow" : noun === "state" ? "transition" : "arrow");
    const portAt = (key: "sourcePort" | "targetPort"): string | undefined =>
      all.every((edge) => edge[key] === first[key]) && shownFor(first[key] ?? "") === first[key]
        ? first[key]
        : undefined;
    const isAlike = all.every(({ change }) => change === first.change);
    // One sign stands before all of an arrow's texts, so it cannot tell which of them has changed.
    const changed = `${many}, ${all.filter(({ change }) => change).length} changed`;
    return {
      ...first,
      ...moved,
      sourcePort: portAt("sourcePort"),
      targetPort: portAt("targetPort"),
      ids: all.length > 1 ? all.flatMap(idsOf) : first.ids,
      change: isAlike ? first.change : "updated",
      texts: isAlike ? (texts.length > MOST_TEXTS ? [many] : texts) : [changed],
      old: all.length > 1 ? undefined : first.old,
    };
  });
  return { ...diagram, nodes: diagram.nodes.map(draw), edges };
}

function idsOf({ id, ids }: Drawn): string[] {
  return ids ?? [id];
}
