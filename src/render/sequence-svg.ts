import type { XmlElement } from "../formats/text/write-xml.ts";
import { groupBy } from "../model/collections.ts";
import type { RunMark, SequenceViewData } from "../records/views.ts";
import { DETAIL_SIZE, FAINT, INK } from "./look.ts";
import { eventColour, FAILURE, MARK_LOOKS, NOTE_CHARACTERS, titleColour, titleLines } from "./run-look.ts";
import { type Column, MARGIN, PADDING, placeColumns, type Row } from "./sequence-layout.ts";
import { clockText, messageTimes } from "./sequence-notation.ts";
import { drawLabel, element, svgDocument } from "./svg/svg-elements.ts";
import { block, measure, type Text } from "./text/measure.ts";

const ROW_GAP = 8;
const LOOP = { width: 28, height: 14 };
/** The width of the bar that runs down beside a rule's window. */
const BAR = 4;

/** Some SVG, and how far down it reaches. */
type Drawn = [svg: XmlElement[], bottom: number];

/** A diagram in pieces, so that it can be cut between two messages. */
export interface SequenceDrawing {
  width: number;
  height: number;
  /** What runs down beside several messages. */
  spanning: XmlElement[];
  /** The title and the parts' names, and then each message with what follows it. */
  bands: { svg: XmlElement[]; top: number; bottom: number }[];
}

export function sequenceSvg(view: SequenceViewData): string {
  const drawing = drawSequence(view);
  return svgDocument(drawing, [...drawing.spanning, ...drawing.bands.flatMap(({ svg }) => svg)]);
}

/** A sequence diagram is a grid, so it needs no layout engine. Times stand in a column at the left. */
export function drawSequence(view: SequenceViewData): SequenceDrawing {
  const { messages, failure } = view;
  const timeText = (words: string): Text => measure(words, DETAIL_SIZE);
  const times = new Map(Array.from(messageTimes(messages), ([message, words]) => [message, timeText(words)]));
  const marks = (view.marks ?? []).map((mark) => ({
    ...mark,
    label: measure(mark.text, DETAIL_SIZE, NOTE_CHARACTERS),
    clock: mark.time === undefined || mark.kind === "loop" ? undefined : timeText(clockText(mark.time)),
  }));
  const widest = (texts: readonly (Text | undefined)[]): number =>
    texts.reduce((most, text) => Math.max(most, text?.width ?? 0), 0);
  const timesEnd = MARGIN + widest([...times.values(), ...marks.map(({ clock }) => clock)]);
  const left = timesEnd + (times.size + marks.length > 0 ? 2 * PADDING : 0);
  const { columns, rows, width: gridWidth } = placeColumns(view, left);
  const title = block(titleLines(view), "left");
  const note = failure && measure(failure.message, DETAIL_SIZE, NOTE_CHARACTERS);
  const width = Math.max(
    gridWidth,
    title.width + 2 * MARGIN,
    (note?.width ?? 0) + 2 * (MARGIN + PADDING),
    left + widest(marks.map(({ label }) => label)) + 4 * PADDING + MARGIN,
  );

  const parts = drawLabel({ ...title, x: MARGIN, y: MARGIN }, titleColour(view));
  let y = MARGIN + title.height + PADDING;
  const ranges: XmlElement[] = [];
  const bands: SequenceDrawing["bands"] = [];
  function endBand(): void {
    bands.push({ svg: parts.splice(0), top: bands.at(-1)?.bottom ?? 0, bottom: y - ROW_GAP / 2 });
  }
  function add(...row: Drawn[]): void {
    for (const [svg] of row) parts.push(...svg);
    y = row.reduce((lowest, [, bottom]) => Math.max(lowest, bottom + ROW_GAP), y);
  }
  function addTime(text: Text | undefined, middle: number, colour: string): void {
    if (text) parts.push(...drawLabel({ ...text, x: timesEnd - text.width, y: middle - text.height / 2 }, colour));
  }
  const marksAfter = groupBy(marks, ({ after }) => after);
  const heights = new Map<RunMark["kind"], number>();
  function addAfter(id: string | null): void {
    for (const { kind, label, clock } of marksAfter.get(id) ?? []) {
      const { colour, fill } = MARK_LOOKS[kind];
      const middle = y + (label.height + PADDING) / 2;
      const x = left + label.width / 2 + (kind === "loop" ? 1 : 2) * PADDING;
      const across = `M${left - PADDING} ${middle}H${left + PADDING}m${label.width + 2 * PADDING} 0H${width - MARGIN}`;
      const look = kind === "deadline" ? { "stroke-width": 2 } : { "stroke-dasharray": "2 3" };
      if (kind !== "loop") parts.push(element("path", { class: `line ${kind}`, d: across, stroke: colour, ...look }));
      heights.set(kind, kind === "loop" ? y : middle);
      addTime(clock, middle, colour);
      add(drawBox(label, x, y, { fill, stroke: colour, ink: colour, radius: 0 }));
    }
    if (id === (messages.at(-1)?.id ?? null)) addRanges();
    if (!note || failure?.after !== id) return;
    const half = note.width / 2 + MARGIN + PADDING;
    const x = Math.min(Math.max(columns.get(failure.lifeline ?? "")?.x ?? 0, half), width - half);
    add(drawBox(note, x, y + ROW_GAP, { fill: FAILURE.fill, stroke: FAILURE.colour, ink: FAILURE.colour, radius: 0 }));
  }
  /** The bar of the window and the frame of the loop, which reach down to here. */
  function addRanges(): void {
    const opening = heights.get("window");
    const loop = heights.get("loop");
    if (opening !== undefined) {
      const bar = { x: left - PADDING - BAR, y: opening, width: BAR, height: (heights.get("deadline") ?? y) - opening };
      ranges.push(element("rect", { class: "window", ...bar, fill: MARK_LOOKS.window.colour }));
    }
    if (loop === undefined) return;
    const frame = { x: left, y: loop, width: width - left - MARGIN / 2, height: y - loop };
    ranges.push(element("rect", { class: "loop", ...frame, fill: "none", stroke: MARK_LOOKS.loop.colour }));
    y += ROW_GAP;
  }

  const top = y;
  const all = [...columns.values()];
  add(...all.map(({ head, x }) => drawBox(head, x, y, { fill: "#eaeef2", stroke: INK, ink: INK, radius: 0 })));
  endBand();
  add(...all.flatMap(({ initial, x }) => (initial ? [drawState(initial, x, y)] : [])));
  addAfter(null);
  for (const row of rows) {
    addTime(times.get(row.message), y + row.label.height + 3, INK);
    add(drawMessage(row, y));
    if (row.state && row.target) add(drawState(row.state, row.target.x, y));
    addAfter(row.message.id);
    endBand();
  }
  if (rows.length === 0) endBand();

  const height = y + MARGIN;
  const lifeline = ({ x }: Column): XmlElement =>
    element("path", { class: "rule", d: `M${x} ${top}V${y + ROW_GAP}`, stroke: FAINT, "stroke-dasharray": "4 4" });
  return { width, height, spanning: [...all.map(lifeline), ...ranges], bands };
}

function drawBox(
  text: Text,
  x: number,
  y: number,
  look: { fill: string; stroke: string; ink: string; radius: number },
): Drawn {
  const { fill, stroke, ink, radius } = look;
  const width = text.width + 2 * PADDING;
  const height = text.height + PADDING;
  const box = element("rect", { class: "shape", x: x - width / 2, y, width, height, rx: radius, fill, stroke });
  return [[box, ...drawLabel({ ...text, x: x - text.width / 2, y: y + PADDING / 2 }, ink)], y + height];
}

function drawState(text: Text, x: number, y: number): Drawn {
  return drawBox(text, x, y, { fill: "white", stroke: FAINT, ink: INK, radius: 10 });
}

function drawClock(cx: number, cy: number, stroke: string): XmlElement[] {
  return [
    element("circle", { class: "head", cx, cy, r: 6, fill: "white", stroke }),
    element("path", { class: "head", d: `M${cx} ${cy - 4}v4h3`, fill: "none", stroke }),
  ];
}

/**
 * As in UML, a message from outside starts at a dot, and one that leaves ends at a dot. A lost one ends in a cross. A
 * timer's starts at a clock.
 */
function drawMessage({ message, label, source, target }: Row, top: number): Drawn {
  const length = label.width + 2.5 * PADDING;
  const from = source?.x ?? (target?.x ?? 0) - length;
  const to = target?.x ?? from + length;
  const isLoop = from === to;
  const isLost = target !== undefined && message.outcome !== "fired";
  const colour = eventColour(message, !isLost);
  const y = top + label.height + 3;
  const end = isLoop ? y + LOOP.height : y;
  /** Which way the line runs at its end. */
  const way = to > from ? 1 : -1;
  const tip = isLost ? to - 9 * way : to;

  const line = isLoop ? `M${from} ${y}h${LOOP.width}V${end}H${tip}` : `M${from} ${y}H${tip}`;
  const head = isLost
    ? element("path", { class: "line", d: `M${tip - 4} ${end - 4}l8 8m0 -8l-8 8`, stroke: colour, "stroke-width": 2 })
    : element("path", { class: "head", d: `M${tip} ${end}l${-8 * way} -4v8z`, fill: colour });
  const dot = (cx: number): XmlElement => element("circle", { class: "head", cx, cy: y, r: 3.5, fill: colour });
  const x = to < from ? from - PADDING - label.width : from + PADDING;
  const group = element("g", { id: message.id, class: `edge ${message.kind}${isLost ? " lost" : ""}` }, [
    element("path", { class: "line", d: line, fill: "none", stroke: colour }),
    head,
    ...(source ? [] : message.timer ? drawClock(from, y, colour) : [dot(from)]),
    ...(target ? [] : [dot(to + 3)]),
    ...drawLabel({ ...label, align: "left", x, y: top }, colour),
  ]);
  return [[group], end];
}
