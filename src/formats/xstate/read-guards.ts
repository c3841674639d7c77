import { INLINE_GUARD } from "../../model/bundle.ts";
import { type Condition, join } from "../../model/condition.ts";
import { isMapping } from "../../model/fields.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XGuard, XTransition } from "./xstate-schema.ts";

export interface ReadGuard {
  text: string;
  /** Present if the guard only tests which states are active. */
  condition?: Condition<XNode>;
  /** It tests states, but other things too, or a state that does not exist. */
  isMixed: boolean;
}

/** A transition's `guard`, `cond` and `in`, as one guard. */
export function readGuard(
  { guard, cond, in: within }: XTransition,
  source: XNode,
  nodes: StateNodes,
): ReadGuard | undefined {
  // Version 4 reads `in` from two levels above the source.
  const tests = within === undefined ? [] : [stateTest(within, source.parent?.parent ?? nodes.root, nodes)];
  const all = [...[guard, cond].flatMap((each) => (each ? readOne(each, nodes) : [])), ...tests];
  return all.length > 1 ? combine("and", all) : all[0];
}

function readOne(guard: XGuard, nodes: StateNodes): ReadGuard {
  const { type, name, guards = [], params, holdsWhen } = guard;
  if (holdsWhen && type) return { ...readOne(holdsWhen, nodes), text: type };
  const op = type?.replace(/^xstate\./, "");
  const stateValue = guard.stateValue ?? (isMapping(params) ? params.stateValue : undefined);
  let read: ReadGuard | undefined;
  if (op === "stateIn" && stateValue !== undefined) read = stateTest(stateValue, nodes.root, nodes);
  if ((op === "and" || op === "or" || op === "not") && guards.length > 0)
    read = combine(
      op,
      guards.map((each) => readOne(each, nodes)),
    );
  if (read) return { ...read, text: name ?? read.text };
  const text = (op === "guard" && name) || type || name || INLINE_GUARD;
  return { text: withParams(text, params), isMixed: false };
}

/** With other parameters, it is another guard or action. */
export function withParams(name: string, params: unknown): string {
  const isEmpty = params === undefined || (isMapping(params) && Object.keys(params).length === 0);
  return isEmpty ? name : `${name} ${JSON.stringify(params)}`;
}

function combine(op: "and" | "or" | "not", operands: readonly ReadGuard[]): ReadGuard {
  const texts = operands.map(({ text }) => (/ (and|or) |[&|<>=?]/.test(text) ? `(${text})` : text));
  const conditions = operands.flatMap(({ condition }) => condition ?? []);
  const joined = join(op === "or" ? op : "and", conditions);
  const isComputed = conditions.length === operands.length;
  // A function without a name is a guard of its own wherever it stands, and so is all that holds one.
  const text = operands.some((operand) => operand.text === INLINE_GUARD)
    ? INLINE_GUARD
    : op === "not"
      ? `not ${texts.join()}`
      : texts.join(` ${op} `);
  return {
    text,
    condition: isComputed ? (op === "not" ? { op, operand: joined } : joined) : undefined,
    isMixed: !isComputed && operands.some(({ condition, isMixed }) => condition || isMixed),
  };
}

function stateTest(value: unknown, top: XNode, nodes: StateNodes): ReadGuard {
  function statesIn(inner: unknown, parent: XNode | string): (XNode | string)[] {
    if (typeof parent === "string") return [parent];
    if (!isMapping(inner)) return [nodes.below(parent, String(inner))];
    const entries = Object.entries(inner);
    return entries.length > 0
      ? entries.flatMap(([key, each]) => statesIn(each, parent.children.get(key) ?? key))
      : [parent];
  }
  const states = statesIn(value, top);
  const known = states.filter((state): state is XNode => typeof state !== "string" && state !== nodes.root);
  const condition =
    known.length === states.length
      ? join(
          "and",
          known.map((atom) => ({ op: "atom" as const, atom })),
        )
      : undefined;
  return { text: `in ${typeof value === "string" ? value : JSON.stringify(value)}`, condition, isMixed: !condition };
}
