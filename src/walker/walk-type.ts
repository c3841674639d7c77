import { type BehaviorRecords, noRecords } from "../records/behavior-records.ts";
import type { TypeDefinition } from "../records/bundle.ts";
import { groupBy, required } from "../records/collections.ts";
import { DEFAULT_LIMITS } from "../records/limits.ts";
import { nodesInFlow } from "./flow-graph.ts";
import { flowNodeId, stateId, successionId, transitionId } from "./local-ids.ts";
import { type ResolvedType, resolveType } from "./resolve-type.ts";

/** A type's records, with half ids and no owner. `walkPart` completes them for one part. */
export type Template = BehaviorRecords;

const NO_OWNER = { owner_stable_id: "", parent_part: "" };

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

function addMachine(template: Template, { machine }: ResolvedType): void {
  const ids = new Map(machine.states.map((state) => [state, stateId(state)]));
  for (const state of machine.states) {
    const { definition } = state;
    template.states.push({
      stable_id: required(ids, state),
      name: definition.label ?? state.name,
      is_initial: definition.initial ?? false,
      kind: definition.kind ?? "state",
      parent_state: state.parent ? required(ids, state.parent) : null,
      is_parallel: definition.is_parallel ?? false,
      entry_action: definition.entry_action ?? null,
      exit_action: definition.exit_action ?? null,
      do_action: definition.do_action ?? null,
      doc: definition.doc ?? null,
      ...NO_OWNER,
    });
  }
  for (const transition of machine.transitions) {
    const [from, to] = [required(ids, transition.from), required(ids, transition.to)];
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
  const ids = new Map(flow.nodes.map((node) => [node, flowNodeId(node)]));
  const effects = new Set(machine.transitions.map((transition) => transition.effect));
  const inFlow = new Set(nodesInFlow(flow));
  for (const node of flow.nodes) {
    const { type, action } = node;
    const name = node.label ?? node.name;
    const [stable_id, doc] = [required(ids, node), node.doc ?? null];
    const parent_action = node.parent ? required(ids, node.parent) : null;
    if (type === "action") {
      template.actions.push({
        stable_id,
        name,
        doc,
        parent_action,
        input_params: action?.input_params ? JSON.stringify(action.input_params) : null,
        output_params: action?.output_params ? JSON.stringify(action.output_params) : null,
        effect_only: effects.has(node) && !inFlow.has(node),
        ...NO_OWNER,
      });
    } else {
      const shown = type === "fork" || type === "join" ? `${name}__${type}` : name;
      template.control_nodes.push({ stable_id, name: shown, node_type: type, doc, parent_action, ...NO_OWNER });
    }

    for (const [target, twins] of groupBy(node.outgoing, (edge) => edge.target)) {
      const targetId = required(ids, target);
      for (const edge of twins) {
        template.successions.push({
          stable_id: successionId(edge, stable_id, targetId, twins.length > 1),
          source_stable_id: stable_id,
          target_stable_id: targetId,
          guard: edge.guard,
          label: edge.label,
        });
      }
    }
  }
}
