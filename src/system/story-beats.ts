import { groupBy } from "../model/collections.ts";
import { count } from "../model/count.ts";
import type { RunMark } from "../records/views.ts";
import type { Given } from "./running/given-world.ts";
import type { Played } from "./running/played.ts";
import type { Story } from "./stories.ts";

/** One thing that a picture of a run shows. `step` is its index in `played`, and `time` is in microseconds. */
export type Beat = { step: number; time: number } & (
  | { kind: "stage"; stage: Played; set?: Given["set"] }
  | { kind: RunMark["kind"]; text: string; skipped?: Played[] }
);

/** A wait with more firings than this shows only the first two and the last of those that are alike. */
const MOST_FIRINGS = 16;

/** The story in the order in which both the sequence diagram and the timeline tell it. */
export function beatsOf(story: Story): Beat[] {
  const { played, loopFrom, window } = story;
  const beats: Beat[] = [];
  let deadline = window?.deadline;
  let shownTime = 0;
  function add(beat: Beat): void {
    if (deadline && beat.time > deadline.time) {
      beats.push({ kind: "deadline", step: beat.step, time: deadline.time, text: deadline.says });
      deadline = undefined;
    }
    beats.push(beat);
    if (beat.kind !== "stage" || beat.stage.happened.length > 0 || beat.set) shownTime = beat.time;
    if (beat.kind === "stage" && beat.stage === window?.opening)
      add({ kind: "window", step: beat.step, time: beat.time, text: window.says });
  }
  function catchUp(step: number): void {
    const time = played[step]?.time ?? 0;
    if (time > shownTime) add({ kind: "wait", step, time, text: "time passes" });
  }

  for (const [step, taken] of played.entries()) {
    const { given, firings, time = 0 } = taken;
    const begin = played[step - 1]?.time ?? 0;
    if (step === loopFrom) {
      catchUp(step - 1);
      add({ kind: "loop", step, time: begin, text: "repeats for ever" });
    }
    const set = given?.set.size ? given.set : undefined;
    // What a step sets holds from the start of its wait.
    if (set && firings)
      add({ kind: "stage", step, time: begin, stage: { happened: [], ending: "done", incidents: [] }, set });
    for (const stretch of stretchesOf(firings ?? [], story)) {
      const [stage] = stretch;
      const place = { step, time: stage.time ?? 0 };
      if (stretch.length === 1) add({ kind: "stage", ...place, stage });
      else add({ kind: "skip", ...place, text: count(stretch.length, "more firing"), skipped: stretch });
    }
    add({ kind: "stage", step, time, stage: taken, set: firings ? undefined : set });
  }
  catchUp(played.length - 1);
  return beats;
}

type Stretch = [Played, ...Played[]];

/** Each firing that is shown by itself, and each row of those that are left out together. */
function stretchesOf(firings: readonly Played[], { window, failure }: Story): Stretch[] {
  if (firings.length <= MOST_FIRINGS) return firings.map((firing) => [firing]);
  const shown = new Set([
    ...Array.from(groupBy(firings, likenessOf).values(), (alike) => [alike[0], alike[1], alike.at(-1)]).flat(),
    window?.opening,
    firings.find(({ time = 0 }) => window?.deadline && time > window.deadline.time),
    firings.find(({ happened }) => happened.some((each) => each === failure?.at)),
  ]);
  const stretches: Stretch[] = [];
  for (const firing of firings) {
    const last = stretches.at(-1);
    if (last && !shown.has(firing) && !shown.has(last[0])) last.push(firing);
    else stretches.push([firing]);
  }
  return stretches;
}

/** Equal for firings that differ at most in their values. */
function likenessOf({ happened, ending }: Played): string {
  const moves = happened.map(({ part, event, outcome, to }) => [
    part?.order,
    event,
    outcome,
    to.map(({ name }) => name),
  ]);
  return `${ending} ${moves.join(";")}`;
}
