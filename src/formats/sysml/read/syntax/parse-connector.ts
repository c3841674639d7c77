import type { Details, Element } from "./element.ts";
import { addModifier, declaration, multiplicity, type Parser, payload, valuePart } from "./parse-declaration.ts";

type End = NonNullable<Details["ends"]>[number];

/** `[1] name ::> a.b`, of which only the last is needed. */
export function connectorEnd(parser: Parser): End {
  const { cursor } = parser;
  multiplicity(parser);
  const isNamed = cursor.isAtName && ["::>", "references"].includes(cursor.peek(1).word);
  const name = isNamed ? cursor.name() : undefined;
  if (isNamed) cursor.next();
  const reference = cursor.reference();
  multiplicity(parser);
  return { name, reference };
}

function twoEnds(parser: Parser, between: string): End[] {
  const first = connectorEnd(parser);
  parser.cursor.expect(between);
  return [first, connectorEnd(parser)];
}

function ends(parser: Parser): End[] {
  const { cursor } = parser;
  if (!cursor.take("(")) return twoEnds(parser, "to");
  const all = [connectorEnd(parser)];
  while (cursor.take(",")) all.push(connectorEnd(parser));
  cursor.expect(")");
  return all;
}

/** Whether ends come next, with no declaration ahead of them. */
function isAtEnds({ cursor }: Parser): boolean {
  const isNamed = ["::>", "references"].includes(cursor.peek(1).word);
  const after = isNamed ? cursor.peek(2 + cursor.lengthOfReference(2)).word : cursor.wordAfterReference;
  return after === "to" || cursor.word === "(";
}

/** What follows `connect`, `connection`, `interface`, `allocate` or `allocation`, whose ends come after `verb`. */
export function connection(parser: Parser, element: Element, keyword: string, verb: string): void {
  const isBare = keyword === verb || (keyword === "interface" && isAtEnds(parser));
  if (!isBare) {
    declaration(parser, element);
    valuePart(parser, element);
  }
  if (isBare || parser.cursor.take(verb)) element.details.ends = ends(parser);
}

/** What follows `bind` or `binding`. */
export function binding(parser: Parser, element: Element, keyword: string): void {
  if (keyword === "binding") {
    declaration(parser, element);
    parser.cursor.expect("bind");
  }
  element.details.ends = twoEnds(parser, "=");
}

/** What follows `flow`, `message` or `succession flow`. */
export function flow(parser: Parser, element: Element, keyword: string): void {
  const { cursor } = parser;
  addModifier(element, keyword);
  const isBare = cursor.wordAfterReference === "to";
  if (!isBare) {
    declaration(parser, element);
    valuePart(parser, element);
    if (cursor.take("of")) payload(parser, element);
  }
  if (isBare || cursor.take("from")) element.details.ends = twoEnds(parser, "to");
}
