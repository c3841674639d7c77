import type { TimedSystem } from "../time/timed-system.ts";
import { NO_CLOCK, type Timing } from "../time/timings.ts";
import type { Zone } from "../time/zone.ts";
import type { Space } from "./space.ts";
import { StepGraph } from "./step-graph.ts";

/** A configuration, and the values of its clocks from which no run leads where it should. */
export interface TimedTrap {
  index: number;
  timings: Timing[];
}

const WORK_OF_A_ZONE = 100;

/**
 * Where clocks race, a way on may be open at some of a zone's values and closed at others. So this works back from the
 * wanted configurations, and keeps for each other one the values from which a run leads to them. The search must be whole.
 */
export function firstTimedTrap(
  space: Space,
  timed: TimedSystem,
  isWanted: (here: Int32Array) => boolean,
  isCertainOnly: boolean,
): TimedTrap | undefined {
  const { search } = space;
  const graph = new StepGraph(space, (here) => !isWanted(here));
  const timingOf = (node: number): Timing => timed.timingAt(search.select(node));
  const into = graph.edgesInto((node) =>
    graph.edgesOf(node).filter((edge) => !isCertainOnly || graph.label(edge).isCertain),
  );
  const leading = new Map(graph.nodes.map((node): [number, Zone[]] => [node, []]));
  const queue = [...into.keys()]
    .filter((node) => !leading.has(node))
    .map((node) => ({ node, zone: timingOf(node).zone }));

  function valuesBefore(source: Timing, edge: number, target: Timing): Zone | undefined {
    const { input, started } = graph.label(edge);
    const place = timed.clockOf(input) === NO_CLOCK ? -1 : source.clocks.indexOf(timed.clockOf(input));
    const zone = place < 0 ? source.zone.copy() : timed.timings.whenDue(source, place);
    const places = target.clocks.map((clock) => (started.includes(clock) ? 0 : source.clocks.indexOf(clock)));
    if (!zone?.meet(target.zone, places)) return undefined;
    zone.addPast().meet(source.zone);
    return zone;
  }

  for (const { node, zone } of queue) {
    const { clocks } = timingOf(node);
    for (const [source, edge] of into.get(node) ?? []) {
      const known = leading.get(source) ?? [];
      const before = valuesBefore(timingOf(source), edge, { clocks, zone });
      if (!search.budget.spend(WORK_OF_A_ZONE * (1 + known.length))) return undefined;
      if (!before || known.some((each) => each.includes(before))) continue;
      leading.set(source, [...known.filter((each) => !before.includes(each)), before]);
      queue.push({ node: source, zone: before });
    }
  }
  for (const [index, zones] of leading) {
    const { clocks, zone: whole } = timingOf(index);
    const left = zones.reduce((pieces, zone) => pieces.flatMap((piece) => piece.without(zone)), [whole]);
    if (left.length > 0) return { index, timings: left.map((zone) => ({ clocks, zone })) };
  }
  return undefined;
}

/** The first configuration from which timers without a delay fire for ever, so that no time passes. */
export function firstStandstill(space: Space, isWithin = (_: Int32Array) => true): number | undefined {
  const { timed } = space;
  if (!timed?.timings.clocks.some(({ high }) => high === 0)) return undefined;
  const isInstant = (clock: number): boolean => timed.timings.clocks[clock]?.high === 0;
  const graph = new StepGraph(space, (here) => isWithin(here) && timed.timingAt(here).clocks.some(isInstant));
  const clockOf = (edge: number): number => timed.clockOf(graph.label(edge).input);
  function firingsOf(node: number): number[] {
    const all = graph.edgesOf(node).filter((edge) => clockOf(edge) !== NO_CLOCK);
    // In a queue, a timer with a delay may be ahead of them.
    return all.some((edge) => isInstant(clockOf(edge))) ? all.filter((edge) => isInstant(clockOf(edge))) : all;
  }
  const distanceOf = graph.distancesOut(firingsOf);
  return graph.nodes.find((node) => distanceOf(node) === undefined && firingsOf(node).length > 0);
}
