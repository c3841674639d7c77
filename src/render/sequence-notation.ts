import { SECOND, showTime } from "../model/time.ts";
import { showValue } from "../model/values.ts";
import type { RunEvent, SequenceMessage, SequenceViewData } from "../records/views.ts";

// What is written on a sequence diagram, in whichever format. A timeline has the same words.

const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

const OUTCOME_WORDS = {
  input: { fired: "", no_match: " (no transition)", guard_failed: " (guard fails)", raised: " (code fails)" },
  item: { fired: "", no_match: " (dropped)", guard_failed: " (guard fails)", raised: " (code fails)" },
};

/** The lines on a message's arrow: what its step sets, and then the message with its data. */
export function messageLines(message: SequenceMessage): string[] {
  const { name, target, set } = message;
  const settings = Object.entries(set ?? {}).map(([key, value]) => `set ${key} = ${showValue(value)}`);
  if (name === "" && settings.length > 0) return settings;
  return [...settings, eventText(target === null ? { ...message, outcome: "fired" } : message)];
}

export function eventText({ name, kind, outcome, data, timer, when, fault }: RunEvent): string {
  const nameless = when === undefined ? "(no event)" : `when ${when}`;
  return `${timer ?? (name || nameless)}${dataText(data)}${fault ? " (fault)" : ""}${OUTCOME_WORDS[kind][outcome]}`;
}

/** Seconds as `250 ms`, `90 s` or `10 min 5 ms`. From two minutes on, a count of seconds is hard to read. */
export function clockText(seconds: number): string {
  const micros = Math.round(seconds * SECOND);
  if (seconds < 120) return showTime(micros);
  const pieces = [micros - (micros % HOUR), (micros % HOUR) - (micros % MINUTE), micros % MINUTE];
  return pieces.filter(Boolean).map(showTime).join(" ");
}

/** The time of each message that begins a step or a firing, in a run that has times. */
export function messageTimes(messages: readonly SequenceMessage[]): Map<SequenceMessage, string> {
  return new Map(
    messages.flatMap((message, index) => {
      const { step, time, timer } = message;
      const last = messages[index - 1];
      const begins = timer !== undefined || step !== last?.step || time !== last.time;
      return time !== undefined && begins ? [[message, clockText(time)]] : [];
    }),
  );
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
