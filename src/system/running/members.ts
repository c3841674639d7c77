import { required } from "../../model/collections.ts";
import { atomsOf, evaluate } from "../../model/condition.ts";
import type { Atom } from "../../model/read-condition.ts";
import type { Chart, ChartState } from "../../statechart/chart.ts";
import { type Configuration, isIn } from "../../statechart/configuration.ts";
import type { Zones } from "../../statechart/zones.ts";
import { behaviorOf } from "../behavior.ts";
import { computedGuards, type SystemPart } from "../system-part.ts";

/** A part's machine in a run. */
export interface Member {
  part: SystemPart;
  /** Its computed guards see the other members. */
  chart: Chart;
  zones: Zones;
  /** The field of its first zone. */
  first: number;
  /** The other members' fields that its computed guards read. */
  reads: number[];
}

/** The machines that run together, and their configuration: a small number in each field, and a field for each zone. */
export class Members {
  readonly all: Member[] = [];
  readonly values: Int32Array;
  readonly #byPart = new Map<SystemPart, Member>();

  /** The parts must include all that their computed guards name. */
  constructor(parts: readonly SystemPart[]) {
    let fields = 0;
    for (const part of parts) {
      const { chart, zones } = behaviorOf(part);
      const member: Member = { part, chart, zones, first: fields, reads: [] };
      this.all.push(member);
      this.#byPart.set(part, member);
      fields += zones.all.length;
    }
    this.values = new Int32Array(fields);
    for (const member of this.all) this.#computeGuards(member);
  }

  get(part: SystemPart): Member | undefined {
    return this.#byPart.get(part);
  }

  configurationOf({ zones, first }: Member): Configuration {
    return zones.decode(this.values, first);
  }

  /** The field that decides an atom, and a function that says whether the atom holds at a value of that field. */
  watch({ part, state }: Atom<SystemPart>): { field: number; holdsAt(value: number): boolean } {
    const { chart, zones, first } = required(this.#byPart, part);
    const zone = zones.zoneOf(chart.stateOf(state));
    const known: boolean[] = [];
    return {
      field: first + zone,
      holdsAt: (value) => (known[value] ??= isIn(chart, zones.piece(zone, value).active, state)),
    };
  }

  #computeGuards(member: Member): void {
    const computed: Chart["computed"] = new Map();
    for (const [name, condition] of computedGuards(member.part)) {
      const others = atomsOf(condition).filter(({ part }) => part !== member.part);
      const watched = new Map(others.map((atom) => [atom, this.watch(atom)]));
      for (const { field } of watched.values()) member.reads.push(field);
      const holds = (atom: Atom<SystemPart>, active: readonly ChartState[]): boolean => {
        const other = watched.get(atom);
        return other ? other.holdsAt(this.values[other.field] as number) : isIn(member.chart, active, atom.state);
      };
      computed.set(name, (active) => evaluate(condition, (atom) => holds(atom, active)));
    }
    if (computed.size > 0) member.chart = { ...member.chart, computed };
  }
}
