import { groupBy } from "../model/collections.ts";
import { count } from "../model/count.ts";
import { showValue } from "../model/values.ts";
import type { TimelineLane, TimelineViewData } from "../records/views.ts";
import { DETAIL_SIZE, NAME_SIZE } from "./look.ts";
import { eventColour } from "./run-look.ts";
import { clockText, eventText } from "./sequence-notation.ts";
import { block, linesOf, type Text } from "./text/measure.ts";

/** Between a text and the start or the end of what it labels. */
export const INSET = 6;
/** Between two moments of one instant, and the least between two instants. */
const SAME_INSTANT = 12;
const NEXT_INSTANT = 44;
/** What a stretch of time gains in width for being ten times as long. */
const A_DECADE = 20;
const MOST_EVENTS_NAMED = 3;

/** A text that starts at one moment, and must end before another. `to` may be the number of moments, for the end. */
export interface Stretch {
  from: number;
  to: number;
  text: Text;
}

export interface PlacedLane {
  lane: TimelineLane;
  name: Text;
  spans: (Stretch & { words: string; isSkipped: boolean })[];
  events: (Stretch & { colour: string })[];
}

export interface TimelineLayout {
  lanes: PlacedLane[];
  /** The time of each instant, or without times the number of each step. */
  ticks: Stretch[];
  /** How long it is from one instant to the next, and how many firings are left out there. */
  durations: Stretch[];
  /** Of each moment and then of the end, from the first moment. */
  xs: number[];
}

const textOf = (words: string, tone?: "faint"): Text => block(linesOf(words, DETAIL_SIZE, tone), "left");

function spanWords({ states, value, changes }: TimelineLane["spans"][number], unit?: string): string {
  if (changes !== undefined) return count(changes, "change");
  if (states) return states.join(", ") || "(not running)";
  return value === undefined ? "unknown" : [showValue(value), value !== null && unit].filter(Boolean).join(" ");
}

/** Each reaches up to the next. */
function inRow<Entry extends { from: number }>(entries: readonly Entry[], end: number): (Entry & { to: number })[] {
  return entries.map((entry, index) => ({ ...entry, to: entries[index + 1]?.from ?? end }));
}

function placeLane(lane: TimelineLane, end: number): PlacedLane {
  const spans = lane.spans.map((span) => {
    const words = spanWords(span, lane.unit);
    const isSkipped = span.changes !== undefined;
    return { from: span.moment, words, isSkipped, text: textOf(words, isSkipped ? "faint" : undefined) };
  });
  const events = Array.from(
    groupBy(lane.events, ({ moment }) => moment),
    ([from, all]) => {
      const names = all.slice(0, MOST_EVENTS_NAMED).map((event) => eventText(event));
      const words = [...names, ...(all.length > names.length ? ["…"] : [])].join(", ");
      return { from, text: textOf(words), colour: eventColour(all[0] as (typeof all)[number]) };
    },
  );
  const name = block(linesOf(lane.name, lane.kind === "part" ? NAME_SIZE : DETAIL_SIZE), "right");
  return { lane, name, spans: inRow(spans, end), events: inRow(events, end) };
}

/**
 * Time is not to scale, since a millisecond would vanish beside a minute. A stretch of time grows with the logarithm of
 * its length, and then as far as its texts need.
 */
export function layOutTimeline({ moments, lanes, marks }: TimelineViewData): TimelineLayout {
  const end = moments.length;
  const placed = lanes.map((lane) => placeLane(lane, end));
  const labels = moments.map(({ step, time }) =>
    time === undefined ? (step === 0 ? "start" : `step ${step}`) : clockText(time),
  );
  const ticks = inRow(
    labels.flatMap((label, from) => (label === labels[from - 1] ? [] : { from, text: textOf(label) })),
    end,
  );
  const lengths = moments.map(({ time = 0 }, index) => time - (moments[index - 1]?.time ?? time));
  const skips = new Map(marks.flatMap(({ kind, moment, text }) => (kind === "skip" ? [[moment, text]] : [])));
  const durations = lengths.flatMap((length, to) => {
    const words = [length > 0 && `+${clockText(length)}`, skips.get(to - 1)].filter(Boolean).join("\n");
    return words ? { from: to - 1, to, text: block(linesOf(words, DETAIL_SIZE, "faint")) } : [];
  });
  const shortest = lengths.reduce((least, length) => (length > 0 ? Math.min(least, length) : least), Number.MAX_VALUE);

  // The deadline's line crosses every lane, so each text ends before it.
  const deadline = marks.find(({ kind }) => kind === "deadline")?.moment ?? end;
  const stretches = [...ticks, ...durations, ...placed.flatMap(({ spans, events }) => [...spans, ...events])];
  const byEnd = groupBy(stretches, ({ from, to }) => (from < deadline ? Math.min(to, deadline) : to));
  const xs = [0];
  for (let to = 1; to <= end; to++) {
    const length = lengths[to] ?? 0;
    const own = length > 0 ? NEXT_INSTANT + A_DECADE * Math.log10(length / shortest) : SAME_INSTANT;
    const needs = (byEnd.get(to) ?? []).map(({ from, text }) => (xs[from] ?? 0) + text.width + 2 * INSET);
    xs.push(Math.ceil(needs.reduce((most, x) => Math.max(most, x), (xs[to - 1] ?? 0) + own)));
  }
  return { lanes: placed, ticks, durations, xs };
}
