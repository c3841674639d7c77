import { addEdge, addNode, type FlowGraph, type FlowNode, nodesInFlow, type Sequence } from "./flow-graph.ts";
import { unenteredLoops } from "./unentered-loops.ts";

/** Gives each level of the flow one `start` and one `done`, where they would have an edge. */
export function addStartAndDone(graph: FlowGraph): void {
  const nodes = nodesInFlow(graph);
  const entries = entriesOf(graph, nodes);
  const exits = exitsOf(graph, nodes);
  const startOf = terminals(graph, "start");
  const doneOf = terminals(graph, "done");
  for (const entry of entries) if (entry.type !== "start") addEdge(graph, startOf(entry), entry, "start-or-done");
  for (const exit of exits) if (exit.type !== "done") addEdge(graph, exit, doneOf(exit), "start-or-done");
}

/** Returns a function from a node to its level's terminal, which is made when first asked for. */
function terminals(graph: FlowGraph, type: "start" | "done"): (node: FlowNode) => FlowNode {
  const byLevel = new Map(graph.nodes.filter((node) => node.type === type).map((node) => [node.parent, node]));
  return ({ parent }) => {
    const terminal = byLevel.get(parent) ?? addNode(graph, { type, name: type, at: [], parent });
    byLevel.set(parent, terminal);
    return terminal;
  };
}

function entriesOf(graph: FlowGraph, nodes: readonly FlowNode[]): Set<FlowNode> {
  const mergePoints = new Set(nodes.map((node) => node.merge));
  const entries = new Set(nodes.filter((node) => node.incoming.length === 0 && !mergePoints.has(node)));
  for (const sequence of graph.sequences) {
    const [first] = sequence.steps;
    if (first && !entries.has(first) && !isContinued(first, sequence)) entries.add(first);
  }
  for (const loop of unenteredLoops(nodes, entries)) {
    entries.add(loop.reduce((first, node) => (node.index < first.index ? node : first)));
  }
  return entries;
}

/** A decision, a `then` or another sequence leads directly to this first step. */
function isContinued(first: FlowNode, sequence: Sequence): boolean {
  return first.incoming.some((edge) =>
    edge.origins.some((origin) =>
      typeof origin === "string" ? origin === "decision" || origin === "then" : origin !== sequence,
    ),
  );
}

function exitsOf(graph: FlowGraph, nodes: readonly FlowNode[]): Set<FlowNode> {
  const exits = new Set(nodes.filter((node) => node.outgoing.length === 0));
  for (const sequence of graph.sequences) {
    const last = sequence.steps.at(-1);
    if (last?.outgoing.every((edge) => edge.origins.every((origin) => origin === sequence))) exits.add(last);
  }
  return exits;
}
