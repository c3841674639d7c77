import type { EventDefinition } from "../../model/bundle.ts";
import { AFTER, DONE_STATE, SERVICE_EVENTS, SERVICE_KEYS, standsFor } from "./event-names.ts";
import { listTransitions, serviceId } from "./list-transitions.ts";
import { isParallel, isWithin, StateNodes, type XNode } from "./state-nodes.ts";
import type { XState, XTransition } from "./xstate-schema.ts";

export type Source = Pick<EventDefinition, "opaque" | "internal" | "doc">;

const BY_SERVICE = "an invoked service decides whether it comes. Model the outcome as an event of the machine's own";
const BY_ID = "a wildcard after a state's id is not matched. Use `onDone`";
const BY_RIVAL =
  "time is not modelled, and another timer or a service may come first. Model the timeout as an event of the machine's own";
const BY_SPENT_TIMER =
  "time is not modelled, and a timer fires only once. Give its last transition no guard, and each a target outside the state";

/** Says of the events that XState makes itself whether they can come. Any other is an input. */
export class EventSources {
  readonly #known = new Map<string, Source>();
  readonly #nodes: StateNodes;
  readonly #hasActors: boolean;
  readonly #hasDelays: boolean;
  /** By state, the timers and the services with code that run in it or inside it. */
  readonly #clocks = new Map<XNode, number>();

  constructor(nodes: StateNodes, habits: ReadonlySet<"delays" | "spawns">) {
    this.#nodes = nodes;
    this.#hasDelays = habits.has("delays");
    this.#hasActors = habits.has("spawns") || nodes.all.some(({ definition }) => definition.invoke?.length);
    for (const node of nodes.all.toReversed()) {
      const below = Array.from(node.children.values(), (child) => this.#clocks.get(child) ?? 0);
      this.#clocks.set(
        node,
        below.reduce((sum, count) => sum + count, ownClocks(node)),
      );
    }
    for (const node of nodes.all) {
      this.#noteTimers(node, this.hasRivals(node, node.definition.after?.size ?? 0));
      for (const [index, { machine }] of (node.definition.invoke ?? []).entries()) {
        for (const key of SERVICE_KEYS)
          this.#known.set(SERVICE_EVENTS[key] + serviceId(node, index), { opaque: BY_SERVICE });
        if (machine && !canEnd(machine as XState))
          this.#known.set(SERVICE_EVENTS.onDone + serviceId(node, index), { internal: true });
      }
    }
  }

  of(event: string): Source {
    const known = this.#known.get(event);
    if (known) return known;
    if (!event.startsWith("xstate.")) return {};
    const isWildcard = event.endsWith("*");
    const mayBe = (start: string): boolean => event.startsWith(start) || standsFor(event, `${start}id`);
    // A spawned actor ends too, and no `invoke` names it.
    if (Object.values(SERVICE_EVENTS).some(mayBe) && (this.#hasActors || !isWildcard)) return { opaque: BY_SERVICE };
    if (isWildcard && mayBe(AFTER)) return { opaque: BY_RIVAL };
    // Our names for the ends of states hold no ids.
    if (isWildcard && event.startsWith(DONE_STATE) && event !== `${DONE_STATE}*`) return { opaque: BY_ID };
    return event.startsWith("xstate.done.") || event.startsWith("xstate.error.") ? { internal: true } : {};
  }

  /** Whether a timer, a delayed event or a service can run while this state is active, beside `own` of its own. */
  hasRivals(node: XNode, own: number): boolean {
    const count = (each: XNode): number => this.#clocks.get(each) ?? 0;
    if (this.#hasDelays || count(node) > own) return true;
    for (let inner = node; inner.parent; inner = inner.parent) {
      const { parent } = inner;
      if (isParallel(parent) ? count(parent) > count(inner) : ownClocks(parent) > 0) return true;
    }
    return false;
  }

  /** With no rival, the world can always wait for a state's shortest timer. If that leaves the state, no longer one fires. */
  #noteTimers(node: XNode, hasRivals: boolean): void {
    const named = this.#nodes.root.definition.module?.delays;
    const timers = Array.from(node.definition.after ?? [], ([delay, transitions = []]) => ({
      delay,
      time: named?.get(delay) ?? Number(delay),
      leaves: this.#alwaysLeaves(node, transitions),
    }));
    const times = timers.map(({ time }) => time).sort((a, b) => a - b);
    const left = timers.reduce(
      (first, { time, leaves }) => (leaves && time < first ? time : first),
      Number.POSITIVE_INFINITY,
    );
    const first = times.some(Number.isNaN) || times[0] === times[1] ? undefined : times[0];
    for (const { delay, time, leaves } of timers) {
      const isFirst = !hasRivals && (timers.length === 1 || time === first);
      const source =
        time > left ? { internal: true } : { opaque: !isFirst ? BY_RIVAL : leaves ? undefined : BY_SPENT_TIMER };
      this.#known.set(`${AFTER}${delay}.${node.id}`, {
        ...source,
        doc: named?.has(delay) ? `After ${time} ms.` : undefined,
      });
    }
  }

  #alwaysLeaves(source: XNode, transitions: readonly XTransition[]): boolean {
    const leaves = ({ target = [], reenter }: XTransition): boolean =>
      target.some((text) => {
        const found = this.#nodes.target(text, source);
        return typeof found !== "string" && (reenter === true || !isWithin(found, source));
      });
    const last = transitions.findIndex(({ guard, cond, in: within }) => !guard && !cond && within === undefined);
    return last >= 0 && transitions.slice(0, last + 1).every(leaves);
  }
}

/** How long a service takes is the world's choice, unless it has code. */
function ownClocks({ definition: { after, invoke = [] } }: XNode): number {
  return (after?.size ?? 0) + invoke.filter(({ isImplemented }) => isImplemented).length;
}

/** False only where no arrow leads to a final state of the machine itself. */
export function canEnd(machine: XState): boolean {
  const nodes = new StateNodes(machine, "", []);
  const { root, all } = nodes;
  const isFinal = (node?: XNode | string): boolean => typeof node === "object" && node.definition.type === "final";
  if (isParallel(root)) return all.some(isFinal);
  const targets = all.flatMap((node) => [
    ...(node.definition.target ?? []).map((text) => nodes.below(node.parent ?? node, text)),
    ...listTransitions(node).flatMap(({ definition }) =>
      (definition.target ?? []).map((text) => nodes.target(text, node)),
    ),
  ]);
  const start = root.children.get(root.definition.initial?.target ?? "");
  return isFinal(root) || [start, ...targets].some((node) => isFinal(node) && (node as XNode).parent === root);
}
