import { escapeMermaid } from "../formats/mermaid/mermaid-text.ts";
import {
  canBeEndMark,
  type DrawnLevel,
  type DrawnState,
  isPseudoState,
  stateIds,
  writeStateDiagram,
} from "../formats/mermaid/write-state-diagram.ts";
import { required } from "../model/collections.ts";
import type { StateData, StateViewData } from "../records/views.ts";
import { changeClasses } from "./mermaid-text.ts";
import { initialArrowsTo, initialLabel, signed, stateActions, transitionLabel } from "./notation.ts";

/** A picture of a view, which may be a comparison. A view does not hold all of a machine: `writeMermaid` writes that. */
export function stateMermaid({ part, states, transitions }: StateViewData): string {
  function drawState(state: StateData): DrawnState {
    const { id, name, kind, change } = state;
    return {
      key: id,
      name,
      text: signed(escapeMermaid(name), change),
      kind,
      isParallel: state.is_parallel,
      isDeep: state.is_deep,
      actions: stateActions(state, escapeMermaid),
      doc: state.doc ?? undefined,
      states: [],
      starts: [],
    };
  }
  const boxes = new Map(states.map((state) => [state.parent_part_id, boxAround(state)]));
  const isBoxed = boxes.size > 1;
  const drawn = new Map(states.map((state) => [state.id, drawState(state)]));
  const top: DrawnLevel = { states: isBoxed ? [...boxes.values()] : [], starts: [] };
  for (const state of states) {
    const levelIn = (parent: string | null): DrawnLevel =>
      drawn.get(parent ?? "") ?? (isBoxed ? required(boxes, state.parent_part_id) : top);
    const own = required(drawn, state.id);
    levelIn(state.parent_state).states.push(own);
    for (const arrow of initialArrowsTo(state))
      levelIn(arrow.parent_state).starts.push({ to: own, text: initialLabel(arrow, escapeMermaid).join(" ") });
  }
  const arrows = transitions.map((edge) => ({
    from: required(drawn, edge.source),
    to: required(drawn, edge.target),
    text: signed(transitionLabel(edge, escapeMermaid).join(" "), edge.change),
  }));

  const diagram = { ...top, arrows, title: part.name };
  const end = top.states.find(({ text }) => text === "final");
  if (end) end.isEndMark = canBeEndMark(end, diagram);
  const ids = stateIds(diagram);
  for (const { id, name, kind, change } of states) {
    const own = required(drawn, id);
    // Where the id is the name, or the picture does not read back anyway, the shape counts for more than the text.
    if (isPseudoState(kind) && !change && (isBoxed || ids.get(own) === name)) own.text = undefined;
  }
  const below = changeClasses(states.map(({ id, change }) => [required(ids, required(drawn, id)), change]));
  return writeStateDiagram(diagram, ids, { below });
}

function boxAround({ parent_part_id: key, parent_part: name }: StateData): DrawnState {
  return { key, name, text: escapeMermaid(name), kind: "state", isPart: true, actions: [], states: [], starts: [] };
}
