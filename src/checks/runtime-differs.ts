import type { Send } from "../model/code/tree.ts";
import { closure } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { System } from "../system/system.ts";
import { hasCode, quotePart, type SystemPart } from "../system/system-part.ts";
import { type Arrival, portKey } from "../system/wiring.ts";
import type { SystemFinding } from "./system-finding.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

// Where tg-model's runtime does not run a model as it is drawn.

const WARNING = { code: "runtime-differs", severity: "warning" } as const;

export function notRunAsWritten({ type: { runtime_differs: message } }: CheckedBehavior): TypeFinding[] {
  return message === undefined ? [] : [{ ...WARNING, severity: "error", name: "", view: "state", message }];
}

interface Delivery extends Arrival {
  sender: SystemPart;
  /** Absent where the sending is an input. */
  action?: FlowNode;
}

export function notSentAsDrawn(system: System): SystemFinding[] {
  const senders = system.parts.filter((part) => part.type.semantics === "tg-model" && hasCode(part));
  const deliveries = [
    ...senders.flatMap((sender) => deliveriesOf(system, sender)),
    ...system.inputs.sends.flatMap(({ part, arrivals = [] }) =>
      part.type.semantics === "tg-model" ? arrivals.map((arrival) => ({ ...arrival, sender: part })) : [],
    ),
  ];
  return [...stoppedAtPorts(deliveries), ...acrossBoundary(deliveries)];
}

function deliveriesOf({ wiring }: System, sender: SystemPart): Delivery[] {
  return [...sender.code.programs.keys()].flatMap((action) =>
    sender.code
      .statementsOf(action)
      .filter((statement): statement is Send => statement.op === "send" && !statement.isDirect)
      .flatMap((send) => wiring.routeOf(sender, send).map((arrival) => ({ ...arrival, sender, action }))),
  );
}

/** One finding for each port. None where the port's own part sends the item on, which is how tg-model has it done. */
function stoppedAtPorts(deliveries: readonly Delivery[]): SystemFinding[] {
  const settled = new Set(deliveries.map(({ source, sourcePort, kind }) => portKey(source.id, sourcePort, kind)));
  return deliveries.flatMap((delivery) => {
    const { target, targetPort, kind, lost } = delivery;
    if (!target || !lost || settled.has(portKey(target.id, targetPort, kind))) return [];
    settled.add(portKey(target.id, targetPort, kind));
    const says = `sends ${quote(kind)}, which is drawn as passing through the port ${quote(targetPort)} of ${quotePart(target)}. tg-model stops it there, and so do these verdicts. Connect the sender straight to the receiver, or let ${quotePart(target)} take the item and send it on.`;
    return aboutSender(delivery, says);
  });
}

/** Most models of parts side by side have many, so only the first is told. */
function acrossBoundary(deliveries: readonly Delivery[]): SystemFinding[] {
  const below = new Map<SystemPart, Set<SystemPart>>();
  const crossing = deliveries.find(({ sender, action, target }) => {
    if (!target || (action?.action?.do ?? action?.action?.code) === undefined) return false;
    if (!below.has(sender))
      below.set(
        sender,
        closure([sender], ({ children }) => children.values()),
      );
    return !below.get(sender)?.has(target);
  });
  if (!crossing?.target) return [];
  const says = `sends ${quote(crossing.kind)} to ${quotePart(crossing.target)}, which is not below it. tg-model raises "structural boundary" there. These verdicts deliver each such item, as it is drawn. To run the model in tg-model, let a part above both do the sending.`;
  return [aboutSender(crossing, says)];
}

function aboutSender({ sender: part, action, kind }: Delivery, says: string): SystemFinding {
  if (action) return { ...aboutNode(action, WARNING, says), part };
  return { ...WARNING, part, name: kind, view: "action", message: `The part ${quotePart(part)} ${says}` };
}
