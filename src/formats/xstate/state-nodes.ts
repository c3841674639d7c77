import { type Path, quote } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import type { XState } from "./xstate-schema.ts";

/** A state with its place among the others. The machine itself is the first. */
export interface XNode {
  key: string;
  id: string;
  definition: XState;
  at: Path;
  parent?: XNode;
  children: Map<string, XNode>;
}

/** Finds states as XState does: by `#id`, or by keys joined with dots. */
export class StateNodes {
  /** Parents first. */
  readonly all: XNode[] = [];
  readonly root: XNode;
  readonly byId = new Map<string, XNode>();
  readonly #keys = new Set<string>();
  readonly #suggest = suggestFrom(() => this.#keys);

  constructor(definition: XState, name: string, at: Path) {
    const id = definition.id ?? "(machine)";
    this.root = this.#add({ key: name, id, definition, at, children: new Map() }, id);
  }

  /** A transition's target: `#id`, `.child`, or a sibling. Or else a message that says why there is none. */
  target(text: string, source: XNode): XNode | string {
    const isOwn = text.startsWith(".");
    // Version 4 lets the machine name its children without the dot.
    return this.below(isOwn ? source : (source.parent ?? source), text.slice(Number(isOwn)));
  }

  below(top: XNode, text: string): XNode | string {
    const isId = text.startsWith("#");
    const whole = isId ? this.byId.get(text.slice(1)) : undefined;
    if (whole) return whole;
    const keys = (text.slice(Number(isId)).match(/(?:[^.\\]|\\.)+/gs) ?? []).map((key) => key.replace(/\\(.)/gs, "$1"));
    let node = isId ? this.byId.get(keys.shift() ?? "") : top;
    for (const key of keys) node = node?.children.get(key);
    if (node) return node;
    const last = keys.at(-1) ?? text;
    const hint = this.#keys.has(last)
      ? " A bare name means a sibling. Write `.child`, or `#id` for any other state."
      : this.#suggest(last);
    return `There is no state ${quote(text)} to go to from here.${hint}`;
  }

  #add(node: XNode, dotted: string): XNode {
    this.all.push(node);
    if (node.parent) this.#keys.add(node.key);
    this.byId.set(node.id, node);
    for (const [key, definition] of node.definition.states ?? []) {
      const path = `${dotted}.${key}`;
      const child = {
        key,
        id: definition.id ?? path,
        definition,
        at: [...node.at, "states", key],
        parent: node,
        children: new Map(),
      };
      node.children.set(key, this.#add(child, path));
    }
    return node;
  }
}

export function isParallel({ definition }: XNode): boolean {
  return definition.type === "parallel" || definition.parallel === true;
}

export function isHistory({ definition: { type, history }, children }: XNode): boolean {
  return type === "history" || (history !== undefined && !type && children.size === 0);
}

/** Whether the state is that one, or lies inside it. */
export function isWithin(node: XNode | undefined, around: XNode): boolean {
  return node !== undefined && (node === around || isWithin(node.parent, around));
}
