import * as z from "zod";
import { quote } from "./diagnostic.ts";

/** Null is the value of what was never set. */
export const valueSchema = z.union([z.number(), z.boolean(), z.string(), z.null()]);
export type Value = z.infer<typeof valueSchema>;

export const VALUE_KINDS = ["number", "boolean", "text"] as const;
export type ValueKind = (typeof VALUE_KINDS)[number];
export const KIND_NAMES: Record<ValueKind, string> = { number: "a number", boolean: "true or false", text: "a text" };

/** What a variable, or a field of an event, may hold. */
export interface Bounds {
  type?: ValueKind;
  /** Both ends belong to it. */
  range?: number[];
  values?: Value[];
  /** The world gives it only whole numbers. */
  whole?: boolean;
  initial?: Value;
}

/** The end of a range that has none on that side. */
export const OPEN_END = Number.MAX_SAFE_INTEGER;

/** Its range, if that has both ends. */
export function closedRange({ range }: Bounds): number[] | undefined {
  return range?.every((end) => Math.abs(end) < OPEN_END) ? range : undefined;
}

export function kindOfValue(value: Value | undefined): ValueKind | undefined {
  if (value === null || value === undefined) return undefined;
  return typeof value === "string" ? "text" : typeof value === "number" ? "number" : "boolean";
}

/** Absent where the declaration leaves it open. */
export function declaredKind({ type, range, values, initial }: Bounds): ValueKind | undefined {
  return type ?? (range ? "number" : kindOfValue(values?.find((value) => value !== null) ?? initial));
}

export function isInBounds({ range, values }: Bounds, value: Value): boolean {
  if (value === null) return true;
  if (values) return values.includes(value);
  return !range || (typeof value === "number" && value >= (range[0] as number) && value <= (range[1] as number));
}

/** What it holds where nobody says, if its declaration tells. */
export function declaredValue({ initial = null, values, range }: Bounds): Value | undefined {
  if (initial !== null) return initial;
  if (values) return values.includes(false) ? false : values[0];
  return range && Math.min(Math.max(0, range[0] as number), range[1] as number);
}

export function showValue(value: Value): string {
  return typeof value === "string" ? quote(value) : String(value);
}

const MOST_SHOWN = 12;

/** `0 to 5`, or `"slow", "fast"`. Empty where there are no bounds. */
export function showBounds({ range, values }: Bounds): string {
  if (range?.[1] === OPEN_END) return `${range[0]} up`;
  if (range?.[0] === -OPEN_END) return `${range[1]} down`;
  if (!values) return range?.join(" to ") ?? "";
  return [...values.slice(0, MOST_SHOWN).map(showValue), ...(values.length > MOST_SHOWN ? ["…"] : [])].join(", ");
}

/** Why it cannot hold this value, in words that follow its name. Nothing if it can. */
export function whyNotHeld(bounds: Bounds, value: Value): string | undefined {
  const kind = declaredKind(bounds);
  if (kind && value !== null && kindOfValue(value) !== kind)
    return `is ${KIND_NAMES[kind]}, and ${showValue(value)} is not`;
  if (isInBounds(bounds, value)) return undefined;
  return `is ${bounds.values ? "one of" : "from"} ${showBounds(bounds)}, and ${showValue(value)} is not`;
}
