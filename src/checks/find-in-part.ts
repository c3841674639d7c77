import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { idPrefix } from "../model/ids.ts";
import type { ResolvedType } from "../model/resolve-type.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import { buildStatechart } from "../statechart/statechart.ts";
import { standInId } from "../views/item-arrows.ts";
import type { PartTree } from "../views/part-tree.ts";
import { resolveCheckedType } from "../walker/walk-type.ts";
import { checkFlow } from "./check-flow.ts";
import { checkMachine } from "./check-machine.ts";
import { checkScenarios } from "./check-scenarios.ts";
import { checkUsage } from "./check-usage.ts";
import type { Finding } from "./finding.ts";
import type { TypeFinding } from "./type-finding.ts";

export function findInType(type: TypeDefinition, resolved: ResolvedType): TypeFinding[] {
  const chart = buildStatechart(resolved.machine, type);
  return [
    ...checkMachine(chart),
    ...checkScenarios(chart, resolved.machine.scenarios),
    ...checkFlow(resolved.flow, type),
    ...checkUsage(resolved, type),
  ];
}

/** The flows into a part that no transition of it takes, and that it does not pass on. */
export function unacceptedFlows(tree: PartTree, part: PartOutline, type: TypeDefinition): ItemFlowRecord[] {
  const senders = new Set(tree.sendersTo(part));
  if (senders.size === 0) return [];
  const events = new Set(type.transitions.map(({ event }) => event));
  const settled = new Set(part.flows?.map((flow) => JSON.stringify([flow.source_port_stable_id, flow.item_kind])));
  return [...senders]
    .flatMap((sender) => sender.flows ?? [])
    .filter((flow) => {
      const arrival = JSON.stringify([flow.target_port_stable_id, flow.item_kind]);
      return (
        flow.target_part_id === part.id && !events.has(flow.item_kind) && !settled.has(arrival) && settled.add(arrival)
      );
    });
}

/** A type is checked once, however many parts have it. */
const known = new WeakMap<TypeDefinition, TypeFinding[]>();

export function findInPart(tree: PartTree, part: PartOutline, type: TypeDefinition): Finding[] {
  const path = tree.pathOf(part);
  const prefix = idPrefix(part.id);
  const inType = known.get(type) ?? findInType(type, resolveCheckedType(type));
  known.set(type, inType);
  const own = inType.map(
    ({ code, severity, message, name, view, halfId }): Finding => ({
      code,
      severity,
      message,
      part: path,
      part_id: part.id,
      element_id: halfId ? prefix + halfId : part.id,
      name,
      view,
    }),
  );
  const unaccepted = unacceptedFlows(tree, part, type).map(
    ({ item_kind: name, target_path, target_port_stable_id }): Finding => ({
      code: "item-not-accepted",
      severity: "warning",
      message: `The item ${quote(name)} arrives at ${quote(target_path)}, and no transition there takes it. Add one on an event of that name.`,
      part: path,
      part_id: part.id,
      element_id: standInId("accept", part.id, target_port_stable_id, name),
      name,
      view: "action",
    }),
  );
  return [...own, ...unaccepted];
}
