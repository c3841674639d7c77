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
import { type Holder, Holders, newHolder } from "./holders.ts";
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
  /** What the part's machine does with it. One that `watches` must be told when another part changes a value. */
  use?: "runs" | "watches";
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
      if (this.attributes.sourceOf(field) !== field) continue;
      const holder = this.#model.instances.browse(() => this.holderOf(field));
      const isValued = holder.role === "stored" || (holder.role === "constant" && field.owner === part.instance);
      if (
        holder.home ||
        holder.role === "unknown" ||
        holder.role === "inlined" ||
        !(isValued || isWanted(nameOf(field)))
      )
        continue;
      this.holders.place(holder, part);
    }
  }

  /** The variable as the part's code names it, or a text that says why it cannot. */
  variable(holder: Holder, part: Part, written = holder.instance): Term | string {
    const owner = partOf(this.#model, holder.instance);
    const isInReach = owner && pathDown(part, owner);
    // Nothing sets an external one, so it can be the variable of whichever part needs it.
    const mayMove = !owner || holder.role === "external";
    if (!holder.home && (isInReach || mayMove))
      this.holders.place(holder, isInReach ? owner : part, isInReach ? undefined : written);
    const path = holder.home && pathDown(part, holder.home.part);
    if (!holder.home || !path)
      return `it is a variable of ${quote((holder.home?.part ?? owner)?.name ?? "")}, and a part has only its own and those of the parts below it`;
    return this.holders.termOf(holder, [...path, ...holder.home.name.split(".")]);
  }

  #read(written: Instance, setting: Setting, translator: Translator): Term | string {
    const { part, payload, folds, reads, use } = setting;
    const counted = setting.counters?.get(written);
    if (counted) return counted;
    const instance = this.attributes.sourceOf(written);
    if (!shapeOf(this.#model, instance.element)) return "it is no single number, truth value or text";
    const accepted = withOwners(instance).find((each) => each === payload || each.element.role === "payload");
    if (accepted && accepted === payload) return this.holders.fieldTerm(accepted, instance);
    if (accepted)
      return part && use && partOf(this.#model, accepted) === part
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
    if (role === "computed" && given && (folds || !isInReach || use === "watches")) return translator.term(given);
    if (folds === "first" && role === "stored" && term) return term;
    for (const each of holder.reads ?? []) reads?.add(each);
    if (!part) return `${quote(nameOf(instance))} ${role === "stored" ? "changes" : "has no value"}`;
    const needsCopy = role === "stored" && owner && use && (!isInReach || (use === "watches" && owner !== part));
    return this.variable(needsCopy ? this.#copyOf(holder, part, written) : holder, part, written);
  }

  /** What a transition has accepted can still be read after it, as `name.item.field`. */
  #kept(payload: Instance, field: Instance, part: Part): Term | string {
    const holder = this.holders.byInstance.get(field) ?? newHolder(this.#model, field, "stored");
    if (!holder.home) {
      holder.opaque = "its transition has not fired yet";
      holder.unit = this.holders.field(field).unit;
      this.holders.byInstance.set(field, holder);
      append(this.kept, payload, holder);
    }
    return this.variable(holder, part);
  }

  #copyOf(holder: Holder, part: Part, written: Instance): Holder {
    holder.copies ??= new Map();
    const copy = holder.copies.get(part) ?? { ...holder, copies: undefined, home: undefined, least: undefined };
    // Under its own name it would hide the variable of the part below.
    if (!copy.home)
      this.holders.place(
        copy,
        part,
        written,
        pathDown(part, partOf(this.#model, written) ?? part)?.length ? "seen" : undefined,
      );
    holder.copies.set(part, copy);
    return copy;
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
    return owner !== undefined && (this.#model.parts.has(owner) || owner.element.kind === "state");
  }

  holderOf(instance: Instance): Holder {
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
      const isInput = !given.isBound && instance.element.direction === "in" && this.#isOfPart(instance);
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

  #isOptional({ element }: Instance): boolean {
    const low: Syntax | undefined = element.multiplicity?.low;
    return low?.op === "literal" && low.value === 0 && element.direction === undefined;
  }
}

export function numberOf(term: Term | undefined): number | undefined {
  const value: Value | undefined = term && constantOf(term);
  return typeof value === "number" ? value : undefined;
}
