import type { Machine } from "../../model/machine.ts";
import { AFTER } from "../xstate/event-names.ts";

export const UNKNOWN_TIME = "It is not known when these events come, so nothing is written that sends them";

/** The events of delays that are not known, and of documents that are invoked. A service's end and errors are the host's. */
export function eventsOfUnknownTime({ events, transitions, timers }: Machine): string[] {
  const timed = new Set(timers.map(({ event, standsFor }) => standsFor ?? event));
  const sent = [...events.values()].filter(
    ({ name, opaque, external }) => opaque && (external || !timed.has(name)) && !/^(xstate|done|error)\b/.test(name),
  );
  const ofAfter = transitions
    .flatMap((transition) => transition.events)
    .filter((event) => event.startsWith(AFTER) && !event.endsWith("*") && !timed.has(event));
  return [...sent.map(({ name }) => name), ...ofAfter];
}
