import type { Emission } from "../../model/bundle.ts";
import { closure, required, withAncestors } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import { type FlowEdge, type FlowGraph, type FlowNode, nodesInFlow } from "../../model/flow-graph.ts";
import { shownName } from "../../model/namespace.ts";
import { type Definition, declare, docOf, guardOf, itemOf, lose } from "./declarations.ts";
import {
  addComment,
  addMember,
  addStatement,
  addStatementOf,
  chainTo,
  commonScope,
  type Element,
  joinWords,
  newElement,
  newPerformance,
  type Word,
} from "./element.ts";
import { excludeRivals } from "./exclude-rivals.ts";
import { referToPart, referToPort } from "./write-parts.ts";

const KEYWORDS = { action: "action", decision: "decide", merge: "merge", fork: "fork", join: "join" };

/** Declares an action in the part itself, where a state or a transition can perform it without the steps around it. */
export function writeOwnAction(definition: Definition, node: FlowNode, machine: Element | undefined): Element {
  const action = declare(
    definition,
    definition.element,
    ["action", "perform action"],
    nameOf(definition, node),
    "action",
  );
  fillAction(definition, node, action, machine);
  return action;
}

/** Writes the steps of the type's flows, and its other actions that are not among `ownActions`. */
export function writeFlow(
  definition: Definition,
  flow: FlowGraph,
  ownActions: ReadonlyMap<FlowNode, Element>,
  machine: Element | undefined,
): void {
  const nested = flow.nodes.filter((node) => node.parent);
  const steps = withAncestors([...nodesInFlow(flow), ...nested]);
  for (const node of flow.nodes)
    if (!steps.has(node) && !ownActions.has(node)) writeOwnAction(definition, node, machine);
  if (steps.size === 0) return;

  const top = addMember(definition.element, "action", "perform action", "behavior");
  for (const { name, doc, steps: listed } of definition.type.semantics === "agent" ? [] : definition.type.sequences)
    addComment(top, `The sequence ${quote(name)} is ${listed.map(quote).join(", ")}. ${doc ?? ""}`);
  const elements = new Map<FlowNode, Element>();
  function stepOf(node: FlowNode): Element {
    const element = elements.get(node) ?? writeStep(node, node.parent ? stepOf(node.parent) : top);
    elements.set(node, element);
    return element;
  }
  function writeStep(node: FlowNode, parent: Element): Element {
    const { type } = node;
    const name = nameOf(definition, node);
    // Every action inherits these two from the library.
    if (type === "start" || type === "done") return { ...newElement(parent, "action"), name: type };
    const own = ownActions.get(node);
    if (own) {
      const performance = newPerformance(parent, "perform", own);
      parent.body.push(performance);
      return performance;
    }
    if (type === "join") return addMember(parent, "action", "join", `${name}_join`);
    const step = declare(definition, parent, ["action", KEYWORDS[type]], name, type);
    fillAction(definition, node, step, machine);
    return step;
  }
  const ordered = flow.nodes.filter((node) => steps.has(node));
  for (const node of ordered) stepOf(node);
  writeSuccessions(definition, ordered, elements);
}

/** The reader of agents makes up the names of steps and sequences. What the author wrote is in the labels. */
function nameOf({ type }: Definition, node: FlowNode): string {
  return type.semantics === "agent" ? shownName(node) : node.name;
}

function fillAction(definition: Definition, node: FlowNode, element: Element, machine: Element | undefined): void {
  element.doc = docOf({ ...node, name: nameOf(definition, node) });
  const { action } = node;
  if (!action) return;
  for (const name of action.input_params ?? []) declare(definition, element, ["attribute", "in"], name, "in");
  for (const name of action.output_params ?? []) declare(definition, element, ["attribute", "out"], name, "out");

  let then = "";
  function addSend(kind: string, route: Word[], condition: Word[] = []): void {
    const send = ["send new ", itemOf(definition.package, kind), "()", ...route];
    if (condition.length === 0) addStatement(element, then, ...send);
    else addStatementOf(addStatementOf(element, [then, "if ", ...condition]), send);
    then = "then ";
  }
  for (const event of action.raises ?? []) {
    addSend(event, machine ? [" to ", machine] : []);
    lose(definition, "raises", node.name);
  }
  const maybes = new Map<string, number>();
  for (const emission of action.emits ?? []) {
    const { item_kind: kind, part = [] } = emission;
    const condition = conditionOf(definition, node, emission, maybes);
    const routes = routesOf(definition, emission, machine);
    if (routes) {
      for (const route of routes) addSend(kind, route, condition);
      continue;
    }
    addComment(element, `Sends ${quote(kind)} from the part ${quote(part.join("."))}.`);
    lose(definition, "cut-off", node.name);
  }
  if (action.repeats) addComment(element, "What it may send, it can send more than once.");
  if (action.unknown_sends !== undefined) addComment(element, `It may send more: ${action.unknown_sends}`);
  if (action.repeats || action.unknown_sends !== undefined) lose(definition, "unknown-sends", node.name);
}

/** What follows the item in each send that stands for the emission. Nothing if its part is not always there. */
function routesOf(definition: Definition, emission: Emission, machine: Element | undefined): Word[][] | undefined {
  const { item_kind: kind, part: path = [], port, direct } = emission;
  const part = referToPart(definition, path);
  if (!part) return undefined;
  if (direct && path.length > 0) return [[" to ", ...part.words]];
  if (direct) return [machine ? [" to ", machine] : []];
  const ports = port === undefined ? [...(part.definition.departures.get(kind) ?? [])] : [port];
  return ports.length > 0 ? ports.map((name) => [" via ", ...referToPort(part, name)]) : [[]];
}

/** A plain `maybe` gets a guard of its own, under the name that a simulation knows it by. */
function conditionOf(definition: Definition, node: FlowNode, emission: Emission, maybes: Map<string, number>): Word[] {
  const terms: Word[][] = [
    ...(emission.if ?? []).map((name) => [guardOf(definition, name)]),
    ...(emission.unless ?? []).map((name) => ["not ", guardOf(definition, name)]),
  ];
  if (terms.length > 0 || !emission.maybe) return joinWords(terms, " and ");
  const count = (maybes.get(emission.item_kind) ?? 0) + 1;
  maybes.set(emission.item_kind, count);
  return [guardOf(definition, `${node.name} sends ${emission.item_kind}${count > 1 ? ` (${count})` : ""}`)];
}

function writeSuccessions(definition: Definition, nodes: FlowNode[], elements: ReadonlyMap<FlowNode, Element>): void {
  // In SysML a step waits for all that lead to it. In the model any one of them will do, and a merge says that.
  const merges = new Map<FlowNode, Element>();
  for (const node of nodes) {
    const { parent, name } = required(elements, node);
    if (!parent || node.incoming.length < 2 || node.type === "merge" || node.type === "join") continue;
    if (node.type !== "done") merges.set(node, addMember(parent, "action", "merge", `before_${name}`));
  }
  function succeed(source: Element, condition: Word[], target: Element): Element {
    const scope = commonScope(source, target);
    // `start` and `done` are in no scope's members, and nothing else can have their names.
    const end = (step: Element): Word[] => (step.words.length === 0 ? [step.name] : chainTo(step, scope));
    const guard = condition.length > 0 ? [" if ", ...condition] : [];
    return addStatementOf(scope, ["first ", ...end(source), ...guard, " then ", ...end(target)]);
  }
  const fromStart = closure(
    nodes.filter(({ type }) => type === "start"),
    ({ outgoing }) => outgoing.map(({ target }) => target),
  );
  for (const node of new Set([...fromStart, ...nodes])) {
    const element = required(elements, node);
    const merge = merges.get(node);
    if (merge) succeed(merge, [], element);
    for (const [{ target, label }, condition] of waysOut(definition, node)) {
      const succession = succeed(element, condition, merges.get(target) ?? required(elements, target));
      if (label) succession.comments.push(label);
    }
  }
}

function waysOut(definition: Definition, { type, name, outgoing }: FlowNode): [FlowEdge, Word[]][] {
  const guardsOf = ({ guard }: FlowEdge): Element[] => (guard ? [guardOf(definition, guard)] : []);
  if (type !== "decision") {
    if (outgoing.length > 1 && type !== "fork" && type !== "start") lose(definition, "branches", name);
    return outgoing.map((edge) => [edge, guardsOf(edge)]);
  }
  const edges = [...outgoing.filter(({ guard }) => guard), ...outgoing.filter(({ guard }) => !guard)];
  const hasDefault = outgoing.filter(({ guard }) => !guard).length === 1;
  const rivals = edges.map((edge) => ({ guards: guardsOf(edge), isElse: hasDefault && !edge.guard }));
  // A decision node takes just one way in any case, so ways that look alike can stay open.
  const { conditions, isExact } = excludeRivals(rivals, true);
  if (!isExact) lose(definition, "order", name);
  return edges.map((edge, index) => [edge, conditions[index] ?? []]);
}
