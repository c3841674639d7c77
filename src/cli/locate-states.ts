import type { AnyNode } from "acorn";
import { childrenOf, keyOf } from "../formats/ecmascript/parse-script.ts";
import type { SourcePlace } from "../model/diagnostic.ts";

/** An object with `states` that is written in a script, and in no other such object. */
export interface WrittenMachine {
  id?: unknown;
  /** By the JSON of each state's keys from the top down. The object's own is that of no keys. */
  places: Map<string, SourcePlace | undefined>;
}

function propertyOf(node: AnyNode, name: string): AnyNode | undefined {
  const properties = node.type === "ObjectExpression" ? node.properties : [];
  return properties.flatMap((each) =>
    each.type === "Property" && keyOf(each.key, each.computed) === name ? each.value : [],
  )[0];
}

export function writtenMachines(node: AnyNode, placeOf: (node: AnyNode) => SourcePlace | undefined): WrittenMachine[] {
  if (!propertyOf(node, "states")) return childrenOf(node).flatMap((child) => writtenMachines(child, placeOf));
  const id = propertyOf(node, "id");
  const places = new Map([["[]", placeOf(node)]]);
  const others: WrittenMachine[] = [];
  function visit(state: AnyNode, keys: string[]): void {
    const states = propertyOf(state, "states");
    for (const child of states?.type === "ObjectExpression" ? states.properties : []) {
      const key = child.type === "Property" ? keyOf(child.key, child.computed) : undefined;
      if (key === undefined || child.type !== "Property") continue;
      places.set(JSON.stringify([...keys, key]), placeOf(child));
      // A state's object may be handed to a helper that completes it.
      visit(child.value.type === "CallExpression" ? (child.value.arguments[0] ?? child.value) : child.value, [
        ...keys,
        key,
      ]);
    }
    const invoked = propertyOf(state, "invoke");
    if (invoked) others.push(...writtenMachines(invoked, placeOf));
  }
  visit(node, []);
  return [{ id: id?.type === "Literal" ? id.value : undefined, places }, ...others];
}

type Config = { id?: unknown; states?: Record<string, Config | undefined> } | undefined;

function keysIn(config: Config, above: string[] = []): string[] {
  const inner = Object.entries(config?.states ?? {}).flatMap(([key, state]) => keysIn(state, [...above, key]));
  return [JSON.stringify(above), ...inner];
}

/**
 * Returns a function that says where a state of this configuration is written. Several machines may have states of one
 * name, so the one is taken that is most like it. A state that is computed gets the place of the one around it.
 */
export function stateLocator(
  written: readonly WrittenMachine[],
  config: Config,
): (keys: readonly string[]) => SourcePlace | undefined {
  const own = keysIn(config);
  const likeness = ({ id, places }: WrittenMachine): number => {
    const shared = own.filter((key) => places.has(key)).length;
    const byId = id === undefined ? 0 : id === config?.id ? 1 : -1;
    return byId + shared / (own.length + places.size - shared);
  };
  const [best] = written.map((each) => ({ ...each, likeness: likeness(each) })).sort((a, b) => b.likeness - a.likeness);
  const locate = (keys: readonly string[]): SourcePlace | undefined =>
    best?.places.get(JSON.stringify(keys)) ?? (keys.length > 0 ? locate(keys.slice(0, -1)) : undefined);
  return locate;
}
