import { required } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import type { DeclaredTimer, Transition } from "../../../model/machine.ts";
import { showTime } from "../../../model/time.ts";
import type { Value } from "../../../model/values.ts";
import { type ChartState, type ChartTransition, isWithin, NO_EVENT } from "../../../statechart/chart.ts";
import { boundsIn } from "../../model-part.ts";
import type { MetadataName } from "../behavior-rules.ts";
import { annotate, type Definition, itemOf, lose } from "./declarations.ts";
import { addStatement, chainTo, type Element, newMember, type Word } from "./element.ts";
import { isNeverOffered, lastIsDefault, waysOut, withConditions } from "./transition-conditions.ts";
import { noteStaying, scopeOf, sourceOfEventless, targetsOf } from "./transition-ends.ts";
import { guardAndEffect, PAYLOAD, readsPayload } from "./write-effects.ts";
import { acceptAfter } from "./write-time.ts";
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
    const isBlocked = isNeverOffered(written, state);
    for (const [transition, condition] of ways) {
      const timer = timerOf(transition, event);
      const routes = routesOf(written, state, event, transition);
      noteStaying(written, transition);
      for (const target of targetsOf(written, state, transition)) {
        const scope = scopeOf(written, state, element, target);
        for (const route of timer ? [undefined, ...routes] : routes) {
          const statement = addStatement(scope);
          const open = route ? condition : conditionOnTimer(written, state, ways, transition);
          const guard = isBlocked ? ["false"] : open;
          const isWatching = event === NO_EVENT && watches(written, state, transition, guard);
          const rest = guardAndEffect(written, statement, isWatching ? [] : guard, transition, route && event);
          if (isWatching) rest.unshift("accept when ", ...(guard.length > 0 ? guard : ["true"]), " ");
          markTransition(written, statement, transition, route ? event : undefined);
          const isNamed = readsPayload(rest);
          if (isNamed) newMember(statement, "attribute", "", PAYLOAD);
          const trigger = route
            ? [...accept(written, event, isNamed), ...route]
            : acceptAfter(written.definition, timer as DeclaredTimer);
          statement.words = [
            "transition first ",
            ...chainTo(source, scope),
            " ",
            ...trigger,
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

/** Without a trigger, a transition would be tried just once, and only when the states inside its source have ended. */
function watches(
  { chart: { semantics } }: WrittenMachine,
  state: ChartState,
  { written }: ChartTransition,
  guard: Word[],
): boolean {
  if (state.kind !== "state" || semantics.eventless !== "at-once") return false;
  return semantics.triesOnce ? written?.definition.watches === true : guard.length + state.children.length > 0;
}

/** `event` is absent for the transition on its timer. */
function markTransition(
  { definition, chart }: WrittenMachine,
  statement: Element,
  transition: ChartTransition,
  event?: string,
): void {
  const { source, targets, isInternal, written } = transition;
  const mark = (name: MetadataName, values?: Record<string, Value | undefined>): void =>
    annotate(definition.package, statement, name, values);
  if (targets.length === 0 || (isInternal && targets.every((target) => target !== source && isWithin(target, source))))
    mark("Internal");
  const waits = event === NO_EVENT && source.kind === "state" && chart.semantics.eventless === "on-request";
  if (waits || (event !== undefined && isInputToo(definition, event))) mark("Input");
  const isNeverSent = (name: string): boolean => !definition.raised.has(name) && !definition.arrivals.has(name);
  if (event !== undefined && definition.part.machine.events.get(event)?.internal && isNeverSent(event)) mark("NoInput");
  const window = event === undefined && written?.timer && boundsIn(definition.part, written.timer);
  if (window && window[0] !== window[1])
    mark("Window", { earliest: showTime(window[0]), open: window[1] === Number.POSITIVE_INFINITY || undefined });
}

/** Whether the world can give an event that is also sent. What a machine only raises is an input, unless it is internal. */
function isInputToo({ part: { machine }, raised, arrivals }: Definition, event: string): boolean {
  const { external, internal, every } = machine.events.get(event) ?? {};
  return external === true || (raised.has(event) && !internal && every === undefined && !arrivals.has(event));
}

function accept({ definition }: WrittenMachine, event: string, isNamed: boolean): Word[] {
  if (event === NO_EVENT) return [];
  return ["accept ", isNamed ? `${PAYLOAD} : ` : "", itemOf(definition.package, event), " "];
}

/** The transition's timer, if this is the event that it offers. */
function timerOf({ written }: ChartTransition, event: string): DeclaredTimer | undefined {
  return written?.timer?.event === event ? written.timer : undefined;
}

/** A timer has no data at hand, and only the transitions that share it are rivals. */
function conditionOnTimer(
  written: WrittenMachine,
  state: ChartState,
  ways: readonly [ChartTransition, Word[]][],
  transition: ChartTransition,
): Word[] {
  const sharing = ways.flatMap(([each]) => (each.written?.timer === transition.written?.timer ? each : []));
  return withConditions(written, state, sharing).find(([each]) => each === transition)?.[1] ?? [];
}

/** An event is accepted at each port where it arrives as an item, and without a port if it can come otherwise. */
function routesOf(
  { definition, parallelEnds }: WrittenMachine,
  state: ChartState,
  event: string,
  { written }: ChartTransition,
): Word[][] {
  if (event === NO_EVENT) return [[]];
  const isOnlyTimed = written?.timer && !definition.directEvents.has(event);
  if (isOnlyTimed && !definition.arrivals.has(event)) return [];
  if (parallelEnds.has(event)) lose(definition, "ending", state.name);
  // Items stand in the order in which transitions take them.
  itemOf(definition.package, event);
  const { ports = [], parts = 0 } = definition.arrivals.get(event) ?? {};
  const atPorts = [...ports].map((name) => ["via ", required(definition.ports, name), " "]);
  return (parts < definition.partCount && !isOnlyTimed) || definition.directEvents.has(event)
    ? [...atPorts, []]
    : atPorts;
}

function remarksOn({ definition, targets, timer, events }: Transition): string[] {
  const { priority, origin, intent, prose, guard_value, manual, cooldown } = definition;
  const remarks = [
    targets.length > 1 && `to all of ${quote(targets.map(({ name }) => name))}`,
    timer && !timer.isUnnamed && `the timer of ${quote(events.join(", "))}`,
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
