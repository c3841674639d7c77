import { quote } from "./diagnostic.ts";

/** Atoms joined by `and`, `or` and `not`. */
export type Condition<Atom> =
  | { op: "atom"; atom: Atom }
  | { op: "not"; operand: Condition<Atom> }
  | { op: "and" | "or"; operands: Condition<Atom>[] };

/** Names joined by dots, and where in the condition they start. */
export interface WrittenName {
  names: string[];
  column: number;
}

/** `PART=STATE`. `part` is absent for the asked part's own states. */
export interface WrittenAtom {
  part?: WrittenName;
  state: WrittenName;
}

/** Ends the reading of a condition. `readCondition` turns it into a value. */
export class ConditionFault extends Error {
  constructor(column: number, cause: string) {
    super(`At character ${column} of the condition: ${cause}`);
  }
}

interface Token {
  text: string;
  column: number;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[=!]=|[^\s"=().!&|]+|\S/gsu;
const DEEPEST = 100;

const isName = ({ text }: Token): boolean => /^(".|[^"=().!&|])/s.test(text);

/** A name as a condition spells it. */
export function spellName(name: string): string {
  return /^(?!(and|or|not)$)[^\s"=().!&|]+$/i.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** `not` binds most tightly, then `and`, then `or`. */
export function parseCondition(text: string): Condition<WrittenAtom> {
  const tokens = Array.from(text.matchAll(TOKEN), (match): Token => ({ text: match[0], column: match.index + 1 }));
  const end: Token = { text: "", column: text.trimEnd().length + 1 };
  let place = 0;
  const peek = (ahead = 0): Token => tokens[place + ahead] ?? end;
  const take = (...words: string[]): boolean => words.includes(peek().text.toLowerCase()) && ++place > 0;

  function expected(what: string): ConditionFault {
    const token = peek();
    if (token.text === '"') return new ConditionFault(token.column, "the quote is never closed.");
    const found = token === end ? "the end" : quote(token.text);
    const hint = isName(token) ? " A name with spaces goes in straight double quotes." : "";
    return new ConditionFault(token.column, `expected ${what}, and found ${found}.${hint}`);
  }

  function dottedName(what: string): WrittenName {
    const written: WrittenName = { names: [], column: peek().column };
    do {
      const { text: name } = peek();
      if (!isName(peek())) throw expected(what);
      written.names.push(name.startsWith('"') ? name.slice(1, -1).replace(/\\(.)/gs, "$1") : name);
      place++;
    } while (take("."));
    return written;
  }

  function operand(depth: number): Condition<WrittenAtom> {
    if (depth > DEEPEST) throw new ConditionFault(peek().column, `it is nested more than ${DEEPEST} levels deep.`);
    if (!["=", "."].includes(peek(1).text) && take("not")) return { op: "not", operand: operand(depth + 1) };
    if (take("(")) {
      const inner = joined("or", depth + 1);
      if (!take(")")) throw expected("`and`, `or` or `)`");
      return inner;
    }
    const first = dottedName("PART=STATE, `not` or `(`");
    const isNegated = take("!=");
    if (!isNegated && !take("=", "==")) return { op: "atom", atom: { state: first } };
    const atom: Condition<WrittenAtom> = { op: "atom", atom: { part: first, state: dottedName("a state") } };
    return isNegated ? { op: "not", operand: atom } : atom;
  }

  function joined(op: "and" | "or", depth: number): Condition<WrittenAtom> {
    const operands: Condition<WrittenAtom>[] = [];
    do operands.push(op === "or" ? joined("and", depth) : operand(depth));
    while (take(op));
    return join(op, operands);
  }

  const condition = joined("or", 0);
  if (peek() !== end) throw expected("`and` or `or`");
  return condition;
}

export function join<Atom>(op: "and" | "or", operands: Condition<Atom>[]): Condition<Atom> {
  return operands.length === 1 && operands[0] ? operands[0] : { op, operands };
}

export function mapAtoms<A, B>(condition: Condition<A>, change: (atom: A) => B): Condition<B> {
  if (condition.op === "atom") return { op: "atom", atom: change(condition.atom) };
  if (condition.op === "not") return { op: "not", operand: mapAtoms(condition.operand, change) };
  return { op: condition.op, operands: condition.operands.map((operand) => mapAtoms(operand, change)) };
}

export function atomsOf<Atom>(condition: Condition<Atom>): Atom[] {
  if (condition.op === "atom") return [condition.atom];
  return condition.op === "not" ? atomsOf(condition.operand) : condition.operands.flatMap(atomsOf);
}

export function evaluate<Atom>(condition: Condition<Atom>, holds: (atom: Atom) => boolean): boolean {
  if (condition.op === "atom") return holds(condition.atom);
  if (condition.op === "not") return !evaluate(condition.operand, holds);
  const decisive = condition.op === "or";
  for (const operand of condition.operands) if (evaluate(operand, holds) === decisive) return decisive;
  return !decisive;
}

/** The condition in a language that has these words for its operators, and brackets. */
export function writeCondition<Atom>(
  condition: Condition<Atom>,
  writeAtom: (atom: Atom) => string,
  words: Record<"not" | "and" | "or", string>,
): string {
  function writeInner(operand: Condition<Atom>): string {
    const text = writeCondition(operand, writeAtom, words);
    return operand.op === "and" || operand.op === "or" ? `(${text})` : text;
  }
  if (condition.op === "atom") return writeAtom(condition.atom);
  if (condition.op === "not") return words.not + writeInner(condition.operand);
  return condition.operands.map(writeInner).join(words[condition.op]);
}

/** Whether the text has the form of a condition, whatever its names. */
export function isCondition(text: string): boolean {
  try {
    return Boolean(parseCondition(text));
  } catch (thrown) {
    if (thrown instanceof ConditionFault) return false;
    throw thrown;
  }
}
