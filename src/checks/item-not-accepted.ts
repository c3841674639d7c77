import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { standInId } from "../model/local-ids.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import { isMatched } from "../statechart/match-events.ts";
import type { PartTree } from "../views/part-tree.ts";
import type { TypeFinding } from "./type-finding.ts";

/** The items that come to a part, which neither takes them by a transition nor passes them on. */
export function itemsNotAccepted(tree: PartTree, part: PartOutline, type: TypeDefinition): TypeFinding[] {
  // SysML also lets fuel, power and the like flow, and to parts whose behavior it does not tell.
  const isSignal = ({ source_action_ids }: ItemFlowRecord): boolean =>
    type.semantics !== "sysml" || (type.states.length > 0 && source_action_ids.length > 0);
  const flows = tree.flowsTo(part).filter(isSignal);
  if (flows.length === 0) return [];
  const events = new Set(type.transitions.flatMap(({ event, events = [] }) => event ?? events));
  const settled = new Set(part.flows?.map((flow) => JSON.stringify([flow.source_port_stable_id, flow.item_kind])));
  return flows.flatMap(({ item_kind: name, target_path, target_port_stable_id: port }): TypeFinding | [] => {
    const arrival = JSON.stringify([port, name]);
    if (isMatched(events, name, type.semantics) || settled.has(arrival)) return [];
    settled.add(arrival);
    const message = `The item ${quote(name)} arrives at ${quote(target_path)}, and no transition there takes it. Add one on an event of that name.`;
    return {
      code: "item-not-accepted",
      severity: "warning",
      message,
      name,
      view: "action",
      halfId: standInId("accept", port, name),
    };
  });
}
