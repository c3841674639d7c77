import { INLINE_GUARD } from "../../model/bundle.ts";
import { isMapping } from "../../model/fields.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XGuard, XTransition } from "./xstate-schema.ts";

export interface ReadGuard {
  text: string;
  /** The guard as an ECMAScript expression. */
  script: string;
  /** It is one name, and JSON gives no code for that. */
  onlyName?: string;
}

/** A transition's `guard`, `cond` and `in`, as one guard. */
export function readGuard({ guard, cond, in: within }: XTransition, source: XNode): ReadGuard | undefined {
  // Version 4 reads `in` from two levels above the source.
  const tests = within === undefined ? [] : [stateTest(within, source.parent?.parent)];
  const all = [...[guard, cond].flatMap((each) => (each ? readOne(each) : [])), ...tests];
  return all.length > 1 ? combine("and", all) : all[0];
}

function readOne(guard: XGuard): ReadGuard {
  const { type, name, guards = [], params, holdsWhen, source, script } = guard;
  if (holdsWhen && type) return { script: readOne(holdsWhen).script, text: type };
  const op = type?.replace(/^xstate\./, "");
  const stateValue = guard.stateValue ?? (isMapping(params) ? params.stateValue : undefined);
  let read: ReadGuard | undefined;
  if (op === "stateIn" && stateValue !== undefined) read = stateTest(stateValue);
  if ((op === "and" || op === "or" || op === "not") && guards.length > 0) read = combine(op, guards.map(readOne));
  if (read) return { text: name ?? read.text, script: script ?? read.script };
  const own = (op === "guard" && name) || type || name || (source ? nameOfCode(source) : INLINE_GUARD);
  const text = withParams(own, params);
  const code = script ?? source;
  return code === undefined
    ? { text, script: JSON.stringify({ type: own, params }), onlyName: own }
    : { text, script: code };
}

/** With other parameters, it is another guard or action. */
export function withParams(name: string, params: unknown): string {
  const isEmpty = params === undefined || (isMapping(params) && Object.keys(params).length === 0);
  return isEmpty ? name : `${name} ${JSON.stringify(params)}`;
}

function combine(op: "and" | "or" | "not", operands: readonly ReadGuard[]): ReadGuard {
  const texts = operands.map(({ text }) => (/ (and|or) |[&|<>=?]/.test(text) ? `(${text})` : text));
  // A function without a name is a guard of its own wherever it stands, and so is all that holds one.
  const text = operands.some((operand) => operand.text === INLINE_GUARD)
    ? INLINE_GUARD
    : op === "not"
      ? `not ${texts.join()}`
      : texts.join(` ${op} `);
  return { text, script: `{type: "xstate.${op}", guards: [${operands.map(({ script }) => script).join(", ")}]}` };
}

/** The value names states below `top`, which by default is the machine. */
function stateTest(value: unknown, top?: XNode): ReadGuard {
  let stateValue = value;
  for (let node = top; node?.parent && !String(value).startsWith("#"); node = node.parent)
    stateValue = { [node.key]: stateValue };
  return {
    text: `in ${typeof value === "string" ? value : JSON.stringify(value)}`,
    script: JSON.stringify({ type: "xstate.stateIn", stateValue }),
  };
}

/** The innermost states that a state value names. Nothing if one does not exist. */
export function statesNamed(value: unknown, nodes: StateNodes, parent = nodes.root): XNode[] | undefined {
  if (!isMapping(value)) {
    const found = nodes.below(parent, String(value));
    return typeof found === "string" ? undefined : [found];
  }
  const lists = Object.entries(value).map(([key, inner]) => {
    const child = parent.children.get(key);
    return child && statesNamed(inner, nodes, child);
  });
  if (lists.includes(undefined)) return undefined;
  return lists.length > 0 ? (lists as XNode[][]).flat() : [parent];
}
