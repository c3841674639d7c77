import type { XmlElement } from "../formats/text/write-xml.ts";
import type { TimelineViewData } from "../records/views.ts";
import { DETAIL_SIZE, FAINT, INK } from "./look.ts";
import { MARK_LOOKS, NOTE_CHARACTERS, titleColour, titleLines } from "./run-look.ts";
import { MARGIN, PADDING } from "./sequence-layout.ts";
import { drawLabel, element, svgDocument } from "./svg/svg-elements.ts";
import { block, linesOf, type Text } from "./text/measure.ts";
import { INSET, layOutTimeline, type PlacedLane, type Stretch } from "./timeline-layout.ts";

/** A lane gives them to its states in turn, so that a state which comes back is known at a glance. */
const STATE_FILLS = ["#e3edfb", "#dcf3e3", "#ece4fa", "#d8f1f3", "#fbe6f1", "#eef3d5"];
const INSTANT_FILL = "#eff1f4";
const GRID_COLOUR = "#d0d7de";
const LANE_GAP = 8;
const BAR = 4;
const SCALE_NOTE = "Time is not to scale. None passes within a grey column.";

/** The x of a moment, or of the end. */
type XOf = (moment: number) => number;
/** Some SVG, and how far down it reaches. */
type Drawn = [svg: XmlElement[], bottom: number];

const tallest = (stretches: readonly Stretch[]): number =>
  stretches.reduce((most, { text }) => Math.max(most, text.height), 0);

/** Time runs to the right. The page relies on the groups `heading` and `names` to keep the names in sight. */
export function timelineSvg(view: TimelineViewData): string {
  const { moments, marks, failure } = view;
  const { lanes, ticks, durations, xs } = layOutTimeline(view);
  const notes = (text: string, tone?: "faint") => linesOf(text, DETAIL_SIZE, tone, 1.5 * NOTE_CHARACTERS);
  const heading = block(
    [
      ...titleLines(view),
      ...(durations.length > 0 ? notes(SCALE_NOTE, "faint") : []),
      ...notes(failure?.message ?? ""),
    ],
    "left",
  );
  const left = MARGIN + lanes.reduce((widest, { name }) => Math.max(widest, name.width), 0) + PADDING;
  const xOf: XOf = (moment) => left + (xs[moment] ?? 0);
  const right = xOf(moments.length);

  const top = MARGIN + heading.height + PADDING;
  const bars = drawBars(view, xOf, top);
  const axis = bars.bottom + tallest(ticks) + 4;
  const names: XmlElement[] = [];
  const drawn: XmlElement[] = [];
  let y = axis + LANE_GAP;
  for (const lane of lanes) {
    const [svg, bottom] = drawLane(lane, xOf, y);
    const { name } = lane;
    const place = { x: left - PADDING - name.width, y: Math.max(y, bottom - name.height - 3) };
    names.push(...drawLabel({ ...name, ...place }, lane.lane.kind === "part" ? INK : FAINT));
    drawn.push(element("g", { class: `lane of-${lane.lane.kind}` }, svg));
    y = Math.max(bottom, place.y + name.height) + LANE_GAP;
  }
  const floor = y;
  const height = floor + 4 + tallest(durations) + MARGIN;
  const width = Math.max(right, bars.right, MARGIN + heading.width) + MARGIN;

  const column = (from: number, to: number, look: Record<string, string | number>): XmlElement =>
    element("rect", { x: xOf(from), y: axis, width: xOf(to) - xOf(from), height: floor - axis, ...look });
  const upright = (moment: number, from: number, look: Record<string, string | number>): XmlElement =>
    element("path", { d: `M${xOf(moment)} ${from}V${floor}`, ...look });
  const instants = durations.length > 0 ? ticks.filter(({ from, to }) => to - from > 1) : [];
  const deadlines = marks.filter(({ kind }) => kind === "deadline");
  return svgDocument({ width, height }, [
    element("g", { class: "heading" }, drawLabel({ ...heading, x: MARGIN, y: MARGIN }, titleColour(view))),
    ...instants.map(({ from, to }) => column(from, to - 1, { class: "instant", fill: INSTANT_FILL })),
    ...bars.ranges.map(({ from, to, colour }) => column(from, to, { fill: colour, "fill-opacity": 0.08 })),
    ...ticks.map(({ from }) => upright(from, bars.bottom, { class: "grid", stroke: GRID_COLOUR })),
    element("path", { class: "grid", d: `M${left} ${axis}H${right}M${left} ${floor}H${right}`, stroke: GRID_COLOUR }),
    ...ticks.flatMap(({ from, text }) => drawLabel({ ...text, x: xOf(from) + INSET, y: bars.bottom + 1 }, INK)),
    ...durations.flatMap(({ from, to, text }) =>
      drawLabel({ ...text, x: (xOf(from) + xOf(to) - text.width) / 2, y: floor + 4 }, FAINT),
    ),
    ...drawn,
    ...bars.svg,
    ...deadlines.map(({ moment }) =>
      upright(moment, bars.deadlineTop, { class: "line", stroke: MARK_LOOKS.deadline.colour, "stroke-width": 2 }),
    ),
    element("g", { class: "names" }, [
      element("rect", { x: 0, y: top - 4, width: left - 2, height: height - top + 4, fill: "white" }),
      ...names,
    ]),
  ]);
}

/** Above the lanes: a row each for the loop, the window of the rule, and its deadline. */
function drawBars({ moments, marks }: TimelineViewData, xOf: XOf, top: number) {
  const end = moments.length;
  const deadline = marks.find(({ kind }) => kind === "deadline");
  const svg: XmlElement[] = [];
  const ranges: { from: number; to: number; colour: string }[] = [];
  let right = 0;
  let y = top;
  function label(words: string, colour: string, xFor: (width: number) => number): Text {
    const text = block(linesOf(words, DETAIL_SIZE, undefined, NOTE_CHARACTERS), "left");
    const x = Math.max(xOf(0), xFor(text.width));
    svg.push(...drawLabel({ ...text, x, y }, colour));
    right = Math.max(right, x + text.width);
    return text;
  }
  for (const { kind, text, moment: from } of marks.filter((mark) => mark.kind === "loop" || mark.kind === "window")) {
    const { colour } = MARK_LOOKS[kind];
    const to = kind === "window" ? (deadline?.moment ?? end) : end;
    // What comes at a loop's first moment has only led into it.
    const x = xOf(from) + (kind === "loop" ? INSET : 0);
    y += label(text, colour, (width) => Math.min(x, xOf(end) - width)).height + 2;
    svg.push(element("rect", { class: kind, x, y, width: xOf(to) - x, height: BAR, fill: colour }));
    y += BAR + 4;
    if (kind === "window") ranges.push({ from, to, colour: "#d4a72c" });
  }
  const deadlineTop = y - BAR - 4;
  if (deadline) y += label(deadline.text, MARK_LOOKS.deadline.colour, () => xOf(deadline.moment) + INSET).height + 2;
  return { svg, ranges, right, deadlineTop, bottom: y };
}

/** A band of states or values. Above it stands each event, with a stroke down to where it came. */
function drawLane({ lane, spans, events }: PlacedLane, xOf: XOf, top: number): Drawn {
  const y = top + (events.length > 0 ? tallest(events) + 3 : 0);
  const height = tallest(spans) + 6;
  const states = [...new Set(spans.filter(({ isSkipped }) => !isSkipped).map(({ words }) => words))];
  const band = spans.flatMap(({ from, to, text, words, isSkipped }) => {
    const look = isSkipped
      ? { fill: "white", "stroke-dasharray": "3 3" }
      : { fill: lane.kind === "part" ? STATE_FILLS[states.indexOf(words) % STATE_FILLS.length] : "white" };
    const box = { x: xOf(from), y, width: xOf(to) - xOf(from), height };
    return [
      element("rect", { class: "shape", ...box, stroke: FAINT, ...look }),
      ...drawLabel({ ...text, x: box.x + INSET, y: y + (height - text.height) / 2 }, INK),
    ];
  });
  const arrivals = events.flatMap(({ from, text, colour }) => [
    element("path", { class: "line", d: `M${xOf(from)} ${y - text.height - 1}V${y}`, stroke: colour }),
    element("path", { class: "head", d: `M${xOf(from)} ${y}l-3 -6h6z`, fill: colour }),
    ...drawLabel({ ...text, x: xOf(from) + INSET, y: y - text.height - 3 }, colour),
  ]);
  return [[...band, ...arrivals], y + height];
}
