import type { TypeDefinition } from "./bundle.ts";
import { groupBy } from "./collections.ts";
import { type Diagnostic, error, type Path, quote, warning } from "./diagnostic.ts";
import type { FlowNode } from "./flow-graph.ts";
import type { Limits } from "./limits.ts";
import { buildNamespace, type Declared, type Namespace } from "./namespace.ts";

export interface StateNode extends Declared<StateNode> {
  index: number;
  definition: TypeDefinition["states"][number];
}

export interface Transition {
  from: StateNode;
  to: StateNode;
  effect?: FlowNode;
  definition: TypeDefinition["transitions"][number];
  at: Path;
  /** Another transition has the same ends and trigger. */
  hasTwin: boolean;
}

export interface Machine {
  states: StateNode[];
  transitions: Transition[];
  /** Each scenario's states, where it names them. */
  scenarios: { definition: TypeDefinition["scenarios"][number]; initial?: StateNode; final?: StateNode }[];
}

/** A type's states and transitions, with names turned into links. */
export function resolveMachine(
  type: TypeDefinition,
  flowNodes: Namespace<FlowNode>,
  limits: Limits,
  diagnostics: Diagnostic[],
): Machine {
  const states = type.states.map(
    (definition, index): StateNode => ({
      name: definition.name,
      at: ["states", index],
      parentReference: definition.parent_state,
      parent: undefined,
      index,
      definition,
    }),
  );
  const names = buildNamespace(states, { noun: "state", parentKey: "parent_state", limits, diagnostics });
  checkInitialStates(states, diagnostics);

  const transitions: Transition[] = [];
  for (const [index, definition] of type.transitions.entries()) {
    const at = ["transitions", index];
    const from = names.resolve(definition.from, [...at, "from"]);
    const to = names.resolve(definition.to, [...at, "to"]);
    const effect = definition.effect ? flowNodes.resolve(definition.effect, [...at, "effect"]) : undefined;
    if (effect && effect.type !== "action") {
      diagnostics.push(
        error("wrong-kind", [...at, "effect"], `An effect is an action, and ${quote(effect.name)} is not.`),
      );
    }
    if (from && to) transitions.push({ from, to, effect, definition, at, hasTwin: false });
  }

  // A scenario is not drawn, and tg-model does not check its states: a wrong one must not keep the model out.
  const scenarios = type.scenarios.map((definition, index) => {
    const [initial, final] = (["initial", "final"] as const).map((key) => {
      const reference = definition[key];
      return reference === undefined ? undefined : names.resolve(reference, ["scenarios", index, key], warning);
    });
    return { definition, initial, final };
  });
  return { states, transitions: withoutRepeats(transitions, diagnostics), scenarios };
}

function checkInitialStates(states: readonly StateNode[], diagnostics: Diagnostic[]): void {
  const initials = new Map<StateNode | undefined, StateNode>();
  for (const state of states) {
    const lostItsParent = state.parentReference !== undefined && !state.parent;
    if (!state.definition.initial || lostItsParent) continue;
    const first = initials.get(state.parent);
    if (!first) initials.set(state.parent, state);
    else {
      const message = `${quote(first.name)} and ${quote(state.name)} are both initial. One level has one initial state.`;
      diagnostics.push(error("multiple-initial-states", [...state.at, "initial"], message));
    }
  }
}

/** Marks twins, and reports those that neither guard nor origin tells apart. */
function withoutRepeats(transitions: Transition[], diagnostics: Diagnostic[]): Transition[] {
  const repeats = new Set<Transition>();
  const groups = groupBy(
    transitions,
    ({ from, to, definition }) => `${from.index} ${to.index} ${definition.event ?? ""}`,
  );
  for (const twins of groups.values()) {
    if (twins.length === 1) continue;
    const distinct = groupBy(twins, ({ definition }) => `${definition.origin ?? "declared"} ${definition.guard ?? ""}`);
    for (const [first, ...others] of distinct.values()) {
      if (!first) continue;
      first.hasTwin = distinct.size > 1;
      for (const other of others) {
        repeats.add(other);
        const twice = `The transition from ${quote(first.from.name)} to ${quote(first.to.name)} is declared twice`;
        diagnostics.push(
          other.effect === first.effect && other.definition.priority === first.definition.priority
            ? warning("repeated-transition", other.at, `${twice}. It is drawn once.`)
            : error("duplicate-id", other.at, `${twice} with one event and guard. Change either, or remove one.`),
        );
      }
    }
  }
  return transitions.filter((transition) => !repeats.has(transition));
}
