import { describeValues, nameOfConstraint } from "../../checks/requirement-fails.ts";
import type { Emission, TypeDefinition } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import { idSuffix } from "../../model/ids.ts";
import { flowNodeId, stateId, transitionId } from "../../model/local-ids.ts";
import type { Machine, Transition } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import type { PartOutline } from "../../records/outline.ts";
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

/** The `if`s that no record stands for: those of initial transitions, and of one that is drawn like an earlier one. */
function undrawnConditions({ initials, transitions }: Machine): Declaration[] {
  const arrows = [
    ...initials.map(({ condition, targets }) => ({
      condition,
      name: `(start) → ${targets.map(shownName).join(", ")}`,
    })),
    ...transitions
      .filter(({ isRepeat }) => isRepeat)
      .map((transition) => ({ condition: transition.condition, name: `${nameOfTransition(transition)}, again` })),
  ].filter(({ condition }) => condition?.condition?.at.at(-1) === "if");
  return [...groupBy(arrows, ({ name }) => name)].flatMap(([name, alike]) =>
    alike.map(({ condition }, index): Declaration => {
      const numbered = index > 0 ? `${name} (${index + 1})` : name;
      return { kind: "transition", name: numbered, values: { if: condition?.condition?.text } };
    }),
  );
}

function nameOfTransition({ from, targets, events, timer }: Transition): string {
  return `${shownName(from)} → ${shownName(targets[0] ?? from)}${events.length > 0 && !timer?.isUnnamed ? ` on ${events.join(", ")}` : ""}`;
}

/**
 * A variable's record has the value at which it starts in the part, and so hides the type's where the part has its own.
 * Nor does it say that this value is opaque, how it is computed, what it is the same as, or that it is a whole number.
 */
function hiddenInitials({ variables = [] }: TypeDefinition, part: PartOutline): Declaration[] {
  const given = new Map(part.values);
  return variables.flatMap(({ name, initial, opaque, computed, whole, same_as }): Declaration[] => {
    const values = given.has(name) ? { initial_of_type: initial } : { opaque, computed };
    return [
      {
        kind: "variable",
        name,
        halfId: idSuffix("variable", name),
        values: { ...values, whole, same_as: same_as?.join("/") },
      },
    ];
  });
}

export function listDeclarations(type: TypeDefinition, part: PartOutline): Declaration[] {
  const { machine, flow } = resolveCheckedType(type);
  const scenarios = type.scenarios.map(({ interactions, ...rest }) => ({
    ...rest,
    interactions: interactions?.map((pair) => pair.filter(Boolean).join(".")),
  }));
  return [
    ...machine.states.map((state): Declaration => {
      const { invokes, is_machine, code } = state.definition;
      return { kind: "state", name: shownName(state), halfId: stateId(state), values: { invokes, is_machine, code } };
    }),
    ...machine.transitions.flatMap((transition): Declaration | [] => {
      const { from, targets, definition, isRepeat } = transition;
      const { code, reads_files, unknown_sends, intent, prose, guard_value, manual, cooldown, watches } = definition;
      const to = targets[0] ?? from;
      const name = nameOfTransition(transition);
      const values = { code, reads_files, unknown_sends, intent, prose, guard_value, manual, cooldown, watches };
      return isRepeat ? [] : { kind: "transition", name, halfId: transitionId(transition, to), values };
    }),
    ...undrawnConditions(machine),
    ...hiddenInitials(type, part),
    ...(type.held_as ?? []).map(
      ({ event, name, ...values }): Declaration => ({
        kind: event === undefined ? "variable" : "field",
        name: `${[event, name].filter(Boolean).join(".")} in Python`,
        values,
      }),
    ),
    ...flow.nodes.map((node): Declaration => {
      const { code, reads_files, emits, repeats, unknown_sends, starts_block, assigns } = node.action ?? {};
      const branches = node.type === "decision" ? node.outgoing.map(({ guard }) => guard || "(default)") : undefined;
      const values = {
        code,
        reads_files,
        sends: emits?.map(describeSend),
        repeats,
        unknown_sends,
        starts_block,
        assigns,
        branches,
      };
      const kind = node.type === "action" ? "action" : "control_node";
      return { kind, name: shownName(node), halfId: flowNodeId(node), values };
    }),
    ...named("guard", type.guards),
    ...type.events.flatMap(({ name, fields = [], ...values }): Declaration[] => [
      { kind: "event", name, values },
      ...named(
        "field",
        fields.map((field) => ({ ...field, name: `${name}.${field.name}` })),
      ),
    ]),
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
    ...named(
      "constraint",
      type.constraints?.map((each) => ({
        name: nameOfConstraint(each),
        condition: each.condition,
        values: describeValues(each) || undefined,
        verdict: each.verdict,
        reason: each.reason,
      })),
    ),
  ];
}
