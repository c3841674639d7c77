import type { Expression } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import { Losses } from "../losses.ts";
import type { ModelPart, Writer } from "../model-part.ts";
import {
  actionsIn,
  isWithoutData,
  type PlainAction,
  type PlainChart,
  type PlainState,
  type PlainStatement,
  type PlainTimer,
  type PlainTransition,
  plainStatementsIn,
  type StateLeaf,
  statesBelow,
  throughNewState,
  uniqueNames,
} from "../statechart/plain-chart.ts";
import { printLiteral } from "../statechart/print-ecmascript.ts";
import { isStateTest } from "../statechart/state-tests.ts";
import { toPlainChart } from "../statechart/to-plain-chart.ts";
import { AFTER, DONE_STATE, RAISE, SERVICE_EVENTS, SERVICE_KEYS } from "./event-names.ts";
import { printModule, Source } from "./print-module.ts";
import { transitionsByEvent } from "./transitions-by-event.ts";
import { type ActionCall, CodeWriter, needsCheck, printCall } from "./write-code.ts";

type Json = Record<string, unknown>;

/** The configuration that XState 5's `createMachine` takes, with a description in the place of each function. */
export const writeXState: Writer = (top) => {
  const { config, warnings } = configure(top, true);
  return { text: `${JSON.stringify(config, null, 2)}\n`, warnings };
};

/** The same machine as a module, which has the functions too. */
export const writeXStateModule: Writer = (top) => {
  const { config, named, warnings } = configure(top, false);
  return { text: printModule(config, named), warnings };
};

function configure(
  top: ModelPart,
  isJson: boolean,
): { config: Json; named: Record<string, Map<string, unknown>>; warnings: string[] } {
  const losses = new Losses();
  const chart = toPlainChart(top, "xstate", losses);
  const [first, ...others] = chart.root.children;
  const root = first?.isMachine && others.length === 0 ? first : chart.root;
  for (const state of [root, ...statesBelow(root)]) keepToDirectChildren(state, losses);
  const writer = new XStateWriter({ ...chart, root }, losses, isJson ? losses : undefined);
  const { id, ...rest } = writer.state(root);
  const warnings = losses.list();
  const config = { id, context: writer.code.context(), ...rest, meta: warnings.length > 0 ? { warnings } : undefined };
  return { config, named: { guards: writer.guards, delays: writer.delays }, warnings };
}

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

const NO_FUNCTIONS =
  "JSON cannot hold functions, so XState needs an implementation of each of these. The format xstate-js has them";

const SEND_LATER = "enqueueActions(({ enqueue }, { event, ...options }) => enqueue.raise(event, options))";

class XStateWriter {
  readonly code: CodeWriter;
  /** Those that are computed, by name. */
  readonly guards = new Map<string, Source>();
  /** In milliseconds, those that have names. */
  readonly delays = new Map<string, number>();
  readonly #chart: PlainChart;
  readonly #lossesOfJson?: Losses;
  readonly #root: PlainState;
  readonly #losses: Losses;
  readonly #keys = new Map<PlainState, string>();
  readonly #ids = new Map<PlainState, string>();
  readonly #hasDottedEvents: boolean;

  constructor(chart: PlainChart, losses: Losses, lossesOfJson?: Losses) {
    const { root } = chart;
    this.code = new CodeWriter(chart, (leaf) => this.#stateValue(leaf), losses);
    this.#chart = chart;
    this.#lossesOfJson = lossesOfJson;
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
    const statements = plainStatementsIn(actionsIn(states).flatMap((action) => action.statements));
    const events = transitions.flatMap((each) => each.events).filter((event) => typeof event === "string");
    this.#hasDottedEvents = [...events, ...statements.flatMap((each) => ("event" in each ? each.event : []))].some(
      (event) => event.includes("."),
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
    const delayIn = (event: string): string | undefined =>
      event.startsWith(AFTER) && event.endsWith(`.${id}`) ? event.slice(AFTER.length, -id.length - 1) : undefined;
    const after = [...lists.keys()].flatMap((event): [string, unknown][] => {
      const timer = state.timers.find((each) => each.event === event);
      const delay = timer ? this.#delayOf(timer, delayIn(event)) : delayIn(event);
      if (!timer && delay !== undefined && Number.isNaN(Number(delay)))
        this.#losses.add("These delays are not known, so XState needs an implementation of each", delay);
      return delay === undefined ? [] : [[delay, take(event)]];
    });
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
          src: invoke.src,
          id: invoke.id,
          ...Object.fromEntries(SERVICE_KEYS.map((key) => [key, take(SERVICE_EVENTS[key] + invoke.id)])),
        })),
      ),
      after: mapping(after),
      always: take(""),
      onDone: state === this.#root ? undefined : take(DONE_STATE + id),
      on: mapping([...lists.keys()].map((event) => [event, take(event)])),
      states: mapping(children.map((child) => [required(this.#keys, child), this.state(child)])),
    };
  }

  /** A delay keeps its name where the text can say how long that is. */
  #delayOf({ milliseconds }: PlainTimer, name: string | undefined): string {
    if (name === undefined || !Number.isNaN(Number(name))) return String(milliseconds);
    if (!this.#lossesOfJson && (this.delays.get(name) ?? milliseconds) === milliseconds) {
      this.delays.set(name, milliseconds);
      return name;
    }
    this.#losses.add("These delays are written as numbers, which changes the names of their events", name);
    return String(milliseconds);
  }

  #transition({ targets, guard, actions, isInternal }: PlainTransition, source: PlainState): unknown {
    const isWithin = (state?: PlainState): boolean =>
      state !== undefined && (state === source || isWithin(state.parent));
    const target = this.#targets(targets, source);
    const reenter = (!isInternal && targets.length > 0 && targets.every(isWithin)) || undefined;
    if (typeof target === "string" && !guard && !reenter && actions.length === 0) return target;
    return { target, guard: guard && this.#guard(guard), actions: this.#actions(actions), reenter };
  }

  #guard({ name, condition }: NonNullable<PlainTransition["guard"]>): unknown {
    if (!condition) return name;
    const holdsWhen = this.#test(condition);
    if (!holdsWhen) {
      this.#losses.add("A guard that compares a test of states with a value is only a name", name);
      return name;
    }
    this.guards.set(name, holdsWhen);
    const isOnStates = isStateTest(condition);
    this.#lossesOfJson?.add(
      isOnStates ? "JSON cannot hold `stateIn`, so XState needs an implementation of these guards" : NO_FUNCTIONS,
      name,
    );
    // XState looks the implementation up by `type`, and passes over `holdsWhen`, which says what it is to be.
    return new Source(JSON.stringify(name), { type: name, holdsWhen });
  }

  /** A sibling goes by its key, and any other state by its id. */
  #targets(targets: readonly PlainState[], source: PlainState): string | string[] | undefined {
    const spell = (state: PlainState): string =>
      state.parent === source.parent && source !== this.#root
        ? escapeDots(required(this.#keys, state))
        : `#${escapeDots(required(this.#ids, state))}`;
    return oneOrList(targets.map(spell));
  }

  #stateValue(leaf: StateLeaf): string {
    return `#${escapeDots(required(this.#ids, this.#chart.stateOf(leaf)))}`;
  }

  /** A guard's function can see neither the states nor other guards. Only `and`, `or` and `not` join it with those. */
  #test(condition: Expression): Source | undefined {
    if (!needsCheck(condition)) {
      const source = this.code.guard(condition);
      return new Source(source, { source });
    }
    if (condition.op === "guard") return new Source(printLiteral(condition.name), condition.name);
    if (condition.op === "state") {
      const stateValue = this.#stateValue(condition);
      return new Source(`stateIn(${printLiteral(stateValue)})`, { type: "stateIn", stateValue });
    }
    if (condition.op !== "and" && condition.op !== "or" && condition.op !== "not") return undefined;
    const guards = condition.operands.flatMap((operand) => this.#test(operand) ?? []);
    if (guards.length < condition.operands.length) return undefined;
    const texts = guards.map(({ text }) => text).join(", ");
    return new Source(condition.op === "not" ? `not(${texts})` : `${condition.op}([${texts}])`, {
      type: condition.op,
      guards,
    });
  }

  #actions(actions: readonly PlainAction[]): unknown {
    return oneOrList(
      actions.flatMap(({ name, statements }) => [name ?? [], this.#statements(name, statements)].flat()),
    );
  }

  #statements(action: string | undefined, statements: readonly PlainStatement[]): Source[] {
    const calls = this.code.actions(statements);
    if (statements.every(isWithoutData))
      return calls.map(
        (call, index) => new Source(printCall(call), this.#described(statements[index] as PlainStatement, call)),
      );
    this.#lossesOfJson?.add(NO_FUNCTIONS, action ?? calls.map(printCall));
    return calls.map(
      (call) =>
        new Source(printCall(call), { type: `xstate.${call.creator}`, source: call.arguments.at(-1), ...call.options }),
    );
  }

  /** For a statement without data, which one implementation can run from its `params`. */
  #described(statement: PlainStatement, { options }: ActionCall): Json {
    const needs = (creator: string, type: string, code: string, name: string): void =>
      this.#lossesOfJson?.add(`JSON cannot hold ${creator}, so XState needs the action "${type}": ${code} for`, name);
    if (!("event" in statement)) {
      const sendId = statement.op === "cancel" ? statement.id : "";
      needs("`cancel`", "xstate.cancel", "cancel((_, params) => params.sendId)", sendId);
      return { type: "xstate.cancel", params: { sendId } };
    }
    const event = { type: statement.event };
    if (!options) needs("`raise`", RAISE, "raise((_, params) => params.event)", event.type);
    else needs("a delayed `raise`", "xstate.send", SEND_LATER, event.type);
    return { type: options ? "xstate.send" : RAISE, params: { event, ...options } };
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
