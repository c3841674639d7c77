import { append, closure } from "../../model/collections.ts";
import { type Diagnostic, quote, warning } from "../../model/diagnostic.ts";
import type { DiagramSource, Parsed, SyntaxNode } from "./diagram.ts";
import { slugOf } from "./ids-from-names.ts";

// Slips that Mermaid passes over in silence, or refuses with advice that does not help.

const NEAR = 200;

function aliasAdvice(name: string): string {
  const id = slugOf(name);
  return `Write \`state ${quote(name)} as ${id}\`, and use \`${id}\` in the arrows.`;
}

/** The parser's diagnostic, in words that say what to do. */
export function reworded(found: Parsed["diagnostics"][number], text: string): Parsed["diagnostics"][number] {
  // The parser has read these descriptions all the same, and only Mermaid's picture has no room for them.
  if (found.code === "COMPOSITE_DESCRIPTION") return { ...found, severity: "warning" };
  const { start } = found.range;
  if (found.severity !== "error" || text[start] !== "-") return found;
  const head = /[\p{L}\p{N}_]+$/u.exec(text.slice(Math.max(0, start - NEAR), start))?.[0];
  const tail = /^(?:-[\p{L}\p{N}_]+)+/u.exec(text.slice(start, start + NEAR))?.[0];
  if (!head || !tail) return found;
  return { ...found, message: `A state's name cannot hold a hyphen. ${aliasAdvice(head + tail)}` };
}

/** Mermaid takes `a --> Half full : pour` for an arrow to `Half`, and a state `full` that is described as `pour`. */
export function warnOfSpacesInNames(scope: SyntaxNode, source: DiagramSource, diagnostics: Diagnostic[]): void {
  let words: SyntaxNode[] = [];
  function endName(): void {
    const start = words[0]?.nameRange?.start;
    if (start !== undefined && words.length > 1) {
      const name = words.map((word) => word.name).join(" ");
      const message = `A state's name must be one word, so ${quote(name)} was read as ${words.length} states. ${aliasAdvice(name)}`;
      diagnostics.push(warning("mermaid", [], message, source.positionOf(start)));
    }
    words = [];
  }
  for (const statement of scope.children ?? []) {
    if (statement.type === "Composite" || statement.type === "Region")
      warnOfSpacesInNames(statement, source, diagnostics);
    for (const mention of statement.type === "Transition" ? (statement.children ?? []) : [statement]) {
      if (mention.type !== "State" || mention.name === "[*]") continue;
      const gap = source.text.slice(words.at(-1)?.nameRange?.end ?? mention.range.start, mention.nameRange?.start);
      if (!/^[ \t]+$/.test(gap)) endName();
      words.push(mention);
    }
  }
  endName();
}

/** An id means one state in the whole diagram, and Mermaid puts it into the last composite state that names it. */
export function warnOfTwoHomes(
  document: SyntaxNode,
  parents: ReadonlyMap<string, string | undefined>,
  source: DiagramSource,
  diagnostics: Diagnostic[],
): void {
  const homes = new Map<string, { home: string; offset: number }[]>();
  function visit(node: SyntaxNode, home: string | undefined): void {
    const { type, name, range, children = [] } = node;
    if (home !== undefined && name !== undefined && name !== "[*]") append(homes, name, { home, offset: range.start });
    for (const child of children) visit(child, type === "Composite" ? name : home);
  }
  visit(document, undefined);

  const around = (id: string): Set<string> => closure([id], (inner) => [parents.get(inner) ?? inner]);
  for (const [id, mentions] of homes) {
    if (mentions.every(({ home }) => home === mentions[0]?.home)) continue;
    const own = around(id);
    const outside = mentions.filter(({ home }) => !around(home).has(id));
    const left = outside.find(({ home }) => !own.has(home));
    const last = outside.at(-1);
    const taken = outside.find(({ home }) => home === last?.home);
    if (!left || !taken) continue;
    const message = `${quote(id)} is named in both ${quote(left.home)} and ${quote(taken.home)}, and Mermaid puts it in the last. Write an arrow between them outside both, or give two states two ids.`;
    diagnostics.push(warning("mermaid", [], message, source.positionOf(taken.offset)));
  }
}
