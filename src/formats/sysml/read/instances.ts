import { type Limits, limitMessage } from "../../../model/limits.ts";
import { beside, type Instance, newInstance, type Written, withOwners } from "./instance.ts";
import type { Names, Purpose } from "./names/names.ts";
import { Refusal, type Report } from "./report.ts";
import { type Element, is, isPackage, type Reference, type SourceFile } from "./syntax/element.ts";

/** Whether the last name of a reference means this instance itself, and not what that stands for. */
type StaysAt = (instance: Instance) => boolean;

const MAY_REFER = new Set(["ref", "part", "port", "item", "attribute"]);
const MAY_PERFORM = new Set(["action", "state", "constraint", "assign", "send"]);
const LONGEST_CHAIN = 100;

/** Makes instances as they are needed. The model needs just those, so only their wrong names are reported. */
export class Instances {
  readonly usedFiles = new Set<SourceFile>();
  /** The names that were needed, and not found. */
  readonly missing = new Set<string>();
  /** While what no behavior needs is read, only a plain slip is reported. */
  #isBrowsing = false;
  readonly #names: Names;
  readonly #report: Report;
  readonly #tops = new Map<Element, Instance>();
  readonly #referents = new Map<Instance, Instance[]>();
  readonly #limits: Limits;
  #count = 0;
  #following = 0;

  constructor(names: Names, report: Report, limits: Limits) {
    this.#limits = limits;
    this.#names = names;
    this.#report = report;
  }

  /** The one instance of a definition, or of a usage in a package. */
  top(element: Element): Instance {
    const instance = this.#tops.get(element) ?? newInstance(this.use(element));
    this.#tops.set(element, instance);
    return instance;
  }

  browse<Result>(read: () => Result): Result {
    const was = this.#isBrowsing;
    this.#isBrowsing = true;
    const result = read();
    this.#isBrowsing = was;
    return result;
  }

  use(element: Element): Element {
    if (element.isUsed) return element;
    for (const each of this.#names.inheritance.lineageOf(element)) {
      if (this.#isBrowsing && each.kind === "unknown" && !this.#names.problems.get(each)?.isSlip) continue;
      if (!this.#isBrowsing) each.isUsed = true;
      if (each.kind !== "library") this.usedFiles.add(each.file);
      const problem = each.kind === "unknown" && this.#names.problems.get(each);
      for (const missing of problem ? [problem, ...problem.causes] : []) {
        this.#report.add(missing);
        this.missing.add(missing.name);
      }
    }
    return element;
  }

  /** Gives a feature of the owner this many instances, in place of one. */
  multiply(owner: Instance, feature: Element, count: number): Instance[] {
    const all = Array.from({ length: count }, (_, index) => newInstance(feature, owner, index + 1));
    owner.children ??= new Map();
    owner.children.set(this.use(feature), all);
    return all;
  }

  all(owner: Instance, declared: Element): Instance[] {
    return this.#of(owner, this.#names.inheritance.standInFor(declared, owner.element));
  }

  #of(owner: Instance, feature: Element): Instance[] {
    owner.children ??= new Map();
    const known = owner.children.get(feature);
    if (known) return known;
    if (++this.#count > this.#limits.records)
      throw new Refusal(
        feature,
        "limit-exceeded",
        limitMessage(this.#limits, "records", "The model has too many elements"),
      );
    const instance = newInstance(this.use(feature), owner);
    const all = [instance];
    owner.children.set(feature, all);
    if (feature.references && MAY_PERFORM.has(feature.kind)) this.#dispatch(instance);
    return all;
  }

  /** `perform a` does what `a` is in this instance, which may redefine it or give it a value. */
  #dispatch(instance: Instance): void {
    const { inheritance } = this.#names;
    const target = this.performed(instance)?.element;
    if (target && MAY_PERFORM.has(target.kind) && !inheritance.lineageOf(instance.element).includes(target))
      instance.element = inheritance.redirect(instance.element, target);
  }

  child(owner: Instance, feature: Element): Instance {
    return this.all(owner, feature)[0] ?? newInstance(feature, owner);
  }

  children(owner: Instance, isWanted: (feature: Element) => boolean): Instance[] {
    const found: Instance[] = [];
    for (const feature of this.#names.inheritance.featuresOf(owner.element))
      if (isWanted(feature)) for (const each of this.#of(owner, feature)) found.push(each);
    return found;
  }

  /** The value that its feature has, or one that this redefines. */
  valueOf(instance: Instance): (Written & { isBound: boolean }) | undefined {
    const of = this.#names.inheritance.redefinitionsOf(instance.element).find(({ value }) => value);
    if (!of?.value) return undefined;
    const { syntax, isBound } = of.value;
    return { syntax, scope: of.owner ?? of, instance: instance.owner ?? instance, of, isBound };
  }

  /** What a name, a chain or an index leads to, past each feature that only stands for another. */
  locate(written: Written, purpose: Purpose = {}, staysAt?: StaysAt): Instance[] | undefined {
    const { syntax, scope, instance, of } = written;
    if (syntax.op === "index") {
      const { index } = syntax;
      const all = this.locate(beside(written, syntax.of), purpose, staysAt);
      const chosen = all?.filter((each) => index.op === "literal" && each.index === index.value);
      return chosen?.length ? chosen : undefined;
    }
    if (syntax.op === "member") {
      const outer = this.locate(beside(written, syntax.of));
      return outer && this.#along(outer, syntax.member, 0, purpose, staysAt);
    }
    if (syntax.op !== "reference") return undefined;
    const chained = syntax.steps.findIndex(({ isChained }) => isChained);
    const steps = chained < 0 ? syntax.steps : syntax.steps.slice(0, chained);
    const own = of && steps.length === 1 ? this.#names.inheritance.redefinitionsOf(of) : undefined;
    const { fits, use, isOptional } = purpose;
    const skips = own ? (element: Element) => own.includes(element) : purpose.skips;
    const [head] = this.#names.follow(
      syntax,
      steps,
      scope,
      chained < 0 ? (own ? { skips, fits, use, isOptional } : purpose) : { skips },
    );
    const first = this.#instancesOf(head as Element, instance, steps[0]?.name).flatMap((each) =>
      chained < 0 && staysAt?.(each) ? each : this.referentsOf(each),
    );
    return this.#along(first, syntax, steps.length, purpose, staysAt);
  }

  #along(first: Instance[], { steps, file }: Reference, from: number, purpose: Purpose, staysAt?: StaysAt): Instance[] {
    let found = first;
    for (const step of steps.slice(from)) {
      found = found.flatMap((owner) => {
        const [member] = this.#names.inside(owner.element, step.name);
        if (!member) return this.top(this.#names.notInside(owner.element, { ...step, file }, purpose));
        // What a transition accepts is known in the transition, and belongs to its trigger.
        const holder =
          member.role === "payload" && member.owner?.role === "trigger" ? this.child(owner, member.owner) : owner;
        return this.all(owner.element === member.owner ? owner : holder, member).flatMap((each) =>
          step === steps.at(-1) && staysAt?.(each) ? each : this.referentsOf(each),
        );
      });
    }
    return found;
  }

  #instancesOf(element: Element, from: Instance, name?: string): Instance[] {
    const { inheritance } = this.#names;
    const { owner } = element;
    if (element.kind === "library" && name === "self") return [from];
    if (element.kind === "library" && name === "this")
      return [[...this.#around(from)].find((each) => each.element.kind === "part") ?? from];
    if (element.isDefinition && element.kind === "enum") return [this.top(element)];
    const isFeature = owner && !isPackage(owner) && !element.isDefinition;
    for (const around of this.#around(from)) {
      const lineage = inheritance.lineageOf(around.element);
      if (isFeature && lineage.includes(owner)) return this.all(around, element);
      if (!isFeature && !element.isDefinition && lineage.includes(element)) return [around];
    }
    return isFeature ? this.#instancesOf(owner, from).flatMap((each) => this.all(each, element)) : [this.top(element)];
  }

  /** From the inside out. What `perform a.b` performs has its names from `a`. */
  *#around(from: Instance, depth = 0): Generator<Instance> {
    for (let instance: Instance | undefined = from; instance; instance = instance.owner) {
      yield instance;
      const isFar = depth < LONGEST_CHAIN && instance.element.references !== undefined;
      const owner = isFar && this.performed(instance)?.owner;
      if (owner && (instance.element.references?.steps[1] || !withOwners(instance).includes(owner)))
        yield* this.#around(owner, depth + 1);
    }
  }

  /** What a `perform`, an `exhibit` or the like refers to. */
  performed({ element, owner }: Instance): Instance | undefined {
    const { references: syntax } = element;
    if (!syntax || !owner) return undefined;
    const skips = (other: Element): boolean =>
      (other.at === element.at && other.file === element.file) ||
      this.#names.inheritance.saysItRedefines(element, other) ||
      (other.borrowsName === true && other.owner === element.owner);
    const [named] =
      this.locate({ syntax, scope: element.owner as Element, instance: owner }, { skips, isOptional: true }) ?? [];
    // A parameter, such as `in action onGo = react`, stands for its value.
    const given = named?.element.kind === "action" && this.valueOf(named);
    const [value] = (given && this.#following < LONGEST_CHAIN && this.#follow(given)) || [];
    return value && MAY_PERFORM.has(value.element.kind) ? value : named;
  }

  /** The instances that this one is only another name for, or else itself. Data is left to the code that reads it. */
  referentsOf(instance: Instance): Instance[] {
    let referents = this.#referents.get(instance);
    if (referents) return referents;
    const { element } = instance;
    if (!MAY_REFER.has(element.kind) || element.role === "payload") return [instance];
    this.#referents.set(instance, [instance]);
    const isRef = element.kind === "ref" || is(element, "ref");
    const syntax = element.references ?? (isRef ? element.subsets[0] : undefined);
    const named = syntax && {
      syntax,
      scope: element.owner ?? element,
      instance: instance.owner ?? instance,
      of: element,
    };
    const given = this.valueOf(instance);
    // What starts with another's value is a copy of that.
    const isCopy =
      given &&
      !given.isBound &&
      !element.direction &&
      (element.kind === "attribute" || (!isRef && element.kind === "item"));
    const written = isCopy ? undefined : (given ?? named);
    const found = written && this.#following < LONGEST_CHAIN ? this.#follow(written) : undefined;
    referents =
      found?.length && found.every((each) => this.isWhole(each) && each.element.role !== "variant")
        ? found
        : [instance];
    this.#referents.set(instance, referents);
    return referents;
  }

  #follow(written: Written): Instance[] | undefined {
    this.#following++;
    const found = this.locate(written, { isOptional: true, use: "data" });
    this.#following--;
    return found;
  }

  /** From now on the one stands for the other. */
  bind(alias: Instance, ...referents: Instance[]): void {
    if (referents.length > 0) this.#referents.set(alias, referents);
  }

  /** Whether it is an object, a structure or an accepted item, whose features another name for it has too. */
  isWhole(instance: Instance): boolean {
    const { element } = instance;
    if (element.isDefinition || element.kind === "enum") return this.isObject(instance);
    const isField = ({ kind, owner }: Element): boolean =>
      (kind === "attribute" || kind === "ref") && owner?.kind !== "enum";
    return (
      element.role === "payload" ||
      this.isObject(instance) ||
      (element.kind !== "calc" &&
        element.kind !== "constraint" &&
        this.#names.inheritance.featuresOf(element).some(isField))
    );
  }

  /** Whether it is a part, a port, a machine or an item, and no mere value. */
  isObject({ element }: Instance): boolean {
    const lineage = this.#names.inheritance.lineageOf(element);
    return lineage.some(({ kind }) => kind === "part" || kind === "port" || kind === "state" || kind === "item");
  }
}
