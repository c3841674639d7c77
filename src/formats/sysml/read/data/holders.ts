import type { Variable } from "../../../../model/bundle.ts";
import type { Expression, Name } from "../../../../model/code/tree.ts";
import { UP } from "../../../../model/same-as.ts";
import { type Bounds, OPEN_END } from "../../../../model/values.ts";
import { type Instance, nameOf, withOwners } from "../instance.ts";
import { docOf, type Model, type Part, partAround, pathDown, UniqueNames } from "../model.ts";
import type { Element } from "../syntax/element.ts";
import { dataName, fieldName, isData, type Shape, shapeOf } from "./shapes.ts";
import type { Term } from "./terms.ts";
import type { Unit } from "./units.ts";

/** An attribute of a part or a field of an item, as our model holds it. */
export interface Holder extends Shape {
  instance: Instance;
  /** `unknown` has a value, which cannot be worked out. `inlined` has a formula that its own part cannot compute. */
  role: "constant" | "stored" | "computed" | "inlined" | "external" | "unknown" | "field";
  unit?: Unit;
  range?: number[];
  /** Its first value, or its formula. */
  term?: Term;
  /** Why its first value is not known. */
  opaque?: string;
  /** What its formula reads. */
  reads?: ReadonlySet<Holder>;
  /** Its formula in our own language, which metadata gives. */
  formula?: string;
  /** The part whose variable it is. Absent as long as no code needs it. */
  home?: Home;
}

export interface Home {
  part: Part;
  name: string;
}

/** A variable to declare. It is the holder's home, or else another name for that. */
interface Declared {
  holder: Holder;
  written: Instance;
  at: Home;
  term?: Term;
}

/** The variables of all parts, and the fields of all items. */
export class Holders {
  readonly byInstance = new Map<Instance, Holder>();
  readonly #model: Model;
  readonly #fields = new Map<Element, Holder>();
  readonly #names = new Map<Part, UniqueNames>();
  readonly #placed: Declared[] = [];
  readonly #otherNames = new Map<Part, Map<Instance, Home>>();
  readonly #byLeaf = new Map<Expression, Holder>();

  constructor(model: Model) {
    this.#model = model;
  }

  /** All items that have the field from one declaration share its holder, and so its unit. */
  field(instance: Instance): Holder {
    const { inheritance } = this.#model;
    const { element } = instance;
    const declared = inheritance.redefinitionsOf(element).at(-1) as Element;
    const holder = this.#fields.get(declared) ?? newHolder(this.#model, instance, "field");
    this.#fields.set(declared, holder);
    return holder;
  }

  fieldTerm(whole: Instance, instance: Instance): Term {
    const name = fieldName(whole, instance);
    return this.termOf(this.field(instance), ["event", ...(name ? name.split(".") : [])]);
  }

  /** Makes it a variable of this part. */
  place(holder: Holder, part: Part): Home {
    holder.home = { part, name: this.#takeName(part, holder.instance) };
    this.#placed.push({ holder, written: holder.instance, at: holder.home });
    return holder.home;
  }

  /** Gives the part the name that `written` has there, for a holder that has its home. A computed one has a `formula` there. */
  rename(holder: Holder, part: Part, written: Instance, formula: () => Term | undefined): Home {
    const known = this.#otherNames.get(part) ?? new Map<Instance, Home>();
    this.#otherNames.set(part, known);
    let at = known.get(written);
    if (at) return at;
    at = { part, name: this.#takeName(part, written) };
    known.set(written, at);
    this.#placed.push({ holder, written, at, term: formula() });
    return at;
  }

  #takeName(part: Part, instance: Instance): string {
    const names = this.#names.get(part) ?? new UniqueNames((name, count) => `${name}_${count}`);
    this.#names.set(part, names);
    const owners = withOwners(instance);
    const way = owners.slice(0, owners.includes(part.instance) ? owners.indexOf(part.instance) : -1).reverse();
    const spell = (steps: Instance[]): string => steps.map((each) => dataName(nameOf(each))).join(".");
    // That of a state or an action goes by its own name, unless the part has one like it.
    const short = way.filter(({ element }) => !["state", "transition", "accept"].includes(element.kind));
    const isTaken =
      short.length < way.length && this.#model.names.inside(part.instance.element, spell(short)).length > 0;
    const name = spell(isTaken ? way : short) || spell([instance]);
    // The name of a variable further out must not hide one of a part below.
    const hides = !owners.includes(part.instance) && part.children.some((child) => name.startsWith(`${child.name}.`));
    return names.take(hides ? `outer.${name}` : name);
  }

  termOf(holder: Holder, names: string[]): Term {
    const tree: Name = { op: "name", names };
    this.#byLeaf.set(tree, holder);
    const adopt = (unit: Unit): void => {
      holder.unit ??= unit;
    };
    return { tree, kind: holder.kind, unit: holder.unit, adopt: holder.isQuantity ? adopt : undefined };
  }

  namedBy(leaf: Expression): Holder | undefined {
    return this.#byLeaf.get(leaf);
  }

  /** Declares the variables. Their units and bounds are known only once all code has been read. */
  declare(print: (tree: Expression) => string): void {
    for (const { holder, written: instance, at, term = holder.term } of this.#placed) {
      const { role, opaque, home = at } = holder;
      const first = term?.tree.op === "literal" ? (term.tree.value ?? undefined) : undefined;
      const own: Partial<Variable> =
        role === "computed"
          ? { type: holder.kind, computed: term ? print(term.tree) : holder.formula }
          : {
              initial: first,
              opaque,
              external: role === "external" || undefined,
              ...boundsOf(holder),
              same_as: at === home ? undefined : wayTo(home, at.part),
            };
      const doc = isData(instance.element)
        ? this.#model.inheritance.redefinitionsOf(instance.element).find((each) => each.doc)?.doc
        : docOf(this.#model, instance);
      at.part.type.add("variables", instance.element, {
        name: at.name,
        doc,
        ...own,
        unit: holder.unit?.text || undefined,
      });
    }
  }
}

function wayTo({ part, name }: Home, from: Part): string[] {
  const around = partAround(from, part);
  return [...(pathDown(around, from) ?? []).map(() => UP), ...(pathDown(around, part) ?? []), name];
}

export function newHolder(model: Model, instance: Instance, role: Holder["role"]): Holder {
  const { kind, values, isWhole, least, isQuantity } = shapeOf(model, instance.element) ?? {};
  return {
    instance,
    role,
    kind,
    values,
    isWhole,
    least,
    isQuantity,
    term: undefined,
    opaque: undefined,
    unit: undefined,
    home: undefined,
  };
}

/** What the world may give it, or what it may be set to. */
export function boundsOf({ kind, values, range, least, isWhole, role }: Holder): Bounds {
  if (values) return { values };
  const isGiven = role === "external" || role === "field";
  const [low = -OPEN_END, high = OPEN_END] = range ?? [];
  const ends = least !== undefined && role !== "constant" ? [Math.max(low, least), high] : range;
  return { type: kind, range: ends, whole: (isGiven && isWhole) || undefined };
}
