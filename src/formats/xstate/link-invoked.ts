import type { PartInstance } from "../../model/bundle.ts";
import type { MachineCode } from "./code/read-code.ts";
import { SERVICE_EVENTS, standsFor } from "./event-names.ts";
import { canEnd, type EventSources } from "./event-sources.ts";
import { listTransitions } from "./list-transitions.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XState } from "./xstate-schema.ts";

export type XInvoke = NonNullable<XState["invoke"]>[number];
export type InvokedMachines = ReadonlyMap<XInvoke, ReadMachine>;

export interface ReadMachine {
  part: PartInstance;
  nodes: StateNodes;
  code: Invoker["code"] & { sources: EventSources };
}

/** The machine that invokes another, the state in which it does, and the id that it gives it. */
interface Invoker {
  nodes: StateNodes;
  code: Pick<MachineCode, "addressees" | "fieldsOf">;
  node: XNode;
  id: string;
}

const BY_EVENTS = "the events that actors send each other are not followed. Check its module by itself";
const BY_OUTPUT = "its `output` and its snapshots are not followed. Check its module by itself";
const BY_TIME =
  "one machine has a service or a delay whose time is not known, beside the other's timers or services. Check its module by itself";

type Link = { end_event?: string; opaque?: string };

/** The keys of a state's service that make an invoked machine run as a part. */
export function linkTo(invoked: ReadMachine, invoker: Invoker & Pick<ReadMachine, "code">): Link & { part: string } {
  const link = linkByEvents(invoked, invoker);
  const { root } = invoked.nodes;
  const inner = invoked.code.sources;
  const { sources } = invoker.code;
  // Where its own time is not known, it counts among the invoker's clocks itself.
  const isRace = inner.unknown.runBeside(root, 0)
    ? sources.all.runBeside(invoker.node, 1)
    : inner.all.runBeside(root, 0) && sources.unknown.runBeside(invoker.node, 0);
  return { part: invoked.part.name, ...(isRace && !link.opaque ? { opaque: BY_TIME } : link) };
}

/** Whether it runs as a part, and all that takes time in it is a timer. */
export function keepsKnownTime(invoked: ReadMachine, invoker: Invoker): boolean {
  return !linkByEvents(invoked, invoker).opaque && !invoked.code.sources.unknown.runBeside(invoked.nodes.root, 0);
}

function linkByEvents(invoked: ReadMachine, { nodes, code, id }: Invoker): Link {
  const taken = nodes.all.flatMap(listTransitions).map(({ event }) => event);
  const takersOf = (event: string): string[] => taken.filter((each) => standsFor(each, event));
  const end = SERVICE_EVENTS.onDone + id;
  const ownIds = new Set(
    invoked.nodes.all.flatMap(({ definition }) => definition.invoke?.map((each) => each.id) ?? []),
  );

  const sendsOut = [...invoked.code.addressees].some((each) => each === undefined || !ownIds.has(each));
  if (sendsOut || code.addressees.has(id) || code.addressees.has(undefined)) return { opaque: BY_EVENTS };
  const isAwaited = takersOf(end).length > 0 && canEnd(invoked.nodes.root.definition);
  const readsOutput = isAwaited && takersOf(end).some((event) => code.fieldsOf(event));
  if (readsOutput || takersOf(SERVICE_EVENTS.onSnapshot + id).length > 0) return { opaque: BY_OUTPUT };
  return { end_event: isAwaited ? end : undefined };
}
