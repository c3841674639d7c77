import { append, groupBy, required } from "../../model/collections.ts";
import type { StateData, StateViewData, TransitionData } from "../../records/views.ts";
import { transitionLabel, withSets } from "../notation.ts";
import { stack } from "../text/wrap.ts";
import { type DiagramEdge, type DiagramNode, replacedTexts } from "./diagram.ts";

/** One transition as it was declared, and the records that the view has for it. */
interface Declared extends TransitionData {
  ids: string[];
}

/**
 * The arrows of a state view. A global transition or a fallback has a record for each state that it leaves, and is
 * drawn once, from a node that names those states. `anyStates` has these nodes by part.
 */
export function transitionArrows({ states, transitions }: StateViewData): {
  edges: DiagramEdge[];
  anyStates: Map<string, DiagramNode[]>;
} {
  const byId = new Map(states.map((state) => [state.id, state]));
  const parents = new Set(states.map((state) => state.parent_state));
  const leaves = groupBy(
    states.filter(({ id, kind }) => !parents.has(id) && (kind === "state" || kind === "final")),
    (state) => state.parent_part_id,
  );
  const anyStates = new Map<string, DiagramNode[]>();
  const anyStateIds = new Map<string, string>();

  /** A record that comes or goes with its source is no change to the transition. */
  function declarationOf(edge: TransitionData): unknown {
    if (edge.origin !== "global" && edge.origin !== "fallback") return edge;
    const change = edge.change !== "updated" && edge.change === byId.get(edge.source)?.change ? undefined : edge.change;
    return JSON.stringify([edge.target, textOf(edge), change]);
  }

  function once(records: readonly TransitionData[]): Declared {
    const first = records.find(({ change }) => !change) ?? (records[0] as TransitionData);
    const ids = records.map(({ id }) => id);
    if (records.length === 1) return { ...first, ids };
    const target = required(byId, first.target);
    const partId = target.parent_part_id;
    const sources = new Set(records.map(({ source }) => required(byId, source)));
    const text = describeSources(sources, leaves.get(partId) ?? [], target);
    const key = JSON.stringify([partId, text]);
    if (!anyStateIds.has(key)) {
      anyStateIds.set(key, `${partId}-any-${anyStateIds.size}`);
      const standsFor = Array.from(sources, ({ id }) => id);
      append(anyStates, partId, { id: required(anyStateIds, key), shape: "dashed", standsFor, ...text });
    }
    return { ...first, ids, source: required(anyStateIds, key) };
  }

  const declared = [...groupBy(transitions, declarationOf).values()].map(once);
  // Many loops would bury their state, so they share an arrow. One without a label would leave no trace there.
  const isShared = (edge: Declared): boolean =>
    edge.source === edge.target && !edge.change && textOf(edge).trim() !== "";
  const arrows = groupBy(declared, (edge) => (isShared(edge) ? edge.source : edge));
  return { edges: [...arrows.values()].map(toEdge), anyStates };
}

function describeSources(
  sources: ReadonlySet<StateData>,
  leaves: readonly StateData[],
  target: StateData,
): Pick<DiagramNode, "name" | "details"> {
  const list = (states: Iterable<StateData>): string => Array.from(states, ({ name }) => name).join(", ");
  const others = leaves.filter((state) => !sources.has(state) && state.change !== "deleted");
  if (others.length === 0) return { name: "any state" };
  if (others.length === 1 && others[0] === target) return { name: "any other state" };
  return others.length < sources.size
    ? { name: "any state", details: [`except ${list(others)}`] }
    : { name: "any of", details: [list(sources)] };
}

function toEdge(sharing: readonly Declared[]): DiagramEdge {
  const first = sharing[0] as Declared;
  const { id, source, target, change } = first;
  const ids = sharing.flatMap((edge) => edge.ids);
  const old = replacedTexts<TransitionData>(first, (edge) => [textOf(edge)]);
  const texts = sharing.map(textOf).sort();
  return { id, ids: ids.length > 1 ? ids : undefined, kind: "step", source, target, change, texts, old };
}

function textOf(edge: TransitionData): string {
  return withSets(stack(transitionLabel({ ...edge, trigger: shortTrigger(edge.trigger) }, String)), edge.sets);
}

/** The long names of XState's own events say which state they belong to, and the arrow says that already. */
function shortTrigger(trigger: string): string {
  return trigger
    .replace(/^xstate\.after\.(\d+)\..*/s, "after $1 ms")
    .replace(/^xstate\.after\.([^.]+)\..*/s, "after $1")
    .replace(/^xstate\.(done|error)\.actor\.(?:\d+\..*|(.*))/s, "$1 $2");
}
