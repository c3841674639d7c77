import { INLINE_GUARD } from "../../model/bundle.ts";
import { isMapping } from "../../model/fields.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import { RAISE } from "./event-names.ts";
import { type Functions, isPlainObject, Scripts } from "./write-script.ts";

// A live machine as JSON. `JSON.stringify` alone would drop each guard and action that is a function, without a trace.

type Json = Record<string, unknown>;

/** JavaScript names a function after the key at which it is written, which says nothing. */
const KEY_NAMES = ["", "guard", "cond", "params", "actions", "entry", "exit", "src"];
const TRANSITION_LISTS = ["always", "onDone", "onError", "onSnapshot", "initial", "route"];
/** Where XState's own actions and guards keep their functions. */
const FUNCTION_KEYS = ["assignment", "collect", "event", "get", "guards"];

/** One that `createMachine` has made. */
function isMade(value: unknown): boolean {
  return (
    isMapping(value) && isMapping(value.config) && isMapping(value.states) && typeof value.transition === "function"
  );
}

/** A machine, or the configuration of one. */
export function isMachine(value: unknown): boolean {
  const config = isMapping(value) ? (value.config ?? value) : undefined;
  return isMade(value) || (isMapping(config) && isMapping(config.states));
}

export function describeMachine(machine: unknown, fallbackName: string, functions: Functions): Json {
  const shared = { scripts: new Scripts(functions), functions, described: new Set([machine]) };
  return { id: fallbackName, ...new Description(machine as Json, shared).machine() };
}

function each(value: unknown, describe: (entry: unknown) => unknown): unknown {
  return Array.isArray(value) ? value.map(describe) : value === undefined ? value : describe(value);
}

function mapValues(value: unknown, describe: (entry: unknown, key: string) => unknown): Json {
  return Object.fromEntries(Object.entries(value as Json).map(([key, entry]) => [key, describe(entry, key) ?? null]));
}

function nameOf({ name }: { name: string }): string {
  return KEY_NAMES.includes(name) ? INLINE_GUARD : name;
}

/** What stands before an arrow function's body. */
const PARAMETERS = /^(?:\([^()]*\)|[\w$]+)\s*=>\s*/;

interface Shared {
  scripts: Scripts;
  functions: Functions;
  /** A machine that is invoked twice, or that invokes itself, is described once. */
  described: Set<unknown>;
}

class Description {
  readonly #machine: Json;
  readonly #config: Json;
  readonly #named: Record<string, Json | undefined>;
  readonly #shared: Shared;
  readonly #placeOfState: ReturnType<Functions["statePlaces"]>;
  readonly #functionNames = new Map<unknown, string>();
  readonly #namesakeCounts = new Map<string, number>();
  #version?: number;

  constructor(machine: Json, shared: Shared) {
    const { config = machine, implementations, options } = machine as Record<string, Json | undefined>;
    this.#machine = machine;
    this.#config = config;
    this.#named = (implementations ?? options ?? {}) as Record<string, Json>;
    this.#shared = shared;
    this.#placeOfState = shared.functions.statePlaces(config);
    // Version 4's machines have `options`, and version 5's `implementations`.
    if (config !== machine) this.#version = implementations ? 5 : options && 4;
  }

  machine(): Json {
    const { scripts, functions } = this.#shared;
    const isOfVersion4 = this.#version === 4;
    const { guards = {}, actions = {}, delays = {} } = this.#named;
    // Version 4's `withContext` leaves the configuration as it is.
    const context = this.#machine._context ?? this.#config.context;
    const state = this.#state(this.#config, []);
    const asScripts = (values: unknown): Json => mapValues(values, (value) => scripts.of(value));
    const module = {
      version: this.#version,
      guards: asScripts(guards),
      actions: asScripts(actions),
      delays: asScripts(delays),
      context: isPlainObject(context) ? asScripts(context) : undefined,
      contextFunction: context && !isPlainObject(context) ? scripts.of(context) : undefined,
    };
    const place = state.place ?? { file: functions.file, line: 1 };
    return { ...state, place, module, ...(isOfVersion4 && { predictableActionArguments: true }) };
  }

  #state(config: Json, path: string[]): Json {
    const { states = {}, after, invoke, output, data, type } = config;
    const ofMachine = type === "final" && path.length === 1 ? this.#config.output : undefined;
    const services = [invoke ?? []]
      .flat()
      .map((each) => [this.#serviceOf(each), Object(each).input, Object(each).data]);
    const delays = Object.entries(after ?? {}).flatMap(
      ([key, each]) => this.#named.delays?.[key] ?? Object(each).delay ?? [],
    );
    // A machine that is invoked is compared by itself.
    const code = [...services.flat(), ...delays, output, data, ofMachine].filter(
      (each) => each !== undefined && !isMade(each),
    );
    return {
      ...this.#keys(config),
      ...(config.states !== undefined && {
        states: mapValues(states ?? {}, (child, key) => this.#state((child ?? {}) as Json, [...path, key])),
      }),
      digest: code.length > 0 ? this.#shared.scripts.digestOf(code) : undefined,
      place: this.#placeOfState(path),
    };
  }

  #serviceOf(invoke: unknown): unknown {
    const src = isMapping(invoke) && !isMade(invoke) ? invoke.src : invoke;
    const name = typeof src === "string" ? src : isPlainObject(src) && !src.transition ? src.type : undefined;
    return name === undefined ? src : (this.#named.actors ?? this.#named.services)?.[String(name)];
  }

  #invoke(invoke: unknown): unknown {
    const service = this.#serviceOf(invoke);
    const { described, functions } = this.#shared;
    const isNew = isMade(service) && !described.has(service);
    described.add(service);
    const logic = Object(service).config ?? service;
    return {
      ...(isMapping(invoke) && !isMade(invoke) ? this.#keys(invoke) : this.#keys({ src: invoke })),
      isImplemented: service !== undefined,
      machine: isNew ? new Description(service as Json, this.#shared).machine() : undefined,
      place: typeof logic === "function" ? functions.placeOf(logic) : undefined,
    };
  }

  /** Where it is a function or leads to one, the script of a guard or an action, and its place. */
  #withCode(described: unknown, value: unknown, list: "guards" | "actions"): unknown {
    const { scripts, functions } = this.#shared;
    const name = typeof value === "string" ? value : isMapping(value) ? String(value.type) : undefined;
    const named = this.#named[list];
    const implementation = name !== undefined && named && Object.hasOwn(named, name) ? named[name] : undefined;
    if (name !== undefined && implementation === undefined && !name.startsWith("xstate.")) return described;
    // Version 4 makes its actions as objects, and version 5 as functions.
    if (list === "actions" && Object(value).type === "xstate.assign") this.#version ??= isMapping(value) ? 4 : 5;
    const code = implementation ?? value;
    const inner = [
      ...Object.values(Object(Object(code).assignment)),
      ...FUNCTION_KEYS.map((key) => Object(code)[key]),
      code,
    ];
    const [place] = inner.flat().flatMap((each) => (typeof each === "function" && functions.placeOf(each)) || []);
    return { ...(isMapping(described) ? described : { type: described }), script: scripts.of(value), place };
  }

  /** Of a state, a transition or an `invoke`, whose keys mean the same. */
  #keys(config: Json): Json {
    return mapValues(config, (value, key) => {
      const transitions = (list: unknown): unknown =>
        each(list, (entry) => {
          // JSON would lose it, and the state would seem to take the event and do nothing.
          if (typeof entry === "function")
            throw new Error(`Under \`${key}\`, a transition is a function. Only XState 4 and 5 are read.`);
          return isMapping(entry) ? this.#keys(entry) : entry;
        });
      if (value === undefined || value === null) return null;
      if (key === "invoke") return each(value, (invoke) => this.#invoke(invoke));
      if (key === "on" || key === "after")
        return Array.isArray(value) ? transitions(value) : mapValues(value, transitions);
      if (TRANSITION_LISTS.includes(key)) return transitions(value);
      if (["entry", "exit", "onEntry", "onExit", "actions", "activities"].includes(key))
        return each(value, (action) => this.#withCode(this.#action(action), action, "actions"));
      if (key === "guard" || key === "cond") return this.#withCode(this.#guard(value, []), value, "guards");
      if (key === "src")
        return typeof value === "string" ? value : ((value as Json).id ?? (value as Json).type ?? INLINE_GUARD);
      // What is left is data, which may be large or circular, and is read elsewhere or not at all.
      const isData =
        typeof value === "function" ||
        ["states", "context", "meta", "output", "data", "input", "types", "schema", "schemas"].includes(key);
      return isData ? null : value;
    });
  }

  /** `inside` holds the names that are being looked up, since one may lead back to itself. */
  #guard(guard: unknown, inside: readonly string[]): unknown {
    if (typeof guard === "function") {
      const { stateValue, guards } = guard as unknown as Json;
      if (stateValue !== undefined) return { type: "stateIn", stateValue };
      if (!Array.isArray(guards)) return this.#distinctName(guard);
      return { type: guard.name, guards: guards.map((operand) => this.#guard(operand, inside)) };
    }
    const name = String(isMapping(guard) ? guard.type : guard);
    const implementation = inside.includes(name) ? undefined : this.#named.guards?.[name];
    const described = implementation === undefined ? undefined : this.#guard(implementation, [...inside, name]);
    if (isMapping(described)) return { ...described, name };
    const params = isMapping(guard) ? guard.params : undefined;
    return typeof params === "function" ? { type: name, params: this.#distinctName(params) } : guard;
  }

  /** A function's name, or else its code. Guards of one name are one guard, so no two functions may share it. */
  #distinctName(code: { name: string }): string {
    const known = this.#functionNames.get(code);
    if (known !== undefined) return known;
    const wanted = KEY_NAMES.includes(code.name) ? nameOfCode(String(code).replace(PARAMETERS, "")) : code.name;
    const count = (this.#namesakeCounts.get(wanted) ?? 0) + 1;
    const name = count > 1 ? `${wanted} (${count})` : wanted;
    this.#namesakeCounts.set(wanted, count);
    this.#functionNames.set(code, name);
    return name;
  }

  #action(action: unknown): unknown {
    const name = typeof action === "string" ? action : isMapping(action) ? String(action.type) : undefined;
    const builtIn = ((name === undefined ? undefined : this.#named.actions?.[name]) ?? action) as Json;
    const { type, event, delay } = Object(builtIn) as Json;
    if (typeof type !== "string" || !type.startsWith("xstate."))
      return typeof action === "function"
        ? nameOf(action)
        : isMapping(action)
          ? { type: name, params: action.params }
          : action;
    const raised = type === RAISE && {
      event: isMapping(event) ? event.type : event,
      delay: delay === undefined ? undefined : "later",
    };
    return { type, name: name === type ? undefined : name, ...raised };
  }
}
