import type { Reference, TypeDefinition } from "./bundle.ts";
import { type Diagnostic, error, type Path, quote, warning } from "./diagnostic.ts";
import { addEdge, addNode, type FlowGraph, type FlowNode, type Sequence } from "./flow-graph.ts";
import type { Limits } from "./limits.ts";
import { buildNamespace, type Namespace } from "./namespace.ts";

interface FlowDeclaration {
  name: string;
  label?: string;
  doc?: string;
  parent_action?: Reference;
}

export interface FlowNodes {
  graph: FlowGraph;
  names: Namespace<FlowNode>;
  declared: { [Key in "actions" | "decisions" | "merges" | "fork_joins"]: [FlowNode, TypeDefinition[Key][number]][] };
}

/** A type's actions and control nodes, without an edge. */
export function resolveFlowNodes(type: TypeDefinition, limits: Limits, diagnostics: Diagnostic[]): FlowNodes {
  const graph: FlowGraph = { nodes: [], edges: new Map(), sequences: [] };
  function declare<D extends FlowDeclaration>(key: string, nodeType: FlowNode["type"], declarations: readonly D[]) {
    return declarations.map((declaration, index): [FlowNode, D] => {
      const { name, label, doc, parent_action: parentReference } = declaration;
      return [addNode(graph, { type: nodeType, name, label, doc, parentReference, at: [key, index] }), declaration];
    });
  }
  const actions = declare("actions", "action", type.actions);
  const decisions = declare("decisions", "decision", type.decisions);
  const merges = declare("merges", "merge", type.merges);
  const forks = declare("fork_joins", "fork", type.fork_joins);
  for (const [index, { name, label, doc, type: kind, parent_action }] of (type.control_nodes ?? []).entries())
    addNode(graph, { type: kind, name, label, doc, parentReference: parent_action, at: ["control_nodes", index] });
  const rules = { noun: "action or control node", parentKey: "parent_action", limits, diagnostics };
  const names = buildNamespace([...graph.nodes], rules);

  for (const { parent, at } of graph.nodes) {
    if (!parent || parent.type === "action") continue;
    diagnostics.push(error("wrong-kind", [...at, "parent_action"], `${quote(parent.name)} is not an action.`));
  }
  for (const [node, action] of actions) node.action = action;
  for (const [fork] of forks) fork.next = addNode(graph, { ...fork, type: "join" });
  return { graph, names, declared: { actions, decisions, merges, fork_joins: forks } };
}

/** Adds the edges that the type's author wrote. */
export function resolveEdges(type: TypeDefinition, nodes: FlowNodes, diagnostics: Diagnostic[]): void {
  const { graph, names } = nodes;
  const { actions, decisions, merges, fork_joins: forks } = nodes.declared;
  /** A fork_join is entered at its fork and left at its join. */
  const exitOf = (node: FlowNode): FlowNode => (node.type === "fork" && node.next ? node.next : node);

  function chain(nodes: readonly FlowNode[], origin: Sequence | "fork"): void {
    let previous: FlowNode | undefined;
    for (const node of nodes) {
      if (previous) addEdge(graph, exitOf(previous), node, origin);
      previous = node;
    }
  }

  const resolveAll = (references: readonly Reference[], at: Path): FlowNode[] =>
    references.map((reference, index) => names.resolve(reference, [...at, index])).filter((node) => node !== undefined);

  for (const [node, { then }] of [...actions, ...merges, ...forks]) {
    const next = then === undefined ? undefined : names.resolve(then, [...node.at, "then"]);
    if (!next) continue;
    exitOf(node).next = next;
    addEdge(graph, exitOf(node), next, "then");
  }

  for (const [node, decision] of decisions) {
    for (const [index, { guard, to }] of decision.branches.entries()) {
      const target = names.resolve(to, [...node.at, "branches", index, "to"]);
      if (target) addEdge(graph, node, target, "decision", { guard });
    }
    const fallback = decision.default && names.resolve(decision.default, [...node.at, "default"]);
    if (fallback) addEdge(graph, node, fallback, "decision");
    const merge = decision.merge ? names.resolve(decision.merge, [...node.at, "merge"]) : undefined;
    if (merge?.type === "merge") node.merge = merge;
    else if (merge)
      diagnostics.push(error("wrong-kind", [...node.at, "merge"], `${quote(merge.name)} is not a merge.`));
  }

  for (const [fork, { branches }] of forks) {
    const join = exitOf(fork);
    for (const [index, branch] of (branches.length > 0 ? branches : [[]]).entries()) {
      const steps = resolveAll(branch, [...fork.at, "branches", index]);
      addEdge(graph, fork, steps[0] ?? join, "fork");
      if (steps.length > 0) chain([...steps, join], "fork");
    }
  }

  for (const [index, { name, steps }] of type.sequences.entries()) {
    const sequence: Sequence = { steps: resolveAll(steps, ["sequences", index, "steps"]) };
    chain(sequence.steps, sequence);
    const seen = new Set<FlowNode>();
    const repeated = sequence.steps.find((step) => seen.has(step) || !seen.add(step));
    if (repeated) {
      const message = `The sequence ${quote(name)} repeats ${quote(repeated.name)}. It is drawn as one node, in a loop.`;
      diagnostics.push(warning("repeated-step", ["sequences", index, "steps"], message));
    }
    const last = sequence.steps.at(-1);
    if (last && last !== exitOf(last)) sequence.steps.push(exitOf(last));
    graph.sequences.push(sequence);
  }

  for (const [index, succession] of type.successions.entries()) {
    const source = names.resolve(succession.from, ["successions", index, "from"]);
    const target = names.resolve(succession.to, ["successions", index, "to"]);
    if (source && target) addEdge(graph, exitOf(source), target, "succession", succession);
  }
}
