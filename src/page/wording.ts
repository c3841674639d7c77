import type { Step, TraceEntry, Value } from "./api/shapes.ts";

/** `1 part`, or `1,000 parts`. */
export function counted(count: number, noun: string): string {
  if (count > Number.MAX_SAFE_INTEGER) return `about ${count.toExponential(1).replace("e+", " × 10^")} ${noun}s`;
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** `item_kind` as `item kind`. */
export function spaced(key: string): string {
  return key.replaceAll("_", " ");
}

/** A field's value as people read it. */
export function valueText(value: unknown): string {
  if (value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0))
    return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Seconds as `250 ms`, `90 s` or `10 min 5 ms`, as the pictures of a run have them. */
export function timeText(seconds: number): string {
  const short = (micros: number): string => (micros > 0 && micros < 1e6 ? `${micros / 1e3} ms` : `${micros / 1e6} s`);
  const micros = Math.round(seconds * 1e6);
  if (seconds < 120 && seconds !== 60) return short(micros);
  const minutes = Math.floor(micros / 60e6);
  const rest = micros % 60e6;
  return [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`, rest && short(rest)]
    .filter(Boolean)
    .join(" ");
}

/** A variable's value as a model writes it. It is absent where code that cannot be read has set it. */
export function dataText(value: Value | undefined): string {
  return value === undefined ? "unknown" : JSON.stringify(value);
}

/** `(power: 25)`, or nothing. */
export function fieldsText({ data }: Step): string {
  if (data === undefined || data === null) return "";
  if (typeof data !== "object") return `(${dataText(data)})`;
  const fields = Object.entries(data).map(([name, value]) => `${name}: ${dataText(value)}`);
  return fields.length > 0 ? `(${fields.join(", ")})` : "";
}

/** `tank.level = 3, pump.on = true`, or nothing. */
export function settingsText({ set }: Step): string {
  return Object.entries(set ?? {})
    .map(([key, value]) => `${key}\u00a0=\u00a0${dataText(value)}`)
    .join(", ");
}

/** What a step offers, without its part. */
export function inputText({ event, send, port }: Step): string {
  return send ? `send ${send}${port ? ` on ${port}` : ""}` : event || "(no event)";
}

/** `[primed, not tank: full]`, or nothing. */
export function guardsText({ part = "", guards }: Step): string {
  const texts = Object.entries(guards ?? {}).flatMap(([path, own]) =>
    Object.entries(own).map(
      ([name, holds]) => `${holds ? "" : "not "}${path && path !== part ? `${path}: ` : ""}${name}`,
    ),
  );
  return texts.length > 0 ? `[${texts.join(", ")}]` : "";
}

export const OUTCOME_TEXTS: Record<string, string> = {
  no_match: "no transition takes it",
  guard_failed: "a guard refuses it",
  endless: "it never ends, and is taken back",
  raised: "its code raises an error, and it is taken back",
};

/** What an entry of a trace adds to its step. `top` names the part whose path is empty. No line ends at an arrow. */
export function traceText(entry: TraceEntry, top: string): string | undefined {
  if (entry.kind === "transition") return `${entry.part || top}\u00a0→\u00a0${entry.to.at(-1) ?? "no state"}`;
  if (entry.target === null) return `${entry.item_kind} leaves`;
  return entry.outcome === "fired" ? undefined : `${entry.target || top} drops ${entry.item_kind}`;
}
