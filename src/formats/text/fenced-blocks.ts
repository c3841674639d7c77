import MarkdownIt from "markdown-it";
import type { Position } from "../../model/diagnostic.ts";
import { positionsIn } from "./document.ts";
import { COLON_FENCE } from "./fences.ts";

export interface FencedBlock {
  language: string;
  text: string;
  /** The line of its opening fence. */
  line: number;
  /** The nearest heading above it. */
  heading?: string;
  /** From an offset in `text` to the place in the file. */
  positionOf(offset: number): Position;
}

// With `html`, a block inside an HTML comment is no block. Inline markup is of no interest.
const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"], true);

parser.block.ruler.after(
  "fence",
  "colon_fence",
  (state, first, limit, isProbe) => {
    const lineAt = (line: number): string => state.getLines(line, line + 1, 0, false).trim();
    if (!state.src.startsWith(":::", (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0))) return false;
    if (!COLON_FENCE.test(lineAt(first))) return false;
    if (isProbe) return true;
    let last = first + 1;
    while (last < limit && !/^:::+$/.test(lineAt(last))) last++;
    state.line = Math.min(last + 1, limit);
    const token = state.push("fence", "code", 0);
    token.info = "mermaid";
    token.content = state.getLines(first + 1, last, state.sCount[first] ?? 0, true);
    token.map = [first, state.line];
    return true;
  },
  { alt: ["paragraph", "reference", "blockquote", "list"] },
);

/** A Markdown text's fenced code blocks, and its first heading. */
export function fencedBlocks(text: string): { blocks: FencedBlock[]; title?: string } {
  // Front matter would be read as a heading.
  const body = text.replace(/^---\n[\s\S]*?\n---\n/, (matter) =>
    matter.includes("```") ? matter : matter.replace(/.+/g, ""),
  );
  const tokens = parser.parse(body, {});
  const lines = body.split("\n");
  const blocks: FencedBlock[] = [];
  const headings: string[] = [];
  for (const [index, { type, info, content, map }] of tokens.entries()) {
    if (type === "heading_open") headings.push(tokens[index + 1]?.content.trim() ?? "");
    if (type !== "fence" || !map) continue;
    const inside = positionsIn(content);
    const own = content.split("\n");
    blocks.push({
      language: /\w+/.exec(info)?.[0].toLowerCase() ?? "",
      text: content,
      line: map[0] + 1,
      heading: headings.at(-1),
      positionOf(offset) {
        const { line, column } = inside(offset);
        // In a list or a quote, each line has lost its indentation.
        const indent = (lines[map[0] + line]?.length ?? 0) - (own[line - 1]?.length ?? 0);
        return { line: map[0] + 1 + line, column: column + (line < own.length ? Math.max(0, indent) : 0) };
      },
    });
  }
  return { blocks, title: headings[0] || undefined };
}
