import { groupBy } from "../model/collections.ts";
import type { StateData, StateViewData } from "../records/views.ts";
import { changeClasses, escapeMermaid, indent, titled } from "./mermaid-text.ts";
import { initialArrowsTo, initialLabel, shortNames, signed, stateActions, transitionLabel } from "./notation.ts";

const PSEUDO_STATES = new Set(["choice", "fork", "join"]);
const KEYWORDS =
  /^(state|note|class|classDef|style|click|direction|as|end|hide|scale|default|href|title|acc\w+|stateDiagram|[sp]\d+)$/i;

/** What Mermaid has no syntax for is marked by a class or a tag. States and arrows keep the order of the view. */
export function stateMermaid(view: StateViewData): string {
  const { part, states, transitions } = view;
  const children = groupBy(states, (state) => state.parent_state);
  const shortName = shortNames("s");
  const partName = shortNames("p");
  const namesakes = groupBy(states, (state) => state.name);
  // Mermaid draws a pseudo-state that has an alias as a plain box, so one keeps its own name where that is safe.
  const bare = states.filter(
    ({ kind, name, change }) =>
      PSEUDO_STATES.has(kind) &&
      !change &&
      /^[A-Za-z]\w*$/.test(name) &&
      !KEYWORDS.test(name) &&
      namesakes.get(name)?.length === 1,
  );
  const bareNames = new Map(bare.map(({ id, name }) => [id, name]));
  const nameOf = (id: string): string => bareNames.get(id) ?? shortName(id);
  const marks: string[] = [];
  const parts = groupBy(children.get(null) ?? [], (state) => state.parent_part_id);
  const end = parts.size === 1 ? namesakes.get("final")?.find((state) => isEndMark(state, view)) : undefined;
  if (end) bareNames.set(end.id, "[*]");

  const starts = groupBy(
    states.flatMap((state) => initialArrowsTo(state).map((arrow) => ({ state, arrow }))),
    ({ state, arrow }) => arrow.parent_state ?? state.parent_part_id,
  );
  const startsIn = (level: string): string[] =>
    (starts.get(level) ?? []).map(({ state, arrow }) => {
      const text = initialLabel(arrow, escapeMermaid).join(" ");
      return `[*] --> ${nameOf(state.id)}${text && ` : ${text}`}`;
    });

  function declare(state: StateData, isRegion: boolean): string[] {
    const name = nameOf(state.id);
    const inside = children.get(state.id) ?? [];
    const lines = bareNames.has(state.id)
      ? []
      : [`state "${signed(escapeMermaid(state.name), state.change)}" as ${name}`];
    if (PSEUDO_STATES.has(state.kind)) lines.push(`state ${name} <<${state.kind}>>`);
    else if (state.kind !== "state") marks.push(`class ${name} ${state.kind}`);
    if (state.is_parallel && inside.length < 2) marks.push(`class ${name} parallel`);
    if (state.is_deep) marks.push(`class ${name} deep`);
    if (state.is_initial && isRegion) marks.push(`class ${name} initial`);

    // Mermaid refuses descriptions on a state that holds others, so those go in a note.
    const actions = stateActions(state, escapeMermaid);
    if (inside.length === 0) lines.push(...actions.map((action) => `${name} : ${action}`));
    else {
      const body = inside.flatMap((child, index) => [
        ...(state.is_parallel && index > 0 ? ["--"] : []),
        ...declare(child, state.is_parallel),
      ]);
      lines.push(`state ${name} {`, ...indent([...body, ...(state.is_parallel ? [] : startsIn(state.id))]), "}");
      marks.push(...actions.map((action) => `note left of ${name} : ${action}`));
    }
    if (state.doc) marks.push(`note right of ${name} : ${escapeMermaid(state.doc)}`);
    return lines;
  }

  const declarations = [...parts].flatMap(([id, tops]) => {
    const lines = [...tops.flatMap((state) => (state === end ? [] : declare(state, false))), ...startsIn(id)];
    return parts.size === 1
      ? lines
      : [`state "${escapeMermaid(tops[0]?.parent_part ?? "")}" as ${partName(id)} {`, ...indent(lines), "}"];
  });
  const edges = transitions.map((edge) => {
    const text = signed(transitionLabel(edge, escapeMermaid).join(" "), edge.change);
    return `${nameOf(edge.source)} --> ${nameOf(edge.target)}${text && ` : ${text}`}`;
  });
  const classes = changeClasses(states.map(({ id, change }) => [nameOf(id), change]));
  return [
    ...titled(part.name),
    "stateDiagram-v2",
    ...indent([...declarations, ...edges, ...marks, ...classes]),
    "",
  ].join("\n");
}

/** Whether `--> [*]` at the top level says all that there is to say of this state. */
function isEndMark(state: StateData, { states, transitions }: StateViewData): boolean {
  const { id, kind, parent_state, is_initial, initial_arrows, is_parallel, doc, change } = state;
  return (
    kind === "final" &&
    ![parent_state, is_initial, initial_arrows, is_parallel, doc, change, ...stateActions(state, String)].some(
      Boolean,
    ) &&
    !states.some((other) => other.parent_state === id) &&
    transitions.some(({ target }) => target === id) &&
    !transitions.some(({ source }) => source === id)
  );
}
