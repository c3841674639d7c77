import { quote } from "../../model/diagnostic.ts";
import { type Input, takersOf } from "../inputs.ts";
import { withoutRun, withRun } from "../search/find-goal.ts";
import type { Space } from "../search/space.ts";
import { StepGraph } from "../search/step-graph.ts";
import { endingInWait, tellLoop } from "../search/tell-run.ts";
import { firstStandstill } from "../search/timed-traps.ts";
import { inWords, pathUnder } from "../system-part.ts";
import { firstFairLoop, type Loop } from "./fair-loop.ts";
import { fairnessOf } from "./fairness.ts";
import { isOpenIn, type Obligation } from "./obligation.ts";
import type { Breach, PartEvent, RuleQuestion } from "./rule-question.ts";

/** A loop near the start is found without a search of all the rest. Each look is at this many times more. */
const GROWTH = 8;
const FIRST_LOOK = 512;

/** Looks for a run in which the trigger holds, time goes on, and the rule's condition never holds. */
export function findEndlessWait(question: RuleQuestion, given: readonly PartEvent[], work?: number): Breach {
  const { space, obligation } = question.watch({ release: question.asked.condition }, { given, time: "loops", work });
  const { search } = space;
  for (let size = FIRST_LOOK; ; size *= GROWTH) {
    search.finish(() => search.expanded >= size);
    const isLast = search.expanded < size;
    const graph = new StepGraph(space, (here) => isOpenIn(space, here));
    const loopAmong = (isReal: boolean): Loop | undefined =>
      firstFairLoop(
        graph,
        graph.nodes.filter((node) => !isReal || search.isReal(node)),
        fairnessOf(space, graph, obligation, given, isReal),
      );
    const real = loopAmong(true);
    const loop = real ?? (isLast && search.hasUncertainSteps ? loopAmong(false) : undefined);
    if (loop) {
      const moves = loop.steps.map(([node, edge]) => graph.moveOf(node, edge));
      const says = describeLoop(question, space, graph, loop);
      const run = tellLoop(space.stepper, search.movesTo(loop.start), moves);
      return { ...withRun(space, run, loop === real, [...run.causes, ...space.uncertainties]), says };
    }
    if (isLast) return unlessTimeStands(question, space, obligation);
  }
}

/** The answer where the search has found no breach. Where time can stand still, that alone may be why. */
export function unlessTimeStands({ rule }: RuleQuestion, space: Space, { isTriggered }: Obligation): Breach {
  const waiting = firstStandstill(space, (here) => isOpenIn(space, here));
  const index = waiting ?? firstStandstill(space);
  if (index === undefined) return { ...withoutRun(space), isVacuous: !isTriggered };
  const isFound = waiting !== undefined && space.search.isReal(waiting) && !space.hasGaps;
  const breach = withRun(space, endingInWait(space.runTo(space.search.select(index)), 0), isFound);
  const says = `timers fire for ever while no time passes, so ${quote(rule.condition.text)} never holds.`;
  const caveat = "From there on timers fire for ever while no time passes, so nothing is known of what comes later.";
  return isFound ? { ...breach, says } : { ...breach, caveats: [caveat, ...breach.caveats] };
}

function describeLoop(question: RuleQuestion, space: Space, graph: StepGraph, { start, steps }: Loop): string {
  const { part, rule } = question;
  const inputOf = (edge: number): Input | undefined => space.moves.offers[graph.label(edge).input]?.input;
  function nameOf(input: Input): string {
    const [{ path } = part] = takersOf(input);
    const name = pathUnder(path, input.event);
    return name.startsWith(`${part.path}.`) ? name.slice(part.path.length + 1) : name;
  }
  const taken = new Set(steps.map(([, edge]) => inputOf(edge)));
  const isFree = (input: Input | undefined): boolean =>
    input !== undefined && !input.timer && !rule.given.includes(nameOf(input));
  const opening = `${quote(rule.trigger?.text ?? "")} has held, and ${quote(rule.condition.text)} may never hold.`;
  const repeats = "The end of the run can repeat for ever.";
  if ([...taken].some(isFree)) return `${opening} ${repeats}`;

  const distanceOf = graph.distancesOut();
  const distanceBy = (edge: number): number => distanceOf(graph.target(edge)) ?? Number.POSITIVE_INFINITY;
  if (distanceOf(start) === undefined) return `${opening} From there on, nothing can bring it about.`;
  const helpful = [start, ...steps.map(([node]) => node)]
    .flatMap((node) => graph.edgesOf(node).filter((edge) => distanceBy(edge) < (distanceOf(node) ?? 0)))
    .map(inputOf)
    .filter((input) => input !== undefined && (isFree(input) || input.timer?.high === Number.POSITIVE_INFINITY));
  const names = [...new Set(helpful.map((input) => quote(nameOf(input as Input))))];
  if (names.length === 0) return `${opening} ${repeats}`;
  const waits = `waits for ${inWords(names, "or")}, which may never come. If it is sure to, list it in \`given\`.`;
  return `${opening} ${steps.length > 0 ? `${repeats} It ${waits}` : `The run ${waits}`}`;
}
