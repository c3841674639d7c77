import type { DiagramParseContext } from "@mermaid-js/core";
import { DEFAULT_LIMITS } from "@mermaid-js/core/limits";
import { preprocess } from "@mermaid-js/core/preprocess";
import type { TypeDefinition } from "../../model/bundle.ts";
import { type Diagnostic, error, type Position, warning } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import type { Translation } from "../translation.ts";

/** One diagram's text, and where it stands in its file. */
export interface DiagramSource {
  text: string;
  positionOf(offset: number): Position;
}

export interface ReadDiagram {
  type: Translation<Position>;
  settings: Pick<TypeDefinition, "as_written" | "semantics" | "no_inheritance">;
}

interface Range {
  start: number;
  end: number;
}

export interface SyntaxNode {
  id: string;
  type: string;
  range: Range;
  name?: string;
  nameRange?: Range;
  description?: string;
  pseudo?: string;
  linkRange?: Range;
  children?: readonly SyntaxNode[];
}

interface Statement {
  kind: string;
  range: Range;
  children?: readonly Statement[];
}

export interface Parsed {
  ast: SyntaxNode;
  statements: readonly Statement[];
  diagnostics: readonly { severity: string; code: string; message: string; range: Range }[];
}

/** What Mermaid's parsers take besides the text. Their own limits are those of a web page, so ours replace them. */
export function parseContext(text: string, { records, nesting }: Limits): DiagramParseContext {
  const limits = { ...DEFAULT_LIMITS, maxEdges: records, maxNodes: records, maxDepth: nesting };
  // The configuration is for drawing, and the parsers read none of it.
  return { config: {} as DiagramParseContext["config"], preprocessed: preprocess(text), limits };
}

const ONLY_FOR_DISPLAY = new Set(["classDef", "style", "linkStyle", "click"]);

/** Reports the parser's diagnostics. Returns the syntax nodes by id, or nothing after an error. */
export function checkParse(
  parsed: Parsed,
  source: DiagramSource,
  limits: Limits,
  diagnostics: Diagnostic[],
): Map<string, SyntaxNode> | undefined {
  for (const { severity, code, message, range } of parsed.diagnostics) {
    const position = source.positionOf(range.start);
    if (code === "DEPTH_LIMIT")
      diagnostics.push(limitError(limits, "nesting", [], "The diagram is nested too many levels deep", position));
    else if (/^(EDGE|NODE)_LIMIT$/.test(code))
      diagnostics.push(limitError(limits, "records", [], "The diagram has too many records", position));
    else if (severity === "error")
      diagnostics.push(error("syntax", [], `This is not valid Mermaid: ${message}`, position));
    else diagnostics.push(warning("mermaid", [], message, position));
  }
  if (parsed.diagnostics.some(({ severity }) => severity === "error")) return undefined;

  for (const { kind, range } of flatten(parsed.statements)) {
    if (ONLY_FOR_DISPLAY.has(kind))
      diagnostics.push(notCarried(`\`${kind}\` is not behavior, and was left out.`, source.positionOf(range.start)));
  }
  return new Map(flatten([parsed.ast]).map((node) => [node.id, node]));
}

function flatten<T extends { children?: readonly T[] }>(nodes: readonly T[], found: T[] = []): T[] {
  for (const node of nodes) {
    found.push(node);
    flatten(node.children ?? [], found);
  }
  return found;
}

export function notCarried(message: string, position: Position): Diagnostic {
  return warning("not-carried-over", [], message, position);
}
