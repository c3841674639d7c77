import type { XmlElement } from "../formats/text/write-xml.ts";
import type { SequenceViewData } from "../records/views.ts";
import { DETAIL_SIZE, FAINT, INK, ITEM_COLOUR, TITLE_SIZE } from "./look.ts";
import { CHANGE_MARKS, provenanceNotes } from "./notation.ts";
import { type Column, MARGIN, PADDING, placeColumns, type Row } from "./sequence-layout.ts";
import { drawLabel, element, svgDocument } from "./svg/svg-elements.ts";
import { block, linesOf, measure, type Text } from "./text/measure.ts";

const LOST_COLOUR = CHANGE_MARKS.updated.colour;
const FAILURE = CHANGE_MARKS.deleted;
const NOTE_CHARACTERS = 72;
const ROW_GAP = 8;
const LOOP = { width: 28, height: 14 };

/** Some SVG, and how far down it reaches. */
type Drawn = [svg: XmlElement[], bottom: number];

/** A sequence diagram is a grid, so it needs no layout engine. */
export function sequenceSvg(view: SequenceViewData): string {
  const { name, verdict, failure } = view;
  const { columns, rows, width: gridWidth } = placeColumns(view);
  const title = block(
    [
      ...linesOf(`${name}: ${verdict}`, TITLE_SIZE, undefined, NOTE_CHARACTERS),
      ...provenanceNotes(view).flatMap((text) => linesOf(text, DETAIL_SIZE, "faint", NOTE_CHARACTERS)),
    ],
    "left",
  );
  const note = failure && measure(failure.message, DETAIL_SIZE, NOTE_CHARACTERS);
  const width = Math.max(gridWidth, title.width + 2 * MARGIN, (note?.width ?? 0) + 2 * (MARGIN + PADDING));

  const parts = drawLabel({ ...title, x: MARGIN, y: MARGIN }, verdict === "failed" ? FAILURE.colour : INK);
  let y = MARGIN + title.height + PADDING;
  function add(...row: Drawn[]): void {
    for (const [svg] of row) parts.push(...svg);
    y = row.reduce((lowest, [, bottom]) => Math.max(lowest, bottom + ROW_GAP), y);
  }
  function addFailureAfter(id: string | null): void {
    if (!note || failure?.after !== id) return;
    const half = note.width / 2 + MARGIN + PADDING;
    const x = Math.min(Math.max(columns.get(failure.lifeline ?? "")?.x ?? 0, half), width - half);
    add(drawBox(note, x, y + ROW_GAP, { fill: FAILURE.fill, stroke: FAILURE.colour, ink: FAILURE.colour, radius: 0 }));
  }

  const top = y;
  const all = [...columns.values()];
  add(...all.map(({ head, x }) => drawBox(head, x, y, { fill: "#eaeef2", stroke: INK, ink: INK, radius: 0 })));
  add(...all.flatMap(({ initial, x }) => (initial ? [drawState(initial, x, y)] : [])));
  addFailureAfter(null);
  for (const row of rows) {
    add(drawMessage(row, y));
    if (row.state && row.target) add(drawState(row.state, row.target.x, y));
    addFailureAfter(row.message.id);
  }

  const height = y + MARGIN;
  const lifeline = ({ x }: Column): XmlElement =>
    element("path", { class: "rule", d: `M${x} ${top}V${y + ROW_GAP}`, stroke: FAINT, "stroke-dasharray": "4 4" });
  return svgDocument({ width, height }, [...all.map(lifeline), ...parts]);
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

/** As in UML, a message from outside starts at a dot, and one that leaves ends at a dot. A lost one ends in a cross. */
function drawMessage({ message, label, source, target }: Row, top: number): Drawn {
  const length = label.width + 2.5 * PADDING;
  const from = source?.x ?? (target?.x ?? 0) - length;
  const to = target?.x ?? from + length;
  const isLoop = from === to;
  const isLost = target !== undefined && message.outcome !== "fired";
  const colour = isLost ? LOST_COLOUR : message.kind === "item" ? ITEM_COLOUR : INK;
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
    ...(source ? [] : [dot(from)]),
    ...(target ? [] : [dot(to + 3)]),
    ...drawLabel({ ...label, align: "left", x, y: top }, colour),
  ]);
  return [[group], end];
}
