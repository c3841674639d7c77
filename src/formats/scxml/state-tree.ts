import { type Diagnostic, error, quote } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { nameOfCode } from "../statechart/declarations.ts";
import { ANYWHERE, type Site } from "./data-model.ts";
import { eventsOf, wordsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

export const isState = ({ name }: XmlElement): boolean => ["state", "parallel", "final"].includes(name);
export const isStateOrHistory = (element: XmlElement): boolean => isState(element) || element.name === "history";

/** The recommendation has none of these in `<scxml>`, but engines run them as those of a state around all others. */
const OF_A_STATE = ["transition", "onentry", "onexit", "invoke"];

const transitionsOf = ({ children }: XmlElement): XmlElement[] => children.filter(({ name }) => name === "transition");
const isEventless = ({ attributes }: XmlElement): boolean => eventsOf(attributes).length === 0;

/** A machine cannot rest in it, so its eventless transitions still see the event that has led there. */
const isPassedThrough = (state: XmlElement): boolean =>
  transitionsOf(state).some((each) => isEventless(each) && !each.attributes.cond?.trim() && each.attributes.target);

/** The ids with which a state says where it starts, and the transition that holds them, if one does. */
export function initialOf({ attributes, children }: XmlElement): { targets: string[]; transition?: XmlElement } {
  const block = children.find(({ name }) => name === "initial");
  const transition = block && transitionsOf(block)[0];
  return { targets: wordsOf(transition?.attributes.target ?? attributes.initial), transition };
}

interface Way {
  source: XmlElement;
  transition: XmlElement;
}

/** A document's states, with their names, and the events on which their code can run. */
export class StateTree {
  /** The root has one only if it acts as a state. */
  readonly names = new Map<XmlElement, string>();
  readonly byName = new Map<string, XmlElement>();
  readonly parents = new Map<XmlElement, XmlElement>();
  readonly #root: XmlElement;
  readonly #limits: Limits;
  readonly #diagnostics: Diagnostic[];
  /** By state, the transitions that have it as a target, and those that have one inside it. */
  #ways?: Map<XmlElement, { direct: Way[]; below: Way[] }>;

  /** Adds to `diagnostics` if the states cannot even be told apart. */
  constructor(root: XmlElement, machineName: string, limits: Limits, diagnostics: Diagnostic[]) {
    this.#root = root;
    this.#limits = limits;
    this.#diagnostics = diagnostics;
    this.#nameStates(root, 0);
    if (!root.children.some(isState))
      diagnostics.push(error("missing-key", [], "The document has no <state>, <parallel> or <final>.", root.position));
    if (root.children.some(({ name }) => OF_A_STATE.includes(name)))
      this.names.set(root, this.byName.has(machineName) ? `${machineName} (machine)` : machineName);
  }

  #nameStates(parent: XmlElement, depth: number): void {
    const diagnostics = this.#diagnostics;
    for (const [index, element] of parent.children.filter(isStateOrHistory).entries()) {
      const { attributes, position } = element;
      if (depth >= this.#limits.nesting) {
        diagnostics.push(limitError(this.#limits, "nesting", [], "The state is nested too many levels deep", position));
        return;
      }
      // No id holds a space, so these names are free.
      const name =
        attributes.id?.trim() ||
        nameOfCode(`${element.name} ${index + 1} of ${this.names.get(parent) ?? "the machine"}`);
      if (this.byName.has(name))
        diagnostics.push(error("duplicate-name", [], `Two states have the id ${quote(name)}.`, position));
      if (parent.name === "final" || parent.name === "history")
        diagnostics.push(error("wrong-kind", [], `<${parent.name}> cannot hold <${element.name}>.`, position));
      this.names.set(element, name);
      this.byName.set(name, element);
      this.parents.set(element, parent);
      this.#nameStates(element, depth + 1);
    }
  }

  isInside(element: XmlElement | undefined, around: XmlElement): boolean {
    const parent = element && this.parents.get(element);
    return parent !== undefined && (parent === around || this.isInside(parent, around));
  }

  siteOfTransition(source: XmlElement, transition: XmlElement): Site {
    if (!isEventless(transition)) return { descriptors: eventsOf(transition.attributes) };
    if (source.name === "history") return ANYWHERE;
    return isPassedThrough(source) ? this.siteOfEntry(source) : { ...ANYWHERE, isAskedAtRest: true };
  }

  siteOfEntry(state: XmlElement): Site {
    // To find them takes a search, which only code that names the event needs.
    if (!this.#readsEvent(state)) return ANYWHERE;
    const descriptors = new Set<string>();
    const entered = new Set([state]);
    for (const each of entered) {
      for (const { source, transition } of this.#waysInto(each)) {
        for (const event of eventsOf(transition.attributes)) descriptors.add(event);
        if (!isEventless(transition)) continue;
        if (!isPassedThrough(source)) return ANYWHERE;
        entered.add(source);
      }
    }
    return { descriptors: [...descriptors], mayLackEvent: [...entered].some((each) => this.#mayStartIn(each)) };
  }

  #mayStartIn(state: XmlElement): boolean {
    const first = (parent: XmlElement): (XmlElement | undefined)[] => {
      const targets = initialOf(parent).targets.map((id) => this.byName.get(id));
      return targets.length > 0 ? targets : [parent.children.find(isState)];
    };
    const named = this.#around(state).flatMap(first);
    const leadsTo = (each: XmlElement): boolean =>
      named.some((target) => target === each || target?.name === "history" || this.isInside(target, each));
    return [state, ...this.#around(state)].every(
      (each) => each === this.#root || this.parents.get(each)?.name === "parallel" || leadsTo(each),
    );
  }

  #readsEvent({ children }: XmlElement): boolean {
    const mentions = ({ attributes, text, children: inner }: XmlElement): boolean =>
      [text, ...Object.values(attributes)].some((each) => each?.includes("_event")) || inner.some(mentions);
    return children.some(
      (child) => !isState(child) && child.name !== "onexit" && isEventless(child) && mentions(child),
    );
  }

  #around(state: XmlElement): XmlElement[] {
    const parent = this.parents.get(state);
    return parent ? [parent, ...this.#around(parent)] : [];
  }

  #waysInto(state: XmlElement): Way[] {
    this.#ways ??= this.#findWays();
    const ways = this.#ways;
    return [state, ...this.#around(state)].flatMap((each) => {
      const { direct = [], below = [] } = ways.get(each) ?? {};
      return each === state || each.name === "parallel" ? [...direct, ...below] : direct;
    });
  }

  #findWays(): Map<XmlElement, { direct: Way[]; below: Way[] }> {
    const ways = new Map(
      [this.#root, ...this.byName.values()].map((state) => [state, { direct: [] as Way[], below: [] as Way[] }]),
    );
    for (const source of ways.keys()) {
      for (const transition of source.name === "history" ? [] : transitionsOf(source)) {
        for (const named of wordsOf(transition.attributes.target).flatMap((id) => this.byName.get(id) ?? [])) {
          const target = named.name === "history" ? (this.parents.get(named) as XmlElement) : named;
          ways.get(target)?.direct.push({ source, transition });
          for (const around of this.#around(target)) {
            if (around.name === "state" && this.isInside(source, around)) break;
            ways.get(around)?.below.push({ source, transition });
          }
        }
      }
    }
    return ways;
  }
}
