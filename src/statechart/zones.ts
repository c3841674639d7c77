import { byOrder, type Chart, type ChartState, isTransient } from "./chart.ts";
import { type Configuration, configurationKey, NOT_STARTED } from "./configuration.ts";

/** A region of a parallel state, less the regions inside it. The rest of the machine is a zone too. */
interface Zone {
  states: ChartState[];
  /** The zone's share of each configuration that has come up. Its place in this list is the zone's value. */
  pieces: Configuration[];
  values: Map<string, number>;
}

/** The value of each zone of a machine that has not started. No search holds it, so it needs no bit. */
export const NO_VALUE = -1;

/** No search holds as many configurations as this, so no zone has as many values. */
const MOST_BITS = 30;

/**
 * Writes a machine's configurations as a small number for each zone. A step reads and changes only some zones, so
 * what it does in one configuration is known for all that agree on those.
 */
export class Zones {
  /** How many bits each zone's values need. */
  readonly bits: readonly number[];
  readonly all: readonly number[];
  readonly #chart: Chart;
  readonly #zones: Zone[];
  /** By the states' order. */
  readonly #zoneOf: number[] = [0];
  #size = 0;
  #last?: { values: Int32Array; configuration: Configuration };

  constructor(chart: Chart) {
    const newZone = (): Zone => ({ states: [], pieces: [], values: new Map() });
    this.#chart = chart;
    this.#zones = [newZone()];
    for (const state of chart.states) {
      const parent = state.parent as ChartState;
      const isRegion = parent.isParallel && state.children.length > 0;
      const zone = isRegion ? this.#zones.push(newZone()) - 1 : this.zoneOf(parent);
      this.#zoneOf[state.order] = zone;
      this.#zone(zone).states.push(state);
    }
    this.all = [...this.#zones.keys()];
    this.bits = this.#zones.map((zone, index) =>
      Math.min(MOST_BITS, Math.ceil(Math.log2(this.#mostValues(zone, index)))),
    );
  }

  /** How many values have come up, in all zones. */
  get size(): number {
    return this.#size;
  }

  zoneOf(state: ChartState): number {
    return this.#zoneOf[state.order] as number;
  }

  /** The values of these zones, in their order. */
  encode({ active, history, recent }: Configuration, zones: readonly number[]): number[] {
    const pieces = new Map(
      zones.map((zone) => [zone, { active: [] as ChartState[], history: new Map(), recent: zone === 0 ? recent : [] }]),
    );
    for (const state of active) pieces.get(this.zoneOf(state))?.active.push(state);
    for (const [marker, states] of history) pieces.get(this.zoneOf(marker))?.history.set(marker, states);
    return Array.from(pieces, ([zone, piece]) => this.#valueOf(zone, piece));
  }

  /** The configuration whose zones have the values that start at `first`. */
  decode(values: Int32Array, first: number): Configuration {
    const outer = this.piece(0, values[first] as number);
    if (this.all.length === 1) return outer;
    const last = this.#last;
    if (last?.values.every((value, zone) => value === values[first + zone])) return last.configuration;
    const pieces = this.all.map((zone) => this.piece(zone, values[first + zone] as number));
    const active: ChartState[] = [];
    // `flatMap` takes several times as long, and a simulation decodes at each step.
    for (const piece of pieces) for (const state of piece.active) active.push(state);
    const configuration = {
      active: active.sort(byOrder),
      history: this.#chart.hasHistory ? new Map(pieces.flatMap(({ history }) => [...history])) : outer.history,
      recent: outer.recent,
    };
    this.#last = { values: values.slice(first, first + pieces.length), configuration };
    return configuration;
  }

  piece(zone: number, value: number): Configuration {
    return value === NO_VALUE ? NOT_STARTED : (this.#zone(zone).pieces[value] as Configuration);
  }

  #zone(index: number): Zone {
    return this.#zones[index] as Zone;
  }

  #valueOf(index: number, piece: Configuration): number {
    const { pieces, values } = this.#zone(index);
    const key = configurationKey(piece);
    const known = values.get(key);
    if (known !== undefined) return known;
    const value = pieces.push(piece) - 1;
    values.set(key, value);
    this.#size++;
    if (value >>> (this.bits[index] as number) > 0) throw new Error("A zone has more values than it has bits for.");
    return value;
  }

  /** The innermost active state tells which others in the zone are active, and each history state multiplies that. */
  #mostValues({ states }: Zone, index: number): number {
    const { root, semantics, hasFlatFork, longestCooldown } = this.#chart;
    const restsBesideRegions = states.some((state) => isTransient(state) && state.parent?.isParallel);
    if (hasFlatFork || restsBesideRegions) return Number.POSITIVE_INFINITY;
    // A machine that can stop may be one that another invokes, and has no state until then.
    const mayBeEmpty = index > 0 || root.defaults.length === 0 || semantics.exitsAtEnd;
    let most = (states.length + Number(mayBeEmpty)) * (this.#chart.states.length + 1) ** longestCooldown;
    for (const { parent, node } of states.filter(({ kind }) => kind === "history")) {
      const { order, last } = parent as ChartState;
      const spansZones = this.#chart.states.slice(Math.max(0, order - 1), last).some((state) => state.isParallel);
      most *= spansZones && node?.definition.deep ? Number.POSITIVE_INFINITY : last - order + 1;
    }
    return most;
  }
}
