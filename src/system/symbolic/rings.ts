import { groupBy } from "../../model/collections.ts";
import type { Move } from "../search/transition-system.ts";
import { type Flows, type Lot, valuesAfter } from "./flows.ts";
import type { Leg } from "./legs.ts";
import { EMPTY, END, type Node } from "./sets.ts";

/** A set that holds the one before it, and all to which one step leads from there: of this lot, or else of any. */
interface Ring {
  set: Node;
  lot?: Lot;
}

/** Ever larger sets around the start, by which a run to a configuration is found again. All steps must have been learned. */
export class Rings {
  /** Each ring takes all inputs once, so that a run is a shortest one. Such sets are far larger as diagrams. */
  readonly isShortest: boolean;
  readonly #flows: Flows;
  readonly #lots: readonly Lot[];
  readonly #isCertainOnly: boolean;
  readonly #rings: Ring[];
  readonly #byTop: Map<number, Lot[]>;
  readonly #widened = new Map<Node, Node>([[END, END]]);
  #turn = 0;

  constructor(
    flows: Flows,
    lots: readonly Lot[],
    first: Node,
    { isShortest, isCertainOnly }: Record<"isShortest" | "isCertainOnly", boolean>,
  ) {
    this.isShortest = isShortest;
    this.#flows = flows;
    this.#lots = lots.toSorted((a, b) => b.top - a.top);
    this.#byTop = groupBy(lots, ({ top }) => top);
    this.#isCertainOnly = isCertainOnly;
    this.#rings = [{ set: first }];
  }

  /** The values of one of the set's elements in the first ring that has any. Some must be reachable. */
  nearest(wanted: Node): Int32Array {
    const { sets } = this.#flows;
    const meets = ({ set }: Ring): boolean => sets.both(set, wanted) !== EMPTY;
    while (!meets(this.#rings.at(-1) as Ring))
      this.#rings.push(this.isShortest ? this.#nextOfAll() : this.#nextOfOne());
    const { set } = this.#rings[this.#firstThat(meets)] as Ring;
    return sets.pick(sets.both(set, wanted), new Int32Array(sets.levels));
  }

  /** The moves to a configuration that `nearest` has given, and the one in which they begin. */
  movesTo(last: Int32Array): { first: Int32Array; moves: Move[] } {
    const { sets } = this.#flows;
    const values = last.slice();
    const moves: Move[] = [];
    const hasIt = ({ set }: Ring): boolean => sets.descend(set, values) === END;
    for (let index = this.#firstThat(hasIt); index > 0; index = this.#firstThat(hasIt)) {
      const { lot } = this.#rings[index] as Ring;
      const { set } = this.#rings[index - 1] as Ring;
      (lot ? [lot] : this.#lots).some((each) => this.#stepBack(each, set, values, moves));
    }
    return { first: values, moves: moves.reverse() };
  }

  #firstThat(holds: (ring: Ring) => boolean): number {
    let low = 0;
    for (let high = this.#rings.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (holds(this.#rings[middle] as Ring)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  #nextOfAll(): Ring {
    const { sets } = this.#flows;
    const widen = (node: Node): Node => {
      const known = this.#widened.get(node);
      if (known !== undefined) return known;
      const lots = this.#byTop.get(sets.levelOf(node)) ?? [];
      const wider = lots.reduce(
        (set, lot) => sets.union(set, this.#flows.image(lot, node, this.#isCertainOnly)),
        sets.map(node, widen),
      );
      this.#widened.set(node, wider);
      return wider;
    };
    const { set } = this.#rings.at(-1) as Ring;
    if (widen(set) === set) throw new Error("No ring holds a configuration that was reached.");
    return { set: widen(set) };
  }

  /** Each input is taken until it adds nothing, up through the levels and then down again. */
  #nextOfOne(): Ring {
    const { sets } = this.#flows;
    const { length } = this.#lots;
    const { set } = this.#rings.at(-1) as Ring;
    for (const last = this.#turn + 2 * length; this.#turn < last; this.#turn++) {
      const place = this.#turn % (2 * length);
      const lot = this.#lots[Math.min(place, 2 * length - 1 - place)] as Lot;
      const wider = sets.lift(set, lot.top, (node) =>
        sets.union(node, this.#flows.image(lot, node, this.#isCertainOnly)),
      );
      if (wider !== set) return { set: wider, lot };
    }
    throw new Error("No ring holds a configuration that was reached.");
  }

  /** If a step of the lot leads from the set to these values, adds its move and changes them to where it began. */
  #stepBack(lot: Lot, set: Node, values: Int32Array, moves: Move[]): boolean {
    const flows = this.#flows;
    const { sets, legs } = flows;
    const flow = flows.forward(lot, sets.descend(set, values, lot.top), this.#isCertainOnly);
    const isAt = (point: Leg["from"], held: Int32Array): boolean =>
      sets.descend(flow.get(point) ?? EMPTY, held) === END;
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
        if ((this.#isCertainOnly && !leg.isCertain) || valuesAfter(leg).some(([level, value]) => held[level] !== value))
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
}
