import { INHERITED_NAMES } from "../inherited-names.ts";
import { spellName } from "./spell-text.ts";

/**
 * A piece of a line. An element stands for a reference to it, which can be spelled only when all names are known.
 * `inline` is an element of this one that is written in the middle of the line.
 */
export type Word = string | Element | { inline: Element };

/** A declaration or statement of the text, and the scope of the names inside it. */
export interface Element {
  kind: keyof typeof INHERITED_NAMES;
  parent?: Element;
  /** Empty if it has none. */
  name: string;
  /** With none, only the comments are written. */
  words: Word[];
  comments: string[];
  doc?: string;
  body: Element[];
  members: Map<string, Element>;
  /** An element whose members this one has too. */
  inherits?: Element;
  /** It has no name of its own, and goes by that of the action that it performs. */
  borrowsName?: boolean;
  /** Its words end in a brace, so no semicolon follows. */
  isClosed?: boolean;
  /** By wanted name, the last number that made it unique. */
  numbers?: Map<string, number>;
}

/** An element in the scope of `parent`, but not yet in its body. */
export function newElement(parent: Element | undefined, kind: Element["kind"], words: Word[] = []): Element {
  return { kind, parent, name: "", words, comments: [], body: [], members: new Map() };
}

export function addStatement(parent: Element, ...words: Word[]): Element {
  return addStatementOf(parent, words);
}

export function addStatementOf(parent: Element, words: Word[]): Element {
  const statement = newElement(parent, "statement", words);
  parent.body.push(statement);
  return statement;
}

export function addComment(parent: Element, text: string): void {
  addStatement(parent).comments.push(text);
}

export function memberOf(scope: Element, name: string): Element | undefined {
  return scope.members.get(name) ?? (scope.inherits && memberOf(scope.inherits, name));
}

export function isFree(scope: Element, name: string): boolean {
  return !memberOf(scope, name) && !INHERITED_NAMES[scope.kind].has(name);
}

/** `wanted`, or if that is taken `wanted_noun`, or else that with a number. */
export function freeName(scope: Element, wanted: string, noun?: string): string {
  if (isFree(scope, wanted)) return wanted;
  const stem = noun ? `${wanted}_${noun}` : wanted;
  if (isFree(scope, stem)) return stem;
  scope.numbers ??= new Map();
  let number = scope.numbers.get(stem) ?? 2;
  while (!isFree(scope, `${stem}_${number}`)) number++;
  scope.numbers.set(stem, number);
  return `${stem}_${number}`;
}

/** `KEYWORD NAME`, as a member of `parent` that is not yet in its body. The name must be free. */
export function newMember(parent: Element, kind: Element["kind"], keyword: string, name: string): Element {
  const member = newElement(parent, kind, [`${keyword} ${spellName(name)}`]);
  member.name = name;
  parent.members.set(name, member);
  return member;
}

/** Declares something that the model has no name for. */
export function addMember(parent: Element, kind: Element["kind"], keyword: string, wanted: string): Element {
  const member = newMember(parent, kind, keyword, freeName(parent, wanted));
  parent.body.push(member);
  return member;
}

/** `KEYWORD ACTION`, not yet in the body of `parent`. Where the action's name is taken there, it gets another. */
export function newPerformance(parent: Element, keyword: string, action: Element): Element {
  const name = freeName(parent, action.name);
  const performance = newMember(parent, "action", `${keyword} action`, name);
  performance.inherits = action;
  performance.borrowsName = name === action.name;
  performance.words = performance.borrowsName
    ? [`${keyword} `, action]
    : [...performance.words, " references ", action];
  return performance;
}

/** `a.b.c`, from a member of `scope` down to `element`. */
export function chainTo(element: Element, scope: Element): Word[] {
  if (element.parent === scope || !element.parent) return [element];
  return [...chainTo(element.parent, scope), `.${spellName(element.name)}`];
}

/** The innermost element that has both of these inside it. */
export function commonScope(one: Element, other: Element): Element {
  const around = new Set<Element>();
  for (let scope = one.parent; scope; scope = scope.parent) around.add(scope);
  for (let scope = other.parent; scope; scope = scope.parent) if (around.has(scope)) return scope;
  throw new Error("The elements are not in one package.");
}

export function joinWords(lists: readonly Word[][], separator: string): Word[] {
  return lists.flatMap((words, index) => (index > 0 ? [separator, ...words] : words));
}
