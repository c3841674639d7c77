import type { FlowNode } from "./flow-graph.ts";

/** The loops that hold no entry and that no edge leads into. Nothing recurses, so a chain may be of any length. */
export function unenteredLoops(nodes: readonly FlowNode[], entries: ReadonlySet<FlowNode>): FlowNode[][] {
  const reached = new Set(entries);
  for (const node of reached) for (const { target } of node.outgoing) reached.add(target);

  // The node that a depth-first search finishes last is in a component with no way in. All that leads to it is
  // that component; once everything it reaches is set aside, the same holds for the rest.
  const loops: FlowNode[][] = [];
  for (const last of finishOrder(nodes, reached).reverse()) {
    if (reached.has(last)) continue;
    const component = new Set([last]);
    for (const node of component) for (const { source } of node.incoming) component.add(source);
    if (last.incoming.length > 0) loops.push([...component]);

    const frontier = [last];
    reached.add(last);
    for (const node of frontier) {
      for (const { target } of node.outgoing) if (!reached.has(target) && reached.add(target)) frontier.push(target);
    }
  }
  return loops;
}

function finishOrder(nodes: readonly FlowNode[], skipped: ReadonlySet<FlowNode>): FlowNode[] {
  const seen = new Set<FlowNode>();
  const finished: FlowNode[] = [];
  const stack: { node: FlowNode; edge: number }[] = [];
  const enter = (node: FlowNode): void => {
    if (!skipped.has(node) && !seen.has(node) && seen.add(node)) stack.push({ node, edge: 0 });
  };
  for (const node of nodes) {
    enter(node);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const edge = top.node.outgoing[top.edge++];
      if (edge) enter(edge.target);
      else {
        finished.push(top.node);
        stack.pop();
      }
    }
  }
  return finished;
}
