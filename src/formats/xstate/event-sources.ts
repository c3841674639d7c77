import type { EventDefinition } from "../../model/bundle.ts";
import { Clocks } from "./clocks.ts";
import type { MachineCode } from "./code/read-code.ts";
import { AFTER, DONE_STATE, SERVICE_EVENTS, SERVICE_KEYS, standsFor } from "./event-names.ts";
import { afterEvent, listTransitions, serviceId } from "./list-transitions.ts";
import { isParallel, isWithin, StateNodes, type XNode } from "./state-nodes.ts";
import type { XState, XTransition } from "./xstate-schema.ts";

export type Source = Pick<EventDefinition, "opaque" | "internal" | "external">;

const BY_SERVICE = "an invoked service decides whether it comes. Model the outcome as an event of the machine's own";
const BY_ID = "a wildcard after a state's id is not matched. Use `onDone`";
const BY_RIVAL =
  "a service, or a timer whose delay is not known, may always come first. Make each delay a constant, and leave the service without code";
const BY_DELAY = "its delay is not known. Make it a constant, or have it read only context that never changes";

/** Says of the events that XState makes itself, or that come after a delay, whether they can come. Any other is an input. */
export class EventSources {
  /** Its timers, its delayed events and its services with code. */
  readonly all: Clocks;
  /** Those of them whose time is not known. */
  readonly unknown: Clocks;
  readonly #known = new Map<string, Source>();
  readonly #nodes: StateNodes;
  readonly #hasActors: boolean;

  /** `keepsKnownTime` says of a state's service that it is a machine whose timers run beside ours. */
  constructor(
    nodes: StateNodes,
    { habits, delayed, times }: Pick<MachineCode, "habits" | "delayed" | "times">,
    keepsKnownTime: (node: XNode, index: number) => boolean,
  ) {
    const delaysOf = ({ definition }: XNode): string[] => [...(definition.after?.keys() ?? [])];
    // How long a service takes is the world's choice, unless it has code.
    const servicesOf = ({ definition }: XNode): number[] =>
      definition.invoke?.flatMap(({ isImplemented }, index) => (isImplemented ? index : [])) ?? [];
    const unknownIn = (node: XNode): number =>
      delaysOf(node).filter((delay) => !times.get(delay)).length +
      servicesOf(node).filter((index) => !keepsKnownTime(node, index)).length;
    const { timed, untimed } = delayed;
    this.#nodes = nodes;
    this.#hasActors = habits.has("spawns") || nodes.all.some(({ definition }) => definition.invoke?.length);
    this.all = new Clocks(
      nodes,
      (node) => delaysOf(node).length + servicesOf(node).length,
      timed.size + untimed.size > 0,
    );
    this.unknown = new Clocks(nodes, unknownIn, untimed.size > 0);
    for (const event of timed)
      this.#known.set(event, this.unknown.runBeside(nodes.root, 0) ? { opaque: BY_RIVAL } : {});
    for (const event of untimed) this.#known.set(event, { opaque: BY_DELAY, external: timed.has(event) || undefined });
    for (const node of nodes.all) {
      for (const [delay, transitions = []] of node.definition.after ?? [])
        this.#known.set(afterEvent(delay, node), this.#ofTimer(node, times.get(delay), transitions));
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
    if (isWildcard && mayBe(AFTER)) return { internal: true };
    // Our names for the ends of states hold no ids.
    if (isWildcard && event.startsWith(DONE_STATE) && event !== `${DONE_STATE}*`) return { opaque: BY_ID };
    return event.startsWith("xstate.done.") || event.startsWith("xstate.error.") ? { internal: true } : {};
  }

  /** The world can always wait for a timer that runs alone, however long that is. If it leaves its state, it is an input. */
  #ofTimer(node: XNode, time: string | undefined, transitions: readonly XTransition[]): Source {
    if (time) return this.unknown.runBeside(node, 0) ? { opaque: BY_RIVAL } : {};
    return !this.all.runBeside(node, 1) && this.#alwaysLeaves(node, transitions) ? {} : { opaque: BY_DELAY };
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
