import type { TypeDefinition } from "../../model/bundle.ts";
import { printStatements } from "../../model/code/print.ts";
import { type Statement, sendsIn } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Machine } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { showDelay } from "../../model/time.ts";
import { declaredKind } from "../../model/values.ts";
import type { ModelPart, Writer } from "../model-part.ts";
import { ownStateTests } from "../statechart/state-tests.ts";
import { eventsOfUnknownTime } from "../statechart/unknown-times.ts";
import { writeAnnotation } from "./annotations.ts";
import { actionsRunBy, type DrawnMachine, drawMachine, windowIn } from "./draw-machine.ts";
import { impliedName } from "./ids-from-names.ts";
import { escapeMermaid } from "./mermaid-text.ts";
import { type DrawnState, type StateIds, stateIds, writeStateDiagram } from "./write-state-diagram.ts";

interface PlacedPart {
  part: ModelPart;
  path: string[];
  machine: Machine;
}

/** One part's machine is an exact diagram, which reads back and behaves the same. Several parts are boxes in a picture. */
export const writeMermaid: Writer = (top) => {
  const parts = placeParts(top);
  const withStates = parts.filter(({ machine }) => machine.states.length > 0);
  const warnings = lossesIn(parts, withStates.length > 1);
  const above = warnings.map((sentence) => `%% ${sentence}`);

  const [only] = withStates;
  if (only && withStates.length === 1) {
    const { part, machine } = only;
    const diagram = { ...drawMachine(part), title: top.name };
    const ids = stateIds(diagram);
    const { semantics, noInheritance } = machine;
    above.unshift(writeAnnotation("machine", { semantics, no_inheritance: noInheritance || undefined }));
    return { text: writeStateDiagram(diagram, ids, { above, below: annotationsOf(part, diagram, ids) }), warnings };
  }

  const drawn = withStates.map(({ part, path }) => {
    const key = JSON.stringify(path);
    const { states, starts, arrows } = drawMachine(part, key);
    const text = escapeMermaid(part.name);
    const name = path.slice(1).join(" ") || part.name;
    const box: DrawnState = { key, name, text, kind: "state", isPart: true, actions: [], states, starts };
    return { box, arrows };
  });
  const diagram = {
    title: top.name,
    states: drawn.map(({ box }) => box),
    starts: [],
    arrows: drawn.flatMap(({ arrows }) => arrows),
  };
  return { text: writeStateDiagram(diagram, stateIds(diagram), { above }), warnings };
};

/** Each part before those below it. */
function placeParts(top: ModelPart): PlacedPart[] {
  function place(part: ModelPart, above: readonly string[]): PlacedPart[] {
    const { machine } = part;
    const path = [...above, part.name];
    return [{ part, path, machine }, ...part.parts.flatMap((child) => place(child, path))];
  }
  return place(top, []);
}

/** A comment for each thing that the reader could not tell from the diagram. */
function annotationsOf(part: ModelPart, { drawn, actions }: DrawnMachine, ids: StateIds): string[] {
  const { machine } = part;
  const states = [...drawn].flatMap(([node, state]) => {
    const { name, label } = node;
    const { is_machine } = node.definition;
    const id = required(ids, state);
    const text = state.text === undefined ? undefined : shownName(node);
    const isImplied = impliedName(id, text) === name && (text ?? id) === shownName(node);
    if ((isImplied && !is_machine) || state.isEndMark) return [];
    return writeAnnotation("state", { id, name, label: text === undefined ? label : undefined, is_machine });
  });
  const details = [...actions].flatMap(([node, name]) => {
    const label = name === shownName(node) ? undefined : shownName(node);
    const raised = raisedBy(machine, node);
    const raises = raised.length > 0 ? raised : undefined;
    const timing = timingOf(part, node, actions);
    return label || raises || timing ? writeAnnotation("action", { name, label, raises, do: timing }) : [];
  });
  const guards = [...ownStateTests(machine)].map(([name, holds_when]) =>
    writeAnnotation("guard", { name, holds_when }),
  );
  return [...states, ...details, ...eventAnnotations(part), ...guards];
}

/** For each periodic event, each fault, and each event that is an input though a timer gives it. */
function eventAnnotations(part: ModelPart): string[] {
  const { events, timers } = part.machine;
  return [...events.values()].flatMap(({ name, external, fault }) => {
    const own = timers.filter(({ event, standsFor }) => (standsFor ?? event) === name);
    const period = own.find(({ isPeriodic }) => isPeriodic);
    const every = period && showDelay(windowIn(part, period).earliest);
    return every || fault || (external && own.length > 0)
      ? writeAnnotation("event", { name, every, external: external || undefined, fault: fault || undefined })
      : [];
  });
}

function isTiming(statement: Statement): boolean {
  if (statement.op !== "send") return statement.op === "cancel";
  return statement.later !== undefined && statement.isDirect === true && statement.part.length === 0;
}

/** What an action always sends to its own part with a delay, without the data, and what it cancels of that. */
function timingOf(part: ModelPart, node: FlowNode, all: DrawnMachine["actions"]): string | undefined {
  const { statements, timers } = part.machine;
  const keptIn = (action: FlowNode): Statement[] => statements.get(action)?.tree.filter(isTiming) ?? [];
  const kept = keptIn(node).flatMap((statement): Statement | [] => {
    if (statement.op === "cancel")
      return sendsIn([...all.keys()].flatMap(keptIn)).some(({ later }) => later?.id === statement.id) ? statement : [];
    const timer = statement.op === "send" && timers.find(({ later }) => later === statement.later);
    if (!timer) return [];
    return { ...statement, data: [], later: { ...statement.later, delay: showDelay(windowIn(part, timer).earliest) } };
  });
  return printStatements(kept) || undefined;
}

/** The events that an action always raises, without their data. */
function raisedBy({ statements }: Machine, node: FlowNode): string[] {
  const own = statements.get(node)?.tree ?? [];
  return [...(node.action?.raises ?? []), ...own.flatMap((each) => (each.op === "raise" ? each.event : []))];
}

/** The names of the guards that have a condition which no comment keeps. */
function lostConditions(machine: Machine): string[] {
  const kept = ownStateTests(machine);
  return [...machine.guards.values(), ...machine.transitionGuards].flatMap(({ name, condition }) =>
    condition && !kept.has(name) ? name : [],
  );
}

function hasData({ variables, events, statements }: Machine): boolean {
  return (
    variables.size > 0 ||
    [...events.values()].some((event) => event.fields?.length || declaredKind(event)) ||
    [...statements.values()].some(({ tree }) =>
      tree.some((each) => (each.op !== "raise" && !isTiming(each)) || ("data" in each && each.data.length > 0)),
    )
  );
}

function hasFlow({ actions, decisions, merges, fork_joins, sequences, successions }: TypeDefinition): boolean {
  const lists = [decisions, merges, fork_joins, sequences, successions];
  return lists.some((list) => list.length > 0) || actions.some((action) => action.then || action.parent_action);
}

function hasDeclarations({ events, guards, actions }: TypeDefinition): boolean {
  return (
    events.some(({ doc, external }) => doc || external) ||
    guards.some(({ doc }) => doc) ||
    actions.some(({ doc, input_params, output_params }) => doc || input_params || output_params)
  );
}

const LOSSES: [applies: (placed: PlacedPart) => boolean, sentence: string][] = [
  [
    ({ part }) => part.type.states.some(({ invokes }) => invokes),
    "An invoked service is kept only as its state's activity.",
  ],
  [
    ({ part: { type }, machine }) => hasFlow(type) || actionsRunBy(machine).size < type.actions.length,
    "Action flows, and actions that the machine does not run, are left out. The action view draws them as a flowchart.",
  ],
  [
    ({ part: { type, flows } }) =>
      [type.ports, type.edges, type.item_kinds, flows].some((list) => list.length > 0) ||
      type.actions.some(({ emits, unknown_sends }) => emits?.length || unknown_sends),
    "Ports, connections and the items that actions send are left out.",
  ],
  [
    ({ part: { type } }) => type.scenarios.length > 0 || Boolean(type.rules?.length),
    "Scenarios and rules are left out.",
  ],
  [
    ({ machine }) => hasData(machine),
    "Mermaid has no data, so variables, the data of events and the statements of actions are left out.",
  ],
  [
    ({ machine }) => eventsOfUnknownTime(machine).length > 0,
    "An event whose delay is not known reads back as an input.",
  ],
  [
    ({ machine }) => lostConditions(machine).length > 0,
    "A condition on data or on another part is only a name, so that guard must be given.",
  ],
  [
    ({ part }) => hasDeclarations(part.type),
    "Parameters, the docs of events, guards and actions, and which events are external are left out.",
  ],
];

function lossesIn(parts: readonly PlacedPart[], areBoxes: boolean): string[] {
  const ofEachType = [...new Map(parts.map((placed) => [placed.part.type, placed])).values()];
  const losses = LOSSES.filter(([applies]) => ofEachType.some(applies)).map(([, sentence]) => sentence);
  if (areBoxes) {
    const boxes =
      "The parts are drawn as boxes, which do not read back as parts or run by their rules. Write one part to keep its behavior.";
    return [boxes, ...losses];
  }
  return parts.length > 1 ? ["Parts without states are left out.", ...losses] : losses;
}
