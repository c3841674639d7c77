import type { Path } from "../../model/diagnostic.ts";
import { AFTER, DONE_STATE, ROUTE, SERVICE_EVENTS, SERVICE_KEYS } from "./event-names.ts";
import type { XNode } from "./state-nodes.ts";
import type { XGuard, XTransition } from "./xstate-schema.ts";

export interface ListedTransition {
  /** As XState 5 names it. Empty for an eventless transition. */
  event: string;
  /** Its key under `after`. */
  delay?: string;
  definition: XTransition;
  at: Path;
}

/** Version 4's names for the events that XState makes. */
const OLD_NAMES: [old: string, now: string][] = [
  ["done.state.", DONE_STATE],
  ["done.invoke.", SERVICE_EVENTS.onDone],
  ["error.platform.", SERVICE_EVENTS.onError],
];

export function serviceId({ id, definition }: XNode, index: number): string {
  return definition.invoke?.[index]?.id ?? `${index}.${id}`;
}

export function afterEvent(delay: string, { id }: XNode): string {
  return `${AFTER}${delay}.${id}`;
}

/** A state's transitions, under whichever keys they stand. */
export function listTransitions(node: XNode): ListedTransition[] {
  const { on = [], after = [], always, onDone, invoke = [] } = node.definition;
  const list = (event: string, definitions: XTransition[] | undefined, ...keys: Path): ListedTransition[] =>
    definitions?.map((definition, index) => ({ event, definition, at: [...node.at, ...keys, index] })) ?? [];
  const renamed = (event: string): string => {
    const [old = "", now = ""] = OLD_NAMES.find(([start]) => event.startsWith(start)) ?? [];
    return now + event.slice(old.length);
  };
  return [
    // An event without a transition is forbidden: the state takes it, and does nothing.
    ...[...on].flatMap(([event, definitions]) => list(renamed(event), definitions ?? [{}], "on", event)),
    ...list(DONE_STATE + node.id, onDone, "onDone"),
    ...invoke.flatMap((service, index) =>
      SERVICE_KEYS.flatMap((key) =>
        list(SERVICE_EVENTS[key] + serviceId(node, index), service[key], "invoke", index, key),
      ),
    ),
    ...[...after].flatMap(([delay, definitions]) =>
      list(afterEvent(delay, node), definitions, "after", delay).map((each) => ({ ...each, delay })),
    ),
    ...list("", always, "always"),
    ...(node.parent ? [] : routesBelow(node)),
  ];
}

/** A state with a `route` and an `id` is a transition of the machine itself. */
function routesBelow({ children }: XNode): ListedTransition[] {
  return [...children.values()].flatMap((node) => {
    const { id, route: [route] = [] } = node.definition;
    if (id === undefined || !route) return routesBelow(node);
    const target = `#${id}`;
    const isMeant: XGuard = { type: `to ${target}`, source: `({ event }) => event.to === ${JSON.stringify(target)}` };
    const guard = route.guard ? { type: "and", guards: [isMeant, route.guard] } : isMeant;
    const definition = { ...route, target: [target], guard };
    return [{ event: ROUTE, definition, at: [...node.at, "route"] }, ...routesBelow(node)];
  });
}

/** Whether a state is written as only version 4 allows. There, a transition leaves its source unless it says otherwise. */
export function isOfVersion4(node: XNode): boolean {
  const { on, onEntry, onExit, activities, predictableActionArguments } = node.definition;
  const oldKeys = listTransitions(node).flatMap(({ definition }) => [
    definition.cond,
    definition.internal,
    definition.in,
  ]);
  return (
    on?.has("") ||
    [onEntry, onExit, activities, predictableActionArguments, ...oldKeys].some((value) => value !== undefined)
  );
}
