import type { StepGraph } from "../search/step-graph.ts";

/**
 * Which endless runs count. A configuration owes some duties, each of which is a number, and a step meets some. A loop is
 * fair if it meets each duty that it owes anywhere. A run may also rest for ever where nothing is owed.
 */
export interface Fairness {
  /** The steps that a loop may take. */
  mayTake(edge: number): boolean;
  owedAt(node: number): readonly number[];
  metBy(edge: number): readonly number[];
}

/** Each step is a node and its edge. Without any, the run rests at `start`. */
export interface Loop {
  start: number;
  steps: [node: number, edge: number][];
}

/** The fair loop among these nodes that the search comes to first. This is the usual test for a Streett automaton. */
export function firstFairLoop(graph: StepGraph, nodes: readonly number[], fairness: Fairness): Loop | undefined {
  const { mayTake, owedAt, metBy } = fairness;
  const rest = nodes.find((node) => owedAt(node).length === 0);
  let best = rest === undefined ? undefined : { start: rest, component: new Set([rest]) };
  const split = componentFinder(graph, mayTake);
  const left = split(nodes);
  for (let members = left.pop(); members; members = left.pop()) {
    const start = members.reduce((a, b) => Math.min(a, b));
    if (best && start >= best.start) continue;
    const component = new Set(members);
    const met = new Set<number>();
    for (const node of members)
      for (const edge of graph.edgesOf(node))
        if (component.has(graph.target(edge)) && mayTake(edge)) for (const duty of metBy(edge)) met.add(duty);
    const fair = members.filter((node) => owedAt(node).every((duty) => met.has(duty)));
    if (fair.length === members.length) best = { start, component };
    else for (const smaller of split(fair)) left.push(smaller);
  }
  return best && { start: best.start, steps: loopThrough(graph, best.start, best.component, fairness) };
}

/** Goes to the nearest step that meets a duty until none is left, and then back. */
function loopThrough(
  graph: StepGraph,
  start: number,
  component: ReadonlySet<number>,
  { mayTake, owedAt, metBy }: Fairness,
): Loop["steps"] {
  const steps: Loop["steps"] = [];
  const owed = new Set(owedAt(start));
  const met = new Set<number>();
  const isOpen = (duty: number): boolean => owed.has(duty) && !met.has(duty);

  function wayTo(from: number, isEnd: (edge: number) => boolean): Loop["steps"] {
    const cameBy = new Map<number, Loop["steps"][number] | undefined>([[from, undefined]]);
    for (const node of cameBy.keys()) {
      for (const edge of graph.edgesOf(node).filter((each) => component.has(graph.target(each)) && mayTake(each))) {
        if (!isEnd(edge)) {
          if (!cameBy.has(graph.target(edge))) cameBy.set(graph.target(edge), [node, edge]);
          continue;
        }
        const way: Loop["steps"] = [[node, edge]];
        for (let step = cameBy.get(node); step; step = cameBy.get(step[0])) way.push(step);
        return way.reverse();
      }
    }
    throw new Error("A fair component lacks a step that it was found to have.");
  }

  for (let here = start; here !== start || [...owed].some(isOpen); ) {
    const hasDuties = [...owed].some(isOpen);
    for (const step of wayTo(here, (edge) => (hasDuties ? metBy(edge).some(isOpen) : graph.target(edge) === start))) {
      steps.push(step);
      here = graph.target(step[1]);
      for (const duty of metBy(step[1])) met.add(duty);
      for (const duty of owedAt(here)) owed.add(duty);
    }
  }
  return steps;
}

const OUTSIDE = 0;
const UNSEEN = -1;

/** Returns Tarjan's search for the strongly connected components among some nodes, with a stack of its own. */
function componentFinder(graph: StepGraph, mayTake: Fairness["mayTake"]): (nodes: readonly number[]) => number[][] {
  /** One of the marks above, or one more than the node's place on the stack. */
  const marks = new Int32Array(graph.firsts.length);
  return (nodes) => {
    const components: number[][] = [];
    const stack: number[] = [];
    const path: { node: number; edge: number; low: number }[] = [];
    function descend(node: number): void {
      marks[node] = stack.push(node);
      path.push({ node, edge: graph.firsts[node] as number, low: stack.length });
    }
    for (const node of nodes) marks[node] = UNSEEN;
    for (const root of nodes) {
      if (marks[root] === UNSEEN) descend(root);
      for (let top = path.at(-1); top; top = path.at(-1)) {
        if (top.edge < (graph.firsts[top.node + 1] as number)) {
          const edge = top.edge++;
          const mark = mayTake(edge) ? (marks[graph.target(edge)] ?? OUTSIDE) : OUTSIDE;
          if (mark === UNSEEN) descend(graph.target(edge));
          else if (mark !== OUTSIDE) top.low = Math.min(top.low, mark);
          continue;
        }
        path.pop();
        const above = path.at(-1);
        if (above) above.low = Math.min(above.low, top.low);
        if (top.low !== marks[top.node]) continue;
        const members = stack.splice(top.low - 1);
        for (const member of members) marks[member] = OUTSIDE;
        components.push(members);
      }
    }
    return components;
  };
}
