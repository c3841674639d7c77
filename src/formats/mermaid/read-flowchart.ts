import { flowchart } from "@mermaid-js/diagram-flowchart";
import { type Diagnostic, type Position, warning } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { Translation } from "../translation.ts";
import {
  checkParse,
  type DiagramSource,
  notCarried,
  parseContext,
  type ReadDiagram,
  type SyntaxNode,
} from "./diagram.ts";
import { plainText } from "./plain-text.ts";

const DIAMONDS = new Set(["diamond", "diam", "decision", "question"]);

export function readFlowchart(
  source: DiagramSource,
  limits: Limits,
  diagnostics: Diagnostic[],
): ReadDiagram | undefined {
  const parsed = flowchart.parse(source.text, parseContext(source.text, limits));
  const syntax = "ast" in parsed ? checkParse(parsed, source, limits, diagnostics) : undefined;
  if (!syntax) return undefined;
  const { vertices, subgraphs, edges } = parsed.model;
  const type = new Translation<Position>();
  const placeOf = ({ ast }: { ast: string }): Position => source.positionOf(syntax.get(ast)?.range.start ?? 0);

  // Mermaid's ids are the names, so that two boxes may share a text, and editing a text keeps the box's id.
  const parents = new Map(subgraphs.flatMap(({ id, nodes }) => nodes.map((node) => [node, id] as const)));
  const node = (id: string, text: string, labelType?: string) => ({
    name: id,
    label: plainText(text, labelType === "markdown") || undefined,
    parent_action: parents.get(id),
  });
  const subgraphIds = new Set(subgraphs.map(({ id }) => id));
  const decisions = new Set<string>();
  for (const subgraph of subgraphs)
    type.add("actions", placeOf(subgraph), node(subgraph.id, subgraph.title, subgraph.labelType));
  for (const vertex of vertices.filter(({ id }) => !subgraphIds.has(id))) {
    if (DIAMONDS.has(vertex.type ?? "")) decisions.add(vertex.id);
    type.add(
      decisions.has(vertex.id) ? "decisions" : "actions",
      placeOf(vertex),
      node(vertex.id, vertex.text, vertex.labelType),
    );
  }

  for (const edge of edges) {
    const place = placeOf(edge);
    const text = plainText(edge.text, edge.labelType === "markdown") || undefined;
    const link = (from: string, to: string): void =>
      type.add("successions", place, { from, to, [decisions.has(from) ? "guard" : "label"]: text });
    if (edge.stroke === "invisible") {
      diagnostics.push(notCarried("An invisible link only steers the layout, and was left out.", place));
      continue;
    }
    link(edge.start, edge.end);
    if (edge.type.startsWith("double_")) link(edge.end, edge.start);
    const slip = swallowedLetter(source, syntax.get(edge.ast)?.linkRange);
    if (slip) diagnostics.push(slip);
    else if (!edge.type.endsWith("arrow_point"))
      diagnostics.push(notCarried("A link with no arrowhead was read as an arrow, in the order written.", place));
  }
  return { type, settings: { as_written: true } };
}

/** An `o` or `x` that touches a link is that link's head to Mermaid, even where it was meant as a name or begins one. */
function swallowedLetter({ text, positionOf }: DiagramSource, range: SyntaxNode["linkRange"]): Diagnostic | undefined {
  if (!range) return undefined;
  const link = text.slice(range.start, range.end);
  const first = link.search(/\S/);
  const advice = "Put a space between the name and the link.";
  if (/[ox]/.test(link[first] ?? "") && link.slice(0, first).includes("\n")) {
    const message = `Mermaid reads \`${link.slice(first, first + 4).trim()}\` as a link that goes on from the line above, and not as the node \`${link[first]}\`. ${advice}`;
    return warning("mermaid", [], message, positionOf(range.start + first));
  }
  if (!/^[-=.][ox]\p{L}/u.test(text.slice(range.end - 2, range.end + 1))) return undefined;
  const message = `Mermaid reads this \`${link.at(-1)}\` as the head of the link, and not as the first letter of a name. ${advice}`;
  return warning("mermaid", [], message, positionOf(range.end - 1));
}
