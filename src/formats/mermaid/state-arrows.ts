import type { state as stateDiagram } from "@mermaid-js/diagram-state";
import { ELSE_GUARD, type Reference } from "../../model/bundle.ts";
import { append, closure } from "../../model/collections.ts";
import type { Diagnostic, Position } from "../../model/diagnostic.ts";
import type { Translation } from "../translation.ts";
import { notCarried } from "./diagram.ts";
import { splitLabel, type TransitionLabel } from "./transition-label.ts";

export type Model = ReturnType<typeof stateDiagram.parse>["model"];
export type MermaidState = Model["states"][number];
type Arrow = Model["transitions"][number];

interface Surroundings {
  isExact: boolean;
  /** By the id of a state or region. */
  parents: ReadonlyMap<string, string | undefined>;
  placeOf(node: { ast: string }): Position;
  referenceTo(id: string): Reference;
  useAction(name: string, place: Position): void;
}

interface Move {
  arrow: Arrow;
  words: Omit<TransitionLabel, "continues">;
  targets: string[];
}

/** One move for each arrow, but those to the several targets of one transition share one. */
function movesOf(arrows: readonly Arrow[], isExact: boolean): Move[] {
  const moves: Move[] = [];
  for (const arrow of arrows) {
    const { continues, ...words } = splitLabel(arrow.label, isExact);
    const last = moves.at(-1);
    if (continues && last?.arrow.from === arrow.from) last.targets.push(arrow.to);
    else moves.push({ arrow, words, targets: [arrow.to] });
  }
  return moves;
}

/** Adds a state diagram's arrows. Returns the states that only need to be marked as initial, and the guards in use. */
export function addArrows(
  type: Translation<Position>,
  model: Model,
  { isExact, parents, placeOf, referenceTo, useAction }: Surroundings,
  diagnostics: Diagnostic[],
): { initials: Set<string>; guards: Map<string, Position> } {
  const startMarks = new Set(model.states.filter(({ kind }) => kind === "start").map(({ id }) => id));
  const around = (id: string): Set<string | undefined> =>
    closure([parents.get(id)], (parent) => [parents.get(parent as string)]);
  const guards = new Map<string, Position>();

  /** Declares the move's effects, and returns its ends. */
  function use({ arrow, words, targets }: Move): { to: Reference; targets?: Reference[] } {
    for (const effect of [words.effects ?? words.effect ?? []].flat()) useAction(effect, placeOf(arrow));
    if (words.guard !== undefined) guards.set(words.guard, placeOf(arrow));
    return { to: referenceTo(arrow.to), targets: targets.length > 1 ? targets.map(referenceTo) : words.targets };
  }

  const starts = new Map<string | undefined, Move[]>();
  for (const move of movesOf(model.transitions, isExact)) {
    const { arrow, words } = move;
    const level = parents.get(arrow.from);
    if (!startMarks.has(arrow.from))
      type.add("transitions", placeOf(arrow), { from: referenceTo(arrow.from), ...words, ...use(move) });
    else if (around(arrow.to).has(level)) append(starts, level, move);
    else diagnostics.push(notCarried("An initial arrow that leads out of its own state was left out.", placeOf(arrow)));
  }

  const initials = new Set<string>();
  for (const [level, written] of starts) {
    const look = ({ arrow }: Move): string => JSON.stringify([arrow.to, arrow.label]);
    const moves = isExact ? written : [...new Map(written.map((move) => [look(move), move])).values()];
    for (const move of moves) {
      const { arrow, words } = move;
      const isPlain = move.targets.length === 1 && !Object.values(words).some(Boolean);
      if (moves.length === 1 && isPlain && parents.get(arrow.to) === level) initials.add(arrow.to);
      else {
        const { to, targets } = use(move);
        type.add("initial_transitions", placeOf(arrow), {
          parent_state: level === undefined ? undefined : referenceTo(level),
          to,
          targets: targets?.length ? targets : undefined,
          label: words.event ?? words.events?.join(", "),
          guard: words.else ? ELSE_GUARD : words.guard,
          effect: words.effect,
          effects: words.effects,
        });
      }
    }
  }
  return { initials, guards };
}
