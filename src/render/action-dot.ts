import { groupBy } from "../model/collections.ts";
import type { ActionData, ControlNodeData, FlowViewData } from "../records/views.ts";
import { DotGraph } from "./dot-graph.ts";
import { caption, DETAIL_SIZE, FAINT, label, SHAPES, smallLabel } from "./dot-look.ts";
import { itemLabel, successionLabel } from "./notation.ts";
import { drawByPart } from "./part-boxes.ts";

type FlowNode = ActionData | ControlNodeData;

const ITEM_COLOUR = '"#0550ae"';

export function actionDot({ root, actions, control_nodes, successions, item_flows }: FlowViewData): string {
  const graph = new DotGraph();
  // Starts come first and dones last, so that edges at the box around them arrive at the top and leave at the bottom.
  const place = (node: FlowNode): number =>
    "node_type" in node ? ({ start: 0, done: 2 }[node.node_type as string] ?? 1) : 1;
  const nodes = [...actions, ...control_nodes].sort((a, b) => place(a) - place(b));
  const children = groupBy(nodes, (node) => (node.parent_action === root.id ? undefined : node.parent_action));

  function draw(level: readonly FlowNode[]): void {
    for (const node of level) {
      const inside = children.get(node.id);
      if ("node_type" in node) graph.node(node, controlLook(node));
      else if (!inside) graph.node(node, actionLook(node));
      else
        graph.box(
          node,
          {
            label: actionLook(node, caption).label,
            style: "rounded",
            labeljust: "l",
            margin: 14,
          },
          () => draw(inside),
        );
    }
  }

  const tops = groupBy(children.get(undefined) ?? [], (node) => node.parent_part_id);
  drawByPart(graph, tops, root.type === "part" ? root.id : nodes[0]?.parent_part_id, draw);
  for (const edge of successions) graph.edge(edge, edge.source, edge.target, successionLabel(edge));
  for (const flow of item_flows) {
    graph.edge(flow, flow.source, flow.target, itemLabel(flow), {
      style: "dashed",
      color: ITEM_COLOUR,
      fontcolor: ITEM_COLOUR,
    });
  }
  return graph.finish(`${root.name} has no actions.`);
}

function actionLook(
  { name, change, input_params, output_params, stand_in, external, effect_only }: ActionData,
  write = label,
) {
  const list = (direction: string, names?: string): string[] =>
    names ? [`${direction}: ${JSON.parse(names).join(", ")}`] : [];
  const text = write(effect_only ? `«effect»\n${name}` : name, change, [
    ...list("in", input_params),
    ...list("out", output_params),
  ]);
  return stand_in || external
    ? { label: text, style: '"rounded,dashed,filled"', fillcolor: "white", color: `"${FAINT}"` }
    : { label: text };
}

function controlLook({ node_type, name, change }: ControlNodeData) {
  if (node_type === "decision") return { ...SHAPES.diamond, label: smallLabel(name, change), fontsize: DETAIL_SIZE };
  return { start: SHAPES.dot, done: SHAPES.target, fork: SHAPES.bar, join: SHAPES.bar, merge: SHAPES.diamond }[
    node_type
  ];
}
