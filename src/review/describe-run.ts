import { ENDINGS, type Played, play } from "../system/running/play.ts";
import type { Run, RunStep } from "../system/running/run.ts";
import type { Happening } from "../system/running/runner.ts";
import type { System } from "../system/system.ts";
import { innermostNames, inWords } from "../system/system-part.ts";

/** `pump.start [primed]`, or `tank.level sends low`. */
export function describeInput({ part, event, send, port, start, guards }: RunStep): string {
  const values = Object.entries(guards ?? {}).flatMap(([path, own]) =>
    Object.entries(own).map(
      ([name, value]) => `${value ? "" : "not "}${path === (part ?? "") ? "" : `${path}: `}${name}`,
    ),
  );
  const dotted = (last?: string | null): string => [part, last].filter(Boolean).join(".");
  const offer = send ? `${dotted(port)} sends ${send}`.trimStart() : dotted(event || "(no event)");
  return `${start ? "(start)" : offer}${values.length > 0 ? ` [${values.join(", ")}]` : ""}`;
}

function describeHappening({ part, event, arrival, outcome, from, to }: Happening): string {
  if (!part) return `${event} leaves`;
  const name = part.path || part.name;
  if (outcome === "fired") return `${name}=${innermostNames(to).join("+")}`;
  const state = from.length > 0 ? ` in ${innermostNames(from).join("+")}` : "";
  if (outcome === "guard_failed") return `a guard of ${name} refuses ${event}${state}`;
  return arrival ? `${name} drops ${event}${state}` : `${name} has no transition on it${state}`;
}

function describeResult({ happened, ending }: Played): string {
  return ending === "done"
    ? happened.map(describeHappening).join(", ")
    : [inWords(happened.map(describeHappening)), ENDINGS[ending]].filter(Boolean).join(": ");
}

/** A line for each step, with what it does. */
export function describeRun(system: System, run: Run): string[] {
  const played: Played[] = [];
  play(system, run, (step) => played.push(step));
  return describePlayed(run.steps, played);
}

/** The same, of a run that has been played. */
export function describePlayed(given: readonly RunStep[], played: readonly Played[]): string[] {
  const steps = given[0]?.start ? given : [{ start: {} }, ...given];
  return played.flatMap((each, index) => {
    const step = steps[index] as RunStep;
    const result = describeResult(each);
    const line = `${index}. ${describeInput(step)}${result && ` → ${result}`}`;
    return index > 0 || result || step.guards ? line : [];
  });
}

const FIRST_LINES = 3;
const LAST_LINES = 12;

/** A long run's first and last lines. */
export function abridge(lines: readonly string[]): string[] {
  const left = lines.length - FIRST_LINES - LAST_LINES;
  if (left < 2) return [...lines];
  const gap = `… ${left.toLocaleString("en")} more steps, which --format json lists`;
  return [...lines.slice(0, FIRST_LINES), gap, ...lines.slice(-LAST_LINES)];
}
