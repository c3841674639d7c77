import type { SequenceMessage, SequenceViewData } from "../records/views.ts";
import { DETAIL_SIZE, NAME_SIZE } from "./look.ts";
import { lifelineLabel, messageLines, resultLines } from "./sequence-notation.ts";
import { block, linesOf, measure, type Text } from "./text/measure.ts";

export const MARGIN = 16;
/** Between a text and the box or line beside it. */
export const PADDING = 10;

export interface Column {
  x: number;
  head: Text;
  initial?: Text;
}

export interface Row {
  message: SequenceMessage;
  label: Text;
  source?: Column;
  target?: Column;
  state?: Text;
}

function textOf(lines: readonly string[]): Text {
  return block(lines.flatMap((line) => linesOf(line, DETAIL_SIZE)));
}

/**
 * Places the lifelines, from `left` on. A message's label stands beside the lifeline that it starts at, or for an input the one that it
 * ends at, and the gap there is made wide enough. So no label is crossed by a lifeline.
 */
export function placeColumns(
  { lifelines, messages }: SequenceViewData,
  left: number,
): {
  columns: Map<string, Column>;
  rows: Row[];
  width: number;
} {
  const stateText = (text?: string): Text | undefined => (text ? measure(text, DETAIL_SIZE) : undefined);
  const places = new Map<string | null, number>(lifelines.map(({ id }, index) => [id, index]));
  const list = lifelines.map((lifeline): Column => {
    const head = measure(lifelineLabel(lifeline), NAME_SIZE);
    return { x: 0, head, initial: stateText(lifeline.initial.join(", ")) };
  });
  /** Before each lifeline, and after the last. */
  const gaps = [0, ...list.map(() => 0)];
  const widen = (gap: number, width: number): void => {
    gaps[gap] = Math.max(gaps[gap] ?? 0, Math.ceil(width));
  };
  const halfOf = (column?: Column): number =>
    column ? Math.max(column.head.width, column.initial?.width ?? 0) / 2 + 2 * PADDING : 0;
  for (const gap of gaps.keys()) widen(gap, halfOf(list[gap - 1]) + halfOf(list[gap]));

  const rows = messages.map((message): Row => {
    const source = places.get(message.source);
    const target = places.get(message.target);
    const label = textOf(messageLines(message));
    const results = resultLines(message, lifelines[target ?? -1]?.path);
    const state = results.length > 0 ? textOf(results) : undefined;
    const isLeftward = source !== undefined && target !== undefined && target < source;
    widen(source === undefined ? (target ?? 0) : source + Number(!isLeftward), label.width + 4 * PADDING);
    if (state && target !== undefined)
      for (const gap of [target, target + 1]) widen(gap, state.width / 2 + 2 * PADDING);
    return { message, label, state, source: list[source ?? -1], target: list[target ?? -1] };
  });

  let x = left;
  for (const [index, column] of list.entries()) {
    x += gaps[index] ?? 0;
    column.x = x;
  }
  const columns = new Map(lifelines.map(({ id }, index) => [id, list[index] as Column]));
  return { columns, rows, width: x + (gaps.at(-1) ?? 0) + MARGIN };
}
