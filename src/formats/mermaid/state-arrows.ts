import type { state as stateDiagram } from "@mermaid-js/diagram-state";
import { append, closure } from "../../model/collections.ts";
import type { Diagnostic, Position } from "../../model/diagnostic.ts";
import type { Translation } from "../translation.ts";
import { notCarried } from "./diagram.ts";
import { splitLabel, type TransitionLabel } from "./transition-label.ts";

export type Model = ReturnType<typeof stateDiagram.parse>["model"];
export type MermaidState = Model["states"][number];
type Arrow = Model["transitions"][number];

interface Surroundings {
  placeOf(node: { ast: string }): Position;
  parentOf(state: MermaidState): string | undefined;
}

/** Adds a state diagram's arrows and their effects. Returns the states that only need to be marked as initial. */
export function addArrows(
  type: Translation<Position>,
  model: Model,
  { placeOf, parentOf }: Surroundings,
  diagnostics: Diagnostic[],
): Set<string> {
  const states = new Map(model.states.map((state) => [state.id, state]));
  const parents = new Map([
    ...model.states.map((state) => [state.id, parentOf(state)] as const),
    ...model.regions.map((region) => [region.id, region.parent] as const),
  ]);
  const around = (id: string): Set<string | undefined> =>
    closure([parents.get(id)], (parent) => [parents.get(parent as string)]);

  const effects = new Set<string>();
  function wordsOn(arrow: Arrow): TransitionLabel {
    const words = splitLabel(arrow.label);
    if (words.effect && !effects.has(words.effect)) {
      effects.add(words.effect);
      type.add("actions", placeOf(arrow), { name: words.effect });
    }
    return words;
  }

  const starts = new Map<string | undefined, Arrow[]>();
  for (const arrow of model.transitions) {
    const { from, to } = arrow;
    if (states.get(from)?.kind !== "start") type.add("transitions", placeOf(arrow), { from, to, ...wordsOn(arrow) });
    else if (around(to).has(parents.get(from))) append(starts, parents.get(from), arrow);
    else diagnostics.push(notCarried("An initial arrow that leads out of its own state was left out.", placeOf(arrow)));
  }

  const initials = new Set<string>();
  for (const [level, written] of starts) {
    const arrows = [...new Map(written.map((arrow) => [JSON.stringify([arrow.to, arrow.label]), arrow])).values()];
    for (const arrow of arrows) {
      const { event: label, guard, effect } = wordsOn(arrow);
      if (arrows.length === 1 && !arrow.label && parents.get(arrow.to) === level) initials.add(arrow.to);
      else type.add("initial_transitions", placeOf(arrow), { parent_state: level, to: arrow.to, label, guard, effect });
    }
  }
  return initials;
}
