import type { PartInstance } from "../../model/bundle.ts";
import type { DeclaredCode } from "./declare-code.ts";
import { SERVICE_EVENTS, standsFor } from "./event-names.ts";
import { canEnd } from "./event-sources.ts";
import { listTransitions } from "./list-transitions.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XState } from "./xstate-schema.ts";

export type XInvoke = NonNullable<XState["invoke"]>[number];
export type InvokedMachines = ReadonlyMap<XInvoke, ReadMachine>;

export interface ReadMachine {
  part: PartInstance;
  nodes: StateNodes;
  code: DeclaredCode;
}

/** The machine that invokes another, the state in which it does, and the id that it gives it. */
interface Invoker extends Pick<ReadMachine, "nodes" | "code"> {
  node: XNode;
  id: string;
}

const BY_EVENTS = "the events that actors send each other are not followed. Check its module by itself";
const BY_OUTPUT = "its `output` and its snapshots are not followed. Check its module by itself";
const BY_TIME = "time is not modelled, and both machines have timers or services. Check its module by itself";

/** The keys of a state's service that make an invoked machine run as a part. */
export function linkTo(invoked: ReadMachine, invoker: Invoker): { part: string; end_event?: string; opaque?: string } {
  const { nodes, code, node, id } = invoker;
  const part = invoked.part.name;
  const taken = nodes.all.flatMap(listTransitions).map(({ event }) => event);
  const takersOf = (event: string): string[] => taken.filter((each) => standsFor(each, event));
  const end = SERVICE_EVENTS.onDone + id;
  const ownIds = new Set(
    invoked.nodes.all.flatMap(({ definition }) => definition.invoke?.map((each) => each.id) ?? []),
  );

  const sendsOut = [...invoked.code.addressees].some((each) => each === undefined || !ownIds.has(each));
  if (sendsOut || code.addressees.has(id) || code.addressees.has(undefined)) return { part, opaque: BY_EVENTS };
  const isAwaited = takersOf(end).length > 0 && canEnd(invoked.nodes.root.definition);
  const readsOutput = isAwaited && takersOf(end).some((event) => code.fieldsOf(event));
  if (readsOutput || takersOf(SERVICE_EVENTS.onSnapshot + id).length > 0) return { part, opaque: BY_OUTPUT };
  if (invoked.code.sources.hasRivals(invoked.nodes.root, 0) && code.sources.hasRivals(node, 1))
    return { part, opaque: BY_TIME };
  return { part, end_event: isAwaited ? end : undefined };
}
