import type { Line } from "../records/layout.ts";
import type { RunEvent, RunMark, RunView } from "../records/views.ts";
import { DETAIL_SIZE, FAINT, INK, ITEM_COLOUR, TITLE_SIZE } from "./look.ts";
import { CHANGE_MARKS, provenanceNotes } from "./notation.ts";
import { linesOf } from "./text/measure.ts";

// What the sequence diagram and the timeline draw alike.

export const FAILURE = CHANGE_MARKS.deleted;
export const NOTE_CHARACTERS = 72;

export const MARK_LOOKS: Record<RunMark["kind"], { colour: string; fill: string }> = {
  window: CHANGE_MARKS.updated,
  deadline: FAILURE,
  loop: { colour: "#6639ba", fill: "#f3ecff" },
  skip: { colour: FAINT, fill: "white" },
  wait: { colour: FAINT, fill: "white" },
};

export function eventColour({ kind, outcome, fault }: RunEvent, isTaken = outcome === "fired"): string {
  if (!isTaken) return CHANGE_MARKS.updated.colour;
  return fault ? FAILURE.colour : kind === "item" ? ITEM_COLOUR : INK;
}

export function titleLines(view: RunView): Line[] {
  return [
    ...linesOf(`${view.name}: ${view.verdict}`, TITLE_SIZE, undefined, NOTE_CHARACTERS),
    ...provenanceNotes(view).flatMap((text) => linesOf(text, DETAIL_SIZE, "faint", NOTE_CHARACTERS)),
  ];
}

export function titleColour({ verdict }: RunView): string {
  return verdict === "failed" ? FAILURE.colour : INK;
}
