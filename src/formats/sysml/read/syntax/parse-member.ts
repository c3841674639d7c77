import { words } from "../../reserved-words.ts";
import type { Element, Kind, Role } from "./element.ts";
import {
  action,
  leadsToThen,
  startsAction,
  stateAction,
  transition,
  transitionFromTrigger,
  transitionTarget,
} from "./parse-behavior.ts";
import { binding, connection, connectorEnd, flow } from "./parse-connector.ts";
import {
  addMember,
  addModifier,
  declaration,
  identification,
  isRelation,
  type Parser,
  referenceOrDeclaration,
  references,
  valuePart,
} from "./parse-declaration.ts";

const MODIFIERS = new Set(
  words(
    "public private protected abstract variation derived constant ref individual snapshot timeslice standard library",
  ),
);

/** The keywords that `def` may follow. */
const KINDS = new Map<string, Kind>([
  ...words(
    "package attribute enum item part port connection flow state action calc constraint requirement metadata",
  ).map((word) => [word, word as Kind] as const),
  ["interface", "connection"],
  ["occurrence", "item"],
  ...words("allocation concern case analysis verification view viewpoint rendering").map(
    (word) => [word, "other"] as const,
  ),
]);

/** Each is followed by a reference, or by its `keywords` and a declaration. */
const VERBS = new Map<string, { kind: Kind; role?: Role; keywords: string[] }>([
  ["perform", { kind: "action", role: "perform", keywords: ["action"] }],
  ["exhibit", { kind: "state", role: "exhibit", keywords: ["state"] }],
  ["assert", { kind: "constraint", role: "assert", keywords: ["constraint"] }],
  ["require", { kind: "constraint", role: "require", keywords: ["constraint"] }],
  ["assume", { kind: "constraint", role: "assume", keywords: ["constraint"] }],
  ["satisfy", { kind: "requirement", role: "satisfy", keywords: ["requirement"] }],
  ["verify", { kind: "other", keywords: ["requirement"] }],
  ["frame", { kind: "other", keywords: ["concern"] }],
  ["include", { kind: "other", keywords: ["use", "case"] }],
  ["event", { kind: "other", keywords: ["occurrence"] }],
  ["render", { kind: "other", keywords: ["rendering"] }],
]);

/** Reads one member into `element`. A transition's source is left open where the text does not name it. */
export function member(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const hasPrefix = prefixes(parser, element);
  if (cursor.word === "use" && cursor.peek(1).word === "case") cursor.next();
  const { word } = cursor;
  if (word === "def" || (KINDS.has(word) && cursor.peek(1).word === "def")) {
    element.kind = KINDS.get(word) ?? "other";
    element.isDefinition = true;
    cursor.index += word === "def" ? 1 : 2;
    declaration(parser, element);
  } else if (behavior(parser, element)) return;
  else if (!structure(parser, element) && !verb(parser, element) && !organization(parser, element))
    plainUsage(parser, element, hasPrefix);
  if (element.kind === "state" && cursor.take("parallel")) addModifier(element, "parallel");
  parser.body(element);
}

function prefixes(parser: Parser, element: Element): boolean {
  const { cursor } = parser;
  for (const start = cursor.index; ; ) {
    const { word, value } = cursor.peek();
    // `readonly` is what `constant` was called before SysML 2.0 was final.
    if (MODIFIERS.has(word) || (value === "readonly" && cursor.peek(1).word === "attribute"))
      addModifier(element, cursor.next().word || "constant");
    else if (word === "in" || word === "out" || word === "inout") element.direction = cursor.next() && word;
    else if (word === "return" || word === "variant" || word === "subject") element.role = cursor.next() && word;
    else if (cursor.take("#")) addMember(parser, element, "metadata").types = [cursor.reference()];
    else if (cursor.take("end")) {
      addModifier(element, "end");
      // What stands between `end` and a keyword declares the way across, which nothing here needs.
      declaration(parser, element);
    } else return cursor.index > start;
  }
}

/** Reads a member of a machine or an action with its body, if one starts here. */
function behavior(parser: Parser, element: Element): boolean {
  const { cursor } = parser;
  const { word } = cursor;
  if (word === "accept" && element.owner?.kind === "state" && leadsToThen(parser))
    transitionFromTrigger(parser, element);
  else if (startsAction(word)) action(parser, element);
  else if (cursor.take("transition")) transition(parser, element);
  else if (word === "entry" || word === "do" || word === "exit") {
    element.role = cursor.next() && word;
    stateAction(parser, element);
    parser.body(element);
  } else if (cursor.take("else")) {
    addModifier(element, "else");
    transitionTarget(parser, element);
  } else if (word === "first" || (word === "succession" && cursor.peek(1).word !== "flow")) {
    if (cursor.take("succession")) declaration(parser, element);
    cursor.expect("first");
    element.kind = "transition";
    element.details.source = connectorEnd(parser).reference;
    if (cursor.word === ";" || cursor.word === "{") parser.body(element);
    else transitionFromTrigger(parser, element);
  } else return false;
  return true;
}

function structure(parser: Parser, element: Element): boolean {
  const { cursor } = parser;
  const { word } = cursor;
  const start = (kind: Kind): string => {
    element.kind = kind;
    return cursor.next().word;
  };
  if (["connect", "connection", "interface"].includes(word))
    connection(parser, element, start("connection"), "connect");
  else if (word === "allocate" || word === "allocation") connection(parser, element, start("other"), "allocate");
  else if (word === "bind" || word === "binding") binding(parser, element, start("binding"));
  else if (word === "flow" || word === "message" || word === "succession") {
    if (start("flow") === "succession") cursor.next();
    flow(parser, element, word);
  } else if (word === "fork" || word === "join" || word === "decide" || word === "merge") {
    start(word);
    declaration(parser, element);
  } else return false;
  return true;
}

function verb(parser: Parser, element: Element): boolean {
  const { cursor } = parser;
  if (cursor.word === "assert" && [cursor.peek(1).word, cursor.peek(2).word].includes("satisfy")) cursor.next();
  if (cursor.word === "not" && cursor.peek(1).word === "satisfy") addModifier(element, cursor.next().word);
  const found = VERBS.get(cursor.word);
  if (!found) return false;
  cursor.next();
  element.kind = found.kind;
  element.role = found.role;
  if (found.role === "assert" && cursor.take("not")) addModifier(element, "not");
  if (prefixes(parser, element) && !found.keywords.includes(cursor.word)) plainUsage(parser, element, true);
  else referenceOrDeclaration(parser, element, ...found.keywords);
  if (found.role === "satisfy" && cursor.take("by")) element.details.to = parser.expression();
  return true;
}

/** Imports, aliases, metadata and the like. */
function organization(parser: Parser, element: Element): boolean {
  const { cursor } = parser;
  const { word } = cursor;
  if (!["import", "expose", "alias", "filter", "dependency", "@", "metadata"].includes(word)) return false;
  cursor.next();
  element.kind = word === "import" || word === "alias" ? word : "other";
  if (word === "import" || word === "expose") importTarget(parser, element);
  else if (word === "filter") parser.expression();
  else if (word === "alias") {
    identification(parser, element);
    cursor.expect("for");
    element.references = cursor.reference();
  } else if (word === "dependency") {
    if (!["to", ","].includes(cursor.wordAfterReference ?? "")) identification(parser, element);
    cursor.take("from");
    references(cursor);
    cursor.expect("to");
    references(cursor);
  } else {
    element.kind = "metadata";
    if (cursor.word === "<" || isRelation(cursor.word) || isRelation(cursor.peek(1).word)) declaration(parser, element);
    else element.types = [cursor.reference()];
    if (cursor.take("about")) element.details.about = references(cursor);
  }
  return true;
}

function importTarget(parser: Parser, element: Element): void {
  const { cursor } = parser;
  if (cursor.take("all")) addModifier(element, "all");
  element.references = cursor.reference();
  while (cursor.take("::")) {
    if (cursor.take("**")) element.details.reach = "recursive";
    else if (cursor.take("*")) element.details.reach = "members";
    else throw cursor.expected("`*`");
    (element.owner as Element).hasWildcards = true;
  }
  while (cursor.take("[")) {
    parser.expression();
    cursor.expect("]");
  }
}

function plainUsage(parser: Parser, element: Element, hasPrefix: boolean): void {
  const { cursor } = parser;
  const { word } = cursor;
  const kind = KINDS.get(word) ?? (["actor", "stakeholder", "objective"].includes(word) ? "other" : undefined);
  if (kind) {
    element.kind = kind;
    cursor.next();
    prefixes(parser, element);
    // The name of an end's way across is not the end's own.
    element.name = undefined;
  } else if (!hasPrefix && !cursor.isAtName && word !== "<" && word !== "[" && !isRelation(word))
    throw cursor.expected("a declaration");
  if (!kind && element.role === "variant") referenceOrDeclaration(parser, element);
  else {
    declaration(parser, element);
    valuePart(parser, element);
  }
}
