import type { TypeDefinition } from "../../../../model/bundle.ts";
import { printExpression } from "../../../../model/code/print.ts";
import { type Expression, isComparison, joined } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { showValue } from "../../../../model/values.ts";
import type { Reader } from "../behavior/triggers.ts";
import { type Bound, boundsIn, narrow } from "../data/bounds.ts";
import type { Setting } from "../data/data.ts";
import type { Holder } from "../data/holders.ts";
import { apply, constantOf, type Term } from "../data/terms.ts";
import { type Instance, nameOf, pathFrom } from "../instance.ts";
import { docOf, lineageOf, type Part, partOf, pathDown, UniqueNames } from "../model.ts";
import { type Element, type Syntax, textOf } from "../syntax/element.ts";
import type { KeyedPlace } from "../to-bundle.ts";

type Rule = Partial<NonNullable<TypeDefinition["rules"]>[number]>;

/** What a constraint comes to. */
export interface Claim {
  term: Term;
  reads: Set<Holder>;
  /** Why it cannot be worked out. */
  cause?: string;
}

const LISTS = new Set(["given", "verifies"]);

/** The rules of all parts: those of our metadata, and those that constraints make. */
export class Rules {
  readonly #reader: Reader;
  readonly #names = new Map<Part, UniqueNames>();
  /** The inputs that their own part, or one above it, has given bounds. */
  readonly #bounded = new Set<Holder>();
  readonly #borrowed: { bounds: Bound[]; addRule: () => void }[] = [];

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  add(part: Part, place: KeyedPlace, rule: Rule & { name: string }): void {
    const names = this.#names.get(part) ?? new UniqueNames();
    this.#names.set(part, names);
    part.type.add("rules", place, { ...rule, name: names.take(rule.name) });
  }

  /** The `Rule`s that stand in this element. */
  addStated(part: Part, owner: Element, verified?: string): void {
    for (const { element, values } of this.#reader.annotations.on(owner, "Rule")) {
      const keys = Object.fromEntries(Array.from(values, ([key, { list }]) => [key, LISTS.has(key) ? list : list[0]]));
      const verifies = verified === undefined ? keys.verifies : [verified, ...(values.get("verifies")?.list ?? [])];
      const place = {
        file: element.file,
        at: element.at,
        keys: new Map(Array.from(values, ([key, each]) => [key, each.place])),
      };
      this.add(part, place, {
        ...keys,
        verifies,
        name: element.name ?? verified ?? "rule",
        doc: element.doc,
      } as Rule & { name: string });
    }
  }

  /** That the constraint holds, wherever all that is `assumed` does. */
  claimOf(constraint: Instance, setting: Setting, assumed: readonly Instance[] = []): Claim {
    const reads = new Set<Holder>();
    const translator = this.#reader.data.translator({ reads, ...setting });
    const terms = [constraint, ...assumed].map((each) => translator.valueOf(each));
    const [own, ...conditions] = terms as [Term, ...Term[]];
    const excused = terms.find((each) => typeof each === "string") ?? conditions.map((each) => apply("not", [each]));
    const problem = typeof excused === "string" ? excused : excused.find((each) => typeof each === "string");
    const term = problem ?? (conditions.length > 0 ? apply("or", [...(excused as Term[]), own]) : own);
    if (typeof term !== "string" && (term.kind ?? "boolean") === "boolean")
      return { term, reads, cause: translator.unread[0]?.cause };
    const cause = typeof term === "string" ? term : "it is not true or false";
    return { term: { tree: { op: "opaque", cause } }, reads, cause };
  }

  /** An `assert constraint` of a part, or of one of its states. */
  addAsserted(part: Part, constraint: Instance, state?: string[]): void {
    const fixed = this.claimOf(constraint, { folds: "constants" });
    const addRule = (): void => this.#addClaim(part, constraint, fixed, state);
    const varies = [...fixed.reads].some((holder) => isChanging(holder) || isInput(holder));
    const bounds = !state && varies ? this.#boundsOf(part, constraint) : undefined;
    const isElsewhere = ({ holder }: Bound): boolean =>
      isInput(holder) && !pathDown(part, partOf(this.#reader, holder.instance) ?? part);
    if (bounds?.some(isElsewhere)) this.#borrowed.push({ bounds, addRule });
    else if (bounds && narrow(bounds)) for (const { holder } of bounds) this.#bounded.add(holder);
    else addRule();
  }

  /**
   * To be called once all constraints are added. What a part asserts of an input that comes from another part is a claim
   * to prove if the input has bounds there, and otherwise its bounds.
   */
  addBorrowed(): void {
    for (const { bounds, addRule } of this.#borrowed)
      if (bounds.some(({ holder }) => this.#bounded.has(holder)) || !narrow(bounds)) addRule();
  }

  /** A name makes a constraint a claim to prove. What the world gives, the model can only assume. */
  #boundsOf(part: Part, constraint: Instance): Bound[] | undefined {
    const bounds = boundsIn(
      this.claimOf(constraint, { part, folds: "constants" }).term.tree,
      this.#reader.data.holders,
    );
    return constraint.element.name === undefined || bounds?.every(({ holder }) => isInput(holder)) ? bounds : undefined;
  }

  #addClaim(part: Part, constraint: Instance, fixed: Claim, state?: string[]): void {
    const { report, data } = this.#reader;
    const { element } = constraint;
    const changes = [...fixed.reads].some(isChanging);
    const hasInputs = [...fixed.reads].some(isInput);
    if (constantOf(fixed.term) === true && element.name === undefined) return;
    // A formula among values that nothing sets has no bearing on behavior.
    const mayChange = [...fixed.reads].some(({ instance }) => data.attributes.assignedAside(instance));
    const isShared = [...fixed.reads].some(
      (holder) => this.#bounded.has(holder) && partOf(this.#reader, holder.instance) !== part,
    );
    const bearsOnBehavior = changes || mayChange || (hasInputs ? state || isShared : data.attributes.hasAssignments);
    if (!bearsOnBehavior && constantOf(fixed.term) === undefined) {
      report.warn(element, "unchecked-constraint", `The constraint is not checked: ${causeOf(fixed)}.`);
      return;
    }
    const { term, cause } = this.claimOf(constraint, { part });
    if (cause) report.warn(element, "opaque", `The constraint is opaque: ${cause}.`);
    const inState: Expression[] = state ? [{ op: "in", operands: [{ op: "name", names: state }] }] : [];
    const never = printExpression(joined("and", [...inState, opposite(term.tree)]));
    this.add(part, element, { name: this.titleOf(constraint), doc: docOf(this.#reader, constraint), never });
  }

  /** The constraints of an item's definition say what the world can put into it. */
  boundFields(kind: Element): void {
    const { instances, data, report } = this.#reader;
    const payload = instances.top(kind);
    for (const constraint of instances.children(payload, ({ role }) => role === "assert")) {
      const bounds = boundsIn(this.claimOf(constraint, { payload, folds: "constants" }).term.tree, data.holders);
      if (bounds && narrow(bounds)) continue;
      const message = `Only bounds are read of an item's constraints, so the world may send a ${quote(nameOf(payload))} that breaks this one.`;
      report.warn(constraint.element, "unchecked-constraint", message);
    }
  }

  formulaOf(constraint: Instance): Syntax | undefined {
    return lineageOf(this.#reader, constraint).find(({ details }) => details.result)?.details.result;
  }

  titleOf(constraint: Instance): string {
    const { name, types } = constraint.element;
    const formula = this.formulaOf(constraint);
    return name === undefined && types.length === 0 && formula
      ? textOf(formula).slice(0, 80).toWellFormed()
      : nameOf(constraint);
  }
}

const OPPOSITES = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==" } as const;

/** The condition that holds where this one does not, as a person would write it. */
export function opposite(tree: Expression): Expression {
  if (!("operands" in tree)) return { op: "not", operands: [tree] };
  const { op, operands } = tree;
  if (op === "not") return operands[0] as Expression;
  if (op === "and" || op === "or") return { op: op === "and" ? "or" : "and", operands: operands.map(opposite) };
  return isComparison(op) ? { op: OPPOSITES[op], operands } : { op: "not", operands: [tree] };
}

/** Why a claim that reads nothing which changes has no value. */
export function causeOf({ reads, cause = "it cannot be worked out" }: Claim): string {
  const open = [...reads].filter(isInput).map(({ instance }) => quote(nameOf(instance)));
  return open.length > 0
    ? `${[...new Set(open)].slice(0, 3).join(", ")} ${new Set(open).size > 1 ? "have" : "has"} no value`
    : cause;
}

function isInput({ role }: Holder): boolean {
  return role === "external";
}

export function isChanging({ role, formula }: Holder): boolean {
  return role === "stored" || formula !== undefined;
}

/** The constants that have decided a claim. */
export function valuesOf({ reads }: Claim, root: Part): { name: string; value: string }[] {
  return [...reads].flatMap(({ role, term, instance, unit }) => {
    const value = role === "constant" && term ? constantOf(term) : undefined;
    const name = pathFrom(root.instance, instance).join(".");
    return value === undefined ? [] : { name, value: [showValue(value), unit?.text].filter(Boolean).join(" ") };
  });
}
