import { groupBy } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import { type Bounds, declaredKind, declaredValue, isInBounds, OPEN_END, type Value } from "../../model/values.ts";
import { Unknown } from "../causes.ts";
import type { Frame } from "../running/frame.ts";
import type { Held, Slots, VariableSlot } from "../running/slots.ts";
import type { ValueQuestion } from "../running/world.ts";
import type { Holder } from "../system-part.ts";
import type { Pool, Pools } from "./pools.ts";

// The world can give a number any of infinitely many values. Where those are only copied and compared, it is enough to
// try each constant that they meet, and one value in each gap between two.

/** Where the thresholds do not decide, whole numbers are tried too: all of a range this short, and so many of the code's. */
const MOST_GUESSES = 20;
/** Where only whole numbers can come, all of a range this short are tried, which makes a proof. */
const MOST_WHOLE = 1000;

/** The values that a search tries for the external variables, and for the data of inputs. */
export class Samples {
  readonly #pools: Pools;
  readonly #frame: Frame;
  readonly #fixed = new Map<Holder, Map<Bounds | string, Held[]>>();
  /** The variables that keep numbers with which later ones are compared. */
  readonly #stored: Map<Pool, VariableSlot[]>;

  constructor(pools: Pools, frame: Frame) {
    this.#pools = pools;
    this.#frame = frame;
    const keeping = frame.slots.variables.filter(
      ({ holder }) => pools.of(holder).isOrdered && pools.isOpen(pools.of(holder)),
    );
    this.#stored = groupBy(keeping, ({ holder }) => pools.of(holder));
  }

  optionsFor({ holder, bounds }: ValueQuestion): readonly Held[] {
    const pool = this.#pools.of(holder);
    const kind = declaredKind(bounds) ?? pool.kind;
    if (!bounds.values && kind === "number" && pool.isOrdered)
      return this.#options(holder, bounds, this.#numbersAtHand(pool));
    const known = this.#fixed.get(holder) ?? new Map<Bounds | string, Held[]>();
    const key = "name" in bounds || bounds.whole || bounds.range || bounds.values ? bounds : String(kind);
    const options = known.get(key) ?? this.#options(holder, bounds, []);
    this.#fixed.set(holder, known.set(key, options));
    return options;
  }

  /**
   * Spreads the stored numbers of each gap evenly over it, in their order. That changes no comparison, and so the search
   * has an end although a new number can always come between two old ones.
   */
  normalize(slots: Slots): void {
    if (this.#stored.size === 0) return;
    for (const [pool, stored] of this.#stored) {
      if (
        !pool.isExact ||
        !(this.#frame.isStarting || stored.some(({ index }) => slots.codeAtFirst(index) !== undefined))
      )
        continue;
      const ends = [-Infinity, ...numbersIn(pool.constants), Infinity];
      const free = numbersIn(stored.map((slot) => slots.valueIn(slot))).filter((value) => !pool.constants.has(value));
      const gaps = groupBy(free, (value) => ends.findIndex((end) => end > value));
      const moved = new Map<Held, number>();
      for (const [gap, values] of gaps) {
        for (const [place, value] of values.entries())
          moved.set(value, spread(ends[gap - 1] as number, ends[gap] as number, place + 1, values.length));
      }
      for (const slot of stored) {
        const value = moved.get(slots.valueIn(slot));
        if (value !== undefined) slots.write(slot.index, slot.codeOf(value));
      }
    }
  }

  /** Equal where the step has changed the same stored numbers, from the same values. */
  keyOfChanges(): (number | undefined)[] {
    return [...this.#stored.values()].flat().map(({ index }) => this.#frame.slots.codeAtFirst(index));
  }

  /** What the pool held when the step began, and what the world has given it since. Any copy is one of these. */
  #numbersAtHand(pool: Pool): number[] {
    const { slots, answers } = this.#frame;
    const stored = (this.#stored.get(pool) ?? []).map((slot) => slots.valueAtFirst(slot));
    const given = pool.holders.map((holder) => answers?.get(holder.variable ? holder : holder.name) ?? null);
    return numbersIn([...stored, ...given]);
  }

  #options(holder: Holder, bounds: Bounds, atHand: readonly number[]): Held[] {
    if (bounds.values) return bounds.values;
    const pool = this.#pools.of(holder);
    const kind = declaredKind(bounds);
    const kinds = new Set(
      kind ? [kind] : [pool.kind ?? "number", ...Array.from(pool.constants, (each) => declaredKind({ initial: each }))],
    );
    return [
      ...(kinds.has("boolean") ? [false, true] : []),
      ...(kinds.has("number") ? this.#numbers(holder, bounds, pool, atHand) : []),
      ...(kinds.has("text") ? textsOf(pool) : []),
      ...(this.#pools.isOptional(holder, bounds) ? [null] : []),
    ];
  }

  #numbers(holder: Holder, bounds: Bounds, pool: Pool, atHand: readonly number[]): Held[] {
    const constants = numbersIn(pool.constants);
    // Stored numbers are spread over their gaps, so there any number stands for the whole ones between two constants.
    const mayBeWhole = (value: number): boolean =>
      pool.isExact &&
      [Math.floor(value), Math.ceil(value)].some(
        (near) => !constants.some((each) => each >= Math.min(near, value) && each <= Math.max(near, value)),
      );
    const fits = (value: number): boolean =>
      isInBounds(bounds, value) && (!bounds.whole || Number.isInteger(value) || mayBeWhole(value));
    if (pool.isExact) return withGaps(numbersIn([...constants, ...atHand])).filter(fits);
    const [low = 0, high = -1] = bounds.range ?? [];
    const isShort = high - low <= (bounds.whole ? MOST_WHOLE : MOST_GUESSES);
    const whole = Array.from(
      { length: isShort ? Math.floor(high) - Math.ceil(low) + 1 : 0 },
      (_, index) => Math.ceil(low) + index,
    );
    if (bounds.whole && whole.length > 0) return whole;
    const guesses = [...[...this.#pools.numbers].filter(fits).slice(0, MOST_GUESSES), ...whole, 0, 1, ...atHand];
    return [...numbersIn([...withGaps(constants), ...guesses]).filter(fits), anyOther(holder)];
  }
}

/** What a user's run gives an external variable or a field that it says nothing of. */
export function usualValue({ holder, bounds }: ValueQuestion, pools: () => Pools): Value {
  const declared = declaredValue(bounds);
  if (declared !== undefined) return declared;
  if (pools().isOptional(holder, bounds)) return null;
  return { number: 0, boolean: false, text: "" }[declaredKind(bounds) ?? pools().of(holder).kind ?? "number"];
}

/** Stands for all the numbers that are not tried. */
function anyOther({ part, name, variable }: Holder): Unknown {
  const list = variable ? "variables" : "events";
  const index = variable
    ? (part.type.variables ?? []).findIndex((each) => each.name === name)
    : part.type.events.findIndex(({ fields }) => fields?.some((each) => each.name === name));
  const subject = variable
    ? `The external variable ${quote(name)}`
    : name
      ? `The event field ${quote(name)}`
      : "The event data";
  const says =
    "can be any of infinitely many numbers, and is calculated with, so only some were tried. List its `values`";
  return new Unknown({ part, subject, at: index < 0 ? [] : [list, index], says });
}

/** Each once, in rising order. */
function numbersIn(values: Iterable<Held>): number[] {
  return [...new Set(values)].filter((value) => typeof value === "number").sort((a, b) => a - b);
}

/** These numbers with one below, one above, and one between each two. */
function withGaps(points: readonly number[]): number[] {
  const ends = [-Infinity, ...points, Infinity];
  return ends.slice(1).flatMap((high, index) => {
    const low = ends[index] as number;
    const isOpen = (end: number): boolean => Math.abs(end) === OPEN_END && Number.isFinite(high - low);
    const middle = spread(isOpen(low) ? -Infinity : low, isOpen(high) ? Infinity : high, 1, 1);
    // A whole number reads better in a run.
    const inside = [Math.round(middle), middle].find((value) => value > low && value < high);
    return [...(inside === undefined ? [] : [inside + 0]), ...(high < Infinity ? [high] : [])];
  });
}

/** The number at this place, from 1, of `count` that lie evenly between two others. */
function spread(low: number, high: number, place: number, count: number): number {
  if (low > -Infinity && high < Infinity) return low + (high / (count + 1) - low / (count + 1)) * place;
  const stride = (end: number): number => Math.max(1, Math.abs(end) * 2 ** -40);
  if (low > -Infinity) return low + place * stride(low);
  return high < Infinity ? high - (count + 1 - place) * stride(high) : place - 1;
}

/** Texts are only equal or not. So there are as many others as can be told apart at once. */
function textsOf({ constants, isOrdered, holders }: Pool): string[] {
  const texts = [...constants].filter((value) => typeof value === "string");
  const wanted = texts.length + (isOrdered ? holders.length + 1 : 1);
  for (let count = 1; texts.length < wanted; count++) {
    const other = count === 1 ? "other" : `other ${count}`;
    if (!constants.has(other)) texts.push(other);
  }
  return texts;
}
