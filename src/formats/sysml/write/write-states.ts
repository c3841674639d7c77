import { groupBy } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import type { FlowNode } from "../../../model/flow-graph.ts";
import type { Machine } from "../../../model/machine.ts";
import type { ChartState } from "../../../statechart/chart.ts";
import { compile } from "../../../statechart/compile.ts";
import { distinctGuards } from "../../statechart/distinct-guards.ts";
import { neverTaken } from "../../statechart/never-taken.ts";
import { annotate, type Definition, declare, docOf, itemOf, lose } from "./declarations.ts";
import { addComment, addStatement, type Element, freeName, newElement, newMember } from "./element.ts";
import { noteMachineLosses } from "./note-machine-losses.ts";
import { performAll } from "./write-effects.ts";
import { writeInitials, writeTransitions } from "./write-transitions.ts";
import { hasRegions, type WrittenMachine } from "./written-machine.ts";

const MARKS = { final: "Final", choice: "Choice", fork: "Fork", join: "Join", history: "History" } as const;

/** Fills the exhibited state `top`. `actionOf` gives the declaration of an action that the machine runs. */
export function writeStates(
  definition: Definition,
  machine: Machine,
  top: Element,
  actionOf: (node: FlowNode) => Element,
): void {
  const chart = compile(machine);
  const written: WrittenMachine = {
    definition,
    chart,
    top,
    states: new Map(),
    parallels: new Set(),
    parallelEnds: new Set(chart.states.filter(hasRegions).flatMap(({ doneEvents }) => doneEvents)),
    neverTaken: groupBy(neverTaken(machine, chart), ({ from }) => chart.stateOf(from)),
    guardsOf: distinctGuards(machine, chart),
    actionOf,
  };
  declareStates(written, chart.root, top);
  noteMachineLosses(definition, chart);

  writeStateActions(written, chart.root, top);
  for (const [state, element] of written.states) writeStateActions(written, state, element);
  for (const state of written.states.keys()) writeTransitions(written, state);
}

function declareStates(written: WrittenMachine, parent: ChartState, scope: Element): void {
  const { definition, chart, states } = written;
  for (const state of parent.children) {
    const { node, kind } = state;
    // The engine adds states for joins and history, which SysML cannot hold in any case.
    if (!node) continue;
    const { name } = node;
    if (kind === "history" || kind === "join") lose(definition, kind, name);
    // As a state, it would be one more region.
    if (kind === "history" && parent.isParallel && state.children.length === 0) {
      addComment(scope, `The history state ${quote(name)} is left out.`);
      continue;
    }
    const element = declare(definition, scope, ["state", "state"], name, "state");
    element.doc = docOf(node);
    states.set(state, element);
    if (kind === "final" && parent !== chart.root && !chart.semantics.triesOnce)
      element.comments.push("A final state.");
    else if (kind !== "state") annotate(definition.package, element, MARKS[kind], { deep: node.definition.deep });
    if (kind !== "state" && kind !== "final" && parent.isParallel) lose(definition, "pseudo-region", name);
    if (hasRegions(state)) {
      element.words.push(" parallel");
      written.parallels.add(element);
    }
    if (chart.semantics.nesting === "draws" && node.parent) {
      element.comments.push(`Drawn inside ${quote(node.parent.name)}.`);
      lose(definition, "flat", name);
    }
    declareStates(written, state, element);
  }
}

/** Puts `entry` with the initial transitions, `do` and `exit` ahead of the states inside. */
function writeStateActions(written: WrittenMachine, state: ChartState, element: Element): void {
  const inside = element.body;
  element.body = [];
  // A final state inside another sends the event of its end itself, unless a transition without a trigger waits for that.
  const { semantics, states } = written.chart;
  const isAwaited = (event: string): boolean =>
    !semantics.triesOnce || states.some(({ on }) => on.get(event)?.some((each) => each.written?.events.length));
  const ends = state.kind === "final" ? (state.parent?.doneEvents.filter(isAwaited) ?? []) : [];
  writeInitials(written, state, element, (isNamed) => stateAction(written, state, element, "entry", ends, isNamed));
  const activity = state.node?.definition.do_action;
  if (activity) element.body.push(textAction(element, "do", activity));
  stateAction(written, state, element, "exit", [], false);
  element.body = [...element.body, ...inside];
}

function textAction(scope: Element, keyword: string, text: string): Element {
  return newMember(scope, "action", `${keyword} action`, freeName(scope, text, "action"));
}

/** Writes the entry or exit action, if there is anything to do or if it must have a name. */
function stateAction(
  written: WrittenMachine,
  { node }: ChartState,
  scope: Element,
  when: "entry" | "exit",
  raised: readonly string[],
  isNamed: boolean,
): Element | undefined {
  const { definition, chart, top } = written;
  let actions = node?.[when] ?? [];
  let text = actions.length > 0 ? undefined : node?.definition[`${when}_action`];
  if (node && chart.semantics.nesting === "draws" && (text || actions.length > 0)) {
    addComment(scope, `Drawn, but never run: ${when} ${text ?? actions.map(({ name }) => name).join(", ")}`);
    lose(definition, "flat", node.name);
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
    lose(definition, "raises", node?.name);
  }
  scope.body.push(action);
  return action;
}
