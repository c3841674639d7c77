import { INIT } from "./event-names.ts";
import { listTransitions } from "./list-transitions.ts";
import { isHistory, isParallel, isWithin, type StateNodes, type XNode } from "./state-nodes.ts";

/** An eventless transition sees the last event, whichever that was. */
export const ANY_EVENT = ["*"];

/** Past this many pairs of a state and a transition, code on entry and exit is read for any event. */
const MOST_PAIRS = 200_000;

interface Move {
  event: string;
  source: XNode;
  targets: XNode[];
  /** It leaves and enters only states inside this one. */
  domain?: XNode;
}

/** The events on which a state may be entered or left. Code that knows its event knows its `type` and its fields. */
export class Occasions {
  readonly #root: XNode;
  readonly #moves?: Move[];

  constructor(nodes: StateNodes) {
    this.#root = nodes.root;
    const moves = nodes.all.flatMap((source) =>
      listTransitions(source).flatMap(({ event, definition }): Move | [] => {
        const found = (definition.target ?? []).map((text) => nodes.target(text, source));
        const targets = found.filter((target) => typeof target !== "string");
        return targets.length > 0 ? { event: event || "*", source, targets, domain: domainOf(source, targets) } : [];
      }),
    );
    this.#moves = moves.length * nodes.all.length <= MOST_PAIRS ? moves : undefined;
  }

  ofEntry(state: XNode): string[] {
    const start: Move = { event: INIT, source: this.#root, targets: [this.#root] };
    return this.#eventsOf(
      [start],
      (move) => move.targets.some((target) => mayEnter(target, state)) && isInside(state, move),
    );
  }

  ofExit(state: XNode): string[] {
    // When the machine ends, all its states are left.
    if (!state.parent || (isParallel(this.#root) && this.#hasFinal(this.#root)) || state.definition.type === "final")
      return ANY_EVENT;
    return this.#eventsOf([], (move) => isInside(state, move) && canBothBeActive(state, move.source));
  }

  #hasFinal({ definition, children }: XNode): boolean {
    return definition.type === "final" || [...children.values()].some((child) => this.#hasFinal(child));
  }

  #eventsOf(more: Move[], fits: (move: Move) => boolean): string[] {
    const events = new Set(this.#moves && [...more, ...this.#moves].filter(fits).map(({ event }) => event));
    return events.size === 0 || events.has("*") ? ANY_EVENT : [...events].sort();
  }
}

function isInside(state: XNode, { domain }: Move): boolean {
  return !domain || isWithin(state.parent, domain);
}

function domainOf(source: XNode, targets: readonly XNode[]): XNode | undefined {
  let domain = source.parent;
  const holdsAll = (around: XNode): boolean => targets.every((target) => isWithin(target.parent, around));
  while (domain && !holdsAll(domain)) domain = domain.parent;
  return domain;
}

function canBothBeActive(one: XNode, other: XNode): boolean {
  let around = one;
  while (around.parent && !isWithin(other, around)) around = around.parent;
  return around === one || around === other || isParallel(around);
}

/** Whether going to the target can enter the state: on the way there, or by default from a state that is entered. */
function mayEnter(target: XNode, state: XNode): boolean {
  const { parent } = state;
  if (!parent || isWithin(target, state)) return true;
  if (isHistory(target) && target.parent && isWithin(parent, target.parent)) return true;
  if (isParallel(parent)) return mayEnter(target, parent);
  if (parent !== target && isWithin(target, parent)) return false;
  return mayStartIn(parent, state) && mayEnter(target, parent);
}

/** An `initial` that is a history state, or that lies deeper, can lead anywhere below. */
function mayStartIn(parent: XNode, child: XNode): boolean {
  const firstOf = ({ children, definition }: XNode): XNode | undefined =>
    children.get(definition.initial?.target ?? "");
  for (let around: XNode | undefined = parent; around; around = around.parent) {
    const first = firstOf(around);
    if (around.definition.initial && (!first || isHistory(first))) return true;
  }
  return firstOf(parent) === child;
}
