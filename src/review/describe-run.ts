import { printValue } from "../model/code/print.ts";
import { RequestError } from "../model/request-error.ts";
import { showTime } from "../model/time.ts";
import type { Value } from "../model/values.ts";
import { Unknown } from "../system/causes.ts";
import type { Happening } from "../system/running/happening.ts";
import { playRun } from "../system/running/play.ts";
import { type Played, whyEnded } from "../system/running/played.ts";
import { offersNothing, type Run, type RunStep } from "../system/running/run.ts";
import { changesOf } from "../system/running/shown-values.ts";
import type { System } from "../system/system.ts";
import { innermostNames, inWords, keyOf } from "../system/system-part.ts";

const listed = (values: Record<string, Value>, sign: string): string =>
  Object.entries(values)
    .map(([name, value]) => name + sign + printValue(value))
    .join(", ");

/** `pump.start(speed: 2) [primed] with tank.level=80`, or `tank.level sends low`. */
export function describeInput(step: RunStep): string {
  const { part, event, send, port, start, guards, data, set, wait } = step;
  const answers = Object.entries(guards ?? {}).flatMap(([path, own]) =>
    Object.entries(own).map(
      ([name, value]) => `${value ? "" : "not "}${path === (part ?? "") ? "" : `${path}: `}${name}`,
    ),
  );
  const settings = listed(set ?? {}, "=");
  const waiting = wait === undefined || wait === null ? "" : `wait ${wait}`;
  if (offersNothing(step)) return [settings && `set ${settings}`, waiting].filter(Boolean).join(", then ");
  const dotted = (last?: string | null): string => [part, last].filter(Boolean).join(".");
  const offer = send ? `${dotted(port)} sends ${send}`.trimStart() : dotted(event || "(no event)");
  const carried =
    data === undefined || data === null ? "" : `(${typeof data === "object" ? listed(data, ": ") : printValue(data)})`;
  return `${waiting && `${waiting}, then `}${start ? "(start)" : offer}${carried}${answers.length > 0 ? ` [${answers.join(", ")}]` : ""}${settings && ` with ${settings}`}`;
}

function describeHappening(happening: Happening): string {
  const { part, event, arrival, outcome, from, to } = happening;
  if (!part) return `${event} leaves`;
  const name = part.path || part.name;
  const changes = changesOf(happening).map(
    ([holder, value]) => `${keyOf(holder)}=${value instanceof Unknown ? "?" : printValue(value)}`,
  );
  if (happening.hasFailed) return changes.join(", ");
  if (outcome === "fired") return [`${name}=${innermostNames(to).join("+")}`, ...changes].join(", ");
  const state = from.length > 0 ? ` in ${innermostNames(from).join("+")}` : "";
  const isTimer = part.machine.timers.some((timer) => timer.isUnnamed && timer.event === event);
  if (outcome === "guard_failed" && isTimer) return `${name} stays${state}, since no guard of its timer holds`;
  if (outcome === "guard_failed" && event === "") return `${name} stays${state}, since no guard holds`;
  if (outcome === "guard_failed") return `a guard of ${name} refuses ${event}${state}`;
  return arrival ? `${name} drops ${event}${state}` : `${name} has no transition on it${state}`;
}

const FIRST_FIRINGS = 2;
const LAST_FIRINGS = 4;

/** What the timers have done while the step waited, each with its time, and then what the step itself has. */
function describeStages(played: Played): string {
  const firings = played.firings?.map((each) => `at ${showTime(each.time ?? 0)}: ${describeResult(each)}`) ?? [];
  const left = firings.length - FIRST_FIRINGS - LAST_FIRINGS;
  if (left > 1) firings.splice(FIRST_FIRINGS, left, `${left.toLocaleString("en")} more timers`);
  const own = describeResult(played);
  return [...firings, own && played.firings ? `at ${showTime(played.time ?? 0)}: ${own}` : own]
    .filter(Boolean)
    .join("; ");
}

function describeResult(played: Played): string {
  const { happened, ending, incidents } = played;
  if (ending === "done") {
    const done = happened.map(describeHappening).filter(Boolean).join(", ");
    return [done, whyEnded(played)].filter(Boolean).join(": ");
  }
  // The machine that failed, or that never came to rest, has got nowhere.
  const isWithinMachine = ending === "raised" || incidents.at(-1)?.kind === "circle";
  return [inWords((isWithinMachine ? happened.slice(0, -1) : happened).map(describeHappening)), whyEnded(played)]
    .filter(Boolean)
    .join(": ");
}

/** A line for each step, with what it does. `loopFrom` is the index of the step from which it repeats. */
export function describeRun(system: System, run: Run, loopFrom?: number): string[] {
  const lines = describePlayed(run.steps, playRun(system, run));
  return loopFrom === undefined ? lines : [...lines, describeLoop(run.steps, loopFrom)];
}

/** The same of a run that a search has found. One that is too long to simulate is told without what its steps do. */
export function describeFound(system: System, steps: RunStep[], loopFrom?: number): string[] {
  const told = unlessTooLong(() => describeRun(system, { steps }, loopFrom));
  if (told) return told;
  const lines = steps.map((step, index) => `${index + Number(!steps[0]?.start)}. ${describeInput(step)}`);
  return loopFrom === undefined ? lines : [...lines, describeLoop(steps, loopFrom)];
}

/** A search leaves out the timers that cannot affect its question. So its run can fire more of them than can be played. */
export function unlessTooLong<Told>(tell: () => Told): Told | undefined {
  try {
    return tell();
  } catch (thrown) {
    if (thrown instanceof RequestError && thrown.code === "query-too-large") return undefined;
    throw thrown;
  }
}

export function describeLoop(steps: readonly RunStep[], loopFrom: number): string {
  return `and again from step ${loopFrom + Number(!steps[0]?.start)}, for ever`;
}

/** The same, of a run that has been played. */
export function describePlayed(given: readonly RunStep[], played: readonly Played[]): string[] {
  const steps = given[0]?.start ? given : [{ start: {} }, ...given];
  return played.flatMap((each, index) => {
    const step = steps[index] as RunStep;
    const result = describeStages(each);
    const line = `${index}. ${describeInput(step)}${result && ` → ${result}`}`;
    return index > 0 || result || step.guards || step.set ? line : [];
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
