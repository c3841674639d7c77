import { printableLines } from "../../model/printable.ts";
import type { DiffFormat } from "../formats.ts";
import type { Comparison, Deletion } from "./compare-models.ts";
import { describeDifference, describeEffects, SIGNS, summarizeDiff } from "./describe-diff.ts";
import { diffMarkdown } from "./diff-markdown.ts";
import type { ModelDiff } from "./model-diff.ts";

function diffText(diff: ModelDiff): string {
  const blocks = [
    diff.changes.map((each) => `${SIGNS[each.change]} ${each.part}: ${describeDifference(each)}`),
    ...describeEffects(diff).map(({ title, lines }) => [`${title}:`, ...lines.map((line) => `  ${line}`)]),
    [`${diff.model}: ${summarizeDiff(diff)}`],
  ];
  return blocks.flatMap((lines) => printableLines(lines) || []).join("\n");
}

export function writeDiff(comparison: Comparison | Deletion, format: DiffFormat): string {
  if (format === "json") return `${JSON.stringify(comparison.diff, null, 2)}\n`;
  return format === "text" ? diffText(comparison.diff) : diffMarkdown(comparison);
}
