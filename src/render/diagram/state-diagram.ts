import { groupBy } from "../../model/collections.ts";
import type { StateData, StateViewData } from "../../records/views.ts";
import { initialArrowsTo, initialLabel, stateActions, withSets } from "../notation.ts";
import { stack, wrap } from "../text/wrap.ts";
import { type Diagram, type DiagramEdge, type DiagramNode, replacedTexts } from "./diagram.ts";
import { inPartBoxes } from "./part-boxes.ts";
import { transitionArrows } from "./transition-arrows.ts";

const MOST_DOC_LINES = 6;

export function stateDiagram(view: StateViewData): Diagram {
  const { part, states } = view;
  const children = groupBy(states, (state) => state.parent_state);
  const initials = states.flatMap(initialEdges);
  const dots = new Set(initials.map(({ source }) => source));
  const { edges, anyStates } = transitionArrows(view);

  function drawLevel(level: readonly StateData[], ownerId: string, parent?: StateData): DiagramNode[] {
    const dot: DiagramNode = { id: dotIn(ownerId), shape: "dot", name: "" };
    const nodes = level
      .toSorted((a, b) => Number(b.is_initial) - Number(a.is_initial))
      .map((state): DiagramNode => {
        const { id, change } = state;
        const inside = children.get(id);
        const isRegion = parent?.is_parallel && (state.kind === "state" || inside !== undefined);
        const look =
          isRegion || inside ? ({ shape: isRegion ? "region" : "rounded", name: state.name } as const) : lookOf(state);
        const old = replacedTexts(state, (each) => [each.name, ...detailsOf(each)]);
        return {
          id,
          change,
          ...look,
          details: detailsOf(state),
          old,
          children: inside && drawLevel(inside, id, state),
        };
      });
    return [...(dots.has(dot.id) ? [dot] : []), ...nodes, ...(anyStates.get(ownerId) ?? [])];
  }

  const tops = groupBy(children.get(null) ?? [], (state) => state.parent_part_id);
  return {
    title: `${part.name}: states`,
    notes: states.length > 0 ? [] : [`${part.name} has no states.`],
    nodes: inPartBoxes(tops, view.variables, part.id, (level, partId) => drawLevel(level, partId)),
    edges: [...initials, ...edges],
  };
}

function dotIn(ownerId: string): string {
  return `${ownerId}-initial`;
}

/** In a comparison, an arrow that the state has gained or lost is marked, so that a moved start is seen. */
function initialEdges(state: StateData): DiagramEdge[] {
  const arrowsTo = (each: StateData): Map<string, Pick<DiagramEdge, "source" | "texts">> =>
    new Map(
      initialArrowsTo(each).map((arrow) => [
        JSON.stringify(arrow),
        {
          source: dotIn(arrow.parent_state ?? each.parent_part_id),
          texts: [withSets(stack(initialLabel(arrow, String)), arrow.sets)],
        },
      ]),
    );
  const now = arrowsTo(state);
  const before = state.before ? arrowsTo(state.before as StateData) : now;
  const own = state.change === "updated" ? undefined : state.change;
  return [...new Map([...now, ...before])].map(([key, { source, texts }], index) => {
    const change = own ?? (now.has(key) ? (before.has(key) ? undefined : "created") : "deleted");
    return {
      id: `${state.id}-start-${index}`,
      kind: "step",
      target: state.id,
      change,
      source,
      texts: own ? texts.filter(Boolean) : texts,
    };
  });
}

function detailsOf(state: StateData): string[] {
  return [...describe(state), ...stateActions(state, withSets)];
}

/** A long `doc` would crowd out the machine. */
function describe({ name, doc }: StateData): string[] {
  if (!doc?.trim() || doc === name) return [];
  const lines = wrap(doc.trim());
  return lines.length > MOST_DOC_LINES ? [...lines.slice(0, MOST_DOC_LINES), "…"] : lines;
}

function lookOf(state: StateData): Pick<DiagramNode, "shape" | "name"> {
  const { kind, name } = state;
  if (kind === "state") return { shape: "rounded", name };
  if (kind === "history") return { shape: "circle", name: state.is_deep ? "H*" : "H" };
  if (kind === "choice") return { shape: "diamond", name };
  if (kind !== "final") return { shape: "bar", name: name === kind ? "" : name };
  // A name beside a target could be taken for an edge's label.
  return name === kind && detailsOf(state).length === 0 ? { shape: "target", name: "" } : { shape: "final", name };
}
