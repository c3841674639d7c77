import { type Diagnostic, type Path, quote, warning } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import { showValue } from "../../model/values.ts";
import { OUTCOMES } from "../../statechart/step.ts";
import { type Cause, describeCauses } from "../causes.ts";
import { wholeCone } from "../cones/cone.ts";
import type { Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { quotePart, type SystemPart } from "../system-part.ts";
import { type Given, GivenWorld } from "./given-world.ts";
import { type Ending, failureIn, type Happening, type Incident, type Start } from "./happening.ts";
import { type ReadRun, readRun } from "./read-run.ts";
import type { Run } from "./run.ts";
import { MOST_TASKS, Runner } from "./runner.ts";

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
}

const ENDINGS: Record<Exclude<Ending, "done">, string> = {
  raised: "its code fails",
  endless: "items trigger each other without end",
  restless: "the machine never comes to rest",
  "too-long": `it delivers more than ${MOST_TASKS.toLocaleString("en")} items`,
  tried: "it goes round in a circle",
};

/** Why a step has not come to its end. */
export function whyEnded({ ending, incidents }: Pick<Played, "ending" | "incidents">): string {
  const last = incidents.at(-1);
  if (last?.kind === "raise")
    return describeCauses([last.cause])
      .join()
      .replace(/^T(.*)\.$/s, "t$1");
  if (ending === "too-long" && last?.kind === "circle")
    return `${quotePart(last.part)} goes on and on without coming to rest`;
  return ending === "done" ? "" : ENDINGS[ending];
}

const MOST_HAPPENINGS = 1_000_000;

/** A send has fired if any receiver has. */
export function outcomeOf({ input, happened, ending, incidents }: Played): (typeof STEP_OUTCOMES)[number] {
  if (ending === "raised" || failureIn(incidents)) return "raised";
  if (ending !== "done") return "endless";
  if (!input) return "fired";
  const outcomes = happened.slice(0, input.arrivals ? undefined : 1).map(({ outcome }) => outcome);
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

/** A user's run, as far as it has been played. */
export interface Player {
  runner: Runner;
  world: GivenWorld;
}

/** Runs the whole system through a user's steps, and tells of the start and of each. Returns the run's warnings. */
export function play(system: System, run: ReadRun, tell: (played: Played, player: Player) => void): Diagnostic[] {
  const runner = new Runner(system, wholeCone(system), { keepsAll: true });
  const world = new GivenWorld(system);
  const warnings = [...run.warnings];
  const doubts = new Set<Cause>();
  let happenings = 0;
  function finish(played: Played, at: Path): void {
    happenings += played.happened.length;
    if (happenings > MOST_HAPPENINGS) {
      const most = MOST_HAPPENINGS.toLocaleString("en");
      throw new RequestError("query-too-large", `The run delivers more than ${most} items. Send fewer steps.`);
    }
    if (played.ending !== "done") runner.slots.undo();
    for (const each of warningsOf(played, world, at)) warnings.push(each);
    for (const cause of world.assumed) doubts.add(cause);
    for (const incident of played.incidents) if (incident.kind === "doubt") doubts.add(incident.cause);
    tell(played, { runner, world });
  }

  finish({ ...record(runner, undefined, () => runner.start(world.begin(run.atStart), run.from)), given: run.atStart }, [
    "from",
  ]);
  for (const { index, input, given } of run.steps) {
    const offer = input ? runner.offerOf(input) : { tasks: [], data: runner.frame.data };
    finish({ ...record(runner, input, () => runner.run(offer, world.begin(given))), given }, ["steps", index]);
  }
  const uncertain = [...Array.from(runner.unstarted, lacksInitialState), ...describeCauses(doubts, system.placeOf)];
  return [...warnings, ...uncertain.map((message) => warning("uncertain", [], message))];
}

/** The start, and then each step. */
export function playRun(system: System, run: Run): Played[] {
  const played: Played[] = [];
  play(system, readRun(system, run), (step) => played.push(step));
  return played;
}

export function lacksInitialState(part: SystemPart): string {
  return `${quotePart(part)} has no initial state, so it does nothing. Mark one.`;
}

function* warningsOf(played: Played, { missing, unused }: GivenWorld, at: Path): Generator<Diagnostic> {
  const { ending, incidents } = played;
  if (ending === "raised") yield warning("code-raises", at, `The step was taken back: ${whyEnded(played)}.`);
  else if (failureIn(incidents)) yield warning("code-raises", at, `The step was broken off: ${whyEnded(played)}.`);
  else if (ending !== "done")
    yield warning("endless-step", at, `The step was cut off and taken back: ${whyEnded(played)}.`);
  const breaches = ending === "done" ? incidents.flatMap((each) => (each.kind === "breach" ? each.cause : [])) : [];
  for (const message of describeCauses(breaches)) yield warning("out-of-range", at, message);
  for (const [name, value] of missing) {
    const message = `The step gives no ${name ? `${quote(name)} in its ` : ""}\`data\`, so ${showValue(value)} was taken.`;
    yield warning("missing-data", at, message);
  }
  for (const [part, names] of unused) {
    for (const name of [...names].filter((each) => at[0] === "steps" && part.code.isComputed(each))) {
      const message = `The guard ${quote(name)} follows from its condition, so the given value was ignored.`;
      yield warning("computed-guard", [...at, "guards", part.path, name], message);
    }
  }
}
