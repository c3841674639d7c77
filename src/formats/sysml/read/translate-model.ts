import { printExpression } from "../../../model/code/print.ts";
import { declareMachine } from "./behavior/declare-machine.ts";
import { Machine, machinesOf } from "./behavior/machine.ts";
import { Programs } from "./behavior/programs.ts";
import { allInside } from "./behavior/steps.ts";
import type { Reader } from "./behavior/triggers.ts";
import { Requirements } from "./checks/requirements.ts";
import { Rules } from "./checks/rules.ts";
import type { Choice } from "./choose-root.ts";
import { Data, numberOf } from "./data/data.ts";
import { newInstance } from "./instance.ts";
import { Connections, isConnector } from "./items/connections.ts";
import { Events } from "./items/events.ts";
import { ItemKinds } from "./items/item-kinds.ts";
import { Ports } from "./items/ports.ts";
import { routeItems } from "./items/route-items.ts";
import { Sends } from "./items/sends.ts";
import { Annotations } from "./metadata.ts";
import type { Model, Part } from "./model.ts";
import { placeParts } from "./place-parts.ts";
import type { Element, Place } from "./syntax/element.ts";

/** Makes the parts, and fills in their types. Each stage needs all parts to have been through the one before. */
export function translateModel(model: Model, choice: Choice, name: string, place: Place): Part {
  const annotations = new Annotations(model);
  const root = placeParts(model, choice, name, place, (written) =>
    numberOf(new Data(model, annotations).constant(written)),
  );
  const parts = [...model.parts.values()];
  const reader = newReader(model, annotations);
  const { data, events } = reader;
  // A connector can say which part a reference stands for, and so what a step performs or assigns.
  readConnectors(reader, choice);
  for (const part of parts) noteSteps(reader, part);
  data.attributes.settle();

  const named = namesInRules(model.elements);
  for (const part of parts) data.placeAttributes(part, (attribute) => named.has(attribute));
  const programs = new Programs(reader);
  const machines = parts.map((part) => new Machine(reader, programs, part));
  for (const { actions } of machines) actions.draw();
  routeItems(model, reader, reader.sends.all);

  const rules = new Rules(reader);
  for (const machine of machines) addRules(reader, rules, machine);
  for (const owner of choice.packages)
    if (!choice.isNarrow || owner === root.instance.element.owner) rules.addStated(root, owner);
  const asserted = choice.isNarrow
    ? []
    : choice.packages.flatMap(({ members }) => members.filter(({ role }) => role === "assert"));
  for (const constraint of asserted) rules.addAsserted(root, model.instances.top(constraint));
  rules.addBorrowed();
  new Requirements(reader, rules, root).read(choice);
  for (const kind of events.acceptedKinds) rules.boundFields(kind);
  events.complete(data, reader.annotations);
  data.holders.declare(printExpression);
  return root;
}

function newReader(model: Model, annotations: Annotations): Reader {
  const data = new Data(model, annotations);
  const ports = new Ports(model);
  const kinds = new ItemKinds(model);
  return {
    ...model,
    data,
    ports,
    kinds,
    connections: new Connections(model, ports, kinds, data.attributes),
    events: new Events(model, kinds),
    sends: new Sends(model, data, ports, kinds),
    annotations,
  };
}

/** What is never assigned is a constant or an input, so this must be known before any code is read. */
function noteSteps(reader: Reader, part: Part): void {
  const { instance } = part;
  const { instances, connections, data } = reader;
  for (const step of machinesOf(reader, part).flatMap((machine) => allInside(reader, machine))) {
    data.attributes.noteAssignment(step, true);
    data.attributes.noteOutputs(step);
    for (const connector of step === instance ? [] : instances.children(step, isConnector))
      connections.readInStep(connector);
  }
  // An action that stands alone is only drawn.
  for (const step of instance.element.kind === "action" ? allInside(reader, instance) : [])
    data.attributes.noteAssignment(step, false);
}

function readConnectors({ instances, connections, parts, annotations }: Reader, { packages, isNarrow }: Choice): void {
  connections.readBoundPorts();
  const inParts = [...parts.keys()].flatMap((owner) =>
    owner.element.kind === "action" ? [] : instances.children(owner, isConnector),
  );
  const inPackages = isNarrow
    ? []
    : packages.flatMap(({ members }) => members.filter(isConnector).map((each) => newInstance(each)));
  for (const connector of [...inParts, ...inPackages])
    connections.read(connector, annotations.has(connector.element, "FlowsOnly"));
}

/** The words in the texts of metadata. A rule may name an attribute that nothing else reads. */
function namesInRules(elements: readonly Element[]): Set<string> {
  const texts = elements.flatMap(({ owner, value }) =>
    owner?.kind === "metadata" && value?.syntax.op === "literal" ? String(value.syntax.value) : [],
  );
  return new Set(texts.flatMap((text) => text.match(/[\p{L}\p{N}_]+/gu) ?? []));
}

function addRules(reader: Reader, rules: Rules, machine: Machine): void {
  const { part } = machine;
  const paths = declareMachine(reader, machine);
  const owners = new Map([
    [part.instance, undefined],
    ...Array.from(
      machine.states,
      ([instance, state]) => [instance, state === machine.top ? undefined : paths.get(state)] as const,
    ),
  ]);
  for (const [owner, state] of owners) {
    for (const constraint of reader.instances.children(owner, ({ role }) => role === "assert"))
      rules.addAsserted(part, constraint, state);
    rules.addStated(part, owner.element);
  }
}
