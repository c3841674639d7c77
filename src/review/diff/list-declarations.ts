import type { Emission, TypeDefinition } from "../../model/bundle.ts";
import { flowNodeId, stateId, transitionId } from "../../model/local-ids.ts";
import { shownName } from "../../model/namespace.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import type { Difference } from "./model-diff.ts";

/** One thing that a type declares, with those of its values that no record holds. */
export interface Declaration {
  kind: Difference["kind"];
  name: string;
  /** Set where a record stands for it, which tells of its coming and going. */
  halfId?: string;
  values: Record<string, unknown>;
}

/** `warning on status (maybe)` */
function describeSend({ item_kind, part = [], port, direct, maybe, if: ifs = [], unless = [], via }: Emission): string {
  const where = [...part, port].filter(Boolean).join(".");
  const guards = [...ifs.map((guard) => `if ${guard}`), ...unless.map((guard) => `unless ${guard}`)];
  const notes = [...(guards.length === 0 && maybe ? ["maybe"] : guards), direct && "as an event", via && `via ${via}`];
  const note = notes.filter(Boolean).join(", ");
  return `${item_kind}${where && ` on ${where}`}${note && ` (${note})`}`;
}

function named<Entry extends { name: string }>(kind: Declaration["kind"], entries: readonly Entry[] = []) {
  return entries.map(({ name, ...values }): Declaration => ({ kind, name, values }));
}

export function listDeclarations(type: TypeDefinition): Declaration[] {
  const { machine, flow } = resolveCheckedType(type);
  const scenarios = type.scenarios.map(({ interactions, ...rest }) => ({
    ...rest,
    interactions: interactions?.map((pair) => pair.filter(Boolean).join(".")),
  }));
  return [
    ...machine.states.map((state): Declaration => {
      const { invokes, is_machine } = state.definition;
      return { kind: "state", name: shownName(state), halfId: stateId(state), values: { invokes, is_machine } };
    }),
    ...machine.transitions.flatMap((transition): Declaration | [] => {
      const { from, targets, events, definition, isRepeat } = transition;
      const { code, intent, prose, guard_value, manual, cooldown } = definition;
      const to = targets[0] ?? from;
      const name = `${shownName(from)} → ${shownName(to)}${events.length > 0 ? ` on ${events.join(", ")}` : ""}`;
      const values = { code, intent, prose, guard_value, manual, cooldown };
      return isRepeat ? [] : { kind: "transition", name, halfId: transitionId(transition, to), values };
    }),
    ...flow.nodes.map((node): Declaration => {
      const { code, emits, repeats, unknown_sends } = node.action ?? {};
      const branches = node.type === "decision" ? node.outgoing.map(({ guard }) => guard || "(default)") : undefined;
      const values = { code, sends: emits?.map(describeSend), repeats, unknown_sends, branches };
      const kind = node.type === "action" ? "action" : "control_node";
      return { kind, name: shownName(node), halfId: flowNodeId(node), values };
    }),
    ...named("guard", type.guards),
    ...named("event", type.events),
    ...named("port", type.ports),
    ...named("item_kind", type.item_kinds),
    ...type.edges.map(({ source, target, carrying }): Declaration => {
      const name = `${source.path.join(".")} → ${target.path.join(".")}${carrying ? `: ${carrying}` : ""}`;
      return { kind: "connection", name, values: {} };
    }),
    ...named("sequence", type.sequences),
    ...named("scenario", scenarios),
    ...named("rule", type.rules),
    ...named("requirement", type.requirements),
    ...named(
      "allocation",
      type.allocations?.map(({ requirement, to }) => ({ name: `${requirement} → ${to || "(this part)"}` })),
    ),
  ];
}
