/** A bound on a difference of two clocks: twice the constant, and one more if the constant itself is allowed. */
export type Bound = number;

export const NO_BOUND: Bound = Number.POSITIVE_INFINITY;
const ZERO: Bound = 1;

export function atMost(constant: number): Bound {
  return 2 * constant + 1;
}

export function below(constant: number): Bound {
  return 2 * constant;
}

export function constantOf(bound: Bound): number {
  return Math.floor(bound / 2);
}

export function isStrict(bound: Bound): boolean {
  return bound % 2 === 0;
}

function sum(a: Bound, b: Bound): Bound {
  return a + b - ((a | b) & 1);
}

/**
 * A convex set of clock values, as a matrix of the tightest bounds on their differences. Place 0 is a clock that is
 * always 0. The operations are those of Bengtsson and Yi, "Timed Automata: Semantics, Algorithms and Tools", and change
 * the zone itself.
 */
export class Zone {
  /** How many places it has. */
  readonly size: number;
  /** Row by row: at `i * size + j` stands the bound on clock i minus clock j. */
  readonly bounds: Bound[];

  constructor(size = 1, bounds = [ZERO]) {
    this.size = size;
    this.bounds = bounds;
  }

  at(i: number, j: number): Bound {
    return this.bounds[i * this.size + j] as Bound;
  }

  copy(): Zone {
    return new Zone(this.size, this.bounds.slice());
  }

  /** A zone whose clocks have the values of those at these places. A clock that starts anew takes that of place 0. */
  over(places: readonly number[]): Zone {
    const bounds: Bound[] = [];
    for (const i of places) for (const j of places) bounds.push(this.at(i, j));
    return new Zone(places.length, bounds);
  }

  allows(i: number, j: number, bound: Bound): boolean {
    return sum(this.at(j, i), bound) >= ZERO;
  }

  /** Keeps the values in which clock i minus clock j is within the bound. If there are none, says so and keeps all. */
  restrict(i: number, j: number, bound: Bound): boolean {
    if (bound >= this.at(i, j)) return true;
    if (!this.allows(i, j, bound)) return false;
    for (let row = 0; row < this.size; row++) {
      const toJ = sum(this.at(row, i), bound);
      if (toJ < this.at(row, j)) this.#shortenRow(row, j, toJ);
    }
    return true;
  }

  /** Keeps the values that the other zone has too. `places` has, for each of its places, that of this zone or -1. */
  meet(other: Zone, places: readonly number[] = [...Array(this.size).keys()]): boolean {
    return places.every((i, row) =>
      places.every((j, column) => i < 0 || j < 0 || this.restrict(i, j, other.at(row, column))),
    );
  }

  letTimePass(): this {
    for (let i = 1; i < this.size; i++) this.bounds[i * this.size] = NO_BOUND;
    return this;
  }

  /** Adds the values from which waiting leads into the zone. */
  addPast(): this {
    for (let j = 1; j < this.size; j++) {
      let bound = ZERO;
      for (let i = 1; i < this.size; i++) bound = Math.min(bound, this.at(i, j));
      this.bounds[j] = bound;
    }
    return this;
  }

  /**
   * Forgets what no test of a clock can tell, so that there are only so many zones. By place, `lows` has the constant
   * that the clock must reach, and `highs` the one that it must not pass, or minus infinity. This is Extra+LU of
   * Behrmann, Bouyer, Larsen and Pelánek, "Lower and upper bounds in zone-based abstractions of timed automata".
   */
  widen(lows: readonly number[], highs: readonly number[]): void {
    const { size, bounds } = this;
    let hasChanged = false;
    // Row 0 is read for all others, so it is changed last.
    for (let i = size - 1; i >= 0; i--) {
      const low = lows[i] as number;
      const isPastLow = i > 0 && this.at(0, i) < atMost(-low);
      for (let j = 0; j < size; j++) {
        const high = highs[j] as number;
        const old = this.at(i, j);
        if (i === j || old === NO_BOUND) continue;
        const isPastHigh = j > 0 && this.at(0, j) < atMost(-high);
        if (i > 0 && (isPastLow || isPastHigh || old > atMost(low))) bounds[i * size + j] = NO_BOUND;
        else if (isPastHigh) bounds[j] = Math.min(ZERO, below(-high));
        hasChanged ||= bounds[i * size + j] !== old;
      }
    }
    if (hasChanged) this.#tighten();
  }

  includes({ bounds: others }: Zone): boolean {
    const { bounds } = this;
    for (let place = 0; place < bounds.length; place++)
      if ((others[place] as Bound) > (bounds[place] as Bound)) return false;
    return true;
  }

  /** The values that the other zone lacks, as zones that do not overlap. */
  without(other: Zone): Zone[] {
    if (!this.copy().meet(other)) return [this];
    const pieces: Zone[] = [];
    const rest = this.copy();
    for (const [place, bound] of other.bounds.entries()) {
      const i = Math.floor(place / this.size);
      const j = place % this.size;
      if (bound >= rest.at(i, j)) continue;
      const piece = rest.copy();
      if (piece.restrict(j, i, 1 - bound)) pieces.push(piece);
      rest.restrict(i, j, bound);
    }
    return pieces;
  }

  #tighten(): void {
    const { size } = this;
    for (let via = 0; via < size; via++) {
      for (let row = 0; row < size; row++) {
        const toVia = this.at(row, via);
        if (row !== via && toVia !== NO_BOUND) this.#shortenRow(row, via, toVia);
      }
    }
  }

  #shortenRow(row: number, via: number, toVia: Bound): void {
    const { size, bounds } = this;
    for (let column = 0; column < size; column++) {
      const bound = sum(toVia, bounds[via * size + column] as Bound);
      if (bound < (bounds[row * size + column] as Bound)) bounds[row * size + column] = bound;
    }
  }
}
