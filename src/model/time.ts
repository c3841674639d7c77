import { quote } from "./diagnostic.ts";
import type { Value } from "./values.ts";

// Times are whole microseconds, so that sums of delays are exact.

export const SECOND = 1_000_000;
const UNITS = new Map([
  ["h", 3600 * SECOND],
  ["min", 60 * SECOND],
  ["s", SECOND],
  ["ms", SECOND / 1000],
]);
const UNIT_NAMES = "ms, s, min or h";
/** About eleven years. A run can add up many such before a double loses a microsecond. */
const LONGEST_HOURS = 100_000;

/** A span of time, or the variable that holds one in units of `micros` microseconds. */
export interface Delay {
  micros: number;
  variable?: string;
}

/** When a timer fires, counted from its start. Without `latest` it may never. */
export interface Window {
  earliest: Delay;
  latest?: Delay;
}

const SPAN = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(\p{L}*)$/iu;

/** The microseconds of a text such as `1.5 s`, or a sentence that says what is wrong with it. */
export function readTime(written: string | number, longestHours = LONGEST_HOURS): number | string {
  const text = String(written).trim();
  const [, number, unit = ""] = SPAN.exec(text) ?? [];
  if (number === undefined) return `${quote(text)} is no time. Write a number and a unit, such as "5 s".`;
  if (unit === "" && Number(number) === 0) return 0;
  const micros = UNITS.get(unit);
  if (micros !== undefined) return inMicros(Number(number), micros, `The time ${quote(text)}`, longestHours);
  return `The time ${quote(text)} ${unit ? `has the unknown unit ${quote(unit)}` : "has no unit"}. Write ${UNIT_NAMES}.`;
}

/** A wait can span several of the longest delays. */
export function readWait(written: string | number): number | string {
  return readTime(written, 20 * LONGEST_HOURS);
}

function inMicros(count: number, unit: number, subject: string, longestHours = LONGEST_HOURS): number | string {
  const micros = Math.round(count * unit);
  if (count < 0) return `${subject} is negative.`;
  if (count > 0 && micros === 0) return `${subject} is shorter than a microsecond.`;
  if (micros > longestHours * 3600 * SECOND) return `${subject} is longer than ${longestHours.toLocaleString("en")} h.`;
  return micros + 0;
}

/** A time, or a variable's name with perhaps a unit after it. `unitOf` gives nothing for a name that is no variable. */
export function readDelay(written: string | number, unitOf: (variable: string) => string | undefined): Delay | string {
  const [variable = "", given, ...more] = String(written).trim().split(/\s+/);
  const declared = more.length === 0 ? unitOf(variable) : undefined;
  if (declared === undefined) {
    const micros = readTime(written);
    return typeof micros === "string" ? micros : { micros };
  }
  if (given !== undefined && UNITS.has(declared) && given !== declared)
    return `The variable ${quote(variable)} has the unit ${declared}, and not ${quote(given)}.`;
  const micros = UNITS.get(given ?? declared);
  return micros
    ? { micros, variable }
    : `The variable ${quote(variable)} is a delay, so it needs the unit ${UNIT_NAMES}.`;
}

/** The delay in one part, or what is wrong with the value that its variable has there. */
export function lengthOf(
  { micros, variable }: Delay,
  valueIn: (variable: string) => Value | undefined,
): number | string {
  if (variable === undefined) return micros;
  const value = valueIn(variable);
  const subject = `The delay ${quote(variable)}`;
  return typeof value === "number" ? inMicros(value, micros, subject) : `${subject} needs a number as its value.`;
}

/** In the largest unit in which it is whole, and else in seconds or less. `readTime` reads it back exactly. */
export function showTime(micros: number): string {
  const whole = [...UNITS].find(([unit, size]) => unit !== "ms" && micros % size === 0 && micros >= size);
  const [unit, size] = whole ?? (micros >= SECOND || micros === 0 ? ["s", SECOND] : ["ms", SECOND / 1000]);
  return `${micros / size} ${unit}`;
}

export function showDelay({ micros, variable }: Delay): string {
  return variable ?? showTime(micros);
}

/** `after 5 s`, `after 2 s to 5 s`, or `after 27 s or more`. */
export function showWindow({ earliest, latest }: Window): string {
  const [first, last] = [earliest, latest].map((delay) => delay && showDelay(delay));
  return `after ${first}${last === undefined ? " or more" : last === first ? "" : ` to ${last}`}`;
}

/** An event, and when its timer gives it. XState's own name for such an event says no more than the timer does. */
export function spellTimed(event: string, timer: Window & { isPeriodic?: boolean }): string {
  const when = timer.isPeriodic ? `every ${showDelay(timer.earliest)}` : showWindow(timer);
  return event === "" || event.startsWith("xstate.after.") ? when : `${event} ${when}`;
}
