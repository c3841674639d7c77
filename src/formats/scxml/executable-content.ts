import { EXECUTION_ERROR } from "../../model/bundle.ts";
import { parseStatements } from "../../model/code/parse.ts";
import { printStatements } from "../../model/code/print.ts";
import { type Expression, expressionsOf, nodesOf, type Statement, statementsIn } from "../../model/code/tree.ts";
import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import { contentHash } from "../../model/ids.ts";
import { constant, not, unknown } from "../ecmascript/meaning.ts";
import { branch } from "../ecmascript/slots.ts";
import { type Declarations, raisingName, type WarningsByKind } from "../statechart/declarations.ts";
import { ANYWHERE, type DataModel, type Site } from "./data-model.ts";
import { eventsOf } from "./extensions.ts";
import { mergeFailures, onceForEachFailing } from "./merge-failures.ts";
import type { XmlElement } from "./parse-xml.ts";
import { Programs, TOO_LARGE } from "./programs.ts";
import { withinLimits } from "./read-cond.ts";
import type { Binding } from "./variables.ts";

export interface ContentScope {
  declarations: Declarations<Position>;
  warnings: WarningsByKind;
  diagnostics: Diagnostic[];
  data: DataModel;
}

/** An action that is not declared yet. */
interface Draft {
  /** What it is made of. The first is its place. */
  elements: [XmlElement, ...XmlElement[]];
  name: string;
  program: Statement[];
}

/**
 * The names of the actions that these blocks of executable content are. A failure skips the rest of its own block.
 * Each of `first` comes before them, as a block of its own.
 */
export function readBlocks(
  blocks: readonly (readonly XmlElement[])[],
  site: Site,
  scope: ContentScope,
  first: readonly Draft[] = [],
): string[] {
  const names: string[] = [];
  let mayBeSkipped = false;
  for (const drafts of [...first.map((draft) => [draft]), ...blocks.map((block) => draftsOf(block, site, scope))]) {
    for (const [index, draft] of drafts.entries()) names.push(declare(draft, index === 0 && mayBeSkipped, scope));
    if (drafts.length > 0) mayBeSkipped = drafts.some(({ program }) => mayFail(program));
  }
  return names;
}

function draftsOf(
  elements: readonly XmlElement[],
  site: Site,
  { data, declarations, diagnostics }: ContentScope,
): Draft[] {
  return elements.flatMap((element): Draft | [] => {
    const { name, attributes, position } = element;
    if (name === "raise" && eventsOf(attributes).length === 0) {
      diagnostics.push(error("missing-key", [], "<raise> needs an `event`.", position));
      return [];
    }
    const programs = new Programs(data, site);
    const program = mergeFailures(programs.of(element));
    for (const guard of programs.guards) declarations.guard(position, guard);
    return { elements: [element], name: nameOf(element), program };
  });
}

/** What runs before the machine's first state is entered: the data that is no constant, and then the scripts. */
export function readStart(root: XmlElement, scope: ContentScope): Draft[] {
  const { data } = scope;
  const programs = new Programs(data, ANYWHERE);
  const unknowns = data.variableSlots.flatMap((slot) => (slot.distrust ? slot.assign(unknown(slot.distrust)) : []));
  const program = [...unknowns, ...bind(data.variables.early, programs, data)];
  const elements = [...new Set(data.variables.early.map(({ element }) => element))];
  const [place = root.children.find(({ name }) => name === "datamodel") ?? { ...root, children: [] }, ...others] =
    elements;
  const binding: Draft[] =
    program.length + elements.length > 0 ? [{ elements: [place, ...others], name: "datamodel", program }] : [];
  return [
    ...binding,
    ...draftsOf(
      root.children.filter(({ name }) => name === "script"),
      ANYWHERE,
      scope,
    ),
  ];
}

/** With late binding, a state's data gets its values when the state is first entered. */
export function readLateData(state: XmlElement, { data }: ContentScope): Draft[] {
  const programs = new Programs(data, ANYWHERE);
  return (data.variables.late.get(state) ?? []).map(({ isBound, ...binding }) => ({
    elements: [binding.element],
    name: textOf(binding.element),
    program: branch(not(isBound.leaf), [...isBound.assign(constant(true)), ...bind([binding], programs, data)]),
  }));
}

/** A value that cannot be worked out leaves its variable undefined, and the other data is bound all the same. */
function bind(bindings: readonly Binding[], programs: Programs, { events }: DataModel): Statement[] {
  const raised: Statement[] = events.isHeard(EXECUTION_ERROR)
    ? [{ op: "raise", event: EXECUTION_ERROR, data: [] }]
    : [];
  const doubts: Expression[] = [];
  const statements = bindings.flatMap(({ slot, value }) => {
    const goOn = (statement: Statement): Statement[] => {
      if (statement.op === "if")
        return branch(statement.condition, statement.then.flatMap(goOn), statement.otherwise.flatMap(goOn));
      return statement.op === "fail" ? [...(slot?.assign(constant(undefined)) ?? []), ...raised] : [statement];
    };
    const program = programs.bind(slot, value);
    const [only, more] = program;
    if (more || only?.op !== "if" || only.condition.op !== "opaque") return program.flatMap(goOn);
    // An opaque value may be undefined too, so only the error tells failing from not failing.
    if (mayFail(program)) doubts.push(only.condition);
    return slot?.assign(unknown(only.condition.cause)) ?? [];
  });
  return [...statements, ...raised.flatMap((statement) => onceForEachFailing(doubts, statement))];
}

function declare(
  { elements, name, program }: Draft,
  starts_block: boolean,
  { data, declarations, warnings }: ContentScope,
): string {
  const [{ name: kind, position }] = elements;
  const [only] = program;
  const flags = starts_block ? { starts_block } : {};
  if (program.length === 1 && only?.op === "raise" && only.data.length === 0) {
    data.events.noteRaised(only.event);
    return declarations.action(position, name, { raises: [only.event], ...flags });
  }
  const opaque = nodesIn(program).find((node) => node.op === "opaque");
  if (opaque) warnings.add(`This <${kind}> is opaque: ${opaque.cause}.`, { position });
  const text = printStatements(program);
  const code = opaque || ["script", "data", "send", "donedata"].includes(kind) ? digestOf(elements) : undefined;
  const fitting = withinLimits(() => parseStatements(text)) ? text : printStatements([TOO_LARGE]);
  return declarations.action(position, name, { ...((text || code) && { do: fitting, code }), ...flags });
}

function nodesIn(program: readonly Statement[]): (Statement | Expression)[] {
  return statementsIn(program).flatMap((statement) => [statement, ...expressionsOf(statement).flatMap(nodesOf)]);
}

/** To read a field of an event without data fails too. */
function mayFail(program: readonly Statement[]): boolean {
  return nodesIn(program).some((node) => node.op === "fail" || (node.op === "name" && node.names[0] === "event"));
}

function nameOf(element: XmlElement): string {
  const { name, attributes } = element;
  const [event] = eventsOf(attributes);
  const isInternalSend =
    name === "send" && attributes.target === "#_internal" && !attributes.delay && !attributes.delayexpr;
  const hasData = element.children.length > 0 || attributes.namelist !== undefined;
  if (event !== undefined && (name === "raise" || (isInternalSend && !hasData))) return raisingName(event);
  return name === "log" && attributes.expr === undefined && attributes.label?.trim()
    ? attributes.label
    : textOf(element);
}

/** `assign count = count + 1`, `send ping`, `if ready { raise go }` */
function textOf({ name, attributes, children, text }: XmlElement): string {
  const { event, location, expr, cond, ...others } = attributes;
  const words = [name, event, location, location && expr && "=", expr, cond];
  for (const [key, value] of Object.entries(others)) if (!key.startsWith("xmlns")) words.push(`${key}=${value}`);
  const inner = children.length > 0 && `{ ${children.map(textOf).join("; ")} }`;
  return [...words, text.trim(), inner].filter(Boolean).join(" ");
}

/** Changes with any edit of the elements, other than of their indentation. */
export function digestOf(elements: readonly XmlElement[]): string {
  const contentOf = ({ name, attributes, children, text }: XmlElement): unknown => [
    name,
    Object.entries(attributes)
      .sort()
      .map(([key, value = ""]) => [key, digestOfText(value)]),
    digestOfText(text),
    children.map(contentOf),
  ];
  return digestOfText(JSON.stringify(elements.map(contentOf)));
}

export function digestOfText(text: string): string {
  return contentHash(
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean)
      .join("\n"),
  ).slice(0, 16);
}
