import type { TypeDefinition, Variable } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import { flowNodeId, idsOf, successionId } from "../model/local-ids.ts";
import { actionsListedIn } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { type ResolvedType, resolveCheckedType, resolveDrawnMachine } from "../model/resolve-type.ts";
import { type Aspect, type BehaviorRecords, noRecords } from "../records/behavior-records.ts";
import { describeSets, type SetsOf } from "./walk-data.ts";
import { walkMachine } from "./walk-machine.ts";

/** A type's records, with half ids and no owner. `walkPart` completes them for one part. */
export type Template = Omit<BehaviorRecords, "variables"> & { declared?: Variable[] };

/** With an `aspect`, the records of the other are left out. */
export function walkType(type: TypeDefinition, aspect?: Aspect): Template {
  const resolved = aspect === "machine" ? undefined : resolveCheckedType(type);
  const machine = resolved?.machine ?? resolveDrawnMachine(type);
  const setsOf = describeSets(machine);
  const template: Template = noRecords();
  if (aspect !== "activity") Object.assign(template, walkMachine(machine, setsOf));
  if (resolved) addFlow(template, resolved, setsOf);
  if (type.variables?.length) template.declared = type.variables;
  return template;
}

function addFlow(template: Template, { machine, flow }: ResolvedType, setsOf: SetsOf): void {
  const idOf = idsOf(flow.nodes, flowNodeId);
  const effects = actionsListedIn(machine);
  const inFlow = new Set(nodesInFlow(flow));
  // In a statechart without data, a `do` is only the reader's spelling of what the action's name says.
  const hasOwnCode = machine.variables.size > 0 || !["scxml", "xstate"].includes(machine.semantics);
  for (const node of flow.nodes) {
    const { type, action } = node;
    const name = shownName(node);
    const stable_id = idOf(node);
    const doc = node.doc ?? null;
    const parent_action = node.parent ? idOf(node.parent) : null;
    if (type === "action") {
      const sets = setsOf([node], "box");
      template.actions.push({
        stable_id,
        name,
        doc,
        parent_action,
        input_params: action?.input_params ? JSON.stringify(action.input_params) : null,
        output_params: action?.output_params ? JSON.stringify(action.output_params) : null,
        effect_only: effects.has(node) && !inFlow.has(node),
        owner_stable_id: "",
        parent_part: "",
        ...(action?.raises?.length ? { raises: action.raises } : undefined),
        ...(hasOwnCode && action?.do ? { do: action.do } : undefined),
        ...(sets && { sets }),
      });
    } else {
      const shown = type === "fork" || type === "join" ? `${name}__${type}` : name;
      template.control_nodes.push({
        stable_id,
        name: shown,
        node_type: type,
        doc,
        parent_action,
        owner_stable_id: "",
        parent_part: "",
      });
    }

    const byTarget = node.outgoing.length > 1 ? groupBy(node.outgoing, (edge) => edge.target) : undefined;
    for (const edge of node.outgoing) {
      const targetId = idOf(edge.target);
      template.successions.push({
        stable_id: successionId(edge, stable_id, targetId, (byTarget?.get(edge.target)?.length ?? 1) > 1),
        source_stable_id: stable_id,
        target_stable_id: targetId,
        guard: edge.guard,
        label: edge.label,
      });
    }
  }
}
