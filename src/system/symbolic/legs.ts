import { required } from "../../model/collections.ts";
import type { Task } from "../running/frame.ts";
import { type Incident, keyOfData } from "../running/happening.ts";
import type { Offer } from "../running/runner.ts";
import { markCertain } from "../search/certainty.ts";
import { answerAsPick } from "../search/choices.ts";
import type { Stepper, Way } from "../search/stepper.ts";

// A step is cut into legs, one for each task. What a leg does depends only on the few slots that it uses, and on what is
// left to do. So a broadcast to n parts has n legs, where its whole steps would be the product of their states.

/** What is left to do of a step, between two tasks. Steps of several inputs can come to one point. */
export interface Point {
  /** How many tasks wait. */
  height: number;
  choice: Fork;
  legs: Leg[];
  /** Those that lead here, by what they set. */
  routes: Map<string, Route>;
  /** How a step has first come here: from that point, with those values by level, and with these answers since its start. */
  origin: { offer: Offer; picks: readonly number[]; from?: Point; values?: Int32Array };
}

/** A tree over the levels that the next leg uses, in their order. One with neither `level` nor `legs` is not learned yet. */
export class Fork {
  level: number | undefined = undefined;
  legs: Leg[] | undefined = undefined;
  readonly #next = new Map<number, Fork>();

  at(value: number): Fork {
    const fork = this.#next.get(value) ?? new Fork();
    this.#next.set(value, fork);
    return fork;
  }
}

/** A value at a level. */
export type Held = readonly [level: number, value: number];

export interface Leg {
  from: Point;
  /** Absent where the step is taken back, or is not followed further. */
  to: Point | undefined;
  needs: readonly Held[];
  sets: readonly Held[];
  route: Route | undefined;
  picks: readonly number[];
  isCertain: boolean;
  /** Equal for legs in which the same goes wrong. Empty if nothing does. */
  mishap: string;
}

/** What legs share that differ only in what they need and set at their last level. */
export interface Route {
  to: Point;
  /** What they set at the other levels. */
  sets: readonly Held[];
}

type Draft = Omit<Leg, "needs" | "route" | "isCertain">;

export interface LegOptions {
  /** By level, its slot. */
  order: readonly number[];
  /** Some failure could put back the states of the parts whose effects are running. */
  mayRaise: boolean;
  /** Is told of each way of a leg, with only its own incidents. */
  observe(way: Way): void;
}

const WORK_OF_A_WAY = 1000;
const WORK_OF_A_TASK = 5;

/** Learns legs from the runner, by taking a step up to a point again, and going on from there with other values. */
export class Legs {
  /** Where each step ends that stands. */
  readonly end: Point;
  /** How many have been learned. */
  count = 0;
  hasUncertain = false;
  readonly #stepper: Stepper;
  readonly #options: LegOptions;
  readonly #levels: number[] = [];
  readonly #points = new Map<string, Point>();
  readonly #inputs = new Map<unknown, number>();
  #work = 0;

  constructor(stepper: Stepper, options: LegOptions) {
    this.#stepper = stepper;
    this.#options = options;
    for (const [level, slot] of options.order.entries()) this.#levels[slot] = level;
    this.end = newPoint(-1, { offer: { tasks: [], data: stepper.runner.frame.data }, picks: [] });
  }

  /** The work that learning has taken since this was last asked. */
  takeWork(): number {
    const work = this.#work;
    this.#work = 0;
    return work;
  }

  startOf(offer: Offer): Point {
    return newPoint(Number.POSITIVE_INFINITY, { offer, picks: [] });
  }

  /** Adds the legs that leave the point with these values. They must be values that a step can really have there. */
  learn(point: Point, values: Int32Array): Leg[] {
    const { slots, frame } = this.#stepper.runner;
    const used = new Set<number>();
    const legs = new Map<Way, Draft>();
    const { offer, picks } = point.origin;
    let own: { incidents: number; next?: Point };
    const ways = this.#stepper.waysOn(offer, picks, {
      begin: () => {
        own = this.#goTo(point, values, used);
      },
      end: (way) => {
        slots.used = undefined;
        this.#work += WORK_OF_A_WAY + WORK_OF_A_TASK * frame.work;
        const whole = way.choices.map(({ pick }) => pick);
        way.incidents = way.incidents.slice(own.incidents);
        way.choices = way.choices.slice(picks.length);
        way.isDoubted = way.incidents.some(({ kind }) => kind === "doubt");
        if (own.next && !own.next.origin.from) own.next.origin = { offer, picks: whole, from: point, values };
        legs.set(way, this.#legOf(point, values, used, way, own.next));
      },
    });
    this.#stepper.runner.atPoint = undefined;
    return this.#add(point, values, used, ways, legs);
  }

  /** Has the next run of the runner pass through the points before this one, and stop at the one after it. */
  #goTo(point: Point, values: Int32Array, used: Set<number>): { incidents: number; next?: Point } {
    const { runner } = this.#stepper;
    const { slots, frame } = runner;
    const script = [values];
    for (let { from, values: earlier } = point.origin; from && earlier; { from, values: earlier } = from.origin)
      script.push(earlier);
    const own: { incidents: number; next?: Point } = { incidents: 0 };
    runner.atPoint = (task) => {
      const given = script.pop();
      if (!given) {
        slots.used = undefined;
        own.next = this.#pointAt(task);
        frame.ending = "paused";
        return;
      }
      const { order } = this.#options;
      for (let level = 0; level < order.length; level++) slots.codes[order[level] as number] = given[level] as number;
      frame.work += order.length >> 3;
      if (script.length > 0) return;
      slots.used = used;
      own.incidents = frame.incidents?.length ?? 0;
    };
    return own;
  }

  #pointAt(task: Task | undefined): Point {
    const { frame } = this.#stepper.runner;
    const waiting = frame.dataOfTasks.slice(0, task ? frame.posted + 1 : 0);
    // What the world may give as data depends on the input.
    const input = waiting.find((data) => data.input)?.input;
    if (!this.#inputs.has(input)) this.#inputs.set(input, this.#inputs.size);
    const key = JSON.stringify([
      waiting.map((data, index) => `${frame.tasks[index]?.id}${data.reply ? "?" : ""} ${keyOfData(data)}`),
      this.#inputs.get(input),
      task || this.#stepper.runner.watch ? frame.keyOfAnswers() : [],
      task && frame.openEvents.key(this.#options.mayRaise),
      this.#stepper.samples.keyOfChanges(),
    ]);
    frame.work += key.length >> 2;
    const point = this.#points.get(key) ?? newPoint(waiting.length, this.end.origin);
    this.#points.set(key, point);
    return point;
  }

  #legOf(from: Point, values: Int32Array, used: Set<number>, way: Way, next?: Point): Draft {
    const { packing, runner } = this.#stepper;
    const { codes } = runner.slots;
    const changed = [...used].filter((slot) => codes[slot] !== values[this.#levels[slot] as number]);
    // No step is taken from a configuration with a variable out of its range, or with one that has too many values.
    const stands =
      this.#stepper.fits(changed, new Int32Array(packing.words)) &&
      !way.incidents.some(({ kind }) => kind === "breach");
    return {
      from,
      to: stands ? (way.ending === "done" ? this.end : next) : undefined,
      sets: changed.map((slot): Held => [this.#levels[slot] as number, codes[slot] as number]),
      picks: way.choices.map(answerAsPick),
      mishap: way.incidents.map(keyOfIncident).join(""),
    };
  }

  #add(point: Point, values: Int32Array, used: Set<number>, ways: readonly Way[], drafts: Map<Way, Draft>): Leg[] {
    const needs = Array.from(
      used,
      (slot): Held => [this.#levels[slot] as number, values[this.#levels[slot] as number] as number],
    );
    const targets = [...new Set(Array.from(drafts.values(), ({ to }) => to))];
    const outcomeOf = (way: Way): string | undefined => {
      const { to, sets, mishap } = required(drafts, way);
      return way.ending === "tried" || way.ending === "too-long"
        ? undefined
        : `${targets.indexOf(to)} ${sets} ${way.ending} ${mishap}`;
    };
    markCertain(ways, outcomeOf);
    const distinct = new Map<string, Leg>();
    for (const way of ways) {
      this.#options.observe(way);
      const { isCertain, ending } = way;
      const draft = required(drafts, way);
      const key = `${isCertain} ${outcomeOf(way)}`;
      const mishap = ending === "endless" || ending === "restless" ? ending : draft.mishap;
      if (ending !== "tried" && ending !== "barred" && !distinct.has(key))
        distinct.set(key, { ...draft, needs, route: routeOf(draft, needs), isCertain, mishap });
      this.hasUncertain ||= !isCertain;
    }
    let fork = point.choice;
    for (const [level, value] of needs) {
      fork.level = level;
      fork = fork.at(value);
    }
    fork.legs = [...distinct.values()];
    for (const leg of fork.legs) point.legs.push(leg);
    this.count += 1 + fork.legs.length;
    return fork.legs;
  }
}

function newPoint(height: number, origin: Point["origin"]): Point {
  return { height, choice: new Fork(), legs: [], routes: new Map(), origin };
}

function routeOf({ to, sets }: Draft, needs: readonly Held[]): Route | undefined {
  if (!to) return undefined;
  const last = needs.at(-1)?.[0];
  const others = sets.filter(([level]) => level !== last);
  const route = to.routes.get(String(others)) ?? { to, sets: others };
  to.routes.set(String(others), route);
  return route;
}

function keyOfIncident(incident: Incident): string {
  if (incident.kind === "drop")
    return JSON.stringify([incident.part.order, incident.item, incident.active.map(({ order }) => order)]);
  if (incident.kind === "breach") return JSON.stringify([incident.holder.part.order, incident.holder.name]);
  return incident.kind === "raise" ? JSON.stringify([incident.cause.part.order, incident.cause.subject, ""]) : "";
}
