import { append, closure, groupBy } from "../../model/collections.ts";
import type { Offer } from "../running/runner.ts";
import type { Fork, Held, Leg, Legs, Point, Route } from "./legs.ts";
import { EMPTY, type Node, type Sets } from "./sets.ts";

/** An input, as a diagram takes it. */
export interface Lot {
  offer: Offer;
  start: Point;
  /** The highest level that its steps are known to use. They leave all above that alone. */
  top: number;
}

/** By point, the configurations that steps have there. */
export type Flow = Map<Point, Node>;

/** Takes an input's steps from a whole set at once, forwards or back. A set may lack the levels above the input's top. */
export class Flows {
  readonly sets: Sets;
  readonly legs: Legs;
  /** Whoever gives a set without its upper levels keeps values for those here, with which all its elements are reached. */
  readonly above: Int32Array;
  /** Is told when a lot turns out to use a higher level. Its steps that do have then been left out. */
  onRise = (_lot: Lot, _from: number): void => {};
  /** Is told of new legs, and of the lot whose step has come to them. */
  onLesson = (_legs: readonly Leg[], _lot: Lot): void => {};
  readonly #into = new Map<Lot, Map<Point | undefined, Leg[]>>();

  constructor(sets: Sets, legs: Legs) {
    this.sets = sets;
    this.legs = legs;
    this.above = new Int32Array(sets.levels);
  }

  image(lot: Lot, set: Node, isCertainOnly: boolean): Node {
    return this.forward(lot, set, isCertainOnly).get(this.legs.end) ?? EMPTY;
  }

  forward(lot: Lot, set: Node, isCertainOnly: boolean): Flow {
    const { sets } = this;
    const front = new Front(sets, 1);
    const follow = (point: Point, fork: Fork, here: Node): void => {
      if (fork.level === undefined && !fork.legs) {
        this.#into.clear();
        this.onLesson(this.legs.learn(point, sets.pick(here, this.above.slice())), lot);
      }
      const { level, legs = [] } = fork;
      if (level === undefined) {
        for (const leg of legs)
          if (leg.to && (leg.isCertain || !isCertainOnly)) front.add(leg.to, this.#assigned(here, leg.sets));
      } else if (level < lot.top) {
        const from = lot.top;
        lot.top = level;
        this.onRise(lot, from);
      } else if (level >= sets.levelOf(here)) {
        const values = sets.valuesAt(here, level);
        const pairs = new Map<Route, [from: number, to: number][]>();
        for (const value of values) {
          const next = fork.at(value);
          if (values.length === 1) follow(point, next, here);
          else if (!next.legs) follow(point, next, sets.select(here, level, value));
          else
            for (const leg of next.legs)
              if (leg.route && (leg.isCertain || !isCertainOnly))
                append(pairs, leg.route, [value, leg.sets.find(([each]) => each === level)?.[1] ?? value]);
        }
        for (const [route, own] of pairs)
          front.add(route.to, this.#assigned(sets.relabel(here, level, own), route.sets));
      }
    };
    front.add(lot.start, set);
    return front.drain((point, here) => point !== this.legs.end && follow(point, point.choice, here));
  }

  /** All from which the legs that are known lead to these. That may include configurations that are never reached. */
  backward(lot: Lot, ends: Iterable<readonly [Point, Node]>, isCertainOnly: boolean): Flow {
    const into = this.legsInto(lot);
    const front = new Front(this.sets, -1);
    for (const [point, set] of ends) front.add(point, set);
    return front.drain((point, there) => {
      for (const leg of into.get(point) ?? [])
        if (leg.isCertain || !isCertainOnly) front.add(leg.from, this.#before(leg, there));
    });
  }

  preimage(lot: Lot, set: Node, isCertainOnly: boolean): Node {
    return this.backward(lot, [[this.legs.end, set]], isCertainOnly).get(lot.start) ?? EMPTY;
  }

  /** By point, the legs that lead there in the lot's steps. */
  legsInto(lot: Lot): Map<Point | undefined, Leg[]> {
    const known = this.#into.get(lot);
    if (known) return known;
    // Another input may have learned legs from a point that the two share, and with those use higher levels.
    const ownLegs = ({ legs }: Point): Leg[] => legs.filter(({ needs }) => needs.every(([level]) => level >= lot.top));
    const points = closure([lot.start], (point) => ownLegs(point).flatMap(({ to }) => to ?? []));
    const into = groupBy([...points].flatMap(ownLegs), ({ to }) => to);
    this.#into.set(lot, into);
    return into;
  }

  /** Those of the set that can take the leg. */
  taking({ needs }: Leg, set: Node): Node {
    return needs.reduce((left, [level, value]) => this.sets.select(left, level, value), set);
  }

  #before(leg: Leg, there: Node): Node {
    const selected = valuesAfter(leg).reduce((left, [level, value]) => this.sets.select(left, level, value), there);
    return this.#assigned(
      selected,
      leg.needs.filter(([level]) => leg.sets.some(([each]) => each === level)),
    );
  }

  #assigned(set: Node, values: readonly Held[]): Node {
    let result = set;
    for (const [level, value] of values) result = this.sets.assign(result, level, value);
    return result;
  }
}

/** What the levels that the leg uses hold after it. */
export function valuesAfter({ needs, sets }: Leg): Held[] {
  return needs.map((held) => sets.find(([level]) => level === held[0]) ?? held);
}

/** The sets that have come to points, and have not gone on yet. */
class Front {
  readonly #sets: Sets;
  readonly #direction: number;
  readonly #waiting: Flow = new Map();

  constructor(sets: Sets, direction: 1 | -1) {
    this.#sets = sets;
    this.#direction = direction;
  }

  add(point: Point, set: Node): void {
    if (set !== EMPTY) this.#waiting.set(point, this.#sets.union(this.#waiting.get(point) ?? EMPTY, set));
  }

  /** The point with the most left to do goes first, so that all ways to a later one have joined before that goes on. */
  drain(visit: (point: Point, set: Node) => unknown): Flow {
    const sets = this.#sets;
    const flow: Flow = new Map();
    while (this.#waiting.size > 0) {
      let next: Point | undefined;
      for (const point of this.#waiting.keys())
        if (!next || this.#direction * point.height > this.#direction * next.height) next = point;
      const point = next as Point;
      const seen = flow.get(point) ?? EMPTY;
      const fresh = sets.without(this.#waiting.get(point) ?? EMPTY, seen);
      this.#waiting.delete(point);
      if (fresh === EMPTY) continue;
      flow.set(point, sets.union(seen, fresh));
      visit(point, fresh);
    }
    return flow;
  }
}
