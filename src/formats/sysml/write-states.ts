import { DONE_EVENT } from "../../model/bundle.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Machine, StateNode } from "../../model/machine.ts";
import { namePath } from "../../model/namespace.ts";
import { type Definition, declare, docOf, itemOf, lose } from "./declarations.ts";
import { addComment, addStatement, type Element, freeName, newElement, newMember } from "./element.ts";
import { findConflicts } from "./find-conflicts.ts";
import { machineRules } from "./machine-rules.ts";
import { isParallel, performAll, type WrittenMachine, writeInitials, writeTransitions } from "./write-transitions.ts";

/** Fills the exhibited state `top`. `actionOf` gives the declaration of an action that the machine runs. */
export function writeStates(
  definition: Definition,
  machine: Machine,
  top: Element,
  actionOf: (node: FlowNode) => Element,
): void {
  const rules = machineRules(machine);
  const { events: declared, actions } = definition.type;
  const written: WrittenMachine = {
    definition,
    rules,
    top,
    states: new Map(),
    parallels: new Set(),
    directEvents: new Set([
      ...declared.filter(({ external }) => external).map(({ name }) => name),
      ...actions.flatMap(({ raises = [] }) => raises),
    ]),
    parallelEnds: new Set(),
    actionOf,
  };
  declareStates(written, undefined, top);
  const events = new Set([...rules.ways.values()].flatMap((byEvent) => [...byEvent.keys()]));
  for (const { name } of findConflicts(rules)) lose(definition, "precedence", name);
  if (rules.isAgent) lose(definition, "agent");

  writeStateActions(written, undefined, top, events);
  for (const [state, element] of written.states) writeStateActions(written, state, element, events);
  for (const state of written.states.keys()) writeTransitions(written, state);
}

function declareStates(written: WrittenMachine, parent: StateNode | undefined, scope: Element): void {
  const { definition, rules, states } = written;
  for (const state of rules.children.get(parent) ?? []) {
    const { name, kind } = state;
    if (kind === "history" || kind === "join") lose(definition, kind, name);
    // As a state, it would be one more region.
    if (kind === "history" && isParallel(written, parent) && !rules.children.has(state)) {
      addComment(scope, `The history state ${quote(name)} is left out.`);
      continue;
    }
    const element = declare(definition, scope, ["state", "state"], name, "state");
    element.doc = docOf(state);
    states.set(state, element);
    if (kind !== "state") element.comments.push(`A ${state.definition.deep ? "deep " : ""}${kind} state.`);
    if (kind !== "state" && kind !== "final" && isParallel(written, parent)) lose(definition, "pseudo-region", name);
    if (isParallel(written, state)) {
      element.words.push(" parallel");
      written.parallels.add(element);
      for (const event of doneEvents(state)) written.parallelEnds.add(event);
    }
    if (rules.isFlat && state.parent) {
      element.comments.push(`Drawn inside ${quote(state.parent.name)}.`);
      lose(definition, "flat", name);
    }
    declareStates(written, state, element);
  }
}

/** Puts `entry` with the initial transitions, `do` and `exit` ahead of the states inside. */
function writeStateActions(
  written: WrittenMachine,
  state: StateNode | undefined,
  element: Element,
  events: ReadonlySet<string | undefined>,
): void {
  const inside = element.body;
  element.body = [];
  const ends = state ? endEvents(written, state).filter((event) => events.has(event)) : [];
  writeInitials(written, state, element, (isNamed) => stateAction(written, state, element, "entry", ends, isNamed));
  const activity = state?.definition.do_action;
  if (activity) element.body.push(textAction(element, "do", activity));
  stateAction(written, state, element, "exit", [], false);
  element.body = [...element.body, ...inside];
}

/** The events that entering this state raises, if it is a final one. */
function endEvents(written: WrittenMachine, { kind, parent }: StateNode): string[] {
  return kind === "final" && parent && !written.rules.isFlat ? doneEvents(parent) : [];
}

function doneEvents(state: StateNode): string[] {
  return [...new Set([DONE_EVENT + state.name, DONE_EVENT + namePath(state).join(".")])];
}

function textAction(scope: Element, keyword: string, text: string): Element {
  return newMember(scope, "action", `${keyword} action`, freeName(scope, text, "action"));
}

/** Writes the entry or exit action, if there is anything to do or if it must have a name. */
function stateAction(
  written: WrittenMachine,
  state: StateNode | undefined,
  scope: Element,
  when: "entry" | "exit",
  raised: readonly string[],
  isNamed: boolean,
): Element | undefined {
  const { definition, rules, top } = written;
  let actions = state?.[when] ?? [];
  let text = actions.length > 0 ? undefined : state?.definition[`${when}_action`];
  if (state && rules.isFlat && (text || actions.length > 0)) {
    addComment(scope, `Drawn, but never run: ${when} ${text ?? actions.map(({ name }) => name).join(", ")}`);
    lose(definition, "flat", state.name);
    actions = [];
    text = undefined;
  }

  let action: Element;
  if (text) action = textAction(scope, when, text);
  else if (isNamed) action = newMember(scope, "action", `${when} action`, freeName(scope, "initial"));
  else if (raised.length > 0) action = newElement(scope, "action", [`${when} action`]);
  else if (actions.length === 0) return undefined;
  else {
    action = performAll(written, scope, when, actions);
    actions = [];
  }
  performAll(written, scope, when, actions, action);
  for (const event of raised) {
    const then = action.body.length > 0 ? "then " : "";
    addStatement(action, `${then}send new `, itemOf(definition.package, event), "() to ", top);
    lose(definition, "raises", state?.name);
  }
  scope.body.push(action);
  return action;
}
