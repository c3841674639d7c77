import { idsFromNames } from "../formats/mermaid/ids-from-names.ts";
import { escapeMermaid, indent, titled } from "../formats/mermaid/mermaid-text.ts";
import { groupBy, required } from "../model/collections.ts";
import type { ActionData, ControlNodeData, FlowViewData } from "../records/views.ts";
import { changeClasses, inLines } from "./mermaid-text.ts";
import { itemLabel, signed, variableLines } from "./notation.ts";

const SHAPES = { start: "sm-circ", done: "fr-circ", fork: "fork", join: "fork" };

export function actionMermaid(view: FlowViewData): string {
  const { root, actions, control_nodes, successions, item_flows, variables = [] } = view;
  const nodes = [...actions, ...control_nodes];
  const children = groupBy(nodes, (node) => (node.parent_action === root.id ? undefined : node.parent_action));
  const parts = groupBy(children.get(undefined) ?? [], (node) => node.parent_part_id);

  const ids = new Map<string, string>();
  const newId = idsFromNames();
  const nameOf = (id: string): string => required(ids, id);
  const isBoxed = parts.size > 1;
  for (const [key, [first]] of isBoxed ? parts : []) ids.set(key, newId({ key, name: first?.parent_part ?? "" }));
  // The outermost of namesakes has the bare name.
  const queue = [...parts.values()].flat();
  for (const node of queue) {
    const within = ids.get(node.parent_action ?? "") ?? ids.get(node.parent_part_id);
    const isEnd = "node_type" in node && (node.node_type === "start" || node.node_type === "done");
    if (ids.has(node.id)) continue;
    ids.set(node.id, newId({ key: node.id, name: node.name, within, isCommon: isBoxed || isEnd }));
    for (const child of children.get(node.id) ?? []) queue.push(child);
  }

  function declare(node: ActionData | ControlNodeData): string[] {
    const name = nameOf(node.id);
    const sets = ("sets" in node && node.sets) || [];
    const text = `"${signed(inLines([node.name, ...sets]), node.change)}"`;
    const inside = children.get(node.id);
    if (inside) return [`subgraph ${name} [${text}]`, ...indent(inside.flatMap(declare)), "end"];
    if (!("node_type" in node)) return [`${name}(${text})`];
    const { node_type } = node;
    return [
      node_type === "decision" || node_type === "merge"
        ? `${name}{${text}}`
        : `${name}@{ shape: ${SHAPES[node_type]}, label: ${text} }`,
    ];
  }

  const link = (
    arrow: string,
    { source, target, change }: FlowViewData["successions"][number],
    words: readonly (string | undefined)[],
  ): string => {
    const text = signed(escapeMermaid(words.filter(Boolean).join(" ")), change);
    return `${nameOf(source)} ${arrow}${text && `|"${text}"|`} ${nameOf(target)}`;
  };
  const lines = [
    ...[...parts].flatMap(([id, tops]) =>
      !isBoxed
        ? tops.flatMap(declare)
        : [
            `subgraph ${nameOf(id)} ["${escapeMermaid(tops[0]?.parent_part ?? "")}"]`,
            ...indent(tops.flatMap(declare)),
            "end",
          ],
    ),
    ...Array.from(
      groupBy(variables, (variable) => variable.parent_part_id),
      ([key, own]) => {
        const name = key === root.id ? "variables" : `variables of ${own[0]?.parent_part}`;
        return `${newId({ key: `${key} variables`, name })}["${inLines([name, ...variableLines(own)])}"]`;
      },
    ),
    ...successions.map((edge) => link("-->", edge, [edge.guard, edge.label])),
    ...item_flows.map((flow) => link("-.->", flow, [itemLabel(flow)])),
    ...changeClasses(nodes.map(({ id, change }) => [nameOf(id), change])),
  ];
  return [...titled(root.name), "flowchart TB", ...indent(lines), ""].join("\n");
}
