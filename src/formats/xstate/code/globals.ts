import { isUnaryFunction } from "../../../model/code/tree.ts";
import { constant, unknown } from "../../ecmascript/meaning.ts";
import { MATH_FUNCTIONS } from "../../ecmascript/operators.ts";
import type { Flow } from "./flow.ts";
import { expose } from "./objects.ts";
import { isTrue, ofNumbers } from "./operate.ts";
import { type Callable, callable, endsOf, made, textOf, UNDEFINED, type Value } from "./values.ts";

/** In a script, `$unknown("CAUSE", "DIGEST")` stands for a value of the module that we do not read. */
export const UNKNOWN = "$unknown";

/** For each of XState's functions, the keys under which what it makes keeps its arguments. */
export const CREATORS = {
  assign: ["assignment"],
  raise: ["event", "options"],
  send: ["event", "options"],
  sendTo: ["to", "event", "options"],
  enqueueActions: ["collect"],
  choose: ["conds"],
  pure: ["get"],
  and: ["guards"],
  or: ["guards"],
  not: ["guard"],
  stateIn: ["stateValue"],
  sendParent: [],
  forwardTo: [],
  spawnChild: [],
  stopChild: ["actorRef"],
  stop: [],
  cancel: ["sendId"],
  emit: [],
  log: [],
  assertEvent: [],
} as const satisfies Record<string, readonly string[]>;

/** These, and the functions inside them, change nothing that they are given, and give nothing back that leads to it. */
const READERS =
  "console JSON Date String Number Math Error TypeError isNaN parseInt parseFloat structuredClone alert fetch";
const READING = new Map([
  ["Object", ["keys", "hasOwn", "is"]],
  ["Array", ["isArray"]],
]);

/** Methods of lists, texts and actors that change neither their object nor their arguments. */
const READING_METHODS = new Set(
  `at charAt concat endsWith every filter find findIndex findLast flat flatMap forEach getSnapshot has includes indexOf
  join map match reduce replace replaceAll send slice some split startsWith substring test toFixed toLowerCase
  toReversed toSorted toString toUpperCase trim with`.split(/\s+/),
);

/** These call the function that they are given only after the step. */
const DEFERRING = new Set(
  "setTimeout setInterval queueMicrotask requestAnimationFrame then catch finally addEventListener on once".split(" "),
);

export function isReadingMethod(name: string | undefined): boolean {
  return READING_METHODS.has(name ?? "");
}

/** Calls a function that we cannot read. `name` is the one that it is called by. */
export function callUnread(flow: Flow, name: string | undefined, given: readonly Value[], cause: string): Value {
  if (name === "send" && !flow.isLater) flow.callsSend = true;
  const handed = isReadingMethod(name) ? functionsIn(given) : given;
  flow.loosely(
    cause,
    () => {
      for (const value of handed) expose(flow, value, cause);
    },
    DEFERRING.has(name ?? ""),
  );
  return unknown(cause);
}

function functionsIn(values: readonly Value[]): Value[] {
  return values.flatMap(endsOf).filter(({ sort }) => sort === "function");
}

export function creatorOf(name: keyof typeof CREATORS): Callable {
  const keys: readonly string[] = CREATORS[name];
  return callable((given) =>
    made({ type: constant(`xstate.${name}`), ...Object.fromEntries(keys.map((key, index) => [key, given[index]])) }),
  );
}

/** What a name stands for that the code does not declare. Nothing for one that we do not know. */
export function globalNamed(flow: Flow, name: string): Value | undefined {
  const reader: Callable = callable((given, cause) => callUnread(flow, undefined, functionsIn(given), cause), {
    member: () => reader,
  });
  if (name === "undefined") return UNDEFINED;
  if (name === "NaN" || name === "Infinity") return constant(Number(name));
  if (name === UNKNOWN) return callable(([cause], otherwise) => unknown(textOf(cause) ?? otherwise));
  if (name === "Boolean") return callable(([value = UNDEFINED]) => isTrue(flow, value));
  if (Object.hasOwn(CREATORS, name)) return creatorOf(name as keyof typeof CREATORS);
  if (name === "Math") {
    const member = (key: string): Value => {
      const op = MATH_FUNCTIONS.find((each) => each === key);
      if (!op) return reader;
      return callable(([first = UNDEFINED, ...rest], cause) =>
        ofNumbers(flow, op, isUnaryFunction(op) ? [first] : [first, ...rest], cause),
      );
    };
    return { ...reader, member };
  }
  const reading = READING.get(name);
  if (reading) return { ...reader, member: (key) => (reading.includes(key) ? reader : undefined) };
  return READERS.split(" ").includes(name) ? reader : undefined;
}
