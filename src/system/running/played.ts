import { count } from "../../model/count.ts";
import { OUTCOMES } from "../../statechart/step.ts";
import { describeCauses } from "../causes.ts";
import type { Input } from "../inputs.ts";
import { quotePart, type SystemPart } from "../system-part.ts";
import type { Given } from "./given-world.ts";
import { type Ending, failureIn, type Happening, type Incident, type Start } from "./happening.ts";
import { MOST_TASKS, type Runner } from "./runner.ts";

export const STEP_OUTCOMES = [...OUTCOMES, "endless", "raised"] as const;

/** What one step of a run did. */
export interface Played {
  /** Absent for the start, and for a step that only sets variables. */
  input?: Input;
  /** Only in a user's run. */
  given?: Given;
  happened: Happening[];
  /** Only for the start. */
  starts?: Start[];
  ending: Ending;
  incidents: readonly Incident[];
  /** Only in a user's run: when it has ended, in microseconds, and what the timers did while it waited. */
  time?: number;
  firings?: Played[];
  /** It offers a timer's event although that is not due. */
  isEarly?: boolean;
}

/** The timers' firings, and then the step's own doing. */
export function stagesOf(played: Played): Played[] {
  return [...(played.firings ?? []), played];
}

const ENDINGS: Record<Exclude<Ending, "done" | "too-long">, string> = {
  raised: "its code fails",
  endless: "items trigger each other without end",
  restless: "the machine never comes to rest",
  barred: "it has too many faults",
  paused: "it is not over yet",
  tried: "it goes round in a circle",
};

/** Why a step has not come to its end. */
export function whyEnded({ ending, incidents }: Pick<Played, "ending" | "incidents">): string {
  const last = incidents.at(-1);
  if (ending === "restless" && !last) return "timers fire for ever, and no time passes";
  if (last?.kind === "raise")
    return describeCauses([last.cause])
      .join()
      .replace(/^T(.*)\.$/s, "t$1");
  if (ending === "too-long")
    return last?.kind === "circle"
      ? `${quotePart(last.part)} goes on and on without coming to rest`
      : `it delivers more than ${count(MOST_TASKS, "item")}`;
  return ending === "done" ? "" : ENDINGS[ending];
}

/** A send has fired if any receiver has. A wait has, unless a timer's step has gone wrong. */
export function outcomeOf({ input, happened, ending, incidents, firings }: Played): (typeof STEP_OUTCOMES)[number] {
  const mishap = firings?.map(outcomeOf).find((outcome) => outcome === "raised" || outcome === "endless");
  if (mishap) return mishap;
  if (ending === "raised" || failureIn(incidents)) return "raised";
  if (ending !== "done") return "endless";
  if (!input) return "fired";
  const outcomes = happened
    .slice(0, input.arrivals || input.timer?.sending ? undefined : 1)
    .map(({ outcome }) => outcome);
  return OUTCOMES.find((outcome) => outcome !== "no_match" && outcomes.includes(outcome)) ?? "no_match";
}

/** Takes a step, and keeps what happens in it. */
export function record({ frame }: Runner, input: Input | undefined, take: () => Ending): Played {
  const happened: Happening[] = [];
  frame.trace = happened;
  const ending = take();
  frame.trace = undefined;
  return {
    input,
    happened,
    ending,
    incidents: frame.incidents ?? [],
    starts: frame.isStarting ? frame.starts : undefined,
  };
}

export function lacksInitialState(part: SystemPart): string {
  return `${quotePart(part)} has no initial state, so it does nothing. Mark one.`;
}
