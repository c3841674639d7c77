import type { SequenceViewData } from "../records/views.ts";
import { FAINT, INK } from "./dot-look.ts";
import { CHANGE_MARKS } from "./notation.ts";
import { type Column, MARGIN, PADDING, placeColumns, type Row } from "./sequence-layout.ts";
import { drawText, measure, type Text } from "./svg-text.ts";

const ITEM_COLOUR = "#0550ae";
const LOST_COLOUR = CHANGE_MARKS.updated.colour;
const FAILURE = CHANGE_MARKS.deleted;
const TITLE_SIZE = 15;
const NOTE_SIZE = 12;
const NOTE_CHARACTERS = 72;
const ROW_GAP = 8;
const LOOP = { width: 28, height: 14 };

/** Some SVG, and how far down it reaches. */
type Drawn = [svg: string, bottom: number];

/** A sequence diagram is a grid, so it needs no layout engine. */
export function sequenceSvg(view: SequenceViewData): string {
  const { name, verdict, failure } = view;
  const { columns, rows, width: gridWidth } = placeColumns(view);
  const title = measure(`${name}: ${verdict}`, TITLE_SIZE, NOTE_CHARACTERS);
  const note = failure && measure(failure.message, NOTE_SIZE, NOTE_CHARACTERS);
  const width = Math.max(gridWidth, title.width + 2 * MARGIN, (note?.width ?? 0) + 2 * (MARGIN + PADDING));

  const parts = [drawText(title, MARGIN, MARGIN, `fill="${verdict === "failed" ? FAILURE.colour : INK}"`)];
  let y = MARGIN + title.height + PADDING;
  function add(...row: Drawn[]): void {
    for (const [svg] of row) parts.push(svg);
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
  const lifeline = ({ x }: Column): string =>
    `<path d="M${x} ${top}V${y + ROW_GAP}" stroke="${FAINT}" stroke-dasharray="4 4"/>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica,Arial,sans-serif">`,
    `<rect width="${width}" height="${height}" fill="white"/>`,
    ...all.map(lifeline),
    ...parts,
    "</svg>\n",
  ].join("\n");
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
  const box = `<rect x="${x - width / 2}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}" stroke="${stroke}"/>`;
  return [`${box}\n${drawText(text, x, y + PADDING / 2, `text-anchor="middle" fill="${ink}"`)}`, y + height];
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
    ? `<path d="M${tip - 4} ${end - 4}l8 8m0 -8l-8 8" stroke="${colour}" stroke-width="2"/>`
    : `<path d="M${tip} ${end}l${-8 * way} -4v8z" fill="${colour}"/>`;
  const dot = (x: number): string => `<circle cx="${x}" cy="${y}" r="3.5" fill="${colour}"/>`;
  const side = to < from ? -1 : 1;
  const svg = [
    `<g id="${message.id}">`,
    `<path d="${line}" fill="none" stroke="${colour}"/>`,
    head,
    ...(source ? [] : [dot(from)]),
    ...(target ? [] : [dot(to + 3)]),
    drawText(label, from + PADDING * side, top, `text-anchor="${side < 0 ? "end" : "start"}" fill="${colour}"`),
    "</g>",
  ];
  return [svg.join("\n"), end];
}
