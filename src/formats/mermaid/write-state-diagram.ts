import type { StateKind } from "../../model/bundle.ts";
import { required } from "../../model/collections.ts";
import { idsFromNames } from "./ids-from-names.ts";
import { escapeMermaid, indent, titled } from "./mermaid-text.ts";

// A state diagram as it is to be drawn, whether it comes from a model or from a view. Each `text` is escaped already.

export interface DrawnLevel {
  states: DrawnState[];
  starts: Omit<DrawnArrow, "from">[];
}

export interface DrawnState extends DrawnLevel {
  /** Tells it from all other states, and does not depend on its position. */
  key: string;
  /** What its id is made from. */
  name: string;
  /** Absent for a choice, fork or join that is to keep its shape: with a text, Mermaid draws a plain box. */
  text?: string;
  kind: StateKind;
  isParallel?: boolean;
  isDeep?: boolean;
  /** It is a part's box. The ids inside begin with its own. */
  isPart?: boolean;
  /** Mermaid's `[*]` says all that there is to say of it. */
  isEndMark?: boolean;
  /** Texts such as `entry / x` */
  actions: string[];
  doc?: string;
}

export interface DrawnArrow {
  from: DrawnState;
  to: DrawnState;
  text: string;
}

export interface StateDiagram extends DrawnLevel {
  title: string;
  arrows: DrawnArrow[];
}

export type StateIds = ReadonlyMap<DrawnState, string>;

/** What Mermaid calls the end mark of the top level. */
export const END_MARK_ID = "root_end";

export function isPseudoState(kind: StateKind): boolean {
  return kind === "choice" || kind === "fork" || kind === "join";
}

/** Whether `--> [*]` would lose nothing of this state of the top level but its name. */
export function canBeEndMark(state: DrawnState, { starts, arrows }: Omit<StateDiagram, "title">): boolean {
  const { kind, isParallel, doc, actions, states } = state;
  return (
    kind === "final" &&
    ![isParallel, doc, actions.length, states.length].some(Boolean) &&
    arrows.some(({ to }) => to === state) &&
    !arrows.some(({ from }) => from === state) &&
    !starts.some(({ to }) => to === state)
  );
}

/** Of namesakes, the outermost has the bare name, and then the first. */
export function stateIds({ states }: DrawnLevel): StateIds {
  const ids = new Map<DrawnState, string>();
  const newId = idsFromNames(states.some((state) => state.isEndMark) ? [END_MARK_ID] : []);
  const queue: { state: DrawnState; within?: string; part?: string }[] = states.map((state) => ({ state }));
  for (const { state, within, part } of queue) {
    const { name, key } = state;
    const id = state.isEndMark ? "[*]" : newId({ name, key, within: part ?? within, isCommon: part !== undefined });
    ids.set(state, id);
    for (const child of state.states) queue.push({ state: child, within: id, part: state.isPart ? id : part });
  }
  return ids;
}

/** States and arrows keep their order. What Mermaid has no syntax for is marked by a class. */
export function writeStateDiagram(
  diagram: StateDiagram,
  ids: StateIds,
  { above = [], below = [] }: { above?: readonly string[]; below?: readonly string[] },
): string {
  const marks: string[] = [];
  const arrow = (from: string, { to, text }: Omit<DrawnArrow, "from">): string =>
    `${from} --> ${required(ids, to)}${text && ` : ${text}`}`;

  function bodyOf({ states, starts, isParallel }: DrawnState, id: string): string[] {
    const children = new Set(states);
    const [first] = starts;
    const isMarked = starts.length === 1 && first?.text === "" && children.has(first.to);
    // Between `--` lines, an initial arrow would belong to one region.
    if (isParallel && states.length > 1 && (!first || isMarked)) {
      if (first) marks.push(`class ${required(ids, first.to)} initial`);
      return states.flatMap((state, index) => [...(index > 0 ? ["--"] : []), ...declare(state)]);
    }
    if (isParallel) marks.push(`class ${id} parallel`);
    const declared = states.flatMap(declare);
    const arrows = starts.map((start) => arrow("[*]", start));
    // The first line that names a state gives it its shape, and the last one its parent.
    return starts.every(({ to }) => children.has(to)) ? [...declared, ...arrows] : [...arrows, ...declared];
  }

  function declare(state: DrawnState): string[] {
    if (state.isEndMark) return [];
    const { text, kind, actions, doc } = state;
    const id = required(ids, state);
    const body = bodyOf(state, id);
    const hasShape = isPseudoState(kind) && body.length === 0;
    if (kind !== "state" && !hasShape) marks.push(`class ${id} ${kind}`);
    if (state.isDeep) marks.push(`class ${id} deep`);
    // Mermaid refuses descriptions on a state that holds others, and they would take a choice's shape away.
    const takesDescriptions = body.length === 0 && !hasShape;
    for (const action of takesDescriptions ? [] : actions) marks.push(`note left of ${id} : ${action}`);
    if (doc) marks.push(`note right of ${id} : ${escapeMermaid(doc)}`);

    const alias = `state "${text ?? id}" as ${id}`;
    if (hasShape) return [...(text === undefined ? [] : [alias]), `state ${id} <<${kind}>>`];
    return takesDescriptions
      ? [alias, ...actions.map((action) => `${id} : ${action}`)]
      : [`${alias} {`, ...indent(body), "}"];
  }

  const statements = [
    ...diagram.states.flatMap(declare),
    ...diagram.starts.map((start) => arrow("[*]", start)),
    ...diagram.arrows.map((each) => arrow(required(ids, each.from), each)),
  ];
  const lines = [...above, ...statements, ...marks, ...below];
  return [...titled(diagram.title), "stateDiagram-v2", ...indent(lines), ""].join("\n");
}
