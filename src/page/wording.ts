import type { Step, TraceEntry } from "./api/shapes.ts";

/** `1 part`, or `1,000 parts`. */
export function counted(count: number, noun: string): string {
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
};

/** What an entry of a trace adds to its step. `top` names the part whose path is empty. No line ends at an arrow. */
export function traceText(entry: TraceEntry, top: string): string | undefined {
  if (entry.kind === "transition") return `${entry.part || top}\u00a0→\u00a0${entry.to.at(-1) ?? "no state"}`;
  if (entry.target === null) return `${entry.item_kind} leaves`;
  return entry.outcome === "fired" ? undefined : `${entry.target || top} drops ${entry.item_kind}`;
}
