import type { Expression } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import type { StateNode } from "../../model/machine.ts";
import { semanticsNamed } from "../../statechart/semantics.ts";
import { Losses } from "../losses.ts";
import type { Writer } from "../model-part.ts";
import {
  type PlainAction,
  type PlainState,
  type PlainTransition,
  statesBelow,
  throughNewState,
  uniqueNames,
} from "../statechart/plain-chart.ts";
import { toPlainChart } from "../statechart/to-plain-chart.ts";
import { AFTER, DONE_STATE, RAISE, SERVICE_EVENTS, SERVICE_KEYS } from "./event-names.ts";
import { transitionsByEvent } from "./transitions-by-event.ts";

type Json = Record<string, unknown>;

/** The configuration that XState 5's `createMachine` takes. */
export const writeXState: Writer = (top) => {
  const losses = new Losses();
  const holder = toPlainChart(top, semanticsNamed("xstate"), losses);
  const [first, ...others] = holder.children;
  const root = first?.isMachine && others.length === 0 ? first : holder;
  for (const state of [root, ...statesBelow(root)]) keepToDirectChildren(state, losses);
  const machine = new XStateWriter(root, losses).state(root);
  const warnings = losses.list();
  return {
    text: `${JSON.stringify({ ...machine, meta: warnings.length > 0 ? { warnings } : undefined }, null, 2)}\n`,
    warnings,
  };
};

/** XState's `initial` names one child, and a history state's `target` runs no actions. */
function keepToDirectChildren(state: PlainState, losses: Losses): void {
  const { initial, kind, parent } = state;
  if (!initial) return;
  const [target, ...others] = initial.targets;
  if (kind !== "history") {
    if (others.length === 0 && target?.parent === state) return;
    losses.add("A deep initial transition passes through an added state, after other regions have started", state.name);
    state.initial = throughNewState(state, [initial]);
  } else if (initial.actions.length > 0 && initial !== parent?.initial)
    losses.add("The actions of a history state's default are left out", state.name);
}

class XStateWriter {
  readonly #root: PlainState;
  readonly #losses: Losses;
  readonly #keys = new Map<PlainState, string>();
  readonly #ids = new Map<PlainState, string>();
  readonly #hasDottedEvents: boolean;

  constructor(root: PlainState, losses: Losses) {
    this.#root = root;
    this.#losses = losses;
    const states = [root, ...statesBelow(root)];
    const newId = uniqueNames();
    for (const state of states) {
      const newKey = uniqueNames();
      // JavaScript puts keys that are whole numbers first, which would reorder regions.
      for (const child of state.children)
        this.#keys.set(child, newKey(child.name.replace(/^(?=\d+$|__proto__$|#)/, "_")));
      this.#ids.set(state, newId(timerId(state) ?? state.name.replace(/[.\\]|^#/g, "_")));
    }
    const transitions = states.flatMap((state) => state.transitions);
    const actions = [
      ...states.flatMap(({ entry, exit }) => [...entry, ...exit]),
      ...transitions.flatMap((each) => each.actions),
    ];
    const events = transitions.flatMap((each) => each.events).filter((event) => typeof event === "string");
    this.#hasDottedEvents = [...events, ...actions.flatMap(({ raises }) => raises)].some((event) =>
      event.includes("."),
    );
    losses.add(
      "These states are renamed",
      states.flatMap((state) => (state !== root && this.#keys.get(state) !== state.name ? state.name : [])),
    );
  }

  state(state: PlainState): Json {
    const { kind, initial, children } = state;
    const lists = transitionsByEvent(state, this.#hasDottedEvents, (ended) => DONE_STATE + required(this.#ids, ended));
    const take = (event: string): unknown => {
      const list = lists.get(event)?.map((transition) => this.#transition(transition, state));
      lists.delete(event);
      return oneOrList(list);
    };
    const id = required(this.#ids, state);
    const delays = [...lists.keys()].flatMap((event) =>
      event.startsWith(AFTER) && event.endsWith(`.${id}`) ? event.slice(AFTER.length, -id.length - 1) : [],
    );
    const start = kind === "state" ? initial?.targets[0] : undefined;
    return {
      id,
      type: kind === "state" ? undefined : kind,
      description: state.doc,
      history: kind === "history" ? (state.isDeep ? "deep" : "shallow") : undefined,
      target:
        kind === "history" && initial !== state.parent?.initial
          ? this.#targets(initial?.targets ?? [], state)
          : undefined,
      initial:
        start &&
        initial &&
        (initial.actions.length > 0
          ? { target: this.#keys.get(start), actions: this.#actions(initial.actions) }
          : this.#keys.get(start)),
      entry: this.#actions(state.entry),
      exit: this.#actions(state.exit),
      invoke: oneOrList(
        state.invokes.map((invoke) => ({
          ...invoke,
          ...Object.fromEntries(SERVICE_KEYS.map((key) => [key, take(SERVICE_EVENTS[key] + invoke.id)])),
        })),
      ),
      after: mapping(delays.map((delay) => [delay, take(`${AFTER}${delay}.${id}`)])),
      always: take(""),
      onDone: state === this.#root ? undefined : take(DONE_STATE + id),
      on: mapping([...lists.keys()].map((event) => [event, take(event)])),
      states: mapping(children.map((child) => [required(this.#keys, child), this.state(child)])),
    };
  }

  #transition({ targets, guard, actions, isInternal }: PlainTransition, source: PlainState): unknown {
    const isWithin = (state?: PlainState): boolean =>
      state !== undefined && (state === source || isWithin(state.parent));
    const target = this.#targets(targets, source);
    const reenter = (!isInternal && targets.length > 0 && targets.every(isWithin)) || undefined;
    if (typeof target === "string" && !guard && !reenter && actions.length === 0) return target;
    if (guard?.condition)
      this.#losses.add("JSON cannot hold `stateIn`, so XState needs an implementation of these guards", guard.name);
    // XState looks the implementation up by `type`, and passes over `holdsWhen`, which says what it is to be.
    const test = guard?.condition && { type: guard.name, holdsWhen: this.#test(guard.condition, guard.stateOf) };
    return { target, guard: test ?? guard?.name, actions: this.#actions(actions), reenter };
  }

  /** A sibling goes by its key, and any other state by its id. */
  #targets(targets: readonly PlainState[], source: PlainState): string | string[] | undefined {
    const spell = (state: PlainState): string =>
      state.parent === source.parent && source !== this.#root
        ? escapeDots(required(this.#keys, state))
        : `#${escapeDots(required(this.#ids, state))}`;
    return oneOrList(targets.map(spell));
  }

  #test(condition: Expression, stateOf: (node: StateNode) => PlainState): Json {
    if (condition.op === "state")
      return { type: "stateIn", stateValue: `#${escapeDots(required(this.#ids, stateOf(condition.state)))}` };
    const operands = "operands" in condition ? condition.operands : [];
    return { type: condition.op, guards: operands.map((operand) => this.#test(operand, stateOf)) };
  }

  #actions(actions: readonly PlainAction[]): unknown {
    const events = actions.flatMap(({ raises }) => raises);
    this.#losses.add(
      `JSON cannot hold \`raise\`, so XState needs the action "${RAISE}": raise((_, params) => params.event) for`,
      events,
    );
    return oneOrList(
      actions.flatMap(({ name, raises }) =>
        [name ?? [], raises.map((type) => ({ type: RAISE, params: { event: { type } } }))].flat(),
      ),
    );
  }
}

/** XState names a timer's event after its state's id. A state keeps that id, so that the event keeps its name. */
function timerId(state: PlainState): string | undefined {
  const [timer] = state.transitions
    .flatMap(({ events }) => events)
    .filter((event): event is string => typeof event === "string" && event.startsWith(AFTER));
  if (timer === undefined) return undefined;
  // A delay can hold dots too. The id that XState gives by default shows where it ends, and so does a number.
  const byDefault = dottedPath(state);
  return timer.endsWith(`.${byDefault}`) ? byDefault : timer.slice(AFTER.length).replace(/^(\d+\.\d+|[^.]*)\./, "");
}

function dottedPath({ name, parent, isMachine }: PlainState): string {
  return parent && !isMachine ? `${dottedPath(parent)}.${name}` : name;
}

function escapeDots(text: string): string {
  return text.replace(/[.\\]/g, "\\$&");
}

function oneOrList<T>(list: T[] = []): T | T[] | undefined {
  return list.length > 1 ? list : list[0];
}

function mapping(entries: [string, unknown][]): Json | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
