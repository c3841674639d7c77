import { RequestError } from "../../model/request-error.ts";
import { NO_EVENT } from "../../statechart/chart.ts";
import { wholeCone } from "../cones/cone.ts";
import { type Input, inputOf } from "../inputs.ts";
import type { System } from "../system.ts";
import type { Timer } from "../timers.ts";
import { isWatching } from "../watchers.ts";
import { Agenda, type Pending } from "./agenda.ts";
import { type Given, GivenWorld } from "./given-world.ts";
import { type Ending, NO_DATA } from "./happening.ts";
import type { Monitor } from "./monitor.ts";
import { type Played, record } from "./played.ts";
import type { ReadRun } from "./read-run.ts";
import { type Offer, Runner } from "./runner.ts";

const MOST_HAPPENINGS = 1_000_000;
/** Timers that fire this often at one instant are taken to do so for ever. */
const MOST_AT_ONCE = 10_000;

export function dueAt({ clock, since }: Pending): number {
  return since + clock.high;
}

/** Is told of the start, of each step and of each timer's firing, while the player stands where that has left it. */
export type Onlooker = (stage: Played, player: Player) => void;

/** A user's run, as far as it has been played. */
export class Player {
  readonly system: System;
  readonly runner: Runner;
  readonly world: GivenWorld;
  readonly agenda: Agenda;
  /** In microseconds. */
  now = 0;
  readonly #onlooker?: Onlooker;
  readonly #firing = new Map<Timer, Offer>();
  #happenings = 0;

  constructor(system: System, onlooker?: Onlooker, monitor?: Monitor) {
    this.system = system;
    this.#onlooker = onlooker;
    this.runner = new Runner(system, wholeCone(system), { keepsAll: true, monitor });
    this.world = new GivenWorld(system);
    this.agenda = new Agenda(this.runner.frame);
  }

  start(given: Given, from: ReadRun["from"]): Played {
    const played = this.#record(undefined, () => this.runner.start(this.world.begin(given), from));
    return this.#shown({ ...played, given });
  }

  /** Timers fire only while a step waits, or where it names their event. */
  take({ input: offered, given, wait }: Omit<ReadRun["steps"][number], "index">): Played {
    const { runner, world } = this;
    world.begin(given);
    const firings = wait === undefined ? undefined : this.#wait(this.now + wait, !offered);
    const input = offered && this.withItsTimer(offered);
    // A transition that watches an external variable fires when that is set.
    const watchers = !input && wait === undefined && given.set.size > 0 ? this.system.parts.filter(isWatching) : [];
    const tasks = watchers.flatMap((part) => runner.offerOf({ part, event: NO_EVENT }).tasks);
    const offer = input ? runner.offerOf(input) : { tasks, data: NO_DATA };
    const played = this.#record(input, () => runner.run(offer, world));
    const isEarly =
      input !== undefined &&
      !input.arrivals &&
      this.system.inputs.isTimed(input.part, input.event) &&
      input === offered;
    return this.#shown({ ...played, given, firings, isEarly });
  }

  /** An event that is offered within its timer's window is that timer's firing. */
  withItsTimer(input: Input): Input {
    const fitting = [...this.agenda.pending].filter(({ clock, since }) => {
      const { part, event, low } = clock as Timer;
      return !input.arrivals && part === input.part && event === input.event && since + low <= this.now;
    });
    const first = firstDue(fitting);
    return first ? inputOf(first.clock as Timer) : input;
  }

  #wait(end: number, includesEnd: boolean): Played[] {
    const firings: Played[] = [];
    for (let atOnce = 0; atOnce < MOST_AT_ONCE; ) {
      const next = firstDue(this.agenda.pending);
      const due = next ? dueAt(next) : Number.POSITIVE_INFINITY;
      if (due > end || (due === end && !includesEnd)) {
        this.now = end;
        return firings;
      }
      atOnce = due > this.now ? 0 : atOnce + 1;
      this.now = due;
      const timer = next?.clock as Timer;
      const offer = this.#firing.get(timer) ?? this.runner.offerOf(inputOf(timer));
      this.#firing.set(timer, offer);
      firings.push(this.#shown(this.#record(offer.input, () => this.runner.run(offer, this.world))));
    }
    // The first rounds show the circle.
    const shown = firings.slice(0, firings.length - MOST_AT_ONCE + 4);
    return [...shown, { happened: [], ending: "restless", incidents: [], time: this.now }];
  }

  #shown(stage: Played): Played {
    this.#onlooker?.(stage, this);
    return stage;
  }

  #record(input: Input | undefined, take: () => Ending): Played {
    const { played } = this.agenda.follow(this.now, input?.timer, () => {
      const taken = record(this.runner, input, take);
      if (taken.ending !== "done") this.runner.slots.undo();
      return { played: taken };
    });
    this.#happenings += played.happened.length + Number(input?.timer?.sending !== undefined);
    if (this.#happenings > MOST_HAPPENINGS) {
      const most = MOST_HAPPENINGS.toLocaleString("en");
      throw new RequestError(
        "query-too-large",
        `The run delivers more than ${most} items. Send fewer steps, or wait less.`,
      );
    }
    played.time = this.now;
    return played;
  }
}

/** Of two that are due together, the one that was started first. */
function firstDue(all: Iterable<Pending>): Pending | undefined {
  let first: Pending | undefined;
  for (const pending of all) if (!first || dueAt(pending) < dueAt(first)) first = pending;
  return first;
}
