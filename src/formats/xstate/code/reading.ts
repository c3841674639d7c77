import type { AnyNode } from "acorn";
import type { Test } from "../../ecmascript/meaning.ts";
import { unknown } from "../../ecmascript/meaning.ts";
import { Evaluator } from "./evaluate.ts";
import type { EventData } from "./event-data.ts";
import { type Budget, Flow } from "./flow.ts";
import type { Holder } from "./holder.ts";
import { memberOf } from "./objects.ts";
import { Scope } from "./scope.ts";
import type { Snapshot } from "./snapshot.ts";
import { callable, type End, made, orElse, TooLarge, UNDEFINED, type Value } from "./values.ts";

/** What a machine's code sends to itself with a delay. */
interface DelayedSends {
  /** The events whose delay is known. */
  timed: Set<string>;
  /** Those whose delay is not. */
  untimed: Set<string>;
  /** Those under which a timed one can be cancelled. */
  ids: Set<string>;
}

/** What the code of one machine shares. A script is an ECMAScript expression. */
export interface Surroundings {
  context: Holder;
  events: EventData;
  budget: Budget;
  /** The scripts of the guards, actions and delays that have names. */
  implementations: Record<"guards" | "actions" | "delays", ReadonlyMap<string, string> | undefined>;
  /** There a function is handed the context and the event one after the other. */
  isOfVersion4: boolean;
  parse(script: string): AnyNode | undefined;
  stateTest(stateValue: unknown): Test;
  /** For a guard that has no implementation. */
  externalGuard(name: string, isInAction: boolean): Test;
  /** Whether its code starts actors. */
  habits: Set<"spawns">;
  delayed: DelayedSends;
  /** The ids of the other actors that its code sends to or stops. `undefined` stands for any. */
  addressees: Set<string | undefined>;
}

const UNPARSED = "its code is too long, or is no ECMAScript that we can parse. Make it shorter";
export const NOT_AN_OBJECT = "it is made by code that cannot be read. Write it in place";

/** Names that lead to names, and actions that enqueue actions. */
const DEEPEST = 20;

/** The reading of one guard or action, for the events on which it runs. */
export class Reading {
  readonly around: Surroundings;
  readonly flow: Flow;
  /** Those that have been read. */
  readonly scripts = new Set<string>();
  readonly #evaluator: Evaluator;
  readonly #events: readonly string[];
  #depth = 0;

  constructor(around: Surroundings, events: readonly string[], isOfGuard: boolean) {
    this.around = around;
    this.flow = new Flow(isOfGuard, around.budget);
    this.#evaluator = new Evaluator(this.flow);
    this.#events = events;
  }

  readonly spawn = callable((_, cause) => {
    this.around.habits.add("spawns");
    return made({}, unknown(cause));
  });

  valueOf(script: string): Value {
    const node = this.around.parse(script);
    this.scripts.add(script);
    return node ? this.#evaluator.value(node, new Scope(script.trimEnd())) : unknown(UNPARSED);
  }

  implementation(list: "guards" | "actions" | "delays", name: string): Value | undefined {
    const script = this.around.implementations[list]?.get(name);
    return script === undefined ? undefined : this.valueOf(script);
  }

  nested(read: () => Value): Value {
    if (++this.#depth > DEEPEST) throw new TooLarge();
    const value = read();
    this.#depth--;
    return value;
  }

  get(object: End, key: string): Value {
    return orElse(memberOf(this.flow, object, key, NOT_AN_OBJECT), () => UNDEFINED);
  }

  /** A function's result, or else the value itself, as XState takes either. `more` is what else it is handed. */
  resolve(value: Value, snapshot: Snapshot, params: Value, more: Record<string, Value> = {}): Value {
    return this.flow.each(value, (end) => {
      if (end.sort !== "function") return end;
      const context = { sort: "stored", holder: this.around.context, snapshot } as const;
      const event = this.around.events.valueOn(this.#events);
      const meta = made({ cond: params, action: params }, unknown(NOT_AN_OBJECT));
      const given = this.around.isOfVersion4 ? [context, event, meta] : [made({ context, event, ...more }), params];
      return end.call(given, "it is asynchronous, or calls itself. Write a plain function");
    });
  }

  /** What the implementation of `{type, params}` is handed. In version 4, that is the whole object. */
  paramsOf(object: End, snapshot: Snapshot): Value {
    return this.around.isOfVersion4 ? object : this.resolve(this.get(object, "params"), snapshot, UNDEFINED);
  }
}
