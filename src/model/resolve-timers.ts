import type { TypeDefinition, Variable } from "./bundle.ts";
import { statementsIn } from "./code/tree.ts";
import { groupBy } from "./collections.ts";
import { type Diagnostic, error, type Path, quote } from "./diagnostic.ts";
import type { DeclaredTimer, Machine, Transition } from "./machine.ts";
import { namePath } from "./namespace.ts";
import { suggestFrom } from "./nearest-name.ts";
import { type Delay, lengthOf, readDelay, showWindow, spellTimed, type Window } from "./time.ts";
import type { Value } from "./values.ts";

/** Reads the delays of one type, and reports those that are wrong. */
export class DelayReader {
  readonly #variables: ReadonlyMap<string, Variable>;
  readonly #diagnostics: Diagnostic[];

  constructor(variables: ReadonlyMap<string, Variable>, diagnostics: Diagnostic[]) {
    this.#variables = variables;
    this.#diagnostics = diagnostics;
  }

  delay(written: string | number, at: Path): Delay | undefined {
    const delay = readDelay(written, (name) =>
      this.#variables.has(name) ? (this.#variables.get(name)?.unit ?? "") : undefined,
    );
    if (typeof delay === "string") {
      const hint = /^\p{L}/u.test(String(written)) ? suggestFrom(() => this.#variables.keys())(String(written)) : "";
      return this.report(at, delay + hint);
    }
    const { name = "", external, computed, opaque } = this.#variables.get(delay.variable ?? "") ?? {};
    if (!external && (computed ?? opaque) === undefined) return delay;
    return this.report(at, `The variable ${quote(name)} is a delay, so it needs one value that never changes.`);
  }

  window(written: NonNullable<Transition["definition"]["after"]>, at: Path): Window | undefined {
    if (!Array.isArray(written)) {
      const delay = this.delay(written, at);
      return delay && { earliest: delay, latest: delay };
    }
    const [first = null, last] = written;
    if (first === null || last === undefined || written.length > 2)
      return this.report(at, "A window is two times, such as [2 s, 5 s]. The second may be null, for no limit.");
    const earliest = this.delay(first, [...at, 0]);
    const latest = last === null ? undefined : this.delay(last, [...at, 1]);
    return earliest && (latest || last === null) ? { earliest, latest } : undefined;
  }

  report(at: Path, message: string): undefined {
    this.#diagnostics.push(error("invalid-time", at, message));
  }
}

/** The machine's timers, of its states, its events and its statements. Each transition with `after` gets its own. */
export function resolveTimers(
  type: TypeDefinition,
  { transitions, statements }: Pick<Machine, "transitions" | "statements">,
  reader: DelayReader,
): DeclaredTimer[] {
  const periodic = type.events.flatMap(({ name: event, every }, index): DeclaredTimer | [] => {
    const at = ["events", index, "every"];
    const period = every === undefined ? undefined : reader.delay(every, at);
    return period ? { event, earliest: period, latest: period, isPeriodic: true, at } : [];
  });
  const ofSends = [...statements.values()].flatMap(({ tree, at }) =>
    statementsIn(tree).flatMap((send): DeclaredTimer | [] => {
      const delay = send.op === "send" && send.later && reader.delay(send.later.delay, at);
      return delay ? { event: send.kind, earliest: delay, latest: delay, later: send.later, at } : [];
    }),
  );
  return [...timersOfStates(type, transitions, reader), ...periodic, ...ofSends];
}

function timersOfStates(
  type: TypeDefinition,
  transitions: readonly Transition[],
  reader: DelayReader,
): DeclaredTimer[] {
  const timed = transitions.flatMap((transition) => {
    const { definition, from, events, at } = transition;
    const window = definition.after === undefined ? undefined : reader.window(definition.after, [...at, "after"]);
    if (window && from.kind !== "state") reader.report([...at, "after"], `No timer runs in a ${from.kind} state.`);
    return window ? { transition, window, key: JSON.stringify([from.index, window, events]) } : [];
  });
  if (timed.length === 0) return [];
  const byEvent = groupBy(transitions, ({ events }) => events.join());
  const namesakes = groupBy(type.states, ({ name }) => name);
  return Array.from(groupBy(timed, ({ key }) => key).values(), (sharing) => {
    const { transition, window } = sharing[0] as (typeof timed)[number];
    const { from: state, events, at } = transition;
    const label = showWindow(window);
    const rivals = byEvent.get(events.join()) ?? [];
    // The timer offers the transition's own event, unless another state that is active too could take that.
    const isOwn = events.length === 1 && (type.semantics === "tg-model" || rivals.length === sharing.length);
    const place = namesakes.get(state.name)?.length === 1 ? state.name : namePath(state).join(".");
    const event = isOwn ? (events[0] as string) : `${[...events, label].join(" ")} in ${place}`;
    const timer = {
      event,
      ...window,
      state,
      isUnnamed: events.length === 0,
      standsFor: isOwn ? undefined : events[0],
      at: [...at, "after"],
    };
    for (const each of sharing) Object.assign(each.transition, { timer, events: timer.isUnnamed ? [label] : events });
    return timer;
  });
}

/** The ends of the timer's window in a part with these values, or what is wrong with them. */
export function boundsOf(
  { earliest, latest, isPeriodic }: Window & Pick<DeclaredTimer, "isPeriodic">,
  valueIn: (variable: string) => Value | undefined,
): [low: number, high: number] | string {
  const low = lengthOf(earliest, valueIn);
  const high = latest ? lengthOf(latest, valueIn) : Number.POSITIVE_INFINITY;
  if (typeof low === "string") return low;
  if (typeof high === "string") return high;
  if (isPeriodic && low === 0) return "A period must be longer than 0.";
  return low <= high ? [low, high] : "The window is empty: it ends before it begins.";
}

/** Each of the machine's timers and deadlines. */
export function windowsOf({ timers, rules }: Pick<Machine, "timers" | "rules">): (Window & { at: Path })[] {
  return [...timers, ...rules.flatMap(({ within, at }) => (within ? { earliest: within, at: [...at, "within"] } : []))];
}

export function variablesOf({ earliest, latest }: Window): string[] {
  return [earliest, latest].flatMap((delay) => delay?.variable ?? []);
}

/** The timer that gives a transition this event of its own, if one does. */
export function timerOfEvent(
  { timers, events }: Machine,
  { timer }: Transition,
  event: string,
): DeclaredTimer | undefined {
  if (timer) return timer.isUnnamed ? undefined : timer;
  const isPeriodic = events.get(event)?.every !== undefined;
  return isPeriodic ? timers.find((each) => each.isPeriodic && each.event === event) : undefined;
}

/** A transition's events, each with its timer, and marked if it is a fault. */
export function spellTrigger(machine: Machine, transition: Transition): string {
  const spelled = transition.events.map((event) => {
    const timer = timerOfEvent(machine, transition, event);
    return `${timer ? spellTimed(event, timer) : event}${machine.events.get(event)?.fault ? " (fault)" : ""}`;
  });
  return spelled.join(", ");
}
