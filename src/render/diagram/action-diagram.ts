import { groupBy } from "../../model/collections.ts";
import type { Shape } from "../../records/layout.ts";
import type { ActionData, ControlNodeData, FlowViewData } from "../../records/views.ts";
import { defaultBranches, itemLabel, successionLabel } from "../notation.ts";
import { type Diagram, type DiagramEdge, type DiagramNode, replacedTexts } from "./diagram.ts";
import { inPartBoxes } from "./part-boxes.ts";

type FlowNode = ActionData | ControlNodeData;

const CONTROL_SHAPES: Record<ControlNodeData["node_type"], Shape> = {
  start: "dot",
  done: "target",
  fork: "bar",
  join: "bar",
  decision: "diamond",
  merge: "diamond",
};

export function actionDiagram(view: FlowViewData): Diagram {
  const { root, actions, control_nodes, successions, item_flows, variables } = view;
  // Starts come first and dones last, since a level is read from its first node.
  const place = (node: FlowNode): number =>
    "node_type" in node ? ({ start: 0, done: 2 }[node.node_type as string] ?? 1) : 1;
  const nodes = [...actions, ...control_nodes].sort((a, b) => place(a) - place(b));
  const children = groupBy(nodes, (node) => (node.parent_action === root.id ? undefined : node.parent_action));

  function draw(node: FlowNode): DiagramNode {
    const { id, change } = node;
    if ("node_type" in node)
      return {
        id,
        change,
        shape: CONTROL_SHAPES[node.node_type],
        name: node.node_type === "decision" ? node.name : "",
      };
    return {
      id,
      change,
      shape: node.stand_in || node.external ? "dashed" : "rounded",
      name: node.effect_only ? `«effect»\n${node.name}` : node.name,
      details: detailsOf(node),
      old: replacedTexts(node, (action) => [action.name, ...detailsOf(action)]),
      children: children.get(id)?.map(draw),
    };
  }

  const defaults = defaultBranches(view);
  const steps = successions.map((edge) =>
    toEdge(edge, "step", (each) => (defaults.has(each) ? "[else]" : successionLabel(each))),
  );
  const tops = groupBy(children.get(undefined) ?? [], (node) => node.parent_part_id);
  const ownId = root.type === "part" ? root.id : (nodes[0] ?? variables?.[0])?.parent_part_id;
  return {
    title: `${root.name}: actions`,
    notes: nodes.length > 0 ? [] : [`${root.name} has no actions.`],
    nodes: inPartBoxes(tops, variables, ownId, (level) => level.map(draw)),
    edges: [...steps, ...item_flows.map((flow) => toEdge(flow, "item", itemLabel))],
  };
}

function toEdge<E extends FlowViewData["successions" | "item_flows"][number]>(
  edge: E,
  kind: DiagramEdge["kind"],
  textOf: (edge: E) => string,
): DiagramEdge {
  const { id, source, target, change } = edge;
  return {
    id,
    kind,
    source,
    target,
    change,
    texts: [textOf(edge)],
    old: replacedTexts(edge, (each) => [textOf(each)]),
  };
}

function detailsOf({ input_params, output_params, sets = [] }: ActionData): string[] {
  const list = (direction: string, names?: string): string[] =>
    names ? [`${direction}: ${JSON.parse(names).join(", ")}`] : [];
  return [...list("in", input_params), ...list("out", output_params), ...sets];
}
