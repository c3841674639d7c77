import type { TypeDefinition } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import { DEFAULT_LIMITS } from "../model/limits.ts";
import { flowNodeId, stateId, successionId, transitionId } from "../model/local-ids.ts";
import { type ResolvedType, resolveType } from "../model/resolve-type.ts";
import { type BehaviorRecords, noRecords } from "../records/behavior-records.ts";

/** A type's records, with half ids and no owner. `walkPart` completes them for one part. */
export type Template = BehaviorRecords;

/** Resolves a type that has passed its checks, whichever limits held then. */
export function resolveCheckedType(type: TypeDefinition): ResolvedType {
  return resolveType(type, { ...DEFAULT_LIMITS, nesting: Number.POSITIVE_INFINITY });
}

export function walkType(type: TypeDefinition): Template {
  const resolved = resolveCheckedType(type);
  const template = noRecords();
  addMachine(template, resolved);
  addFlow(template, resolved);
  return template;
}

/** Works each id out once. */
function idsOf<T extends { index: number }>(
  members: readonly T[],
  identify: (member: T) => string,
): (member: T) => string {
  const ids = members.map(identify);
  return ({ index }) => ids[index] as string;
}

function addMachine(template: Template, { machine }: ResolvedType): void {
  const idOf = idsOf(machine.states, stateId);
  for (const state of machine.states) {
    const { definition } = state;
    template.states.push({
      stable_id: idOf(state),
      name: definition.label ?? state.name,
      is_initial: definition.initial ?? false,
      kind: definition.kind ?? "state",
      parent_state: state.parent ? idOf(state.parent) : null,
      is_parallel: definition.is_parallel ?? false,
      entry_action: definition.entry_action ?? null,
      exit_action: definition.exit_action ?? null,
      do_action: definition.do_action ?? null,
      doc: definition.doc ?? null,
      owner_stable_id: "",
      parent_part: "",
    });
  }
  for (const transition of machine.transitions) {
    const from = idOf(transition.from);
    const to = idOf(transition.to);
    const { event = "", guard = "", priority = null, origin = null } = transition.definition;
    template.transitions.push({
      stable_id: transitionId(transition, from, to),
      from_stable_id: from,
      to_stable_id: to,
      trigger: event,
      guard,
      effect: transition.effect?.label ?? transition.effect?.name ?? "",
      priority,
      origin,
    });
  }
}

function addFlow(template: Template, { machine, flow }: ResolvedType): void {
  const idOf = idsOf(flow.nodes, flowNodeId);
  const effects = new Set(machine.transitions.map((transition) => transition.effect));
  const inFlow = new Set(nodesInFlow(flow));
  for (const node of flow.nodes) {
    const { type, action } = node;
    const name = node.label ?? node.name;
    const stable_id = idOf(node);
    const doc = node.doc ?? null;
    const parent_action = node.parent ? idOf(node.parent) : null;
    if (type === "action") {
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
