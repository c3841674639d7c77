import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Transition } from "../../model/machine.ts";
import { type ChartState, type ChartTransition, NO_EVENT } from "../../statechart/chart.ts";
import { itemOf, lose } from "./declarations.ts";
import { addStatement, chainTo, type Element, newMember, type Word } from "./element.ts";
import { isNeverOffered, lastIsDefault, waysOut, withConditions } from "./transition-conditions.ts";
import { noteStaying, scopeOf, sourceOfEventless, targetsOf } from "./transition-ends.ts";
import { guardAndEffect, PAYLOAD, readsPayload } from "./write-effects.ts";
import { hasRegions, type WrittenMachine } from "./written-machine.ts";

/** Writes a level's entry action, by `writeEntry`, and the initial transitions that follow it. */
export function writeInitials(
  written: WrittenMachine,
  state: ChartState,
  scope: Element,
  writeEntry: (isNamed: boolean) => Element | undefined,
): void {
  let initials = state.kind === "history" ? [] : state.defaults;
  if (hasRegions(state)) {
    const saysMore = ({ targets, effects }: ChartTransition) =>
      effects.length > 0 || targets.some(({ parent }) => parent !== state);
    if (initials.some(saysMore)) lose(written.definition, "initial", state.name);
    initials = [];
  }
  // The short form `entry; then a` has no place for an effect, and some parsers lose the source of a guarded one.
  const isNamed = initials.length > 1 || initials.some(({ effects }) => effects.length > 0);
  const entry = writeEntry(isNamed);
  let lead = entry ? "" : "entry; ";
  for (const [initial, condition] of withConditions(written, state, lastIsDefault(initials))) {
    for (const target of targetsOf(written, state, initial)) {
      const statement = addStatement(scope);
      const source = entry && isNamed ? ["transition first ", entry, " "] : [lead];
      lead = "";
      const rest = guardAndEffect(written, statement, condition, initial);
      statement.words = [...source, ...rest, ...chainTo(target, scope)];
      if (initial.label) statement.comments.push(initial.label);
    }
  }
}

export function writeTransitions(written: WrittenMachine, state: ChartState): void {
  const { states, top } = written;
  const element = required(states, state);
  const own = waysOut(written, state);
  for (const [event, ways] of own) {
    const source = event === NO_EVENT ? sourceOfEventless(written, state) : element;
    const routes = routesOf(written, state, event);
    const isBlocked = isNeverOffered(written, state);
    for (const [transition, condition] of ways) {
      noteStaying(written, transition);
      for (const target of targetsOf(written, state, transition)) {
        const scope = scopeOf(written, state, element, target);
        for (const route of routes) {
          const statement = addStatement(scope);
          const rest = guardAndEffect(written, statement, isBlocked ? ["false"] : condition, transition, event);
          const isNamed = readsPayload(rest);
          if (isNamed) newMember(statement, "attribute", "", PAYLOAD);
          const item =
            event === NO_EVENT
              ? []
              : ["accept ", isNamed ? `${PAYLOAD} : ` : "", itemOf(written.definition.package, event), " "];
          statement.words = [
            "transition first ",
            ...chainTo(source, scope),
            " ",
            ...item,
            ...route,
            ...rest,
            ...chainTo(target, scope),
          ];
          if (transition.written) statement.comments = remarksOn(transition.written);
        }
      }
    }
  }
  if (state.kind === "final" && element.parent === top && own.size === 0 && state.exit.length === 0)
    addStatement(top, "transition first ", element, " then done");
}

/** An event is accepted at each port where it arrives as an item, and without a port if it can come otherwise. */
function routesOf({ definition, parallelEnds }: WrittenMachine, state: ChartState, event: string): Word[][] {
  if (event === NO_EVENT) return [[]];
  if (parallelEnds.has(event)) lose(definition, "ending", state.name);
  // Items stand in the order in which transitions take them.
  itemOf(definition.package, event);
  const { ports = [], parts = 0 } = definition.arrivals.get(event) ?? {};
  const atPorts = [...ports].map((name) => ["via ", required(definition.ports, name), " "]);
  return parts < definition.partCount || definition.directEvents.has(event) ? [...atPorts, []] : atPorts;
}

function remarksOn({ definition, targets, isInternal }: Transition): string[] {
  const { priority, origin, intent, prose, guard_value, manual, cooldown } = definition;
  const remarks = [
    (isInternal || targets.length === 0) && "internal",
    targets.length > 1 && `to all of ${quote(targets.map(({ name }) => name))}`,
    priority && `priority ${priority}`,
    origin !== "declared" && origin,
    intent && "intent",
    prose !== undefined && `when ${quote(prose)}`,
    guard_value !== undefined && `guard always ${guard_value}`,
    manual && "manual",
    cooldown && `cooldown ${cooldown}`,
  ].filter(Boolean);
  return remarks.length > 0 ? [`In the model: ${remarks.join(", ")}.`] : [];
}
