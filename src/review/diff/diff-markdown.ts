import { groupBy } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import { printable } from "../../model/printable.ts";
import { CHANGE_MARKS } from "../../render/notation.ts";
import { toMermaid } from "../../render/write-view.ts";
import { inWords } from "../../system/system-part.ts";
import { escapeLineStart, escapeMarkdown, fenced } from "../markdown-text.ts";
import { hasMarks, isWorthDrawing, markedViews } from "../part-views.ts";
import type { Comparison, Deletion } from "./compare-models.ts";
import { describeDifference, describeEffects, summarizeDiff } from "./describe-diff.ts";
import type { Difference } from "./model-diff.ts";

/** GitHub takes 65,536 characters in a comment. Bytes are counted here, after all escaping, and room is left for the last line. */
const MOST_BYTES = 64_000;
/** Mermaid's own limits, past which GitHub shows an error in the place of the diagram. */
const LONGEST_DIAGRAM = 50_000;
const MOST_ARROWS = 500;

const MOST_IN_A_LIST = 30;
const LONGEST_LINE = 500;
/** Each list of effects stops here, so that all of them together leave room for the changes. */
const MOST_BYTES_OF_EFFECTS = 5000;
/** What those lists leave, less a heading. */
const MOST_BYTES_OF_A_PART = 20_000;

const encoder = new TextEncoder();
const sizeOf = (block: string): number => encoder.encode(block).length + 2;

function shortened(text: string): string {
  return escapeMarkdown(text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE).toWellFormed()}…` : text);
}

function list(entries: readonly string[], mostBytes: number): string {
  let left = mostBytes;
  const kept = entries.slice(0, MOST_IN_A_LIST).filter((entry) => {
    left -= sizeOf(entry) + 1;
    return left >= 0;
  });
  const rest = entries.length - kept.length;
  return [...kept, ...(rest > 0 ? [`… and ${rest.toLocaleString("en")} more`] : [])]
    .map((entry) => `- ${entry}`)
    .join("\n");
}

function describe(difference: Difference): string {
  return `\`${CHANGE_MARKS[difference.change].sign}\` ${shortened(describeDifference(difference))}`;
}

function diagramsOf({ before, after }: Comparison | Deletion, changes: readonly Difference[]): string[] {
  if (!after) return [];
  const views = markedViews(before?.model, after.model, changes[0]?.part_id ?? "", changes);
  return [views.state, views.action]
    .filter((view) => hasMarks(view) && isWorthDrawing(view))
    .map((view) => {
      const arrows = "states" in view ? view.transitions : [...view.successions, ...view.item_flows];
      const text = arrows.length < MOST_ARROWS ? printable(toMermaid(view), (sign) => `#${sign.charCodeAt(0)};`) : "";
      return text && text.length <= LONGEST_DIAGRAM ? fenced("mermaid", text) : "The diagram is too large for GitHub.";
    });
}

/** A comment for a pull request. What the change does comes first, and diagrams are the first to be left out. */
export function diffMarkdown(comparison: Comparison | Deletion): string {
  const { diff } = comparison;
  const head = [
    `## ${shortened(diff.model)}: ${summarizeDiff(diff)}`,
    ...describeEffects(diff).map(({ title, lines }) => {
      const entries = lines.map((line) => escapeLineStart(shortened(line)));
      return `**${title}**\n\n${list(entries, MOST_BYTES_OF_EFFECTS)}`;
    }),
  ];
  let left = MOST_BYTES - sizeOf(head.join("\n\n"));
  const fits = (block: string): boolean => {
    if (sizeOf(block) > left) return false;
    left -= sizeOf(block);
    return true;
  };

  const groups = alikeParts(comparison);
  const listed = groups.flatMap((parts) => {
    const [changes = []] = parts;
    const title = shortened(inWords(parts.map(([first]) => first?.part ?? "")));
    const text = `### ${title}\n\n${list(changes.map(describe), MOST_BYTES_OF_A_PART)}`;
    return fits(text) ? { text, changes, parts: parts.length } : [];
  });
  let undrawn = 0;
  const sections = listed.flatMap(({ text, changes }) => {
    const diagrams = diagramsOf(comparison, changes);
    const kept = diagrams.filter(fits);
    undrawn += diagrams.length - kept.length;
    return [text, ...kept];
  });

  const unlisted = groups.flat().length - listed.reduce((sum, { parts }) => sum + parts, 0);
  const omitted = [unlisted > 0 && count(unlisted, "changed part"), undrawn > 0 && count(undrawn, "diagram")];
  const note = omitted.filter(Boolean).join(" and ");
  const foot = note ? [`Left out, to fit a comment: ${note}. \`report --base\` and \`--format text\` have all.`] : [];
  return `${[...head, ...sections, ...foot].join("\n\n")}\n`;
}

/** The comment where the new version has errors, so that one about an earlier push does not stay. */
export function unreadableMarkdown(target: string, errors: readonly string[]): string {
  const entries = errors.map((line) => escapeLineStart(shortened(line)));
  return `## ${shortened(target)}: the model cannot be read\n\n${list(entries, MOST_BYTES_OF_A_PART)}\n`;
}

/** Each part's changes. Parts of one type that have changed alike are shown once. */
function alikeParts({ diff, before, after }: Comparison | Deletion): Difference[][][] {
  const byPart = groupBy(diff.changes, ({ part_id }) => part_id);
  const groups = groupBy(byPart.values(), (changes) => {
    const id = changes[0]?.part_id ?? "";
    const types = [before, after].map((version) => version?.model.tree.get(id)?.type_hash);
    return JSON.stringify([types, changes.map(describe)]);
  });
  return [...groups.values()];
}
