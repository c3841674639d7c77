import { type Instance, pathFrom, withOwners } from "../instance.ts";
import { docOf, lineageOf, type Model, type Part, partOf } from "../model.ts";
import { type Element, is, type Place } from "../syntax/element.ts";

export interface Port {
  part: Part;
  /** Dotted for one inside another. */
  name: string;
  /** Absent for one that the text only implies. */
  instance?: Instance;
}

/** The ports of all parts. */
export class Ports {
  readonly #model: Model;
  readonly #byName = new Map<Part, Map<string, Port>>();
  readonly #byInstance = new Map<Instance, Port>();

  constructor(model: Model) {
    this.#model = model;
    for (const part of model.parts.values()) this.#declareIn(part, part.instance);
  }

  get declared(): Iterable<Port> {
    return this.#byInstance.values();
  }

  #declareIn(part: Part, owner: Instance): void {
    for (const instance of this.inside(owner)) {
      const port = this.named(
        part,
        pathFrom(part.instance, instance).join("."),
        instance.element,
        docOf(this.#model, instance),
      );
      port.instance = instance;
      this.#byInstance.set(instance, port);
      if (!withOwners(owner).some(({ element }) => element === instance.element)) this.#declareIn(part, instance);
    }
  }

  inside(owner: Instance): Instance[] {
    const { instances, inheritance } = this.#model;
    const isPort = (feature: Element): boolean =>
      feature.kind === "port" ||
      (feature.kind === "ref" && inheritance.redefinitionsOf(feature).some(({ kind }) => kind === "port"));
    return instances.children(owner, isPort);
  }

  named(part: Part, name: string, place: Place, doc?: string): Port {
    const own = this.#byName.get(part) ?? new Map<string, Port>();
    const known = own.get(name);
    if (known) return known;
    const port = { part, name };
    this.#byName.set(part, own.set(name, port));
    part.type.add("ports", place, { name, doc });
    return port;
  }

  of(instance: Instance): Port | undefined {
    return this.#byInstance.get(instance);
  }

  /** The port that it is or lies in. An item that a part has outside any port is a port of its own. */
  around(instance: Instance): Port | undefined {
    const part = partOf(this.#model, instance);
    const way = withOwners(instance);
    const port = way.map((each) => this.#byInstance.get(each)).find(Boolean);
    const feature = part && way[way.indexOf(part.instance) - 1];
    if (port || !part || !feature || !["item", "attribute", "ref"].includes(feature.element.kind)) return port;
    return this.named(part, pathFrom(part.instance, feature).join("."), feature.element);
  }

  /** The port's features that go this way, as seen from outside its part. */
  facing({ instance }: Port, direction: "in" | "out"): Instance[] {
    const model = this.#model;
    if (!instance) return [];
    const conjugations = withOwners(instance)
      .filter((each) => this.#byInstance.has(each))
      .flatMap((each) => lineageOf(model, each).find(({ types }) => types.length > 0)?.types[0]?.isConjugated || []);
    return model.instances.children(instance, (feature) => {
      const declared = model.inheritance.redefinitionsOf(feature).findLast((each) => each.direction);
      if (!declared || feature.kind === "port" || is(feature, "end")) return false;
      const isOwn = !declared.owner?.isDefinition && declared.owner === instance.element;
      const isTurned = !isOwn && conjugations.length % 2 === 1;
      return declared.direction === "inout" || (declared.direction === direction) !== isTurned;
    });
  }
}
