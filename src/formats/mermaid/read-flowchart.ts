import { flowchart } from "@mermaid-js/diagram-flowchart";
import type { Diagnostic, Position } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { Translation } from "../translation.ts";
import { checkParse, type DiagramSource, notCarried, parseContext, plainText, type ReadDiagram } from "./diagram.ts";

const DIAMONDS = new Set(["diamond", "diam", "decision", "question"]);

export function readFlowchart(
  source: DiagramSource,
  limits: Limits,
  diagnostics: Diagnostic[],
): ReadDiagram | undefined {
  const parsed = flowchart.parse(source.text, parseContext(source.text, limits));
  const syntax = "ast" in parsed ? checkParse(parsed, source, limits, diagnostics) : undefined;
  if (!syntax) return undefined;
  const { vertices, subgraphs, edges, title } = parsed.model;
  const type = new Translation<Position>();
  const placeOf = ({ ast }: { ast: string }): Position => source.positionOf(syntax.get(ast)?.range.start ?? 0);

  // Mermaid's ids are the names, so that two boxes may share a text, and editing a text keeps the box's id.
  const parents = new Map(subgraphs.flatMap(({ id, nodes }) => nodes.map((node) => [node, id] as const)));
  const node = (id: string, text: string) => ({
    name: id,
    label: plainText(text) || undefined,
    parent_action: parents.get(id),
  });
  const subgraphIds = new Set(subgraphs.map(({ id }) => id));
  const decisions = new Set<string>();
  for (const subgraph of subgraphs) type.add("actions", placeOf(subgraph), node(subgraph.id, subgraph.title));
  for (const vertex of vertices.filter(({ id }) => !subgraphIds.has(id))) {
    if (DIAMONDS.has(vertex.type ?? "")) decisions.add(vertex.id);
    type.add(decisions.has(vertex.id) ? "decisions" : "actions", placeOf(vertex), node(vertex.id, vertex.text));
  }

  for (const edge of edges) {
    const place = placeOf(edge);
    const text = plainText(edge.text) || undefined;
    const link = (from: string, to: string): void =>
      type.add("successions", place, { from, to, [decisions.has(from) ? "guard" : "label"]: text });
    if (edge.stroke === "invisible") {
      diagnostics.push(notCarried("An invisible link only steers the layout, and was left out.", place));
      continue;
    }
    link(edge.start, edge.end);
    if (edge.type.startsWith("double_")) link(edge.end, edge.start);
    if (!edge.type.endsWith("arrow_point"))
      diagnostics.push(notCarried("A link with no arrowhead was read as an arrow, in the order written.", place));
  }
  return { type, settings: { as_written: true }, title };
}
