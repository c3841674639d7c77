import type { Expression, Name, Statement } from "../../../../model/code/tree.ts";
import { required } from "../../../../model/collections.ts";
import type { Holder } from "../data/holders.ts";
import { type Part, partAround, pathDown } from "../model.ts";
import type { Machine } from "./machine.ts";
import type { Assignment } from "./programs.ts";
import type { Reader } from "./triggers.ts";

/**
 * In our model a part reads only its own variables and those below it, and acts only when it gets an event. So a part
 * that reads any other, or waits for one below it to change, has a copy. Each assignment sends an event that `shares` the new value.
 */
export function shareValues(reader: Reader, machines: readonly Machine[], assignments: readonly Assignment[]): void {
  const byPart = new Map(machines.map((machine) => [machine.part, machine]));
  const receiving = new Map<Holder, Set<Part>>();
  for (const { holder, part, target, statements } of assignments) {
    for (const [taker, copy] of holder.copies ?? []) {
      const name = copy.home?.name as string;
      const own: Name = { op: "name", names: name.split(".") };
      if (taker === part) {
        statements.push({ op: "assign", target: own, value: target });
        continue;
      }
      const kind = `${name} changes`;
      const senders = receiving.get(copy) ?? new Set();
      if (senders.size === 0) receive(required(byPart, taker), copy, kind, own);
      const data: [string, Expression][] = [["", target]];
      const path = pathDown(part, taker);
      const port = path ? undefined : connect(reader, part, taker, kind, copy, !senders.has(part));
      receiving.set(copy, senders.add(part));
      statements.push({ op: "send", kind, data, part: path ?? [], port, isDirect: !port });
    }
  }
}

function receive(
  { top, transitions, actions }: Machine,
  { instance, kind: type }: Holder,
  name: string,
  target: Name,
): void {
  const program: Statement[] = [{ op: "assign", target, value: { op: "name", names: ["event"] } }];
  const effects = [actions.effect(instance, program, `note ${target.names.join(".")}`)];
  const trigger = { event: { name, internal: true, shares: true, type } };
  if (top)
    transitions.push({
      element: instance.element,
      from: top,
      parent: top,
      to: top,
      trigger,
      effects,
      isInternal: true,
    });
}

/** Returns the name of the sender's port. */
function connect(
  { ports }: Reader,
  sender: Part,
  taker: Part,
  carrying: string,
  { instance }: Holder,
  isNew: boolean,
): string {
  const { element } = instance;
  const owner = partAround(sender, taker);
  const [source, target] = [
    ports.named(sender, `to ${taker.name}`, element),
    ports.named(taker, `from ${sender.name}`, element),
  ].map(({ part, name }) => ({ path: [...(pathDown(owner, part) as string[]), name] }));
  if (isNew) owner.type.add("edges", element, { source, target, carrying });
  return `to ${taker.name}`;
}
