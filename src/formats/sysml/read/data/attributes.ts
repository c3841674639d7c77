import { closure, groupBy } from "../../../../model/collections.ts";
import { type Instance, nameOf, type Written, withOwners, writtenIn } from "../instance.ts";
import { lineageOf, type Model, partOf } from "../model.ts";
import { type Element, is, type Place } from "../syntax/element.ts";
import { isData } from "./shapes.ts";

export type Given = Written & { isBound: boolean };

const LONGEST_CHAIN = 100;

/** Where each attribute has its value from: a declaration, another attribute, or statements. */
export class Attributes {
  readonly #model: Model;
  /** What a `bind` or a `flow` gives each attribute its value from. */
  readonly #sources = new Map<Instance, Instance>();
  readonly #flows: { from: Instance; to: Instance }[] = [];
  readonly #bindings: { from: Instance; to: Instance }[] = [];
  readonly #contested = new Set<Instance>();
  readonly #assigned = new Set<Instance>();
  /** Those that an action assigns which no machine runs, each with that statement. */
  readonly #assignedAside = new Map<Instance, Place>();

  constructor(model: Model) {
    this.#model = model;
  }

  noteAssignment(statement: Instance, isRun: boolean): void {
    for (const target of this.setBy(statement)) {
      if (isRun) this.#assigned.add(target);
      else this.#assignedAside.set(target, statement.element);
    }
  }

  /** Nothing unless the step is an assignment. */
  setBy(step: Instance): Instance[] {
    const element = lineageOf(this.#model, step).find(({ kind }) => kind === "assign");
    const targets = element?.details.to && this.#model.instances.locate(writtenIn(step, element.details.to, element));
    return targets?.map((target) => this.targetOf(target)) ?? [];
  }

  /** A state whose definition is missing may set its outputs at any time. */
  noteOutputs(state: Instance): void {
    const model = this.#model;
    if (state.element.kind !== "state" || !lineageOf(model, state).some(({ kind }) => kind === "unknown")) return;
    const outputs = model.instances.children(state, ({ direction }) => direction === "out" || direction === "inout");
    for (const output of outputs) this.#assignedAside.set(this.targetOf(output), output.element);
  }

  /** If it is directed, the value goes from the first to the second. */
  connect(from: Instance, to: Instance, isDirected: boolean): void {
    (isDirected ? this.#flows : this.#bindings).push({ from, to });
  }

  /** Those that are bound are one: the one which says most, or else the outer one. */
  #unite(one: Instance, other: Instance): void {
    const [a, b] = [this.sourceOf(one), this.sourceOf(other)];
    const lead = this.#rankOf(a) - this.#rankOf(b) || withOwners(b).length - withOwners(a).length;
    const [source, target] = lead > 0 ? [a, b] : [b, a];
    if (a !== b) this.#sources.set(target, source);
  }

  /** A formula comes before a first value, that before an assignment, and all before a mere input. */
  #rankOf(instance: Instance): number {
    const given = this.givenTo(instance);
    const signs = [
      given?.isBound,
      given && this.isAssigned(instance),
      given && instance.element.direction !== "in",
      this.isAssigned(instance),
      given,
      instance.element.direction !== "in",
    ];
    return signs.reduce((rank: number, sign) => 2 * rank + Number(Boolean(sign)), 0);
  }

  /** Once all are connected. What is bound to an assigned attribute is assigned too, and a flow brings its source's value. */
  settle(): void {
    for (const { from, to } of this.#bindings) this.#unite(from, to);
    // The loop also comes to those that it adds.
    for (const each of this.#assigned) {
      const source = this.sourceOf(each);
      const bound = this.#variableBehind(source);
      if (bound && this.sourceOf(bound) !== source) this.#sources.set(source, bound);
      this.#assigned.add(this.sourceOf(source));
    }
    for (const [each, place] of [...this.#assignedAside]) this.#assignedAside.set(this.sourceOf(each), place);
    for (const [target, flows] of groupBy(this.#flows, ({ to }) => this.sourceOf(to))) {
      const [source, another] = new Set(flows.map(({ from }) => this.sourceOf(from)).filter((end) => end !== target));
      if (source && (another || this.isAssigned(target))) this.#contested.add(target);
      else if (source) this.#sources.set(target, source);
    }
  }

  /**
   * The variable that an assigned attribute is bound to by its declaration. Engineers also write `=` for a first value,
   * so a constant does not count, nor an attribute of the same part, nor what an action is given to work on.
   */
  #variableBehind(instance: Instance): Instance | undefined {
    const model = this.#model;
    const target = this.targetOf(instance);
    if (target !== instance) return target;
    const owner = withOwners(instance).find(({ element }) => !isData(element) && element.kind !== "port");
    const bound = owner && model.parts.has(owner) ? this.#boundTo(instance) : undefined;
    if (!bound || partOf(model, bound) === partOf(model, instance)) return undefined;
    const [last = bound] = [...closure([bound], (each) => [this.#boundTo(each) ?? each])].slice(-1);
    const given = this.givenTo(last);
    const isFixed = given ? given.isBound || given.of?.value?.isDefault : is(last.element, "constant");
    return isFixed && !this.isAssigned(last) ? undefined : bound;
  }

  /** The attribute that its `=` names. */
  #boundTo(instance: Instance): Instance | undefined {
    const given = this.givenTo(instance);
    const [bound] = (given?.isBound && this.#model.instances.locate(given)) || [];
    return bound && isData(bound.element) ? bound : undefined;
  }

  /** Whether a flow gives it values, and so does another flow or an assignment. */
  isContested(instance: Instance): boolean {
    return this.#contested.size > 0 && withOwners(instance).some((each) => this.#contested.has(each));
  }

  /** The attribute that really holds the value of this one. */
  sourceOf(instance: Instance): Instance {
    let source = instance;
    for (let count = 0; count < LONGEST_CHAIN; count++) {
      const next = this.#connectedTo(source) ?? this.#performedAs(source);
      if (!next || next === source) break;
      source = next;
    }
    return source;
  }

  /** What an assignment to it sets. One that is bound to another attribute stands for that. */
  targetOf(instance: Instance): Instance {
    let target = instance;
    for (let count = 0; count < LONGEST_CHAIN; count++) {
      const isOutput = target.element.direction !== undefined && target.element.direction !== "in";
      const next = isOutput && this.givenTo(target)?.isBound ? this.#boundTo(target) : this.#performedAs(target);
      if (!next || next === target || !isData(next.element)) break;
      target = next;
    }
    return target;
  }

  get hasAssignments(): boolean {
    return this.#assigned.size + this.#assignedAside.size > 0;
  }

  isAssigned(instance: Instance): boolean {
    return this.#assigned.size > 0 && withOwners(instance).some((each) => this.#assigned.has(each));
  }

  assignedAside(instance: Instance): Place | undefined {
    if (this.#assignedAside.size === 0) return undefined;
    return withOwners(instance)
      .map((each) => this.#assignedAside.get(each))
      .find(Boolean);
  }

  /** Its declared value. A field has it from the `new` that gives its structure one, or has what stands in its place. */
  givenTo(instance: Instance): Given | undefined {
    const { instances, inheritance } = this.#model;
    const { owner, element } = instance;
    const whole = owner && isData(owner.element) && !this.#model.parts.has(owner) ? this.givenTo(owner) : undefined;
    if (!owner || !whole) return instances.valueOf(instance);
    const { syntax } = whole;
    if (syntax.op !== "call") return whole;
    const index = inheritance.featuresOf(owner.element).filter(isData).indexOf(element);
    const argument = syntax.given.find(({ name }, place) =>
      name === undefined ? place === index : name === element.name,
    );
    return argument ? { ...whole, syntax: argument.value } : instances.valueOf(instance);
  }

  /** A structure that is connected has each of its fields connected. */
  #connectedTo(instance: Instance): Instance | undefined {
    if (this.#sources.size === 0) return undefined;
    const { owner } = instance;
    const direct = this.#sources.get(instance);
    const whole = !direct && owner && isData(owner.element) && this.#connectedTo(owner);
    if (!whole) return direct;
    const isNamesake = ({ name }: Element): boolean => name === nameOf(instance);
    return this.#model.instances.children(whole, isNamesake)[0];
  }

  /** The attributes of `perform a` are those of `a`, unless it gives them values of its own. */
  #performedAs({ owner, element }: Instance): Instance | undefined {
    const { instances, inheritance } = this.#model;
    const action = owner?.element.kind === "action" && !element.value && instances.performed(owner);
    if (!action) return undefined;
    const lineage = inheritance.lineageOf(action.element);
    const feature = inheritance.redefinitionsOf(element).find((each) => lineage.includes(each.owner as Element));
    return feature && instances.child(action, feature);
  }
}
