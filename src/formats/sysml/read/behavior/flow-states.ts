import type { StateKind } from "../../../../model/bundle.ts";
import { type Instance, writtenIn } from "../instance.ts";
import type { Part } from "../model.ts";
import { type Element, is, type Kind, type Syntax, textOf } from "../syntax/element.ts";
import type { Effect } from "./actions.ts";
import { type Arrow, withForksAndJoins } from "./forks-and-joins.ts";
import { orderSteps } from "./order-steps.ts";
import { canEnd, newState, type State, type Transition } from "./states.ts";
import { allInside, type End, isRecursive, statementOf, stepsOf, titleOf, withRole } from "./steps.ts";
import { type Reader, readAccept, type Trigger } from "./triggers.ts";

/** The kind of state that each control node is. */
export const NODE_KINDS: Partial<Record<Kind, StateKind>> = {
  decide: "choice",
  merge: "choice",
  fork: "fork",
  join: "join",
  terminate: "final",
};

/** A condition, and the instance in which it is worked out. */
type Test = [Instance, Syntax | undefined];

export function hasInside(reader: Reader, action: Instance, ...kinds: Kind[]): boolean {
  return allInside(reader, action).some((each) => kinds.includes(statementOf(reader, each).kind));
}

/**
 * Makes states of an action that lasts. An `accept` is a state that waits, a decision is a choice, and a step that only
 * sends or assigns is passed through.
 */
export class FlowStates {
  readonly transitions: Transition[] = [];
  readonly #reader: Reader;
  readonly #part: Part;
  readonly #effectsOf: (action: Instance) => Effect[];
  /** What each state waits for before any transition leaves it. */
  readonly #triggers = new Map<State, Trigger>();

  constructor(reader: Reader, part: Part, effectsOf: (action: Instance) => Effect[]) {
    this.#reader = reader;
    this.#part = part;
    this.#effectsOf = effectsOf;
  }

  /** Puts the action's steps into the state, which ends when they do. */
  fill(action: Instance, around: State): void {
    const { element } = action;
    let end: State | undefined;
    const done = (): State => {
      end ??= Object.assign(newState("done", element, around), { kind: "final" as const });
      return end;
    };
    const link = (from: State | undefined, to: State, test?: Test): void => this.#link(element, from, around, to, test);
    if (element.kind !== "if" && element.kind !== "loop") {
      this.#successions(action, around, done);
      return;
    }
    const { condition, until } = element.details;
    const choice = (name: string): State => Object.assign(newState(name, element, around), { kind: "choice" as const });
    const head = choice(element.kind === "if" ? "if" : "repeat");
    const [body, otherwise] = (["then", "else"] as const).map((role) => {
      const block = withRole(this.#reader, action, role);
      return block && this.#state(block, around, block.element.name ?? (element.kind === "if" ? role : "body"));
    }) as [State, State | undefined];
    link(undefined, head);
    link(head, body, [action, condition]);
    if (condition) link(head, otherwise ?? done());
    if (otherwise) link(otherwise, done());
    if (until) link(body, done(), [action, until]);
    link(body, element.kind === "if" ? done() : head);
  }

  #successions(action: Instance, around: State, done: () => State): void {
    const reader = this.#reader;
    const { element } = action;
    const order = orderSteps(reader, action);
    const steps = element.kind === "action" ? order.steps : [action];
    const states = new Map<End, State>(steps.map((step) => [step, this.#state(step, around)]));
    const written = order.links.filter(({ source = "start", target }) =>
      [source, target].every((end) => typeof end === "string" || states.has(end)),
    );
    // Steps that nothing orders are taken as they are written.
    const links =
      written.length > 0
        ? written
        : steps.slice(1).map((target, index) => ({ instance: action, source: steps[index], target }));
    const entered = new Set(links.map(({ target }) => target));
    const arrows = links.map(({ instance, source = "start", target }): Arrow => {
      const { condition } = instance.element.details;
      return {
        element: instance.element,
        from: states.get(source),
        to: states.get(target),
        test: condition && [instance, condition],
      };
    });
    const left = new Set(arrows.map(({ from }) => from));
    for (const [step, state] of states) {
      if (!entered.has(step)) arrows.push({ element, to: state });
      if (!left.has(state) && state.kind !== "final" && (state.children.length === 0 || canEnd(state)))
        arrows.push({ element, from: state });
    }
    if (arrows.every(({ from }) => from)) arrows.push({ element, to: states.get(steps[0] ?? "done") });
    const takesTime = (state: State): boolean => this.#triggers.has(state) || state.children.length > 0;
    const all = withForksAndJoins(arrows, around, takesTime);
    // Guards are tried first.
    for (const { element, from, to = done(), test } of all.toSorted((a, b) => Number(!a.test) - Number(!b.test)))
      this.#link(element, from, around, to, test);
  }

  #state(step: Instance, around: State, name = titleOf(step)): State {
    const reader = this.#reader;
    const { element } = step;
    const state = Object.assign(newState(name, element, around, step), { kind: NODE_KINDS[element.kind] });
    if (state.kind) return state;
    const hasSteps = !is(element, "for") && !isRecursive(reader, step) && element.kind !== "state";
    if (element.kind === "accept") this.#triggers.set(state, readAccept(reader, step, step, { part: this.#part }));
    else if (hasSteps && (hasInside(reader, step, "accept", "loop") || this.#takesTime(step))) this.fill(step, state);
    else state.entry.push(...this.#effectsOf(step).filter(({ program }) => program.length > 0));
    if (element.kind === "action" && state.entry.length + state.children.length === 0 && !this.#computes(step))
      this.#triggers.set(state, {
        event: { name: `${name} ends`, opaque: "the model does not say how long the action takes" },
      });
    return state;
  }

  /** Whether it has a formula for an output. That takes no time, as an assignment takes none. */
  #computes(action: Instance): boolean {
    const { instances } = this.#reader;
    const outputs = instances.children(action, ({ direction }) => direction === "out");
    return outputs.some((each) => ["call", "operation"].includes(instances.valueOf(each)?.syntax.op ?? ""));
  }

  /** Whether an action inside it has no steps, so that nothing says how long it takes. */
  #takesTime(step: Instance): boolean {
    const isBlank = (each: Instance): boolean =>
      each.element.kind === "action" &&
      each.element.role !== "then" &&
      each.element.role !== "else" &&
      stepsOf(this.#reader, each).length === 0 &&
      !this.#computes(each);
    return allInside(this.#reader, step).slice(1).some(isBlank);
  }

  #link(element: Element, from: State | undefined, parent: State, to: State, [instance, syntax]: Test | [] = []): void {
    const trigger = from && this.#triggers.get(from);
    const setting = {
      part: this.#part,
      payload: trigger?.payload,
      isRun: true,
    } as const;
    const own = instance && syntax && this.#reader.data.condition(writtenIn(instance, syntax), setting);
    const tree =
      own && trigger?.condition
        ? { op: "and" as const, operands: [trigger.condition, own] }
        : (own ?? trigger?.condition);
    const guard = tree && { tree, text: syntax ? textOf(syntax) : (from?.name ?? "") };
    this.transitions.push({ element, from, parent, to, trigger, guard, effects: [] });
  }
}
