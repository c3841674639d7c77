import type { TypeDefinition } from "../../model/bundle.ts";
import { required } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Machine } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { declaredKind } from "../../model/values.ts";
import type { ModelPart, Writer } from "../model-part.ts";
import { ownStateTests } from "../statechart/state-tests.ts";
import { writeAnnotation } from "./annotations.ts";
import { actionsRunBy, type DrawnMachine, drawMachine } from "./draw-machine.ts";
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
    const { machine } = only;
    const diagram = { ...drawMachine(machine), title: top.name };
    const ids = stateIds(diagram);
    const { semantics, noInheritance } = machine;
    above.unshift(writeAnnotation("machine", { semantics, no_inheritance: noInheritance || undefined }));
    return { text: writeStateDiagram(diagram, ids, { above, below: annotationsOf(machine, diagram, ids) }), warnings };
  }

  const drawn = withStates.map(({ part, path, machine }) => {
    const key = JSON.stringify(path);
    const { states, starts, arrows } = drawMachine(machine, key);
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
function annotationsOf(machine: Machine, { drawn, actions }: DrawnMachine, ids: StateIds): string[] {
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
    return label || raises ? writeAnnotation("action", { name, label, raises }) : [];
  });
  const guards = [...ownStateTests(machine)].map(([name, holds_when]) =>
    writeAnnotation("guard", { name, holds_when }),
  );
  return [...states, ...details, ...guards];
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
    [...statements.values()].some(({ tree }) => tree.some((each) => each.op !== "raise" || each.data.length > 0))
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
