import { leadingToCircles } from "../../model/collections.ts";
import type { ChartState } from "../../statechart/chart.ts";
import type { Member } from "../running/slots.ts";
import type { Flow, Lot } from "./flows.ts";
import type { Leg, Point } from "./legs.ts";
import type { SetSearch, Shared } from "./set-search.ts";
import { EMPTY, type Node } from "./sets.ts";

// The findings are made from single steps. These find, in a finished search of sets, the configurations to take them in.

/** Shows the observations one step for each thing that goes wrong. */
export function observeMishaps(search: SetSearch, { stepper, observations }: Shared): void {
  const { flows, sets } = search;
  /** Takes the lot's step from near the start, where that comes to the sets that `pick` gives. Says whether it really does. */
  function show(lot: Lot, pick: (flow: Flow, isCertainOnly: boolean) => [Point, Node][]): boolean {
    for (const isReal of search.real === search.all ? [true] : [true, false]) {
      const starts = sets.lift((isReal ? search.real : search.all) as Node, lot.top, (node) => {
        const ends = pick(flows.forward(lot, node, isReal), isReal);
        return sets.both(node, flows.backward(lot, ends, isReal).get(lot.start) ?? EMPTY);
      });
      if (starts === EMPTY) continue;
      const here = search.nearest(starts);
      for (const way of stepper.ways(here, lot.offer)) observations.note(way, here, lot.offer);
      return isReal;
    }
    return false;
  }

  const shown = new Set<string>();
  for (const [leg, lot] of search.mishaps) {
    if (shown.has(leg.mishap)) continue;
    if (show(lot, (flow) => [[leg.from, flows.taking(leg, flow.get(leg.from) ?? EMPTY)]]) && leg.isCertain)
      shown.add(leg.mishap);
  }
  for (const lot of search.lots) {
    const into = flows.legsInto(lot);
    const links = [...into.values()].flat().flatMap(({ from, to }): [Point, Point][] => (to ? [[from, to]] : []));
    if (observations.endless?.witness.isReal || leadingToCircles(links).size === 0) continue;
    const last: Leg[] = [...(into.get(undefined) ?? []), ...(into.get(flows.legs.end) ?? [])];
    show(lot, (flow) => {
      const ends = last.map((leg): [Point, Node] => [leg.from, flows.taking(leg, flow.get(leg.from) ?? EMPTY)]);
      const ending = flows.backward(lot, ends, false);
      flow.delete(flows.legs.end);
      return Array.from(flow, ([point, set]) => [point, sets.without(set, ending.get(point) ?? EMPTY)]);
    });
  }
}

export type MeantState = (member: Member, state: ChartState) => boolean;

/** So many configurations that may be stuck are looked at one by one. */
const MOST_JUDGED = 300;

/** What `judge` says of a stuck configuration near the start. Nothing if there are too many of which it says nothing. */
export function firstResting<Said>(
  search: SetSearch,
  shared: Shared,
  judge: (here: Int32Array) => Said | undefined,
  isMeant: MeantState,
): { said?: Said } | undefined {
  const { sets, lots } = search;
  let left = restingIn(search, shared, isMeant);
  for (let judged = 0; left !== EMPTY; judged++) {
    if (judged === MOST_JUDGED) return undefined;
    const here = search.nearest(left);
    let isStuck = true;
    for (const input of lots.keys())
      shared.moves.successors(here, input, {
        add: () => {
          isStuck = false;
        },
      });
    const said = isStuck ? judge(here) : undefined;
    if (said !== undefined) return { said };
    left = sets.without(left, sets.single(search.valuesOf(here)));
  }
  return {};
}

/** The configurations in which some machine is in such a state, less those that a step is seen to change. */
function restingIn(search: SetSearch, { stepper }: Shared, isMeant: MeantState): Node {
  const { flows, sets, order } = search;
  let left = search.all as Node;
  for (const lot of search.lots) {
    const written = new Set(
      [...flows.legsInto(lot).values()].flat().flatMap((leg) => leg.sets.map(([level]) => level)),
    );
    left = sets.lift(left, lot.top, (node) =>
      [...written].reduce((rest, level) => sets.without(rest, changing(search, lot, rest, level)), node),
    );
  }
  const meant = stepper.runner.slots.members.flatMap((member) =>
    member.zones.all.flatMap((zone) => {
      const level = order.indexOf(member.first + zone);
      return sets
        .valuesAt(left, level)
        .filter((value) => member.zones.piece(zone, value).active.some((state) => isMeant(member, state)))
        .map((value) => sets.select(left, level, value));
    }),
  );
  return meant.reduce((a, b) => sets.union(a, b), EMPTY);
}

/** Those of the set from which a step of the lot leaves another value at this level. */
function changing({ flows, sets }: SetSearch, lot: Lot, set: Node, level: number): Node {
  return sets.valuesAt(set, level).reduce((all, value) => {
    const before = sets.select(set, level, value);
    const after = flows.image(lot, before, false);
    const changed = sets.without(after, sets.select(after, level, value));
    return sets.union(all, sets.both(before, flows.preimage(lot, changed, false)));
  }, EMPTY);
}
