import { INHERITED_NAMES } from "../inherited-names.ts";
import { type Element, memberOf } from "./element.ts";
import { spellComment, spellDoc, spellName } from "./spell-text.ts";

const INDENT = "    ";

export function printPackage(top: Element): string {
  const lines: string[] = [];
  printElement(top, "", lines);
  return `${lines.join("\n")}\n`;
}

function printElement(element: Element, indent: string, lines: string[]): void {
  for (const comment of element.comments) lines.push(indent + spellComment(comment));
  if (element.words.length === 0) return;
  if (!hasBody(element)) {
    lines.push(`${indent}${spellWords(element)}${element.isClosed ? "" : ";"}`);
    return;
  }
  lines.push(`${indent}${spellWords(element)} {`);
  if (element.doc?.trim()) for (const line of spellDoc(element.doc)) lines.push(indent + INDENT + line);
  const isRoomy = element.kind === "package" || element.kind === "part";
  let previous: Element | undefined;
  for (const member of element.body) {
    if (isRoomy && previous && (isBlock(previous) || isBlock(member))) lines.push("");
    printElement(member, indent + INDENT, lines);
    previous = member;
  }
  lines.push(`${indent}}`);
}

function hasBody({ body, doc }: Element): boolean {
  return body.length > 0 || Boolean(doc?.trim());
}

function isBlock({ kind, body }: Element): boolean {
  return kind === "part" ? body.length > 0 : body.length > 2 && kind !== "port";
}

function spellWords(element: Element): string {
  const spelled = element.words.map((word) => {
    if (typeof word === "string") return word;
    return "inline" in word ? spellInline(word.inline) : spellReference(word, element);
  });
  return spelled.join("");
}

function spellInline(element: Element): string {
  const steps = element.body
    .map((step) => `${spellInline(step)}${step.body.length > 0 || step.isClosed ? "" : ";"} `)
    .join("");
  return spellWords(element) + (steps && ` { ${steps}}`);
}

/** The target's name, qualified as far as it takes to get past other things of that name. */
function spellReference(target: Element, from: Element): string {
  const name = spellName(target.name);
  if (isVisible(target, from)) return name;
  return target.parent?.parent ? `${spellReference(target.parent, from)}::${name}` : `$::${name}`;
}

function isVisible(target: Element, from: Element): boolean {
  for (let scope: Element | undefined = from; scope; scope = scope.parent) {
    const member = memberOf(scope, target.name);
    // A name that is borrowed from the target does not hide the target from the borrower.
    if (member && !(member === from && from.borrowsName)) return member === target;
    if (INHERITED_NAMES[scope.kind].has(target.name)) return false;
  }
  return false;
}
