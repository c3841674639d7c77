import { groupBy } from "../model/collections.ts";
import type { StateData, StateViewData, TransitionData } from "../records/views.ts";
import { DotGraph } from "./dot-graph.ts";
import { caption, DETAIL_SIZE, FAINT, label, SHAPES, smallLabel } from "./dot-look.ts";
import { stack, wrap } from "./dot-text.ts";
import { initialArrowsTo, initialLabel, stateActions, transitionLabel } from "./notation.ts";
import { drawByPart } from "./part-boxes.ts";

const MOST_DOC_LINES = 6;

const asWritten = (text: string): string => text;

export function stateDot({ part, states, transitions }: StateViewData): string {
  const graph = new DotGraph();
  const children = groupBy(states, (state) => state.parent_state);
  const initials = states.flatMap((state) =>
    initialArrowsTo(state).map((arrow) => ({
      state,
      arrow,
      dot: `${arrow.parent_state ?? state.parent_part_id} initial`,
    })),
  );
  const dots = new Set(initials.map(({ dot }) => dot));

  function drawLevel(level: readonly StateData[], parent?: StateData): void {
    // The initial state goes first, so that an edge into the box around it arrives at the top.
    const dot = `${parent?.id ?? level[0]?.parent_part_id} initial`;
    if (dots.has(dot)) graph.node({ id: dot }, SHAPES.dot);
    for (const state of level.toSorted((a, b) => Number(b.is_initial) - Number(a.is_initial))) {
      const inside = children.get(state.id);
      const details = [...describe(state), ...stateActions(state, asWritten)];
      const text = (inside ? caption : label)(state.name, state.change, details);
      const isRegion = parent?.is_parallel && (state.kind === "state" || inside !== undefined);
      if (inside) {
        const look = isRegion
          ? { style: "dashed", color: `"${FAINT}"`, labeljust: "l" }
          : { style: "rounded", labeljust: "c" };
        graph.box(state, { label: text, margin: 14, ...look }, () => drawLevel(inside, state));
      } else graph.node(state, isRegion ? { label: text, style: "dashed" } : lookOf(state, text));
    }
  }

  const tops = groupBy(children.get(null) ?? [], (state) => state.parent_part_id);
  drawByPart(graph, tops, part.id, drawLevel);
  for (const { state, arrow, dot } of initials) {
    graph.edge({ id: `${state.id} start` }, dot, state.id, stack(initialLabel(arrow, asWritten)));
  }
  // Graphviz would draw a state's loops with each label across the next loop, and global transitions would fill the
  // picture. So these share an arrow where their ends are the same. One without a label would leave no trace there.
  const textOf = (edge: TransitionData): string =>
    stack(transitionLabel({ ...edge, trigger: shortTrigger(edge.trigger) }, asWritten));
  const shares = (edge: TransitionData): boolean =>
    !edge.change &&
    textOf(edge).trim() !== "" &&
    (edge.source === edge.target || edge.origin === "global" || edge.origin === "fallback");
  const arrows = groupBy(transitions, (edge) => (shares(edge) ? `${edge.source} ${edge.target}` : edge));
  for (const [first, ...others] of arrows.values()) {
    if (!first) continue;
    const text = [first, ...others].map(textOf).sort();
    graph.edge(first, first.source, first.target, text);
  }
  return graph.finish(`${part.name} has no states. Parts below it may have some.`);
}

/** A long `doc` would crowd out the machine. */
function describe({ name, doc }: StateData): string[] {
  if (!doc?.trim() || doc === name) return [];
  const lines = wrap(doc.trim());
  return lines.length > MOST_DOC_LINES ? [...lines.slice(0, MOST_DOC_LINES), "…"] : lines;
}

/** The long names of XState's own events say which state they belong to, and the arrow says that already. */
function shortTrigger(trigger: string): string {
  return trigger
    .replace(/^xstate\.after\.(\d+)\..*/s, "after $1 ms")
    .replace(/^xstate\.after\.([^.]+)\..*/s, "after $1")
    .replace(/^xstate\.(done|error)\.actor\.(?:\d+\..*|(.*))/s, "$1 $2");
}

function lookOf({ kind, name, change, is_deep }: StateData, text: string): Parameters<DotGraph["node"]>[1] {
  if (kind === "state") return { label: text };
  // A name beside a target could be taken for an edge's label.
  if (kind === "final" && name !== kind) return { label: text, peripheries: 2 };
  if (kind === "history")
    return {
      shape: "circle",
      width: 0.34,
      height: 0.34,
      fixedsize: "true",
      fillcolor: "white",
      label: is_deep ? '"H*"' : "H",
    };
  if (kind === "choice") return { ...SHAPES.diamond, label: smallLabel(name, change), fontsize: DETAIL_SIZE };
  return {
    ...(kind === "final" ? SHAPES.target : SHAPES.bar),
    xlabel: name === kind ? undefined : smallLabel(name, change),
    fontsize: DETAIL_SIZE,
  };
}
