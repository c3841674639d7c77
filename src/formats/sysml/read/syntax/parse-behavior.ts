import { borrowName, type Element, type Role } from "./element.ts";
import { connectorEnd } from "./parse-connector.ts";
import {
  addMember,
  addModifier,
  declaration,
  type Parser,
  payload,
  referenceOrDeclaration,
  valuePart,
} from "./parse-declaration.ts";

const NODE_WORDS = new Set(["accept", "send", "assign", "terminate"]);
const STRUCTURE_WORDS = new Set(["if", "while", "loop", "for"]);

export function startsAction(word: string): boolean {
  return word === "action" || NODE_WORDS.has(word) || STRUCTURE_WORDS.has(word);
}

/** An action usage of any kind, with its body. */
export function action(parser: Parser, element: Element): void {
  const { cursor } = parser;
  actionHead(parser, element);
  if (element.kind === "action" && STRUCTURE_WORDS.has(cursor.word)) structure(parser, element);
  else parser.body(element);
}

function actionHead(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const { details } = element;
  element.kind = "action";
  if (cursor.take("action")) {
    declaration(parser, element);
    valuePart(parser, element);
  }
  const { at } = cursor.peek();
  if (cursor.take("accept")) accept(parser, element);
  else if (cursor.take("send")) {
    element.kind = "send";
    if (!["via", "to", "{", ";"].includes(cursor.word)) details.result = parser.expression();
    if (cursor.take("via")) details.via = parser.expression();
    if (cursor.take("to")) details.to = parser.expression();
  } else if (cursor.take("assign")) {
    element.kind = "assign";
    details.to = parser.expression();
    cursor.expect(":=");
    details.result = parser.expression();
  } else if (cursor.take("terminate")) {
    element.kind = "terminate";
    if (!["{", ";", "then"].includes(cursor.word)) details.to = parser.expression();
  }
  details.text = [at, Math.max(at, cursor.end)];
}

function accept(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const waits = ["at", "after", "when"] as const;
  const waitAt = (ahead: number) => waits.find((word) => word === cursor.peek(ahead).word);
  element.kind = "accept";
  if (cursor.isAtName && waitAt(1)) cursor.next();
  else if (!waitAt(0)) payload(parser, element);
  const word = waitAt(0);
  if (word && cursor.next()) element.details.wait = { word, syntax: parser.expression() };
  if (word === "after" && cursor.isAtName && cursor.peek(-1).type === "number")
    throw cursor.expected(
      "`[`",
      ` A unit goes in brackets, as in \`${cursor.peek(-1).value} [${cursor.peek().value}]\`.`,
    );
  if (cursor.take("via")) element.details.via = parser.expression();
}

/** `if`, `while`, `loop` or `for`. An `if` that `then` follows is a transition instead. */
function structure(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const { word, at } = cursor.next();
  element.kind = word === "if" ? "if" : "loop";
  if (word === "for") {
    addModifier(element, word);
    declaration(parser, addMember(parser, element, "ref"));
    cursor.expect("in");
  }
  if (word !== "loop") element.details.condition = parser.expression();
  element.details.text = [at, cursor.end];
  if (word === "if" && (cursor.word === "then" || cursor.word === "do")) {
    transitionFromEffect(parser, element);
    return;
  }
  block(parser, element, "then");
  if (word !== "if" && cursor.take("until")) {
    element.details.until = parser.expression();
    cursor.expect(";");
  }
  // `else NAME;` is the default way out of a decision.
  if (word !== "if" || cursor.word !== "else" || cursor.peek(1).type === "name") return;
  cursor.next();
  if (cursor.peek().word === "if") parser.nested(() => structure(parser, addMember(parser, element, "if", "else")));
  else block(parser, element, "else");
}

function block(parser: Parser, owner: Element, role: Role): void {
  const element = addMember(parser, owner, "action", role);
  if (parser.cursor.take("action")) declaration(parser, element);
  if (parser.cursor.word !== "{") throw parser.cursor.expected(owner.kind === "if" ? "`then`" : "`{`");
  parser.body(element);
}

/** What follows `entry`, `exit` or `do`, up to its body. */
export function stateAction(parser: Parser, element: Element): void {
  const { cursor } = parser;
  element.kind = "action";
  if (cursor.word === "action" || NODE_WORDS.has(cursor.word)) actionHead(parser, element);
  else if (![";", "{", "then"].includes(cursor.word)) referenceOrDeclaration(parser, element);
}

/** What follows the keyword `transition`. */
export function transition(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const clauses = ["accept", "if", "do", "then"];
  if (clauses.includes(cursor.wordAfterReference ?? "")) element.details.source = cursor.reference();
  else if (!clauses.includes(cursor.word)) {
    declaration(parser, element);
    cursor.expect("first");
    element.details.source = cursor.reference();
  }
  transitionFromTrigger(parser, element);
}

export function transitionFromTrigger(parser: Parser, element: Element): void {
  const { cursor } = parser;
  if (cursor.take("accept")) accept(parser, addMember(parser, element, "accept", "trigger"));
  if (cursor.take("if")) element.details.condition = parser.expression();
  transitionFromEffect(parser, element);
}

function transitionFromEffect(parser: Parser, element: Element): void {
  const { cursor } = parser;
  if (cursor.take("do")) {
    const effect = addMember(parser, element, "action", "effect");
    stateAction(parser, effect);
    if (cursor.word === "{") parser.body(effect);
    else borrowName(effect);
    // The specification has no semicolon here, but some tools want one.
    if (cursor.word === ";" && cursor.peek(1).word === "then") cursor.next();
  }
  cursor.expect("then");
  transitionTarget(parser, element);
}

export function transitionTarget(parser: Parser, element: Element): void {
  element.kind = "transition";
  element.details.target = connectorEnd(parser).reference;
  parser.body(element);
}

/** Whether `then` comes before the end of the member, which tells `accept X then b` from an action that accepts. */
export function leadsToThen({ cursor }: Parser): boolean {
  for (let ahead = 0; ; ahead++) {
    const { word, type } = cursor.peek(ahead);
    if (word === "then" || word === "do" || word === "if") return true;
    if (word === ";" || word === "{" || word === "}" || type === "end") return false;
  }
}
