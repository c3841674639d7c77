import type { Cursor } from "./cursor.ts";
import { type Element, type Kind, newElement, type Reference, type Role, type Syntax } from "./element.ts";

/** What the rules for single members need of the parser around them. */
export interface Parser {
  cursor: Cursor;
  expression(): Syntax;
  /** `;`, or the members in braces. */
  body(element: Element): void;
  /** Reads something that lies one level deeper. */
  nested(read: () => void): void;
}

export function addMember({ cursor }: Parser, owner: Element, kind: Kind, role?: Role): Element {
  const member = newElement(kind, owner, cursor.place);
  member.role = role;
  owner.members.push(member);
  return member;
}

export function addModifier(element: Element, modifier: string): void {
  element.modifiers = [...element.modifiers, modifier];
}

/** `<short> name`, both of which may be missing. */
export function identification({ cursor }: Parser, element: Element): void {
  if (cursor.take("<")) {
    element.shortName = cursor.name();
    cursor.expect(">");
  }
  element.name = cursor.isAtName ? cursor.name() : (element.name ?? element.shortName);
}

export function declaration(parser: Parser, element: Element): void {
  identification(parser, element);
  specializations(parser, element);
}

const RELATIONS = new Map<string, "types" | "subsets" | "redefines" | "references" | "crosses">([
  [":", "types"],
  ["defined", "types"],
  [":>", "subsets"],
  ["subsets", "subsets"],
  ["specializes", "subsets"],
  [":>>", "redefines"],
  ["redefines", "redefines"],
  ["::>", "references"],
  ["references", "references"],
  ["=>", "crosses"],
  ["crosses", "crosses"],
]);

export function isRelation(word: string): boolean {
  return RELATIONS.has(word);
}

export function specializations(parser: Parser, element: Element): void {
  const { cursor } = parser;
  for (;;) {
    const relation = RELATIONS.get(cursor.word);
    if (relation) {
      if (cursor.next().word === "defined") cursor.expect("by");
      const named = references(cursor);
      if (relation === "references") element.references = named[0];
      else if (relation !== "crosses") element[relation] = [...element[relation], ...named];
    } else if (cursor.word === "[") element.multiplicity = multiplicity(parser);
    else if (!cursor.take("ordered") && !cursor.take("nonunique")) return;
  }
}

export function references(cursor: Cursor): Reference[] {
  const named: Reference[] = [];
  do {
    const isConjugated = cursor.take("~");
    named.push(Object.assign(cursor.reference(), { isConjugated }));
  } while (cursor.take(","));
  return named;
}

export function multiplicity(parser: Parser): Element["multiplicity"] {
  const { cursor } = parser;
  if (!cursor.take("[")) return undefined;
  const bounds = parser.expression();
  cursor.expect("]");
  const [low, high] = bounds.op === "operation" && bounds.sign === ".." ? bounds.operands : [];
  return high ? { low, high } : { high: bounds };
}

export function valuePart(parser: Parser, element: Element): void {
  const { cursor } = parser;
  const isDefault = cursor.take("default");
  const isBound = cursor.take("=");
  if (isBound || cursor.take(":=") || isDefault)
    element.value = { syntax: parser.expression(), isBound: isBound && !isDefault, isDefault };
}

/** What follows a verb such as `perform`: a reference, or one of `keywords` and a declaration. */
export function referenceOrDeclaration(parser: Parser, element: Element, ...keywords: string[]): void {
  const { cursor } = parser;
  if (keywords.filter((keyword) => cursor.take(keyword)).length > 0) identification(parser, element);
  else element.references = cursor.reference();
  specializations(parser, element);
  valuePart(parser, element);
}

/** What a flow carries or an action accepts: a type alone, or a declaration. */
export function payload(parser: Parser, owner: Element): void {
  const { cursor } = parser;
  const element = addMember(parser, owner, "ref", "payload");
  element.multiplicity = multiplicity(parser);
  const after = cursor.wordAfterReference;
  const isNamed = after === undefined || isRelation(after) || (after === "[" && isRelation(wordAfterBrackets(cursor)));
  if (isNamed) identification(parser, element);
  else element.types = [cursor.reference()];
  specializations(parser, element);
  if (element.types.length + element.subsets.length + element.redefines.length === 0) throw cursor.expected("a type");
  valuePart(parser, element);
}

const LONGEST_MULTIPLICITY = 20;

function wordAfterBrackets(cursor: Cursor): string {
  let ahead = 0;
  while (ahead < LONGEST_MULTIPLICITY && cursor.peek(ahead).word !== "]") ahead++;
  return cursor.peek(ahead + 1).word;
}
