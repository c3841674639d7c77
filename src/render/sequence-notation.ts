import { showValue } from "../model/values.ts";
import type { SequenceMessage, SequenceViewData } from "../records/views.ts";

// What is written on a sequence diagram, in whichever format.

const OUTCOME_WORDS = {
  input: { fired: "", no_match: " (no transition)", guard_failed: " (guard fails)", raised: " (code fails)" },
  item: { fired: "", no_match: " (dropped)", guard_failed: " (guard fails)", raised: " (code fails)" },
};

/** The lines on a message's arrow: what its step sets, and then the message with its data. */
export function messageLines({ name, kind, outcome, target, data, set }: SequenceMessage): string[] {
  const settings = Object.entries(set ?? {}).map(([key, value]) => `set ${key} = ${showValue(value)}`);
  if (name === "" && settings.length > 0) return settings;
  const words = target === null ? "" : OUTCOME_WORDS[kind][outcome];
  return [...settings, `${name || "(no event)"}${dataText(data)}${words}`];
}

/** `(power: 25)`, or nothing. */
function dataText(data: SequenceMessage["data"] = null): string {
  if (data === null) return "";
  if (typeof data !== "object") return `(${showValue(data)})`;
  const fields = Object.entries(data).map(([field, value]) => `${field}: ${showValue(value)}`);
  return fields.length > 0 ? `(${fields.join(", ")})` : "";
}

/** What a message has made of its target: the new states if it has taken a transition, and each new value. */
export function resultLines({ outcome, from, to, values }: SequenceMessage, targetPath = ""): string[] {
  const states = outcome === "fired" || from.join() !== to.join() ? to.join(", ") : "";
  const own = (key: string): string => (key.startsWith(`${targetPath}.`) ? key.slice(targetPath.length + 1) : key);
  const changed = Object.entries(values ?? {}).map(([key, value]) => `${own(key)} = ${showValue(value)}`);
  return [states, ...changed].filter(Boolean);
}

export function lifelineLabel({ path, name }: SequenceViewData["lifelines"][number]): string {
  return path || name;
}
