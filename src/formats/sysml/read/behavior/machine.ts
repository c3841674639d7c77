import type { StateKind, TypeDefinition } from "../../../../model/bundle.ts";
import { printExpression } from "../../../../model/code/print.ts";
import { type Expression, joined, nodesOf } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { limitMessage } from "../../../../model/limits.ts";
import type { Holder } from "../data/holders.ts";
import { type Instance, nameOf, writtenIn } from "../instances.ts";
import { docOf, type Part, UniqueNames } from "../model.ts";
import { Refusal } from "../report.ts";
import { type Element, is, type Kind, type Place, textOf } from "../syntax/element.ts";
import { Actions, type Effect } from "./actions.ts";
import type { Programs } from "./programs.ts";
import {
  allInside,
  type End,
  isRecursive,
  type Link,
  linksOf,
  shortened,
  stepsOf,
  titleOf,
  withRole,
} from "./steps.ts";
import { type Reader, readTrigger, type Trigger } from "./triggers.ts";

export interface State {
  name: string;
  place: Place;
  instance?: Instance;
  parent?: State;
  children: State[];
  kind?: StateKind;
  isParallel?: boolean;
  entry: Effect[];
  exit: Effect[];
  /** What its `do` is called. */
  activity?: string;
  /** Why it cannot be told when it has done all that it does. */
  endless?: string;
}

export interface Transition {
  element: Element;
  /** Absent for an initial one, which starts the machine inside `parent`. */
  from?: State;
  parent: State;
  to: State;
  trigger?: Trigger;
  guard?: { tree: Expression; text: string };
  reads: Set<Holder>;
  effects: Effect[];
}

const KINDS: Partial<Record<Kind, StateKind>> = {
  decide: "choice",
  merge: "choice",
  fork: "fork",
  join: "join",
  terminate: "final",
};

/** The states that a part exhibits, less those that only refer to another's. */
export function machinesOf(reader: Reader, { instance }: Part): Instance[] {
  if (instance.element.kind === "state") return [instance];
  const all = stepsOf(reader, instance).filter(({ element }) => element.kind === "state");
  const exhibited = new Map(all.map((each) => [each, reader.instances.performed(each)]));
  const isElsewhere = (other: Instance | undefined): boolean =>
    other?.owner !== undefined && other.owner !== instance && reader.parts.has(other.owner);
  return all.filter((each) => ![...exhibited.values()].includes(each) && !isElsewhere(exhibited.get(each)));
}

/** One part's states and transitions. Several machines are regions of one. */
export class Machine {
  readonly part: Part;
  readonly actions: Actions;
  readonly states = new Map<Instance, State>();
  readonly transitions: Transition[] = [];
  /** It stands for the machine itself. Absent where the part has no machine with anything in it. */
  readonly top?: State;
  readonly #reader: Reader;
  readonly #programs: Programs;

  constructor(reader: Reader, programs: Programs, part: Part) {
    this.#reader = reader;
    this.#programs = programs;
    this.part = part;
    this.actions = new Actions(reader, part, reader.sends);
    const machines = machinesOf(reader, part).filter((each) => stepsOf(reader, each).length > 0);
    const [only, second] = machines;
    if (!only) return;
    this.top = second ? Object.assign(newState(part.name, part.instance.element), { isParallel: true }) : undefined;
    for (const machine of machines) this.top ??= this.#state(machine, undefined, 1);
    if (second) for (const machine of machines) this.#state(machine, this.top, 2);
    for (const [instance, state] of [...this.states]) this.#fill(instance, state);
    for (const transition of this.transitions) this.#checkEnding(transition);
  }

  #state(instance: Instance, parent: State | undefined, depth: number): State {
    const reader = this.#reader;
    const { element } = instance;
    if (isRecursive(reader, instance))
      throw new Refusal(
        element,
        "circular-reference",
        `The state ${quote(nameOf(instance))} is inside itself, by a circle of types.`,
      );
    if (depth > reader.limits.nesting)
      throw new Refusal(
        element,
        "limit-exceeded",
        limitMessage(reader.limits, "nesting", "The state is nested too many levels deep"),
      );
    const state = newState(titleOf(instance), element, parent, instance);
    state.isParallel = [...reader.inheritance.lineageOf(element)].some((each) => is(each, "parallel"));
    this.states.set(instance, state);
    for (const step of stepsOf(reader, instance))
      if (step.element.kind === "state") this.#state(step, state, depth + 1);
    return state;
  }

  #fill(instance: Instance, state: State): void {
    const reader = this.#reader;
    const setting = { part: this.part };
    for (const link of linksOf(reader, instance)) this.#transition(link, state);
    const [entry, exit] = (["entry", "exit"] as const).map((role) => withRole(reader, instance, role));
    // An action that no transition leads to runs while the state is active, as its `do` does.
    const activities = stepsOf(reader, instance).filter(
      (each) => !this.states.has(each) && each.element.role !== "entry" && each.element.role !== "exit",
    );
    const reset = state.parent ? this.#programs.prologue(instance, setting) : [];
    if (reset.length > 0) state.entry.push(this.actions.effect(instance, reset, `reset ${state.name}`));
    state.entry.push(...this.#effects(entry));
    state.exit.push(...this.#effects(exit));
    const running = activities.flatMap((each) => this.#effects(each));
    state.entry.push(...running.filter(({ program }) => program.length > 0));
    state.activity = running.map(({ title }) => title).join(", ") || undefined;
    const waits = activities
      .flatMap((each) => allInside(reader, each))
      .some(({ element }) => element.kind === "accept" || element.kind === "loop");
    if (waits) state.endless = "its `do` waits or loops";
  }

  /** An action that only performs others is those, one after another. One that is empty and has no name is nothing. */
  #effects(action: Instance | undefined, payload?: Instance): Effect[] {
    if (!action) return [];
    const reader = this.#reader;
    const { name, kind, types, members } = action.element;
    const steps = stepsOf(reader, action);
    const isNameless = name === undefined && kind === "action" && types.length === 0;
    const isMarker =
      action.element.role === "entry" &&
      kind === "action" &&
      members.every((each) => each.kind === "metadata") &&
      reader.inheritance.lineageOf(action.element).size === 1 &&
      /^(init|initial|start|begin)$/i.test(name ?? "");
    if (isMarker || (isNameless && members.length === 0)) return [];
    const links = isNameless ? linksOf(reader, action) : [];
    const isChain =
      links.length < steps.length &&
      links.every(
        ({ source, target, instance }, index) =>
          source === steps[index] && target === steps[index + 1] && !instance.element.details.condition,
      );
    if (
      isNameless &&
      isChain &&
      members.length === steps.length + links.length &&
      steps.every(({ element }) => element.role === "perform")
    )
      return steps.flatMap((step) => this.#effects(step, payload));
    return [this.actions.effect(action, this.#programs.of(action, { part: this.part, payload }))];
  }

  /** The state for one end of a transition. An action or a control node is one that is passed through. */
  #vertex(end: Exclude<End, "start">, around: State, place: Place): State | undefined {
    if (end === "done") {
      const known = around.children.find(({ kind, instance }) => kind === "final" && !instance);
      return known ?? Object.assign(newState("done", place, around), { kind: "final" as const });
    }
    const known = this.states.get(end);
    const parent = end.owner && this.states.get(end.owner);
    if (known || !parent || !stepsOf(this.#reader, end.owner as Instance).includes(end)) return known;
    const state = newState(titleOf(end), end.element, parent, end);
    this.states.set(end, state);
    state.kind = KINDS[end.element.kind];
    if (end.element.kind === "accept") state.endless = "it waits";
    else if (!state.kind) state.entry.push(...this.#effects(end));
    return state;
  }

  #transition({ instance, source, target }: Link, around: State): void {
    const reader = this.#reader;
    const { element } = instance;
    const reads = new Set<Holder>();
    const trigger = readTrigger(reader, instance, { part: this.part, reads });
    const role = typeof source === "object" ? source.element.role : undefined;
    const isAtStart = source === undefined || source === "start" || role === "entry";
    const owner = (typeof source === "object" && role && this.states.get(source.owner as Instance)) || around;
    const to = target === "start" ? around : this.#vertex(target, around, element);
    // What follows no state inside leaves the one around it.
    const leavesOwner =
      role === "do" || role === "exit" || (isAtStart && (trigger !== undefined || (to && !isInside(to, owner))));
    const from = leavesOwner ? owner : isAtStart ? undefined : this.#vertex(source, around, element);
    if (!to || (!from && !isAtStart)) {
      const end = (to ? source : target) as Instance;
      reader.report.error(element, "wrong-kind", `${quote(nameOf(end))} is no state of this machine.`);
      return;
    }
    const setting = { part: this.part, payload: trigger?.payload, reads };
    const { condition } = element.details;
    const trees = [
      trigger?.condition ?? [],
      condition ? reader.data.condition(writtenIn(instance, condition), setting) : [],
    ].flat();
    const wait = trigger?.watches ? withRole(reader, instance, "trigger")?.element.details.wait?.syntax : undefined;
    const text = [wait ?? [], condition ?? []].flat().map(textOf).join(" and ");
    const guard = trees.length > 0 ? { tree: joined("and", trees), text } : undefined;
    const effects = this.#effects(withRole(reader, instance, "effect"), trigger?.payload);
    if (from || !owner.isParallel)
      this.transitions.push({ element, from, parent: owner, to, trigger, guard, reads, effects });
  }

  /** A transition without a trigger is tried when its source has done all that it does. */
  #checkEnding(transition: Transition): void {
    const { element, from, trigger, guard, reads } = transition;
    const { report } = this.#reader;
    if (!from || trigger || from.kind) return;
    const cause =
      from.endless ??
      (from.children.length > 0 && !canEnd(from) ? "no transition inside it leads to `done`" : undefined);
    if (cause) {
      report.warn(
        element,
        "opaque",
        `It cannot be told when ${quote(from.name)} ends, since ${cause}. This transition's trigger is opaque.`,
      );
      transition.trigger = { opaque: { name: `${from.name} ends`, cause } };
    }
    const isAlone = !this.transitions.some((other) => other !== transition && other.from === from && !other.trigger);
    if (!cause && guard && isAlone && [...reads].some(({ role }) => role === "external"))
      report.warn(
        element,
        "tried-once",
        `Without a trigger, this is tried only when ${quote(from.name)} is entered. To wait for the condition, write \`accept when\`.`,
      );
  }

  /** Whether the machine itself is one of the model's states. It is left out where it would only be a frame. */
  get hasOwnState(): boolean {
    const { top, transitions, part } = this;
    if (!top) return false;
    const isUsage = top.instance === part.instance && !part.instance.element.isDefinition;
    const isEnd = transitions.some(({ from, to }) => from === top || to === top);
    return isUsage || isEnd || Boolean(top.isParallel || top.activity) || top.entry.length + top.exit.length > 0;
  }

  /** To be called once the items are routed. Returns each state's path. */
  declare(): Map<State, string[]> {
    const { top, part } = this;
    this.actions.declareEffects();
    const paths = new Map<State, string[]>();
    const isPlainStart = (each: Transition): boolean =>
      !each.from && !each.guard && each.effects.length === 0 && each.to.parent === each.parent;
    const starts = this.transitions.filter(({ from }) => !from);
    const marked = new Set(
      starts.filter(
        (each) => isPlainStart(each) && starts.every((other) => other === each || other.parent !== each.parent),
      ),
    );
    const initial = new Set([...marked].map(({ to }) => to));
    const add = (states: readonly State[], outer: string[]): void => {
      const names = new UniqueNames();
      for (const state of states) {
        const { instance, kind, isParallel, entry, exit, activity } = state;
        // Two that the text names alike are an error of the model.
        const name = instance?.element.name !== undefined && kind === undefined ? state.name : names.take(state.name);
        paths.set(state, [...outer, name]);
        part.type.add("states", state.place, {
          name,
          doc: instance && docOf(this.#reader, instance),
          kind,
          initial: initial.has(state) || state === top || undefined,
          parent_state: outer.length > 0 ? outer : undefined,
          is_parallel: isParallel || undefined,
          is_machine: state === top || undefined,
          entry_actions: namesOf(entry),
          exit_actions: namesOf(exit),
          do_action: activity,
        });
        add(state.children, [...outer, name]);
      }
    };
    if (top) add(this.hasOwnState ? [top] : top.children, []);
    const guards = new Map<string, string>();
    const guardNames = new UniqueNames();
    const opaqueEvents = new Set<string>();
    for (const transition of this.transitions.filter((each) => !marked.has(each))) {
      const { element, from, parent, to, trigger = {}, guard, effects } = transition;
      const arrow: Partial<TypeDefinition["transitions"][number]> = { to: paths.get(to), effects: namesOf(effects) };
      const text = guard && printExpression(guard.tree);
      // A diagram then shows what the author wrote, and not why it cannot be read.
      if (guard && text && nodesOf(guard.tree).some(({ op }) => op === "opaque")) {
        if (!guards.has(text)) guards.set(text, guardNames.take(shortened(guard.text)));
        arrow.guard = guards.get(text);
        if (!part.type.entriesOf("guards").some(({ entry }) => entry.name === arrow.guard))
          part.type.add("guards", element, { name: arrow.guard, holds_when: text });
      } else arrow.if = text;
      if (!from) {
        part.type.add("initial_transitions", element, { ...arrow, parent_state: paths.get(parent) });
        continue;
      }
      const { accepts = [], opaque, after, watches } = trigger;
      if (opaque && !opaqueEvents.has(opaque.name))
        part.type.add("events", element, { name: opaque.name, opaque: shortened(opaque.cause) });
      if (opaque) opaqueEvents.add(opaque.name);
      const events = opaque
        ? [opaque.name]
        : [...new Set(accepts.flatMap((accept) => this.#reader.events.takenBy(part, accept)))];
      const on = events.length > 1 ? { events } : { event: events[0] };
      part.type.add("transitions", element, {
        from: paths.get(from),
        ...arrow,
        ...on,
        after,
        watches,
        else: is(element, "else") || undefined,
      });
    }
    return paths;
  }
}

function newState(name: string, place: Place, parent?: State, instance?: Instance): State {
  const state: State = { name, place, instance, parent, children: [], entry: [], exit: [] };
  parent?.children.push(state);
  return state;
}

function namesOf(effects: readonly Effect[]): string[][] | undefined {
  return effects.length > 0 ? effects.map(({ name }) => [name as string]) : undefined;
}

function isInside({ parent }: State, around: State): boolean {
  return parent !== undefined && (parent === around || isInside(parent, around));
}

function canEnd({ children, isParallel }: State): boolean {
  return isParallel ? children.every(canEnd) : children.some(({ kind }) => kind === "final");
}
