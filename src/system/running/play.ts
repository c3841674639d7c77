import { type Diagnostic, type Path, quote, warning } from "../../model/diagnostic.ts";
import { showValue } from "../../model/values.ts";
import { type Cause, describeCauses } from "../causes.ts";
import type { System } from "../system.ts";
import type { GivenWorld } from "./given-world.ts";
import { failureIn } from "./happening.ts";
import { lacksInitialState, type Played, stagesOf, whyEnded } from "./played.ts";
import { type Onlooker, Player } from "./player.ts";
import { type ReadRun, readRun } from "./read-run.ts";
import type { Run } from "./run.ts";

/** Runs the whole system through a user's steps, and tells of the start and of each. Returns the run's warnings. */
export function play(
  system: System,
  run: ReadRun,
  tell: (played: Played, player: Player) => void,
  onlooker?: Onlooker,
): Diagnostic[] {
  const player = new Player(system, onlooker);
  const { runner, world } = player;
  const warnings = [...run.warnings];
  const doubts = new Set<Cause>();
  function finish(played: Played, at: Path): void {
    for (const each of warningsOf(played, world, at)) warnings.push(each);
    for (const cause of world.assumed) doubts.add(cause);
    for (const { incidents } of stagesOf(played))
      for (const incident of incidents) if (incident.kind === "doubt") doubts.add(incident.cause);
    tell(played, player);
  }

  finish(player.start(run.atStart, run.from), ["from"]);
  for (const step of run.steps) finish(player.take(step), ["steps", step.index]);
  const uncertain = [...Array.from(runner.unstarted, lacksInitialState), ...describeCauses(doubts, system.placeOf)];
  return [...warnings, ...uncertain.map((message) => warning("uncertain", [], message))];
}

/** The start, and then each step. */
export function playRun(system: System, run: Run, onlooker?: Onlooker): Played[] {
  const played: Played[] = [];
  play(system, readRun(system, run), (step) => played.push(step), onlooker);
  return played;
}

function* mishapsOf(played: Played, at: Path): Generator<Diagnostic> {
  const { ending, incidents } = played;
  if (ending === "raised") yield warning("code-raises", at, `The step was taken back: ${whyEnded(played)}.`);
  else if (failureIn(incidents)) yield warning("code-raises", at, `The step was broken off: ${whyEnded(played)}.`);
  else if (ending !== "done")
    yield warning("endless-step", at, `The step was cut off and taken back: ${whyEnded(played)}.`);
  const breaches = ending === "done" ? incidents.flatMap((each) => (each.kind === "breach" ? each.cause : [])) : [];
  for (const message of describeCauses(breaches)) yield warning("out-of-range", at, message);
}

function* warningsOf(played: Played, { missing, unused }: GivenWorld, at: Path): Generator<Diagnostic> {
  // A timer may go wrong in the same way each time that it fires.
  const mishaps = stagesOf(played).flatMap((stage) => [...mishapsOf(stage, at)]);
  yield* new Map(mishaps.map((each) => [each.message, each])).values();
  if (played.isEarly) {
    const message = `The timer of ${quote(played.input?.event ?? "")} is not due. It was offered all the same. A \`wait\` lets time pass.`;
    yield warning("timer-not-due", at, message);
  }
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
