import type { Chart } from "../../../statechart/chart.ts";
import { descriptorsOf } from "../../../statechart/match-events.ts";
import { firesAfterEnd } from "../../statechart/find-losses.ts";
import { eventsOfUnknownTime } from "../../statechart/unknown-times.ts";
import { type Definition, lose } from "./declarations.ts";
import { findConflicts } from "./find-conflicts.ts";

/** Notes the rules of the whole machine that SysML has no words for. */
export function noteMachineLosses(definition: Definition, chart: Chart): void {
  const { semantics, whole } = chart;
  for (const { name } of findConflicts(chart)) lose(definition, "precedence", name);
  for (const event of findWildcards(definition, chart)) lose(definition, "wildcards", event);
  for (const event of eventsOfUnknownTime(definition.part.machine)) lose(definition, "unknown-time", event);
  if (semantics.precedence === "agent") lose(definition, "agent");
  if (whole && firesAfterEnd(whole)) lose(definition, "stopping", whole.name);
}

/** The events of transitions that are spelled as wildcards, or that stand for another event of the machine. */
function findWildcards({ directEvents, arrivals }: Definition, { states, semantics: { matching } }: Chart): string[] {
  if (matching === "exact") return [];
  const taken = new Set(states.flatMap(({ on }) => [...on.keys()]));
  const known = [...taken, ...directEvents, ...arrivals.keys(), ...states.flatMap(({ doneEvents }) => doneEvents)];
  const wider = new Set(known.flatMap((event) => descriptorsOf(event, matching).slice(1)));
  return [...taken].filter((event) => event === "*" || event.endsWith(".*") || wider.has(event));
}
