import type { Expression } from "../../../../model/code/tree.ts";
import { append } from "../../../../model/collections.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { isInBounds, type Value } from "../../../../model/values.ts";
import { beside, type Instance, nameOf, type Written, withOwners } from "../instance.ts";
import { type Annotations, valueIn } from "../metadata.ts";
import { type Model, type Part, partOf, pathDown } from "../model.ts";
import { is, type Syntax } from "../syntax/element.ts";
import { Attributes } from "./attributes.ts";
import { type Depth, Translator } from "./expressions.ts";
import { type Holder, Holders, type Home, newHolder } from "./holders.ts";
import { fieldsOf, isData, shapeOf } from "./shapes.ts";
import { constantOf, fitTo, literal, type Term } from "./terms.ts";

/** Where code stands. */
export interface Setting {
  /** Absent where only constants will do. */
  part?: Part;
  /** The item that the transition has accepted. */
  payload?: Instance;
  /** Attributes that are not to be named, but to give their values: those that never change, or all that have a first value. */
  folds?: "constants" | "first";
  /** It is code of the part's machine, and no rule. */
  isRun?: boolean;
  /** The values that the variables of `for` loops have in this round. */
  counters?: ReadonlyMap<Instance, Term>;
  /** Collects the attributes that it reads. */
  reads?: Set<Holder>;
}

/** Says what each attribute is to our model, and translates the expressions that read them. */
export class Data {
  readonly attributes: Attributes;
  readonly holders: Holders;
  /** By accepted item, the variables that keep its fields. */
  readonly kept = new Map<Instance, Holder[]>();
  readonly #model: Model;
  readonly #annotations: Annotations;
  readonly #depth: Depth = { levels: 0 };

  constructor(model: Model, annotations: Annotations) {
    this.#annotations = annotations;
    this.#model = model;
    this.attributes = new Attributes(model);
    this.holders = new Holders(model);
  }

  translator(setting: Setting): Translator {
    return new Translator(
      this.#model,
      (instance, translator) => this.#read(instance, setting, translator),
      this.#depth,
    );
  }

  /** For code that runs. It warns of what cannot be read. `fit` may refuse the result, with the reason. */
  code(written: Written, setting: Setting, fit: (term: Term) => Term | string = (term) => term): Term {
    const translator = this.translator(setting);
    const term = translator.orOpaque(fit(translator.term(written)), written.syntax);
    this.warnOf(translator);
    return term;
  }

  condition(written: Written, setting: Setting): Expression {
    const isTruth = (term: Term): boolean => (term.kind ?? "boolean") === "boolean" && constantOf(term) !== null;
    return this.code(written, setting, (term) => (isTruth(term) ? term : "it is not true or false")).tree;
  }

  warnOf({ unread: [first] }: Translator): void {
    if (first) this.#model.report.warn(first.syntax, "opaque", `${first.cause}. It is opaque.`);
  }

  constant(written: Written): Term | undefined {
    const term = this.translator({ folds: "constants" }).term(written);
    return term.tree.op === "literal" ? term : undefined;
  }

  /** The constants of `(a, b)` or `1..3`, if there are at most so many. */
  listOf(written: Written, most: number): Term[] | undefined {
    const { syntax } = written;
    const isList = syntax.op === "operation" && (syntax.sign === "," || syntax.sign === "..");
    const terms = (isList ? syntax.operands : [syntax]).map((each) => this.constant(beside(written, each)));
    if (terms.includes(undefined) || terms.length > most) return undefined;
    if (!isList || syntax.sign === ",") return terms as Term[];
    const [low = Number.NaN, high = Number.NaN] = terms.map(numberOf);
    return high - low < most ? Array.from({ length: high - low + 1 }, (_, index) => literal(low + index)) : undefined;
  }

  /** Declares the part's own attributes that have a value, and those others that `isWanted` by their names. */
  placeAttributes(part: Part, isWanted: (name: string) => boolean): void {
    const model = this.#model;
    const fields = model.instances.browse(() =>
      model.instances
        .children(part.instance, ({ kind }) => kind === "attribute" || kind === "ref")
        .flatMap((each) => (shapeOf(model, each.element) ? each : fieldsOf(model, each))),
    );
    for (const field of fields) {
      const holder = model.instances.browse(() => this.holderOf(field));
      const { role, instance, reads = [] } = holder;
      const changes = role === "stored" || [...reads].some((each) => each.role === "stored");
      const isValued = changes || (role === "constant" && field.owner === part.instance && instance === field);
      if (role !== "unknown" && role !== "inlined" && (isValued || isWanted(nameOf(field)))) this.variable(field, part);
    }
  }

  /** The attribute as the part's code names it. For a variable of a part that is not below, the part gets a name of its own. */
  variable(written: Instance, part: Part, holder = this.holderOf(written)): Term {
    const home = holder.home ?? this.holders.place(holder, partOf(this.#model, holder.instance) ?? part);
    const naming = partOf(this.#model, written);
    const isOtherName = written !== holder.instance && (naming !== home.part || this.#isOfPart(written));
    const host =
      isOtherName && naming && pathDown(part, naming) ? naming : pathDown(part, home.part) ? undefined : part;
    const { part: owner, name } = host ? this.#nameIn(host, written, holder) : home;
    return this.holders.termOf(holder, [...(pathDown(part, owner) as string[]), ...name.split(".")]);
  }

  #nameIn(part: Part, written: Instance, holder: Holder): Home {
    const given = holder.role === "computed" && this.attributes.givenTo(holder.instance);
    // Only a variable that holds a value can have another name. A formula is written out again.
    const formula = (): Term | undefined => (given ? this.translator({ part }).term(given) : undefined);
    return this.holders.rename(holder, part, written, formula);
  }

  #read(written: Instance, setting: Setting, translator: Translator): Term | string {
    const { part, payload, folds, reads, isRun } = setting;
    const counted = setting.counters?.get(written);
    if (counted) return counted;
    const instance = this.attributes.sourceOf(written);
    if (!shapeOf(this.#model, instance.element)) return "it is no single number, truth value or text";
    const accepted = withOwners(instance).find((each) => each === payload || each.element.role === "payload");
    if (accepted && accepted === payload) return this.holders.fieldTerm(accepted, instance);
    if (accepted)
      return part && isRun && partOf(this.#model, accepted) === part
        ? this.#kept(accepted, instance, part)
        : "the item that it reads is not at hand there";
    const given = this.attributes.givenTo(instance);
    // That of an action, a constraint or the like is worked out where it is used, since it may read the event.
    if (given && !this.#isOfPart(instance) && !this.isStored(instance)) return translator.term(given);

    const holder = this.holderOf(instance);
    this.#model.instances.use(instance.element);
    const { role, term, opaque } = holder;
    reads?.add(holder);
    if (role === "inlined" && given) return translator.term(given);
    if (role === "unknown") return opaque as string;
    const owner = partOf(this.#model, instance);
    const isInReach = part && owner && pathDown(part, owner);
    if (role === "constant" && (folds || !isInReach)) return term as Term;
    for (const each of holder.reads ?? []) reads?.add(each);
    if (role === "computed" && given && (folds || !isInReach)) return translator.term(given);
    if (folds === "first" && role === "stored" && term) return term;
    if (!part) return `${quote(nameOf(instance))} ${role === "stored" ? "changes" : "has no value"}`;
    if (holder.formula !== undefined && !isInReach) return "its condition can be read only in its own part and above";
    return this.variable(written, part, holder);
  }

  /** What a transition has accepted can still be read after it, as `name.item.field`. */
  #kept(payload: Instance, field: Instance, part: Part): Term {
    const holder = this.holders.byInstance.get(field) ?? newHolder(this.#model, field, "stored");
    if (!holder.home) {
      holder.opaque = "its transition has not fired yet";
      holder.unit = this.holders.field(field).unit;
      this.holders.byInstance.set(field, holder);
      append(this.kept, payload, holder);
    }
    return this.variable(field, part, holder);
  }

  /** Whether statements set it. An action's own attribute with `:=` keeps the value that it had at the start. */
  isStored(instance: Instance): boolean {
    const given = this.attributes.givenTo(instance);
    const isKept = given && !given.isBound && instance.owner?.element.kind === "action" && !instance.element.direction;
    return this.attributes.isAssigned(instance) || (isKept === true && given.syntax.op !== "literal");
  }

  /** Whether it belongs to a part or its machine, perhaps by way of ports and structures. */
  #isOfPart(instance: Instance): boolean {
    const owner = withOwners(instance).find(({ element }) => !isData(element) && element.kind !== "port");
    return owner !== undefined && (this.#model.parts.has(owner) || ["state", "part"].includes(owner.element.kind));
  }

  /** What holds the attribute's value. */
  holderOf(written: Instance): Holder {
    const instance = this.attributes.sourceOf(written);
    const known = this.holders.byInstance.get(instance);
    if (known) return known;
    const holder = newHolder(this.#model, instance, "unknown");
    holder.opaque = "it is defined by itself";
    this.holders.byInstance.set(instance, holder);
    Object.assign(holder, { opaque: undefined }, this.#classify(holder));
    return holder;
  }

  #classify(holder: Holder): Partial<Holder> {
    const { instance } = holder;
    const name = quote(nameOf(instance));
    const given = this.attributes.givenTo(instance);
    if (this.attributes.assignedAside(instance))
      return { role: "unknown", opaque: `${name} is set by an action that no machine runs` };
    if (this.attributes.isContested(instance))
      return {
        role: "unknown",
        opaque: "it gets values from a flow, and also from another flow or an assignment",
      };
    const formula = valueIn(this.#annotations.on(instance.element, "Holds")[0], "condition")?.toString();
    if (formula !== undefined) return { role: "computed", kind: "boolean", formula };
    const isStored = this.isStored(instance);
    const isOptional = this.#isOptional(instance);
    if (!given && (isStored || isOptional))
      return { role: "stored", opaque: isOptional ? undefined : `${name} has no first value. Give it one with \`:=\`` };
    if (!given) return is(instance.element, "constant") ? { opaque: `${name} has no value` } : { role: "external" };

    const isFormula = given.isBound && !isStored;
    const translator = this.translator({ folds: isFormula ? "constants" : "first" });
    const first = translator.orOpaque(fitTo(holder, translator.term(given)), given.syntax);
    const value = constantOf(first);
    if (value !== undefined && isInBounds(holder, value)) {
      const isInput = !given.isBound && this.#isOfPart(instance) && this.#comesFromOutside(instance);
      return {
        role: isStored ? "stored" : isInput ? "external" : "constant",
        term: literal(value, holder.unit),
        kind: holder.kind ?? first.kind,
      };
    }
    const opaque = translator.unread[0]?.cause ?? `the value of ${name} is not one of its type`;
    const part = partOf(this.#model, instance);
    if (!isFormula || !part || value !== undefined) return { role: isStored ? "stored" : "unknown", opaque };
    const reads = new Set<Holder>();
    const inPart = this.translator({ part, reads });
    const term = inPart.orOpaque(fitTo(holder, inPart.term(given)), given.syntax);
    if (inPart.unread[0]) return { role: "inlined" };
    return { role: "computed", term, reads, kind: holder.kind ?? term.kind };
  }

  /** It is an input, or belongs to a part that a `ref` names and that the model does not have. */
  #comesFromOutside(instance: Instance): boolean {
    const isMissing = (each: Instance): boolean =>
      each.element.kind === "part" && is(each.element, "ref") && !this.#model.parts.has(each);
    return instance.element.direction === "in" || withOwners(instance).some(isMissing);
  }

  #isOptional({ element }: Instance): boolean {
    const low: Syntax | undefined = element.multiplicity?.low;
    return low?.op === "literal" && low.value === 0 && element.direction === undefined;
  }
}

export function numberOf(term: Term | undefined): number | undefined {
  const value: Value | undefined = term && constantOf(term);
  return typeof value === "number" ? value : undefined;
}
