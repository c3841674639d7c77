import { closure, required, withAncestors } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import { type FlowEdge, type FlowGraph, type FlowNode, nodesInFlow } from "../../../model/flow-graph.ts";
import { shownName } from "../../../model/namespace.ts";
import { type Definition, declare, docOf, lose } from "./declarations.ts";
import {
  addComment,
  addMember,
  addStatementOf,
  chainTo,
  commonScope,
  type Element,
  newElement,
  newPerformance,
  type Word,
} from "./element.ts";
import { excludeRivals } from "./exclude-rivals.ts";
import { type GuardTerm, guardTerm } from "./write-expression.ts";
import { writeProgram } from "./write-statements.ts";

const KEYWORDS = { action: "action", decision: "decide", merge: "merge", fork: "fork", join: "join" };

/** A part runs a `perform action` by itself, which would assign and send when the model does not. */
function keywordFor(nodes: readonly FlowNode[]): string {
  return nodes.some(({ action }) => action?.do || action?.emits?.length) ? "action" : "perform action";
}

/** Declares an action in the part itself, where a state or a transition can perform it without the steps around it. */
export function writeOwnAction(definition: Definition, node: FlowNode, machine: Element | undefined): Element {
  const action = declare(
    definition,
    definition.element,
    ["action", keywordFor([node])],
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

  const top = addMember(definition.element, "action", keywordFor([...steps]), "behavior");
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
  writeProgram(definition, node, element, machine);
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
  const guardsOf = ({ guard }: FlowEdge): GuardTerm[] =>
    guard ? [guardTerm(definition, { name: guard, guard: definition.part.machine.guards.get(guard) })] : [];
  if (type !== "decision") {
    if (outgoing.length > 1 && type !== "fork" && type !== "start") lose(definition, "branches", name);
    return outgoing.map((edge) => [edge, guardsOf(edge).flatMap(({ words }) => words)]);
  }
  const edges = [...outgoing.filter(({ guard }) => guard), ...outgoing.filter(({ guard }) => !guard)];
  const hasDefault = outgoing.filter(({ guard }) => !guard).length === 1;
  const rivals = edges.map((edge) => ({ guards: guardsOf(edge), isElse: hasDefault && !edge.guard }));
  // A decision node takes just one way in any case, so ways that look alike can stay open.
  const { conditions, isExact } = excludeRivals(rivals, true);
  if (!isExact) lose(definition, "order", name);
  return edges.map((edge, index) => [edge, conditions[index] ?? []]);
}
