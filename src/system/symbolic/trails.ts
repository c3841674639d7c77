import { groupBy } from "../../model/collections.ts";
import type { Move } from "../search/transition-system.ts";
import { type Flows, type Lot, valuesAfter } from "./flows.ts";
import type { Leg } from "./legs.ts";
import { type Gain, Saturation } from "./saturate.ts";
import { EMPTY, END, type Node } from "./sets.ts";

// A set does not say how its configurations were reached. These go through the search again, and keep its stages.

/** A search whose steps have all been learned. */
export interface Ground {
  flows: Flows;
  lots: readonly Lot[];
  /** Where it starts. */
  first: Node;
  isCertainOnly: boolean;
}

export interface Trail {
  readonly isShortest: boolean;
  /** The values of one of the set's elements that is reached early. Some must be reachable. */
  nearest(wanted: Node): Int32Array;
  /** The moves to what `nearest` has given, from the last to the first. The values are changed to where those begin. */
  movesBack(values: Int32Array): Move[];
}

/** By rings around the start, each one step wider than the last. Far out, those are much larger as diagrams than the whole. */
export function shortestTrail(ground: Ground): Trail {
  const { flows, lots, first, isCertainOnly } = ground;
  const { sets } = flows;
  const byTop = groupBy(lots, ({ top }) => top);
  const rings = [first];
  const widened = new Map([[END, END]]);
  function widen(node: Node): Node {
    const own = byTop.get(sets.levelOf(node)) ?? [];
    const wider =
      widened.get(node) ??
      own.reduce((set, lot) => sets.union(set, flows.image(lot, node, isCertainOnly)), sets.map(node, widen));
    widened.set(node, wider);
    return wider;
  }
  return {
    isShortest: true,
    nearest(wanted) {
      const meets = (ring: Node): boolean => sets.both(ring, wanted) !== EMPTY;
      while (!meets(rings.at(-1) as Node)) rings.push(widen(rings.at(-1) as Node));
      return sets.pick(sets.both(rings[firstThat(rings, meets)] as Node, wanted), new Int32Array(sets.levels));
    },
    movesBack(values) {
      const moves: Move[] = [];
      for (const ring of rings
        .slice(
          0,
          firstThat(rings, (each) => sets.descend(each, values) === END),
        )
        .reverse())
        lots.some((lot) => stepBack(ground, lot, ring, values, moves));
      return moves;
    },
  };
}

/** By the stages in which each node was closed, which costs no more than the search itself. */
export function quickTrail(ground: Ground): Trail {
  const { flows, lots, first, isCertainOnly } = ground;
  const { sets } = flows;
  const gains = new Map<Node, Gain[]>();
  const saturation = new Saturation(flows, lots, (lot, node) => flows.image(lot, node, isCertainOnly), gains);

  /** Of `wanted`, which lies in what `node` was closed to. */
  function pickEarly(node: Node, wanted: Node, values: Int32Array): void {
    const own = gains.get(node);
    if (!own || sets.both(node, wanted) !== EMPTY) return void sets.pick(sets.both(node, wanted), values);
    const { grown, closed } = own[firstThat(own, (gain) => sets.both(gain.closed, wanted) !== EMPTY)] as Gain;
    const met = sets.both(closed, wanted);
    const [value = 0] = sets.valuesAt(met, sets.levelOf(node));
    values[sets.levelOf(node)] = value;
    pickEarly(sets.child(grown, value), sets.child(met, value), values);
  }

  /** Goes back from values in what `node` was closed to, until they are in `node` itself. */
  function goBack(node: Node, values: Int32Array, moves: Move[]): void {
    const own = gains.get(node) ?? [];
    while (sets.descend(node, values) !== END) {
      const index = firstThat(own, ({ closed }) => sets.descend(closed, values) === END);
      const { grown, lot } = own[index] as Gain;
      goBack(sets.child(grown, values[sets.levelOf(node)] as number), values, moves);
      if (lot) stepBack(ground, lot, (own[index - 1] as Gain).closed, values, moves);
    }
  }
  return {
    isShortest: false,
    nearest(wanted) {
      const values = new Int32Array(sets.levels);
      pickEarly(first, sets.both(saturation.close(first), wanted), values);
      return values;
    },
    movesBack(values) {
      const moves: Move[] = [];
      goBack(first, values, moves);
      return moves;
    },
  };
}

/** The place of the first entry that passes a test which all later ones pass too. */
function firstThat<Entry>(entries: readonly Entry[], passes: (entry: Entry) => boolean): number {
  let low = 0;
  for (let high = entries.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (passes(entries[middle] as Entry)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** If a step of the lot leads from the set to these values, adds its move and changes them to where it began. */
function stepBack({ flows, isCertainOnly }: Ground, lot: Lot, set: Node, values: Int32Array, moves: Move[]): boolean {
  const { sets, legs } = flows;
  const flow = flows.forward(lot, sets.descend(set, values, lot.top), isCertainOnly);
  const isAt = (point: Leg["from"], held: Int32Array): boolean => sets.descend(flow.get(point) ?? EMPTY, held) === END;
  if (!isAt(legs.end, values)) return false;
  // Items can go round in a circle, so this is a search and not a walk.
  const ways = [{ point: legs.end, held: values, picks: [] as number[] }];
  const seen = new Map<Leg["from"], Set<string>>();
  for (let way = ways.pop(); way; way = ways.pop()) {
    const { point, held, picks } = way;
    if (point === lot.start) {
      values.set(held);
      moves.push({ offer: lot.offer, picks });
      return true;
    }
    for (const leg of flows.legsInto(lot).get(point)?.toReversed() ?? []) {
      if ((isCertainOnly && !leg.isCertain) || valuesAfter(leg).some(([level, value]) => held[level] !== value))
        continue;
      const before = held.slice();
      for (const [level, value] of leg.needs) before[level] = value;
      const known = seen.get(leg.from) ?? new Set();
      if (!isAt(leg.from, before) || known.has(before.join())) continue;
      seen.set(leg.from, known.add(before.join()));
      ways.push({ point: leg.from, held: before, picks: [...leg.picks, ...picks] });
    }
  }
  throw new Error("No legs lead to where a step has ended.");
}
