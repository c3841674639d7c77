// The events that XState 5 makes by itself keep its names, so that the same steps run there and here.

export const DONE_STATE = "xstate.done.state.";
export const AFTER = "xstate.after.";
export const RAISE = "xstate.raise";

/** By the key of `invoke` that takes it: what an event's name starts with, before the service's id. */
export const SERVICE_EVENTS = {
  onDone: "xstate.done.actor.",
  onError: "xstate.error.actor.",
  onSnapshot: "xstate.snapshot.",
} as const;

export const SERVICE_KEYS = Object.keys(SERVICE_EVENTS) as (keyof typeof SERVICE_EVENTS)[];
