import { UNKNOWN_TIME } from "../../statechart/unknown-times.ts";

/** The ways in which SysML text can say less than the model. */
export const LOSS_SENTENCES = {
  renamed: "A name gets a suffix where SysML's library or something beside it has the same one",
  "cut-off": "Connections, flows and sends that reach a part which is not written there are left out",
  unbound: "A variable that is shared with a part which is not written there is left unbound",
  rules: "Rules are only metadata",
  scenarios: "Scenarios are only comments",
  "holds-when":
    "A test of states (`holds_when`, `In()` or `stateIn`) is only metadata, so to other tools its guard is free",
  "unread-guard": "A guard that cannot be read, or that reads what is not at hand there, is free",
  unread: "Code that cannot be read, or that names a part which is not written there, is left out",
  "event-data": "Only a transition with an event has that event's data, so these actions get none elsewhere",
  "field-bounds": "All parts share an item, so its data has the bounds that the first of them declares",
  raising: "SysML takes no step back for `fail`, for a division by zero, or for reading what was never set",
  "unknown-sends": "An action may send more than is written",
  raises: "A raised event is sent to the part's own machine, where SysML does not put it ahead of other events",
  window: "SysML has no window of time, so to other tools it is its end, or its start if it has no end",
  "delayed-send": "SysML has no send with a delay, so such a send and its `cancel` are only metadata",
  "unknown-time": UNKNOWN_TIME,
  branches: "SysML follows every way out of a step that is open, where the model may mean just one of them",
  flat: "tg-model runs a machine flat, so it is written without its nesting and its entry and exit actions",
  agent: "An agent's order of trying transitions is left out, with its cooldowns and its guards that fire on any event",
  inheritance: "In SysML a state's transitions also apply in the states inside it, and in the model they do not",
  precedence:
    "SysML does not say which is taken of two conflicting transitions of different states, whatever their priority",
  order: "The order in which many rival guards are tried is left out",
  eventless:
    "Other tools take a transition without an event as soon as they can, where the model waits for a step without one",
  ending: "A transition does not wait for several final states, nor is the end of a parallel state an event",
  wildcards: "SysML accepts an event by its whole name, so these no longer stand for other events",
  stopping: "The machine's own transitions still fire after it has ended",
  internal: "SysML has no transition that stays in its state, so to other tools it leaves and enters again",
  regions: "SysML does not say that a transition between regions starts the other regions afresh",
  targets: "A SysML transition has one target, so a fork or several targets lead to the parallel state, or to any one",
  "pseudo-region": "A choice, fork or join directly inside a parallel state becomes one more region",
  join: "SysML has no join of states, so to other tools it is a plain state that waits for no other branch",
  history: "SysML has no history state, so other tools enter the default every time",
  initial: "An initial transition of a parallel state is left out, so each region starts by itself",
};

export type LossKind = keyof typeof LOSS_SENTENCES;
