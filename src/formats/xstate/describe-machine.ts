import { INLINE_GUARD } from "../../model/bundle.ts";
import { isMapping } from "../../model/fields.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import { RAISE } from "./event-names.ts";

// A live machine as JSON. `JSON.stringify` alone would drop each guard and action that is a function, without a trace.

type Json = Record<string, unknown>;

/** JavaScript names a function after the key at which it is written, which says nothing. */
const KEY_NAMES = ["", "guard", "cond", "params", "actions", "entry", "exit", "src"];
const TRANSITION_LISTS = ["always", "onDone", "onError", "onSnapshot"];

/** A machine, or the configuration of one. */
export function isMachine(value: unknown): boolean {
  const config = isMapping(value) ? (value.config ?? value) : undefined;
  return isMapping(config) && isMapping(config.states);
}

export function describeMachine(machine: unknown, fallbackName: string): Json {
  const { config = machine, implementations, options } = machine as Record<string, Json | undefined>;
  // Version 4's machines have `options`, and version 5's `implementations`.
  const isOfVersion4 = options !== undefined && implementations === undefined && config !== machine;
  const state = new Description((implementations ?? options ?? {}) as Record<string, Json>).state(config as Json);
  const unnamed = { id: fallbackName };
  return { ...unnamed, ...state, ...(isOfVersion4 && { predictableActionArguments: true }) };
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

class Description {
  readonly #named: Record<string, Json | undefined>;
  readonly #functionNames = new Map<unknown, string>();
  readonly #namesakeCounts = new Map<string, number>();

  constructor(named: Record<string, Json | undefined>) {
    this.#named = named;
  }

  /** Also describes a transition and an `invoke`, whose keys mean the same. */
  state(config: Json): Json {
    return mapValues(config, (value, key) => {
      const transitions = (list: unknown): unknown =>
        each(list, (entry) => (isMapping(entry) ? this.state(entry) : entry));
      if (value === undefined || value === null) return null;
      if (key === "states") return mapValues(value, (child) => this.state((child ?? {}) as Json));
      if (key === "on" || key === "after")
        return Array.isArray(value) ? transitions(value) : mapValues(value, transitions);
      if ([...TRANSITION_LISTS, "invoke", "initial"].includes(key)) return transitions(value);
      if (["entry", "exit", "onEntry", "onExit", "actions", "activities"].includes(key))
        return each(value, (action) => this.#action(action));
      if (key === "guard" || key === "cond") return this.#guard(value, []);
      if (key === "src")
        return typeof value === "string" ? value : ((value as Json).id ?? (value as Json).type ?? INLINE_GUARD);
      // What is left is data, which may be large or circular, and is never read.
      const isData =
        typeof value === "function" ||
        ["context", "meta", "output", "data", "input", "types", "schema", "schemas"].includes(key);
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
      return typeof action === "function" ? nameOf(action) : action;
    const raised = type === RAISE && {
      event: isMapping(event) ? event.type : event,
      delay: delay === undefined ? undefined : "later",
    };
    return { type, name: name === type ? undefined : name, ...raised };
  }
}
