import type { TypeDefinition } from "../../../model/bundle.ts";
import { bindCode } from "../../../model/code/bind-code.ts";
import { sendsIn, statementsIn } from "../../../model/code/tree.ts";
import { append, groupBy, required } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import type { ModelPart } from "../../model-part.ts";
import { annotate, type Definition, declare, itemOf, lose, type Package, type Shape } from "./declarations.ts";
import { addMember, addStatementOf, type Element, freeName, memberOf, newMember, type Word } from "./element.ts";
import { spellName } from "./spell-text.ts";

type Edge = TypeDefinition["edges"][number];

/** A child, a connection, or a flow of one `kind` along a connection. */
type Content = { child: string } | { edge: Edge; kind?: string };

interface FilledShape extends Shape {
  /** Under keys that are equal where two shapes of a type have the same content. */
  contents: Map<string, Content>;
}

interface Structure {
  definitions: Map<string, Definition>;
  shapes: Map<ModelPart, FilledShape>;
  elements: Map<Shape, Element>;
  /** By port and item kind, the item that flows start and end at. */
  portItems: Map<Element, Map<string, { element: Element; direction: string }>>;
}

/**
 * Writes a part definition for each type, with its ports and with the children, connections and flows that all its parts
 * have. Parts that have more get a definition that specializes it.
 */
export function writeParts(
  inPackage: Package,
  top: ModelPart,
): { definitions: Structure["definitions"]; topDefinition: Element } {
  const parts = [top];
  for (const part of parts) for (const child of part.parts) parts.push(child);
  const definitions = new Map<string, Definition>();
  for (const part of parts) {
    if (!definitions.has(part.typeName)) definitions.set(part.typeName, newDefinition(inPackage, part));
    required(definitions, part.typeName).partCount++;
  }
  noteFlows(parts, definitions);
  const shapes = findShapes(parts, definitions);
  const structure: Structure = { definitions, shapes, elements: new Map(), portItems: new Map() };

  const families = groupBy(new Set(parts.map((part) => required(shapes, part))), (shape) => shape.definition);
  const placed = [...families].flatMap(([definition, family]) => specialize(definition, family, structure));
  for (const definition of definitions.values()) declarePorts(definition);
  for (const { shape, scope, content } of placed) if ("child" in content) writeChild(shape, scope, content, structure);
  for (const { shape, scope, content } of placed) if ("edge" in content) writeEdge(shape, scope, content, structure);
  for (const definition of definitions.values()) noteDirectSends(definition);
  return { definitions, topDefinition: required(structure.elements, required(shapes, top)) };
}

function newDefinition(inPackage: Package, part: ModelPart): Definition {
  const { typeName, type } = part;
  const code = bindCode(part, []);
  const raised = new Set(
    statementsIn([...code.programs.values()].flat()).flatMap((each) => (each.op === "raise" ? each.event : [])),
  );
  return {
    package: inPackage,
    typeName,
    type,
    part,
    code,
    variables: new Map(),
    parameters: new Map(),
    element: declare(inPackage, inPackage.element, ["part", "part def"], typeName, "type"),
    ports: new Map(),
    childNames: new Map(),
    children: new Map(),
    guards: new Map(),
    tests: new Set(),
    departures: new Map(),
    arrivals: new Map(),
    directEvents: new Set([
      ...type.events.filter(({ external, every }) => external || every !== undefined).map(({ name }) => name),
      ...raised,
    ]),
    raised,
    partCount: 0,
  };
}

function noteFlows(parts: readonly ModelPart[], definitions: Structure["definitions"]): void {
  const reached = new Map<ModelPart, Set<string>>();
  for (const part of parts) {
    const { departures } = required(definitions, part.typeName);
    for (const { port, kind, target, targetPort } of part.flows) {
      departures.set(kind, (departures.get(kind) ?? new Set<string>()).add(port));
      if (!target) continue;
      const { arrivals } = required(definitions, target.typeName);
      const arrival = arrivals.get(kind) ?? { ports: new Set(), parts: 0 };
      const kinds = reached.get(target) ?? new Set();
      if (!kinds.has(kind)) arrival.parts++;
      arrival.ports.add(targetPort);
      arrivals.set(kind, arrival);
      reached.set(target, kinds.add(kind));
    }
  }
}

function noteDirectSends(definition: Definition): void {
  for (const { isDirect, part, kind } of sendsIn([...definition.code.programs.values()].flat()))
    if (isDirect) referToPart(definition, part)?.definition.directEvents.add(kind);
}

/** `parts` has each part before its children. */
function findShapes(parts: readonly ModelPart[], definitions: Structure["definitions"]): Structure["shapes"] {
  const numbers = new Map(parts.map((part, index) => [part, index]));
  const children = new Map(parts.map((part) => [part, new Map(part.parts.map((child) => [child.name, child]))]));
  const route = (source: ModelPart, port?: string, target?: ModelPart, targetPort?: string): string =>
    JSON.stringify([numbers.get(source), port, target && numbers.get(target), targetPort]);
  const unwritten = new Map<string, { part: ModelPart; port: string; kind: string }[]>();
  for (const part of parts) {
    for (const { port, kind, target, targetPort } of part.flows)
      append(unwritten, route(part, port, target, targetPort), { part, port, kind });
  }

  const shapes: Structure["shapes"] = new Map();
  const known = new Map<string, FilledShape>();
  for (const part of parts.toReversed()) {
    const definition = required(definitions, part.typeName);
    const below = new Map(part.parts.map((child) => [child.name, required(shapes, child)]));
    const contents: FilledShape["contents"] = new Map();
    for (const [child, { id }] of below) contents.set(`part ${id} ${child}`, { child });
    for (const [index, edge] of part.type.edges.entries()) {
      const paths = [edge.source.path, edge.target.path];
      const [source, target] = paths.map((path) =>
        path.slice(0, -1).reduce<ModelPart | undefined>((at, name) => at && children.get(at)?.get(name), part),
      );
      if (!source || !target) {
        lose(definition, "cut-off", paths.map((path) => path.join(".")).join(" to "));
        continue;
      }
      // With the children's shapes in its key, a connection is common to all shapes only if its ends are.
      const key = `${index} ${paths.map(([first = "", next]) => (next === undefined ? "" : below.get(first)?.id))}`;
      contents.set(`connect ${key}`, { edge });
      const along = route(source, edge.source.path.at(-1), target, edge.target.path.at(-1));
      for (const { kind } of unwritten.get(along) ?? []) contents.set(`flow ${key} ${kind}`, { edge, kind });
      unwritten.delete(along);
    }
    const key = JSON.stringify([part.typeName, [...contents.keys()].sort()]);
    const shape = known.get(key) ?? { id: known.size, definition, children: below, contents };
    known.set(key, shape);
    shapes.set(part, shape);
  }
  for (const { part, port } of [...unwritten.values()].flat())
    lose(required(definitions, part.typeName), "cut-off", port);
  return shapes;
}

/** Gives each shape of a type its definition, and says into which one each content goes. */
function specialize(definition: Definition, family: readonly FilledShape[], { elements }: Structure) {
  const counts = new Map<string, number>();
  for (const { contents } of family) for (const key of contents.keys()) counts.set(key, (counts.get(key) ?? 0) + 1);
  const base = definition.element;
  const placed: { shape: Shape; scope: Element; content: Content }[] = [];
  for (const shape of family) {
    let own = base;
    for (const [key, content] of shape.contents) {
      const isCommon = counts.get(key) === family.length;
      if (!isCommon && own === base) {
        own = addMember(definition.package.element, "part", "part def", `${base.name}_variant`);
        own.words.push(" :> ", base);
        own.inherits = base;
      }
      if (!isCommon || shape === family[0]) placed.push({ shape, scope: isCommon ? base : own, content });
    }
    elements.set(shape, own);
  }
  return placed;
}

function declarePorts(definition: Definition): void {
  for (const { name, doc } of definition.type.ports) portOf(definition, name).doc = doc;
  for (const ports of definition.departures.values()) for (const name of ports) portOf(definition, name);
  for (const { ports } of definition.arrivals.values()) for (const name of ports) portOf(definition, name);
}

function portOf(definition: Definition, name: string): Element {
  const port = definition.ports.get(name) ?? declare(definition, definition.element, ["port", "port"], name, "port");
  definition.ports.set(name, port);
  return port;
}

function writeChild(shape: Shape, scope: Element, { child }: { child: string }, { elements }: Structure): void {
  const { definition } = shape;
  const name = definition.childNames.get(child) ?? freeName(definition.element, child, "part");
  definition.childNames.set(child, name);
  const element = newMember(scope, "part", "part", name);
  const childShape = required(shape.children, child);
  element.words.push(" : ", required(elements, childShape));
  scope.body.push(element);
  // The type's own definition must not give the name to anything else, which this one would inherit.
  if (scope !== definition.element) definition.element.members.set(name, element);
  else definition.children.set(child, { element, shape: childShape });
  if (name === child) return;
  annotate(definition.package, element, "Named", { name: child });
  lose(definition, "renamed", child);
}

/** A part's definition, and the chain that leads to the part. It is empty for the part whose definition is written. */
interface PartReference {
  definition: Definition;
  words: Word[];
}

/** The part that `path` leads to from the part `first`, which has this shape. */
function partBelow(first: Element, shape: Shape, path: readonly string[]): PartReference | undefined {
  const words: Word[] = [first];
  let at = shape;
  for (const name of path) {
    const child = at.children.get(name);
    if (!child) return undefined;
    words.push(`.${spellName(required(at.definition.childNames, name))}`);
    at = child;
  }
  return { definition: at.definition, words };
}

/** How the type's own behavior refers to a part. Nothing if not every part of the type has the parts on the path. */
export function referToPart(definition: Definition, [first, ...rest]: readonly string[]): PartReference | undefined {
  if (first === undefined) return { definition, words: [] };
  const child = definition.children.get(first);
  return child && partBelow(child.element, child.shape, rest);
}

export function referToPort({ definition, words }: PartReference, name: string): Word[] {
  const port = portOf(definition, name);
  return words.length > 0 ? [...words, `.${spellName(port.name)}`] : [port];
}

function writeEdge(shape: Shape, scope: Element, content: { edge: Edge; kind?: string }, structure: Structure): void {
  const { definition } = shape;
  const { edge, kind } = content;
  function endAt(path: readonly string[], other: readonly string[], direction: "in" | "out"): Word[] {
    const [first = ""] = path;
    const child = path.length > 1 ? memberOf(scope, required(definition.childNames, first)) : undefined;
    const below = child && partBelow(child, required(shape.children, first), path.slice(1, -1));
    const part = below ?? { definition, words: [] };
    const portName = path.at(-1) as string;
    const port = portOf(part.definition, portName);
    const words = referToPort(part, portName);
    if (kind === undefined) return words;
    // A port that passes items to or from a part inside its own faces the other way.
    const isAround = path.length < other.length && path.slice(0, -1).every((name, index) => name === other[index]);
    const facing = isAround === (direction === "in") ? "out" : "in";
    return [...words, `.${spellName(portItem(definition.package, port, kind, facing, structure).name)}`];
  }
  const source = endAt(edge.source.path, edge.target.path, "out");
  const target = endAt(edge.target.path, edge.source.path, "in");
  const start = kind === undefined ? ["connect "] : ["flow of ", itemOf(definition.package, kind), " from "];
  const statement = addStatementOf(scope, [...start, ...source, " to ", ...target]);
  if (kind === undefined && edge.carrying !== undefined) statement.comments.push(`Carries ${quote(edge.carrying)}.`);
}

function portItem(inPackage: Package, port: Element, kind: string, facing: string, { portItems }: Structure): Element {
  const items = portItems.get(port) ?? new Map<string, { element: Element; direction: string }>();
  const item = items.get(kind) ?? { element: addMember(port, "part", "item", kind), direction: facing };
  portItems.set(port, items.set(kind, item));
  if (item.direction !== facing) item.direction = "inout";
  item.element.words = [`${item.direction} item ${spellName(item.element.name)} : `, itemOf(inPackage, kind)];
  return item.element;
}
