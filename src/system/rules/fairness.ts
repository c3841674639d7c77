import { groupBy } from "../../model/collections.ts";
import { namedEvent } from "../../model/machine.ts";
import { whyItMayNotCome } from "../inputs.ts";
import type { Held } from "../running/slots.ts";
import type { Space } from "../search/space.ts";
import type { StepGraph } from "../search/step-graph.ts";
import type { Holder } from "../system-part.ts";
import { NO_CLOCK } from "../time/timings.ts";
import type { Timer } from "../timers.ts";
import type { Fairness } from "./fair-loop.ts";
import { isOpenIn, type Obligation } from "./obligation.ts";
import type { PartEvent } from "./rule-question.ts";

/** Nothing meets it. */
const DOUBT = -1;
/** A step to where time can pass meets it. */
const LET_TIME_PASS = -2;
/** Any event of `given` meets it. */
const ANY_GIVEN = -3;

/**
 * Time goes on in a loop if each clock with a deadline that runs in it is started in it, and if somewhere in it no timer
 * is due at once (Herbreteau, Srivathsan and Walukiewicz, "Efficient emptiness check for timed Büchi automata"). A
 * clock's duty has its index, and the duties of `given` follow. Such an event is owed only where the world cannot keep it
 * from firing, by an external variable, a guard or its data.
 *
 * With `isReal`, a loop is fair whichever way the opaque choices go. Without it, for some way.
 */
export function fairnessOf(
  space: Space,
  graph: StepGraph,
  { marks: own }: Obligation,
  given: readonly PartEvent[],
  isReal: boolean,
): Fairness {
  const { search, timed, moves, stepper } = space;
  const clocks = (timed?.timings.clocks ?? []) as Timer[];
  const runningAt = (node: number): readonly number[] => timed?.timingAt(search.select(node)).clocks.slice(1) ?? [];
  const isInstant = (clock: number): boolean => clocks[clock]?.high === 0;
  const mustFire = clocks.map(
    ({ part, event, high }) =>
      Number.isFinite(high) ||
      given.some((each) => each.part === part && each.event === namedEvent(part.machine, event)),
  );
  const mayComeAnyway = moves.offers.map(({ input }) => input && whyItMayNotCome(input) !== undefined);
  const givenOn = (edge: number): number[] =>
    graph
      .label(edge)
      .marks.flatMap((mark) => (mark >= own.length && mark < own.length + given.length ? clocks.length + mark : []));
  function mayTake(edge: number): boolean {
    const { isCertain, marks } = graph.label(edge);
    return (isCertain || !isReal) && !marks.some((mark) => mark < own.length);
  }

  function givenOwedAt(node: number): number[] {
    const owed: number[] = [];
    const refusable: number[] = [];
    for (const [input, edges] of groupBy(graph.edgesOf(node), (edge) => graph.label(edge).input)) {
      if ((timed?.clockOf(input) ?? NO_CLOCK) !== NO_CLOCK) continue;
      for (const duty of new Set(edges.flatMap(givenOn))) {
        const others = edges.filter((edge) => !givenOn(edge).includes(duty));
        const keepsWaiting = (edge: number): boolean =>
          graph.target(edge) < 0 || isOpenIn(space, search.select(graph.target(edge)));
        if (others.some((edge) => mayTake(edge) && keepsWaiting(edge))) refusable.push(input);
        else owed.push(duty);
      }
    }
    return refusable.length > 1 && !canRefuseAll(space, node, new Set(refusable), own.length)
      ? [...owed, ANY_GIVEN]
      : owed;
  }

  const known = new Map<number, number[]>();
  function owedAt(node: number): number[] {
    const running = runningAt(node);
    const owed = running.filter((clock) => mustFire[clock]);
    if (running.some(isInstant)) owed.push(LET_TIME_PASS);
    // Where some steps were not followed, one of them may be given.
    const isLoose = timed?.isLoose(search.select(node)) || (given.length > 0 && stepper.gap);
    const mayBeMoved = graph
      .edgesOf(node)
      .some((edge) => mayComeAnyway[graph.label(edge).input] && graph.target(edge) !== node);
    if (isReal && (isLoose || mayBeMoved)) owed.push(DOUBT);
    if (given.length === 0) return owed;
    if (!known.has(node)) known.set(node, givenOwedAt(node));
    return [...owed, ...(known.get(node) ?? [])];
  }
  return {
    owedAt,
    mayTake,
    metBy: (edge) => [
      ...graph.label(edge).started,
      ...givenOn(edge).flatMap((duty) => [duty, ANY_GIVEN]),
      ...(runningAt(graph.target(edge)).some(isInstant) ? [] : [LET_TIME_PASS]),
    ],
  };
}

/** Whether the external variables can have values at which none of these lots fires a given event. */
function canRefuseAll(space: Space, node: number, lots: ReadonlySet<number>, firstMark: number): boolean {
  const { search, moves, stepper } = space;
  const marks = stepper.runner.slots.marks.slice(firstMark, -1);
  const here = search.select(node).slice();
  let settings = [new Map<Holder, Held>()];
  for (const lot of lots) {
    const refusals = stepper
      .ways(here, moves.offers[lot])
      .filter(
        ({ ending, key }) =>
          ending !== "done" || (isOpenIn(space, key) && marks.every((slot) => stepper.packing.codeIn(key, slot) === 0)),
      )
      .map(({ choices }) =>
        choices.flatMap(({ answer: [question, value] }) =>
          "holder" in question && question.holder.variable ? [[question.holder, value] as const] : [],
        ),
      );
    const joined = settings.flatMap((setting) =>
      refusals
        .filter((answers) => answers.every(([holder, value]) => !setting.has(holder) || setting.get(holder) === value))
        .map((answers) => new Map([...setting, ...answers])),
    );
    const keyOf = (setting: Map<Holder, Held>): string =>
      Array.from(setting, ([{ part, name }, value]) => `${part.order} ${name} ${value}`)
        .sort()
        .join();
    settings = [...new Map(joined.map((setting) => [keyOf(setting), setting])).values()];
  }
  return settings.length > 0;
}
