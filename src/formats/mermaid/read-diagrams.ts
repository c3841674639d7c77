import type { PartInstance } from "../../model/bundle.ts";
import { type Diagnostic, error, isError } from "../../model/diagnostic.ts";
import { readersFor } from "../bundle/read-type.ts";
import type { ReadContext, Reading, TextFormat } from "../format.ts";
import { positionsIn } from "../text/document.ts";
import { missingName, onePartBundle } from "../translation.ts";
import { type DiagramSource, notCarried, type ReadDiagram } from "./diagram.ts";
import { readFlowchart } from "./read-flowchart.ts";
import { readStateDiagram } from "./read-state-diagram.ts";

const READERS: [header: RegExp, read: typeof readFlowchart][] = [
  [/^stateDiagram(-v2)?(?![\w-]|\s*:)/i, readStateDiagram],
  [/^(flowchart(-elk)?|graph)(\s+(TB|TD|BT|RL|LR|[<>^v])\b|\s*(;|%%|$))/i, readFlowchart],
];
const OTHER_HEADER =
  /^(\w+Diagram(-v2)?|gantt|pie|journey|gitGraph|mindmap|timeline|quadrantChart|kanban|\w+-beta)\s*$/;

/** The first line past front matter, directives and comments, with its offset. */
function headerOf(text: string): { line: string; offset: number } {
  const skipped = /\s+|%%\{[\s\S]*?\}%%|%%.*/y;
  let offset = /^\s*---[ \t]*\n[\s\S]*?\n[ \t]*---[ \t]*\n/.exec(text)?.[0].length ?? 0;
  for (skipped.lastIndex = offset; skipped.test(text); ) offset = skipped.lastIndex;
  return { line: text.slice(offset, offset + 200).split("\n")[0] ?? "", offset };
}

export function isMermaid(text: string): boolean {
  const { line } = headerOf(text);
  return OTHER_HEADER.test(line) || READERS.some(([header]) => header.test(line));
}

/** One Mermaid diagram, alone in its file. */
export const mermaidFormat: TextFormat = {
  recognizes: isMermaid,
  read: (text, context) => readDiagrams([{ text, positionOf: positionsIn(text) }], context),
};

export interface Block extends DiagramSource {
  /** The heading above it in a Markdown file. */
  heading?: string;
}

/** Each diagram is a part, or the root itself if it is the only one. */
export function readDiagrams(blocks: readonly Block[], { limits, fallbackName }: ReadContext): Reading {
  const diagnostics: Diagnostic[] = [];
  const diagrams = new Map<string, ReadDiagram>();
  for (const block of blocks.map(withoutTrailingSpaces)) {
    const { line, offset } = headerOf(block.text);
    const read = READERS.find(([header]) => header.test(line))?.[1];
    if (!read)
      diagnostics.push(
        notCarried("Only state diagrams and flowcharts are read. This diagram was skipped.", block.positionOf(offset)),
      );
    const diagram = read?.({ ...block, text: withTidyHeader(block.text, offset) }, limits, diagnostics);
    if (!diagram) continue;
    const wanted = diagram.title || block.heading || "diagram";
    let name = wanted;
    for (let twin = 2; diagrams.has(name); twin++) name = `${wanted} ${twin}`;
    diagrams.set(name, diagram);
  }
  const [only, ...others] = diagrams.values();
  if (!only) {
    return {
      diagnostics: diagnostics.some(isError)
        ? diagnostics
        : [
            ...diagnostics,
            error("unknown-format", [], "There is no state diagram or flowchart to read.", blocks[0]?.positionOf(0)),
          ],
    };
  }
  const name = (others.length === 0 && only.title) || fallbackName;
  if (name === undefined) return { diagnostics: [...diagnostics, missingName()] };

  if (others.length === 0) {
    const bundle = onePartBundle(name, only.type.written(only.settings), limits, diagnostics);
    return { bundle, diagnostics, locate: (paths) => paths.map((path) => only.type.placeOf(path.slice(2))) };
  }
  // No heading can be this, since a name from one is trimmed.
  const rootType = " document";
  const types = new Map<string, unknown>([[rootType, {}]]);
  const { readName } = readersFor(limits);
  const parts = [...diagrams].map(([partName, diagram]): PartInstance => {
    types.set(partName, diagram.type.written(diagram.settings));
    return { name: readName(partName, diagnostics), type: partName, parts: [] };
  });
  return {
    bundle: {
      types,
      root: { name: readName(name, diagnostics), type: rootType, parts },
    },
    diagnostics,
    locate: (paths) => paths.map((path) => diagrams.get(String(path[1]))?.type.placeOf(path.slice(2))),
  };
}

/** Mermaid refuses spaces after some statements. They move behind the line break, so that no position changes. */
function withoutTrailingSpaces(block: Block): Block {
  const moved = (line: string): string => `${line.trimEnd()}\n${" ".repeat(line.length - line.trimEnd().length)}`;
  const { offset } = headerOf(block.text);
  return { ...block, text: block.text.slice(0, offset) + block.text.slice(offset).split("\n").map(moved).join("") };
}

/** Mermaid's keyword in its own letter case. The length stays, and so do all positions. */
function withTidyHeader(text: string, offset: number): string {
  const tidy = (_: string, keyword: string, direction = ""): string =>
    keyword.toLowerCase().replace("statediagram", "stateDiagram") + direction.toUpperCase();
  return text.slice(0, offset) + text.slice(offset).replace(/^([\w-]+)([ \t]+[a-z]{2}\b)?/i, tidy);
}
