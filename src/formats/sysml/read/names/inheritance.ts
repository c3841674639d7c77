import { quote } from "../../../../model/diagnostic.ts";
import { type Limits, limitMessage } from "../../../../model/limits.ts";
import { type Problem, Refusal } from "../report.ts";
import { type Element, is, type Reference } from "../syntax/element.ts";

type Relation = "types" | "subsets" | "redefines" | "references";
type Resolve = (reference: Reference, from: Element, relation: Relation) => Element;

const ONE_OF_A_KIND = new Set(["entry", "do", "exit", "subject", "return"]);
const HAVE_PARAMETERS = new Set(["action", "state", "calc", "constraint", "requirement"]);
const MAY_VARY = new Set(["part", "action", "state"]);
const NO_FEATURES = new Set(["package", "import", "alias"]);

/** What each element specializes, and which features it has from that. */
export class Inheritance {
  /** The specializations that lead back to themselves. */
  readonly circles: Problem[] = [];
  readonly #resolve: Resolve;
  readonly #limits: Limits;
  readonly #standIns = new Map<Element, Map<Element, Element>>();
  readonly #redirected = new Map<Element, Map<Element, Element>>();
  /** The elements whose lineage is being worked out. */
  readonly #pending: Element[] = [];

  constructor(resolve: Resolve, limits: Limits) {
    this.#resolve = resolve;
    this.#limits = limits;
  }

  /** The element and all that it specializes, each ahead of those that it specializes itself. */
  lineageOf(element: Element): readonly Element[] {
    if (element.lineage) return element.lineage;
    if (this.#pending.length >= this.#limits.nesting)
      throw new Refusal(
        element,
        "limit-exceeded",
        limitMessage(this.#limits, "nesting", "The chain of specializations is too long"),
      );
    // A name in its own declaration may be looked up inside it, and must then find only its own members.
    let lineage = [element];
    element.lineage = lineage;
    this.#pending.push(element);
    const generals = this.#chosenVariant(element).concat(
      this.#named(element, "references"),
      this.#directlyRedefined(element),
      this.#named(element, "subsets"),
      this.#named(element, "types"),
    );
    for (const general of generals) {
      if (general.isDefinition === element.isDefinition && this.#pending.includes(general)) this.#noteCircle(general);
      const inherited = new Set(this.lineageOf(general));
      inherited.delete(element);
      lineage = [...lineage.filter((each) => !inherited.has(each)), ...inherited];
    }
    this.#pending.pop();
    element.lineage = lineage;
    return lineage;
  }

  /** The feature and all that it redefines. */
  redefinitionsOf(feature: Element): readonly Element[] {
    if (feature.redefinitions) return feature.redefinitions;
    feature.redefinitions = [feature];
    if (this.lineageOf(feature).length === 1) return feature.redefinitions;
    const redefined = this.#directlyRedefined(feature).flatMap((each) => this.redefinitionsOf(each));
    if (redefined.length > 0) feature.redefinitions = [...new Set([feature, ...redefined])];
    return feature.redefinitions;
  }

  /** Whether its declaration says that it redefines the other, which its other names then cannot mean. */
  saysItRedefines(feature: Element, other: Element): boolean {
    return feature.redefines.length > 0 && this.#named(feature, "redefines").includes(other);
  }

  /** Its own features and the inherited ones, those first. One that redefines another takes that one's place. */
  featuresOf(element: Element): readonly Element[] {
    element.features ??= this.#inherits(element)
      ? [...new Set(this.#standInsOf(element).values())]
      : element.members.filter(isFeature);
    return element.features;
  }

  /** What stands for this feature in the element: itself, or one that redefines it. */
  standInFor(feature: Element, element: Element): Element {
    return (feature.owner !== element && this.#inherits(element) && this.#standInsOf(element).get(feature)) || feature;
  }

  /** The feature as it is where what it references stands for this other, such as one that redefines that. */
  redirect(feature: Element, target: Element): Element {
    const known = this.#redirected.get(feature) ?? new Map<Element, Element>();
    this.#redirected.set(feature, known);
    let copy = known.get(target);
    if (copy) return copy;
    copy = { ...feature, features: undefined };
    known.set(target, copy);
    const inherited = new Set(this.lineageOf(target));
    const [, ...others] = this.lineageOf(feature).filter((each) => !inherited.has(each));
    copy.lineage = [copy, feature, ...inherited, ...others];
    copy.redefinitions = [copy, ...this.redefinitionsOf(feature)];
    // A parameter that both redefine is one, and the feature's own stands for it.
    const standIns = this.#standInsOf(copy);
    for (const [each] of standIns)
      standIns.set(each, standIns.get(this.redefinitionsOf(each).at(-1) as Element) ?? each);
    return copy;
  }

  #inherits(element: Element): boolean {
    return this.lineageOf(element).some((each) => each !== element && each.members.length > 0);
  }

  #standInsOf(element: Element): Map<Element, Element> {
    let standIns = this.#standIns.get(element);
    if (standIns) return standIns;
    standIns = new Map();
    for (const [depth, general] of this.lineageOf(element).toReversed().entries()) {
      for (const feature of general.members.filter(isFeature)) {
        standIns.set(feature, feature);
        // The most general element inherits nothing, which spares its features all lookups.
        for (const old of depth > 0 ? this.redefinitionsOf(feature) : [])
          if (standIns.has(old)) standIns.set(old, feature);
      }
    }
    this.#standIns.set(element, standIns);
    return standIns;
  }

  #named(element: Element, relation: Relation): Element[] {
    const named = element[relation];
    if (!named || NO_FEATURES.has(element.kind)) return [];
    return ("op" in named ? [named] : named).map((reference) => this.#resolve(reference, element, relation));
  }

  /** `part :>> engine = engine::diesel` makes the part that variant, and likewise an action or a state. */
  #chosenVariant(element: Element): Element[] {
    const syntax = MAY_VARY.has(element.kind) ? element.value?.syntax : undefined;
    const isQualified = syntax?.op === "reference" && syntax.steps.length > 1;
    const mayChoose = isQualified && (element.redefines.length > 0 || !syntax.steps.at(-1)?.isChained);
    const chosen = mayChoose && this.#resolve(syntax, element, "subsets");
    return chosen && chosen.role === "variant" ? [chosen] : [];
  }

  #directlyRedefined(feature: Element): Element[] {
    if (feature.redefines.length > 0) return this.#named(feature, "redefines");
    const { owner, role, name, borrowsName } = feature;
    if (!owner || !isFeature(feature)) return [];
    const generals = this.lineageOf(owner).slice(1);
    if (generals.length === 0) return [];
    const inherited = (fits: (other: Element) => boolean): Element[] => {
      for (const { members } of generals)
        for (const other of members) if (fits(other) && isFeature(other)) return [other];
      return [];
    };
    if (role && ONE_OF_A_KIND.has(role)) return inherited((other) => other.role === role);
    const namesakes =
      name === undefined ? [] : inherited((other) => other.name === name && (!borrowsName || other.role === role));
    const isAlike = is(feature, "end")
      ? (other: Element) => is(other, "end")
      : (other: Element) => other.direction !== undefined && HAVE_PARAMETERS.has(owner.kind);
    if (namesakes.length > 0 || !isAlike(feature)) return namesakes;
    // Parameters and ends redefine the inherited ones in their order.
    const index = owner.members.filter(isAlike).indexOf(feature);
    const other = generals.map(({ members }) => members.filter(isAlike)[index]).find(Boolean);
    const isTaken = other && owner.members.some((sibling) => sibling.name !== undefined && sibling.name === other.name);
    return other && !isTaken && other.direction === feature.direction ? [other] : [];
  }

  #noteCircle(first: Element): void {
    const circle = this.#pending.slice(this.#pending.indexOf(first));
    // A lookup can also come back to an element, by way of its members. That is no circle of specializations.
    if (circle.some((each) => circle.includes(each.owner as Element))) return;
    const names = [...circle, first].map(({ name = "" }) => quote(name));
    const message = `${names[0]} specializes itself, by a circle: ${names.join(" :> ")}.`;
    this.circles.push({ place: first, code: "circular-reference", message, isError: true });
  }
}

function isFeature({ isDefinition, kind }: Element): boolean {
  return !isDefinition && !NO_FEATURES.has(kind);
}
