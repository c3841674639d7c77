import { ELSE_GUARD, INLINE_GUARD, type Reference, type SemanticsName, type TypeDefinition } from "./bundle.ts";
import { CodeReader } from "./code/written.ts";
import { type Diagnostic, error, type Path, quote, warning } from "./diagnostic.ts";
import type { FlowGraph, FlowNode } from "./flow-graph.ts";
import type { Limits } from "./limits.ts";
import {
  findRivals,
  type InitialTransition,
  type Machine,
  type Scenario,
  type StateNode,
  type Transition,
} from "./machine.ts";
import { markTwins } from "./mark-twins.ts";
import { buildNamespace, type Namespace } from "./namespace.ts";
import { type DeclaredCode, resolveCode, resolveGuard } from "./resolve-code.ts";
import { resolveRules } from "./resolve-rules.ts";
import { boundsOf, DelayReader, resolveTimers, variablesOf, windowsOf } from "./resolve-timers.ts";

interface Scope {
  states: Namespace<StateNode>;
  actions: Namespace<FlowNode>;
  guards: DeclaredCode["guards"];
  reader: CodeReader;
  diagnostics: Diagnostic[];
}

type Arrow = Pick<Transition["definition"], "to" | "targets" | "effect" | "effects">;

/** A type's states and transitions, with names turned into links. */
export function resolveMachine(
  type: TypeDefinition,
  { graph, names: actions }: { graph: FlowGraph; names: Namespace<FlowNode> },
  limits: Limits,
  diagnostics: Diagnostic[],
): Machine {
  const states = type.states.map(
    (definition, index): StateNode => ({
      name: definition.name,
      label: definition.label,
      kind: definition.kind ?? "state",
      at: ["states", index],
      parentReference: definition.parent_state,
      parent: undefined,
      index,
      definition,
      entry: [],
      exit: [],
    }),
  );
  const names = buildNamespace(states, { noun: "state", parentKey: "parent_state", limits, diagnostics });
  const reader = new CodeReader(diagnostics);
  const code = resolveCode(type, graph, reader);
  const scope: Scope = { states: names, actions, guards: code.guards, reader, diagnostics };
  for (const state of states) completeState(state, scope);

  const semantics = type.semantics ?? "bundle";
  const initials = [...markedInitials(states, diagnostics), ...writtenInitials(type, scope)];
  const transitions = type.transitions
    .map((definition, index) => resolveTransition(definition, ["transitions", index], semantics, scope))
    .filter((transition) => transition !== undefined);
  const delays = new DelayReader(code.variables, diagnostics);
  const timers = resolveTimers(type, { ...code, transitions }, delays);
  const rules = resolveRules(type, reader, delays, diagnostics);
  const windows = windowsOf({ timers, rules });
  for (const window of windows) {
    // One with a variable is checked in each part.
    const bounds = variablesOf(window).length === 0 && boundsOf(window, () => null);
    if (typeof bounds === "string") delays.report(window.at, bounds);
  }
  markTwins(transitions, semantics, diagnostics);

  // A scenario is not drawn, and tg-model does not check its states: a wrong one must not keep the model out.
  const scenarios = type.scenarios.map((definition, index): Scenario => {
    const stateAt = (key: "initial" | "final"): StateNode | undefined =>
      definition[key] === undefined ? undefined : names.resolve(definition[key], ["scenarios", index, key], warning);
    return { definition, initial: stateAt("initial"), final: stateAt("final") };
  });
  const transitionGuards = [...initials, ...transitions]
    .map(({ condition }) => condition)
    .filter((each) => each !== undefined);
  const noInheritance = type.no_inheritance ?? false;
  const timed = { timers, rules, delays: new Set(windows.flatMap(variablesOf)) };
  return { semantics, noInheritance, states, initials, transitions, scenarios, transitionGuards, ...code, ...timed };
}

function reportBoth(one: string, other: string, at: Path, { diagnostics }: Scope): void {
  diagnostics.push(error("conflicting-keys", [...at, other], `Write either \`${one}\` or \`${other}\`.`));
}

function resolveAction(reference: Reference, at: Path, { actions, diagnostics }: Scope): FlowNode[] {
  const node = actions.resolve(reference, at);
  if (node && node.type !== "action")
    diagnostics.push(error("wrong-kind", at, `${quote(node.name)} is not an action.`));
  return node ? [node] : [];
}

function completeState(state: StateNode, scope: Scope): void {
  const { definition, at } = state;
  if (definition.deep && state.kind !== "history") {
    scope.diagnostics.push(error("wrong-kind", [...at, "deep"], "Only a state of the kind `history` can be deep."));
  }
  if (definition.is_machine && state.parent) {
    scope.diagnostics.push(
      error("wrong-kind", [...at, "is_machine"], "Only a state at the top can stand for the machine."),
    );
  }
  for (const when of ["entry", "exit"] as const) {
    const listed = definition[when === "entry" ? "entry_actions" : "exit_actions"];
    const text = definition[when === "entry" ? "entry_action" : "exit_action"];
    if (listed && text !== undefined) reportBoth(`${when}_action`, `${when}_actions`, at, scope);
    // The text may be anything. Where it is an action's name, it means that action.
    const named = text === undefined ? undefined : scope.actions.find(text);
    if (listed)
      state[when] = listed.flatMap((each, index) => resolveAction(each, [...at, `${when}_actions`, index], scope));
    else if (named?.type === "action") state[when] = [named];
  }
}

function resolveEffects({ effect, effects }: Arrow, at: Path, scope: Scope): FlowNode[] {
  if (effect && effects) reportBoth("effect", "effects", at, scope);
  if (effect !== undefined) return resolveAction(effect, [...at, "effect"], scope);
  return effects?.flatMap((each, index) => resolveAction(each, [...at, "effects", index], scope)) ?? [];
}

/** Nothing if a target does not exist. */
function resolveTargets(
  { from, to, targets }: Arrow & { from?: Reference },
  at: Path,
  scope: Scope,
): StateNode[] | undefined {
  const { states, diagnostics } = scope;
  if (!targets) {
    if (to === undefined) diagnostics.push(error("missing-key", [...at, "to"], 'The key "to" is missing.'));
    const target = to === undefined ? undefined : states.resolve(to, [...at, "to"]);
    return target && [target];
  }
  if (to !== undefined && String(to) !== String(targets[0] ?? from)) reportBoth("to", "targets", at, scope);
  const found = targets.flatMap((target, index) => states.resolve(target, [...at, "targets", index]) ?? []);
  const rivals = findRivals(found, (state) => state.definition.is_parallel ?? false);
  if (rivals) {
    const message = `${quote(rivals[0].name)} and ${quote(rivals[1].name)} cannot both be active. Several targets must lie in different regions of a parallel state.`;
    diagnostics.push(error("conflicting-targets", [...at, "targets"], message));
  }
  return found.length === targets.length ? [...new Set(found)] : undefined;
}

function guardOf(
  arrow: Pick<Transition["definition"], "guard" | "if" | "code">,
  at: Path,
  scope: Scope,
): Pick<Transition, "guard" | "condition"> {
  if (arrow.if !== undefined && (arrow.guard ?? INLINE_GUARD) !== INLINE_GUARD) reportBoth("guard", "if", at, scope);
  const condition = resolveGuard(arrow, at, scope.guards, scope.reader);
  return { guard: arrow.guard ?? condition?.name, condition };
}

function resolveTransition(
  definition: Transition["definition"],
  at: Path,
  semantics: SemanticsName,
  scope: Scope,
): Transition | undefined {
  if (definition.event && definition.events) reportBoth("event", "events", at, scope);
  if (definition.guard && definition.else) reportBoth("guard", "else", at, scope);
  if (definition.if !== undefined && definition.else) reportBoth("if", "else", at, scope);
  const { guard, condition } = guardOf(definition, at, scope);
  const from = scope.states.resolve(definition.from, [...at, "from"]);
  const targets = resolveTargets(definition, at, scope);
  const effects = resolveEffects(definition, at, scope);
  if (!from || !targets) return undefined;
  // `guard: else` is another spelling of `else: true`, except where every guard is the author's own code.
  const isElse =
    definition.else ?? (definition.guard === ELSE_GUARD && (semantics === "bundle" || semantics === "mermaid"));
  return {
    from,
    targets,
    events: definition.event === undefined ? [...new Set(definition.events)] : [definition.event],
    guard: isElse ? undefined : guard,
    condition: isElse ? undefined : condition,
    isElse,
    isInternal: definition.internal ?? false,
    effects,
    definition,
    at,
    twinWords: [],
    isRepeat: false,
    timer: undefined,
  };
}

function markedInitials(states: readonly StateNode[], diagnostics: Diagnostic[]): InitialTransition[] {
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
  return [...initials].map(([parent, state]) => ({ parent, targets: [state], effects: [] }));
}

function writtenInitials({ initial_transitions = [] }: TypeDefinition, scope: Scope): InitialTransition[] {
  return initial_transitions.flatMap((definition, index) => {
    const at = ["initial_transitions", index];
    const { parent_state, label } = definition;
    const parent = parent_state === undefined ? undefined : scope.states.resolve(parent_state, [...at, "parent_state"]);
    const targets = resolveTargets(definition, at, scope) ?? [];
    const outside = parent && targets.find((target) => !isInside(target, parent));
    if (outside) {
      const message = `An initial transition stays inside its state, and ${quote(outside.name)} is not inside ${quote(parent.name)}.`;
      scope.diagnostics.push(error("wrong-kind", [...at, "to"], message));
    }
    return {
      parent,
      targets,
      label,
      ...guardOf(definition, at, scope),
      effects: resolveEffects(definition, at, scope),
    };
  });
}

function isInside({ parent }: StateNode, around: StateNode): boolean {
  return parent !== undefined && (parent === around || isInside(parent, around));
}
