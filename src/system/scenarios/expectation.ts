import { quote } from "../../model/diagnostic.ts";
import type { Scenario } from "../../model/machine.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import { type ChartState, NO_EVENT } from "../../statechart/chart.ts";
import { isMatched } from "../../statechart/match-events.ts";
import { behaviorOf } from "../behavior.ts";
import type { Cone } from "../cones/cone.ts";
import { Influence } from "../cones/influence.ts";
import { eventNames, type Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { hasCode, hasMachine, inWords, quotePart, type SystemPart } from "../system-part.ts";
import type { Timer } from "../timers.ts";

/** A part takes a transition on an event. */
export interface Entry {
  part: SystemPart;
  event: string;
}

/** A scenario with its names turned into links. Its owner is the system's top part. */
export interface Expectation {
  system: System;
  cone: Cone;
  entries: Entry[];
  /** The entries are all parts' transitions, and not only the owner's. */
  listsAll: boolean;
  itemKinds?: string[];
  initial?: ChartState;
  /** It begins once a run from the start has first led the owner here. */
  ledTo?: ChartState;
  final?: ChartState;
  /** The inputs that the scenario has no way to list, and that may therefore come anywhere. */
  unlisted: Input[];
  /** Some code has a `try`. */
  canCatch: boolean;
  /** The timers that it need not list: those that are periodic or have no event, and of which it says nothing. */
  silent: Timer[];
}

/** Whether a scenario says anything of other parts. If not, its owner runs alone. */
export function needsSystem({ interactions, item_kinds }: Scenario["definition"]): boolean {
  return Boolean(interactions?.length) || item_kinds !== undefined;
}

/** The expectation, or what is wrong with the scenario as it is written. */
export function expectationOf(system: System, scenario: Scenario): Expectation | string {
  const { top } = system;
  const { definition } = scenario;
  const { events, interactions = [], item_kinds: itemKinds } = definition;
  for (const key of ["initial", "final"] as const) {
    const written = definition[key];
    if (written !== undefined && !scenario[key])
      return `names the ${key} state ${quote(written)}, which does not exist.`;
  }
  if (!hasMachine(top) && events.length > 0) return "has events, but the part has no states.";
  const listsAll = interactions.length > 0;
  const entries = listsAll ? entriesOf(system, interactions) : events.map((event) => ({ part: top, event }));
  if (typeof entries === "string") return entries;
  const own = entries.filter(({ part }) => part === top).map(({ event }) => event);
  if (events.length > 0 && JSON.stringify(own) !== JSON.stringify(events)) {
    const listed = inWords(own.map((event) => quote(event))) || "none";
    return `has the events ${inWords(events.map((event) => quote(event)))}, but its interactions give ${quotePart(top)} ${listed}.`;
  }

  const { chart } = behaviorOf(top);
  const cone = coneFor(system, [top, ...entries.map(({ part }) => part)], needsSystem(definition));
  const isUnlisted = ({ part, event, arrivals }: Input): boolean =>
    !arrivals && (event === NO_EVENT || (!listsAll && part !== top));
  const unlisted = system.inputs.of(cone.machines).filter(isUnlisted);
  const silent = cone.timers.filter(
    ({ part, event, isUnnamed, isPeriodic }) =>
      (isUnnamed || isPeriodic) && !entries.some((entry) => entry.part === part && entry.event === event),
  );
  const initial = scenario.initial && chart.stateOf(scenario.initial);
  const final = scenario.final && chart.stateOf(scenario.final);
  const canCatch = system.parts
    .filter(hasCode)
    .some(({ code }) =>
      [...code.programs.keys()].some((each) => code.statementsOf(each).some(({ op }) => op === "try")),
    );
  return { system, cone, entries, listsAll, itemKinds, initial, final, unlisted, silent, canCatch };
}

function entriesOf({ parts }: System, interactions: readonly string[][]): Entry[] | string {
  const byPath = new Map(parts.map((part) => [part.path, part]));
  const known = new Map<SystemPart, Set<string>>();
  const entries: Entry[] = [];
  for (const [path = "", event, ...more] of interactions) {
    const fails = `fails at interaction ${entries.length + 1}:`;
    if (event === undefined || more.length > 0) return `${fails} an interaction is a part's path and an event.`;
    const part = byPath.get(path);
    if (!part) return `${fails} there is no part ${quote(path)}.${suggestFrom(() => byPath.keys())(path)}`;
    const events = known.get(part) ?? eventNames(part);
    known.set(part, events);
    if (!isMatched(events, event, part.type.semantics))
      return `${fails} ${quotePart(part)} has no event ${quote(event)}.${suggestFrom(() => events)(event)}`;
    entries.push({ part, event });
  }
  return entries;
}

/** The named machines. Where the scenario is one of the system, also every item, and all that send or get one. */
function coneFor(system: System, named: readonly SystemPart[], hasItems: boolean): Cone {
  const influence = new Influence(system);
  return influence.coneOf([
    ...named.filter(hasMachine),
    ...(hasItems ? [...influence.sends(), ...influence.groups().flat()] : []),
  ]);
}
