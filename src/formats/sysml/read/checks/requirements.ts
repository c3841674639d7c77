import { printExpression } from "../../../../model/code/print.ts";
import { joinPaths } from "../../../../model/requirement-index.ts";
import type { Reader } from "../behavior/triggers.ts";
import type { Choice } from "../choose-root.ts";
import { constantOf } from "../data/terms.ts";
import { type Instance, nameOf, newInstance, withOwners } from "../instance.ts";
import { docOf, lineageOf, type Part, partOf, pathDown, UniqueNames } from "../model.ts";
import { type Element, is, textOf } from "../syntax/element.ts";
import { causeOf, isChanging, opposite, type Rules, valuesOf } from "./rules.ts";

/** A requirement as our model names it: by a dotted path from the root. */
interface Placed {
  path: string;
  owner: Part;
  instance: Instance;
  isSatisfied?: boolean;
}

const isRequirement = ({ kind, role, isDefinition }: Element): boolean =>
  kind === "requirement" && role !== "satisfy" && !isDefinition;

/** Declares the requirements, allocates each to what satisfies it, and judges its constraints or makes rules of them. */
export class Requirements {
  readonly #reader: Reader;
  readonly #rules: Rules;
  readonly #root: Part;
  readonly #placed = new Map<Instance, Placed>();
  readonly #names = new Map<Part, UniqueNames>();

  constructor(reader: Reader, rules: Rules, root: Part) {
    this.#reader = reader;
    this.#rules = rules;
    this.#root = root;
  }

  read({ packages, isNarrow }: Choice): void {
    const { instances, parts } = this.#reader;
    const members = packages.flatMap((each) => each.members);
    const isSatisfy = ({ role }: Element): boolean => role === "satisfy";
    if (!isNarrow)
      for (const element of members.filter(isRequirement)) this.#declare(instances.top(element), this.#root);
    for (const part of parts.values())
      for (const each of instances.children(part.instance, isRequirement)) this.#declare(each, part);
    for (const part of parts.values())
      for (const each of instances.children(part.instance, isSatisfy)) this.#satisfy(each);
    for (const element of members.filter(isSatisfy)) this.#satisfy(newInstance(element));
    for (const placed of [...this.#placed.values()]) {
      const isInside = placed.instance.owner && this.#placed.has(placed.instance.owner);
      if (!isInside) this.#judgeUnsatisfied(placed);
    }
  }

  #declare(instance: Instance, owner: Part, outer = ""): Placed {
    const known = this.#placed.get(instance);
    if (known) return known;
    const reader = this.#reader;
    const { element } = instance;
    const names = this.#names.get(owner) ?? new UniqueNames();
    this.#names.set(owner, names);
    // In our model a dot stands between a requirement and one inside it.
    const name = names.take(joinPaths(outer, nameOf(instance).replaceAll(".", "_")));
    const label = lineageOf(reader, instance).find(({ shortName }) => shortName)?.shortName;
    owner.type.add("requirements", element, { name, label, doc: docOf(reader, instance) });
    const placed = { path: joinPaths(...(pathDown(this.#root, owner) ?? []), name), owner, instance };
    this.#placed.set(instance, placed);
    for (const inner of this.#inside(instance)) this.#declare(inner, owner, name);
    return placed;
  }

  /** `require r` makes another requirement a part of this one. */
  #inside(instance: Instance): Instance[] {
    const around = new Set(withOwners(instance).map(({ element }) => element));
    const isRequired = (element: Element): boolean =>
      element.role === "require" && lineageOf(this.#reader, { element }).some(({ kind }) => kind === "requirement");
    return this.#reader.instances.children(
      instance,
      (each) => (isRequirement(each) || isRequired(each)) && !around.has(each),
    );
  }

  #satisfy(statement: Instance): void {
    const reader = this.#reader;
    const { instances } = reader;
    const { element, owner } = statement;
    const locate = (syntax: Element["details"]["to"]): Instance[] | undefined =>
      syntax &&
      instances.locate(
        { syntax, scope: element.owner as Element, instance: owner ?? newInstance(element.owner as Element) },
        { isOptional: true, skips: (other) => other.role === "satisfy" && other.borrowsName === true },
      );
    const subjects = (locate(element.details.to) ?? [owner ?? []].flat()).filter((each) => partOf(reader, each));
    const [named = statement] = subjects.length > 0 ? (locate(element.references) ?? []) : [];
    if (subjects.length === 0 || named.element.kind === "unknown") return;
    if (is(element, "not")) {
      reader.report.warn(element, "unchecked-constraint", "That a requirement is not satisfied is not checked.");
      return;
    }
    const outermost = withOwners(named).findLast((each) => each.element.kind === "requirement") ?? named;
    this.#declare(outermost, partOf(reader, outermost) ?? this.#root);
    const placed = this.#placed.get(named);
    for (const subject of placed ? subjects : []) {
      const part = partOf(reader, subject) as Part;
      const to = pathDown(this.#root, part)?.join(".") || undefined;
      this.#root.type.add("allocations", element, { requirement: placed?.path, to });
      this.#judge(newInstance(element, named.owner ?? owner), placed as Placed, { subject, part, to });
    }
  }

  #judgeUnsatisfied(placed: Placed): void {
    const { instance, owner } = placed;
    if (!placed.isSatisfied) this.#judge(instance, placed, { part: owner }, true);
  }

  /** `instance` is the requirement as one subject is to satisfy it. */
  #judge(
    instance: Instance,
    placed: Placed,
    given: { subject?: Instance; part: Part; to?: string },
    isLeftOver = false,
  ): void {
    const reader = this.#reader;
    const { instances } = reader;
    if (isLeftOver && placed.isSatisfied) return;
    placed.isSatisfied = true;
    const [own] = instances.children(instance, ({ role }) => role === "subject");
    if (own && given.subject && !instances.valueOf(own)) instances.bind(own, given.subject);
    const [subject = given.subject] = own ? instances.referentsOf(own) : [];
    const part = (subject && reader.parts.get(subject)) ?? given.part;
    const isOpen = own !== undefined && subject === own && !instances.valueOf(own);
    if (!isOpen) this.#rules.addStated(part, instance.element, placed.path);
    else if (reader.annotations.has(instance.element, "Rule"))
      reader.report.warn(
        instance.element,
        "unchecked-constraint",
        "Nothing satisfies this requirement, so its rules are not checked.",
      );

    const inner = this.#inside(instance);
    const assumed = instances.children(instance, ({ role }) => role === "assume");
    const names = new UniqueNames();
    for (const constraint of instances.children(instance, ({ role }) => role === "require" || role === "assert"))
      if (!inner.includes(constraint))
        this.#judgeConstraint(constraint, assumed, names.take(this.#rules.titleOf(constraint)), placed, given.to);
    for (const each of inner) {
      const twin = this.#placed.get(
        instances.child(placed.instance, reader.inheritance.redefinitionsOf(each.element).at(-1) as Element),
      );
      if (twin) this.#judge(each, twin, { ...given, subject: isOpen ? undefined : subject, part }, isLeftOver);
    }
  }

  #judgeConstraint(
    constraint: Instance,
    assumed: Instance[],
    name: string,
    { path }: Placed,
    to: string | undefined,
  ): void {
    const rules = this.#rules;
    const root = this.#root;
    const { element } = constraint;
    const formula = rules.formulaOf(constraint);
    // One that is only a sentence says nothing that could be judged.
    if (!formula) return;
    const stated = assumed.filter((each) => rules.formulaOf(each));
    const claim = rules.claimOf(constraint, { folds: "constants" }, stated);
    if ([...claim.reads].some(isChanging)) {
      const { term, cause } = rules.claimOf(constraint, { part: root }, stated);
      if (cause) this.#reader.report.warn(element, "opaque", `The constraint is opaque: ${cause}.`);
      const never = printExpression(opposite(term.tree));
      rules.add(root, element, {
        name: element.name === undefined ? path : `${path}.${name}`,
        never,
        verifies: [path],
      });
      return;
    }
    const own =
      constantOf(claim.term) ??
      (constantOf(rules.claimOf(constraint, { folds: "constants" }).term) === true || undefined);
    root.type.add("constraints", element, {
      requirement: path,
      name,
      to,
      condition: textOf(formula),
      verdict: own === undefined ? "unknown" : own ? "passed" : "failed",
      values: valuesOf(claim, root),
      reason: own === undefined ? `It is not checked: ${causeOf(claim)}.` : undefined,
    });
  }
}
