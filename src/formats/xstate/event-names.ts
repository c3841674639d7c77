import { descriptorsOf } from "../../statechart/match-events.ts";

// The events that XState 5 makes by itself keep its names, so that the same steps run there and here.

export const DONE_STATE = "xstate.done.state.";
export const AFTER = "xstate.after.";
export const INIT = "xstate.init";
export const ROUTE = "xstate.route";
export const RAISE = "xstate.raise";

/** By the key of `invoke` that takes it: what an event's name starts with, before the service's id. */
export const SERVICE_EVENTS = {
  onDone: "xstate.done.actor.",
  onError: "xstate.error.actor.",
  onSnapshot: "xstate.snapshot.",
} as const;

export const SERVICE_KEYS = Object.keys(SERVICE_EVENTS) as (keyof typeof SERVICE_EVENTS)[];

/** Whether a transition's event, which may be a wildcard, stands for this one. */
export function standsFor(pattern: string, event: string): boolean {
  return pattern.endsWith("*") ? descriptorsOf(event, "wildcard").includes(pattern) : pattern === event;
}
