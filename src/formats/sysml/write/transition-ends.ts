import { required, withAncestors } from "../../../model/collections.ts";
import { type ChartState, type ChartTransition, isWithin, transitionsOf } from "../../../statechart/chart.ts";
import { lose } from "./declarations.ts";
import { commonScope, type Element } from "./element.ts";
import type { WrittenMachine } from "./written-machine.ts";

/** One state where one will do, and else each of the alternatives that stand for several targets. */
export function targetsOf(
  { definition, states, parallels }: WrittenMachine,
  source: ChartState,
  transition: ChartTransition,
): Element[] {
  // A history state that is left out stands for its parent.
  const elementOf = (state: ChartState): Element => states.get(state) ?? required(states, state.parent as ChartState);
  const elements = [...new Set(ownTargets(transition).map(elementOf))];
  if (elements.length === 0) return source.node ? [elementOf(source)] : [];
  if (elements.length === 1) return elements;
  lose(definition, "targets", source.node?.name);
  const around = elements.reduce((scope, next) =>
    withAncestors([next]).has(scope) ? scope : commonScope(scope, next),
  );
  return parallels.has(around) ? [around] : elements;
}

/** The model's own states that a transition leads to, past any that the engine has added. */
function ownTargets({ targets }: ChartTransition): ChartState[] {
  return targets.flatMap((target) => (target.node ? target : transitionsOf(target).flatMap(ownTargets)));
}

export function scopeOf(
  { definition, parallels }: WrittenMachine,
  state: ChartState,
  source: Element,
  target: Element,
): Element {
  let scope = commonScope(source, target);
  if (parallels.has(scope)) lose(definition, "regions", state.name);
  while (parallels.has(scope) && scope.parent) scope = scope.parent;
  return scope;
}

/** A transition that waits for the one final state inside its source is written as leaving from there. */
export function sourceOfEventless({ definition, chart, states }: WrittenMachine, state: ChartState): Element {
  if (chart.semantics.eventless === "at-once" || state.kind !== "state") return required(states, state);
  lose(definition, "eventless", state.name);
  const [final, another] = state.children.filter(({ kind }) => kind === "final");
  if (final && !another && !state.isParallel) return required(states, final);
  if (state.canEnd) lose(definition, "ending", state.name);
  return required(states, state);
}

/** Leaving and entering a state changes nothing if it has no actions and no states inside it. */
export function noteStaying({ definition }: WrittenMachine, { source, targets, isInternal }: ChartTransition): void {
  const staysInside = isInternal && targets.every((target) => isWithin(target, source));
  if (targets.length > 0 && !staysInside) return;
  const { entry_action, exit_action, do_action } = source.node?.definition ?? {};
  const hasActions = source.entry.length + source.exit.length > 0 || entry_action || exit_action || do_action;
  if (hasActions || source.children.length > 0) lose(definition, "internal", source.name);
}
