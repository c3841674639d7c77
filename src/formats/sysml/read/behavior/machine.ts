import type { StateKind } from "../../../../model/bundle.ts";
import { joined, type Name, type Statement } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { limitMessage } from "../../../../model/limits.ts";
import type { Holder } from "../data/holders.ts";
import { type Instance, nameOf, writtenIn } from "../instance.ts";
import { valueIn } from "../metadata.ts";
import type { Part } from "../model.ts";
import { Refusal } from "../report.ts";
import { type Element, is, type Place, textOf } from "../syntax/element.ts";
import { Actions, type Effect } from "./actions.ts";
import { FlowStates, hasInside, NODE_KINDS } from "./flow-states.ts";
import type { Programs } from "./programs.ts";
import { canEnd, newState, type State, type Transition } from "./states.ts";
import { allInside, type End, isRecursive, type Link, linksOf, stepsOf, titleOf, withRole } from "./steps.ts";
import { type Reader, readTrigger } from "./triggers.ts";

const MARKED_KINDS = ["Final", "Choice", "Fork", "Join", "History"] as const;

/** The states that a part exhibits, and the actions that it performs if they send or assign. */
export function machinesOf(reader: Reader, { instance }: Part): Instance[] {
  if (instance.element.kind !== "part" && instance.element.kind !== "item" && instance.element.kind !== "ref")
    return instance.element.kind === "state" ? [instance] : [];
  const own = stepsOf(reader, instance);
  const inside = own.flatMap((each) => allInside(reader, each));
  // What another performs or exhibits does not also run by itself.
  const referred = new Set(inside.map((each) => reader.instances.performed(each)));
  function runsByItself(step: Instance): boolean {
    const { kind, role } = step.element;
    const starts = (): boolean => role === "perform" || hasInside(reader, step, "accept");
    return kind === "state" || (starts() && hasInside(reader, step, "send", "assign"));
  }
  return own.filter((each) => {
    const other = reader.instances.performed(each);
    const isOfOtherPart = other?.owner && other.owner !== instance && reader.parts.has(other.owner);
    return !referred.has(each) && !(isOfOtherPart && runsByItself(other)) && runsByItself(each);
  });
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
  readonly #flows: FlowStates;

  constructor(reader: Reader, programs: Programs, part: Part) {
    this.#reader = reader;
    this.#programs = programs;
    this.part = part;
    this.actions = new Actions(reader, part, reader.sends);
    this.#flows = new FlowStates(reader, part, (action) => this.#effects(action));
    const machines = machinesOf(reader, part).filter(
      (each) => each.element.kind !== "state" || stepsOf(reader, each).length > 0,
    );
    const around =
      machines.length > 1 ? Object.assign(newState(part.name, part.instance.element), { isParallel: true }) : undefined;
    const tops = machines.map((each) =>
      each.element.kind === "state"
        ? this.#state(each, around, 1)
        : this.#flow(each, newState(titleOf(each), each.element, around, each)),
    );
    this.top = around ?? tops[0];
    for (const [instance, state] of [...this.states]) this.#fill(instance, state);
    for (const transition of this.transitions) this.#checkEnding(transition);
    for (const transition of this.#flows.transitions) this.transitions.push(transition);
    for (const transition of this.transitions) this.#keepPayload(transition);
  }

  #flow(action: Instance, state: State): State {
    this.actions.runAsStates(action);
    this.#flows.fill(action, state);
    return state;
  }

  #keepPayload({ trigger: { payload } = {}, effects }: Transition): void {
    const { kept, holders } = this.#reader.data;
    const program = (payload && kept.get(payload))?.map(({ home, instance }): Statement => {
      const target: Name = { op: "name", names: home?.name.split(".") ?? [] };
      return { op: "assign", target, value: holders.fieldTerm(payload as Instance, instance).tree };
    });
    if (payload && program) effects.unshift(this.actions.effect(payload, program, `keep ${nameOf(payload)}`));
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
    state.isParallel = reader.inheritance.lineageOf(element).some((each) => is(each, "parallel"));
    const marked = MARKED_KINDS.find((name) => reader.annotations.has(element, name));
    state.kind = marked?.toLowerCase() as StateKind | undefined;
    state.isDeep = (marked && valueIn(reader.annotations.on(element, "History")[0], "deep") === true) || undefined;
    this.states.set(instance, state);
    for (const step of stepsOf(reader, instance))
      if (step.element.kind === "state") this.#state(step, state, depth + 1);
    return state;
  }

  #fill(instance: Instance, state: State): void {
    const reader = this.#reader;
    const setting = { part: this.part, isRun: true } as const;
    // The rest of a transition with a wrong name at one end may have more.
    const check = (broken: Instance): void => {
      const { condition } = broken.element.details;
      const payload = readTrigger(reader, broken, setting)?.payload;
      if (condition) reader.data.condition(writtenIn(broken, condition), { ...setting, payload });
    };
    for (const link of withLatestStart(reader, instance, linksOf(reader, instance, check)))
      this.#transition(link, state);
    const [entry, exit] = (["entry", "exit"] as const).map((role) => withRole(reader, instance, role));
    // An action that no transition leads to runs while the state is active, as its `do` does.
    const activities = stepsOf(reader, instance).filter(
      (each) => !this.states.has(each) && each.element.role !== "entry" && each.element.role !== "exit",
    );
    const reset = state.parent ? this.#programs.prologue(instance, setting) : [];
    if (reset.length > 0) state.entry.push(this.actions.effect(instance, reset, `reset ${state.name}`));
    state.entry.push(...this.#effects(entry));
    state.exit.push(...this.#effects(exit));
    const [activity, another] = activities;
    if (activity && !another && state.children.length === 0 && hasInside(reader, activity, "accept")) {
      this.#flow(activity, state).activity = titleOf(activity);
      return;
    }
    const running = activities.flatMap((each) => this.#effects(each));
    state.entry.push(...running.filter(({ program }) => program.length > 0));
    state.activity = running.map(({ title }) => title).join(", ") || undefined;
    if (activities.some((each) => hasInside(reader, each, "accept", "loop"))) state.endless = "its `do` waits or loops";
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
      reader.inheritance.lineageOf(action.element).length === 1 &&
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
    return [this.actions.effect(action, this.#programs.of(action, { part: this.part, payload, isRun: true }))];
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
    state.kind = NODE_KINDS[end.element.kind];
    if (end.element.kind === "accept") state.endless = "it waits";
    else if (!state.kind) state.entry.push(...this.#effects(end));
    return state;
  }

  #transition({ instance, source, target }: Link, around: State): void {
    const reader = this.#reader;
    const { element } = instance;
    // That is how plain SysML says what the metadata does.
    if (target === "done" && typeof source === "object" && this.states.get(source)?.kind === "final") return;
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
    const setting = {
      part: this.part,
      payload: trigger?.payload,
      reads,
      isRun: true,
    } as const;
    const { condition } = element.details;
    const trees = [
      trigger?.condition ?? [],
      condition ? reader.data.condition(writtenIn(instance, condition), setting) : [],
    ].flat();
    const wait = trigger?.watches ? withRole(reader, instance, "trigger")?.element.details.wait?.syntax : undefined;
    const text = [wait ?? [], condition ?? []].flat().map(textOf).join(" and ");
    const guard = trees.length > 0 ? { tree: joined("and", trees), text } : undefined;
    const effects = this.#effects(withRole(reader, instance, "effect"), trigger?.payload);
    const isInternal = reader.annotations.has(element, "Internal");
    if (from || !owner.isParallel)
      this.transitions.push({ element, from, parent: owner, to, trigger, guard, reads, effects, isInternal });
  }

  /** A transition without a trigger is tried when its source has done all that it does. */
  #checkEnding(transition: Transition): void {
    const { element, from, trigger, guard, reads = [] } = transition;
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
      transition.trigger = { event: { name: `${from.name} ends`, opaque: cause } };
    }
    const isAlone = (): boolean =>
      !this.transitions.some((other) => other !== transition && other.from === from && !other.trigger);
    if (!cause && guard && [...reads].some(({ role }) => role === "external") && isAlone())
      report.warn(
        element,
        "tried-once",
        `Without a trigger, this is tried only when ${quote(from.name)} is entered. To wait for the condition, write \`accept when\`.`,
      );
  }
}

/** A state that says where it starts no longer starts where the one that it specializes does. */
function withLatestStart({ inheritance }: Reader, { element }: Instance, links: readonly Link[]): Link[] {
  const isStart = ({ source = "start", instance }: Link): boolean =>
    (source === "start" || (source !== "done" && source.element.role === "entry")) &&
    !instance.element.members.some(({ role }) => role === "trigger");
  const certain = links.filter((link) => isStart(link) && !link.instance.element.details.condition);
  const owners = new Set(certain.map(({ instance }) => instance.element.owner));
  const lineage = inheritance.lineageOf(element);
  const latest = lineage.findIndex((each) => owners.has(each));
  const replaced = new Set<Element | undefined>(latest < 0 ? [] : lineage.slice(latest + 1));
  return links.filter((link) => !(isStart(link) && replaced.has(link.instance.element.owner)));
}

function isInside({ parent }: State, around: State): boolean {
  return parent !== undefined && (parent === around || isInside(parent, around));
}
