import { groupBy } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { namedEvent } from "../../model/machine.ts";
import { type ChartState, type ChartTransition, isWithin, NO_EVENT, transitionsOf } from "../../statechart/chart.ts";
import { behaviorOf } from "../behavior.ts";
import { invocationsOf } from "../invocations.ts";
import type { SystemPart } from "../system-part.ts";
import type { Timer } from "../timers.ts";
import type { Influence, InfluencedCone } from "./influence.ts";
import type { PartCondition } from "./pools.ts";

/** The cone of a condition, and of all that these parts do. */
export function coneOfQuestion(
  influence: Influence,
  question: PartCondition,
  watched: readonly SystemPart[] = [],
): InfluencedCone {
  const cone = influence.coneOf([...influence.readBy(question.part, question.condition), ...watched]);
  return withoutIdleTimers(influence, cone, [question], watched);
}

/**
 * A cone holds whole machines, but need not have each of their timers. A light that blinks in a region of its own would
 * multiply the configurations by how often it does within the longest delay.
 */
export function withoutIdleTimers(
  influence: Influence,
  cone: InfluencedCone,
  questions: readonly PartCondition[] = [],
  watched: readonly SystemPart[] = [],
): InfluencedCone {
  if (cone.timers.length === 0) return cone;
  const readers = [
    ...cone.machines.map((reader) => ({ reader, nodes: reader.code.allNodes() })),
    ...questions.map(({ part, condition }) => ({ reader: part, nodes: part.code.nodesIn([condition]) })),
  ];
  const read = new Set(
    readers.flatMap(({ reader, nodes }) =>
      nodes.flatMap((node) =>
        node.op === "state" ? behaviorOf(reader.below(node.part)).chart.stateOf(node.state) : [],
      ),
    ),
  );
  const hasUnreadCode = readers.some(({ nodes }) => nodes.some((node) => node.op === "opaque" && node.mayDoAnything));
  const timers = Array.from(
    groupBy(cone.timers, (timer) => timer.part),
    ([owner, own]) =>
      hasUnreadCode || watched.includes(owner) || influence.raising.has(owner)
        ? own
        : thoseThatMatter(owner, own, cone, read),
  ).flat();
  const kept = new Set(timers);
  return { ...cone, timers, stopped: cone.timers.filter((timer) => !kept.has(timer)) };
}

function thoseThatMatter(
  part: SystemPart,
  timers: readonly Timer[],
  cone: InfluencedCone,
  read: ReadonlySet<ChartState>,
): readonly Timer[] {
  const { chart, machine } = behaviorOf(part);
  const all = [...new Set([chart.root, ...chart.states].flatMap(transitionsOf))];
  // Any event sets off an eventless transition, and one with a pattern takes events by other names.
  const takesAny = ({ events }: ChartTransition): boolean =>
    events.length === 0 || events.some((each) => each === NO_EVENT || each.includes("*"));
  if (chart.hasFlatFork || chart.longestCooldown > 0 || invocationsOf(part).length > 0 || all.some(takesAny))
    return timers;
  const byEvent = groupBy(
    all.flatMap((transition) => transition.events.map((event) => ({ event, transition }))),
    ({ event }) => familyOf(event, chart.semantics.matching === "exact"),
  );
  const takersOf = (event: string): ChartTransition[] =>
    byEvent.get(familyOf(event, chart.semantics.matching === "exact"))?.map(({ transition }) => transition) ?? [];
  const isQuiet = (actions: readonly FlowNode[]): boolean =>
    actions.every((action) => !part.code.programs.get(action)?.some((statement) => cone.runs(part, statement)));

  /** Nothing outside the region can tell which of its states is active. */
  function isSealed(region: ChartState): boolean {
    const isOwn = ({ source, targets, effects }: ChartTransition): boolean =>
      [source, ...targets].every((state) => state !== region && isWithin(state, region)) && isQuiet(effects);
    return chart.states
      .filter((state) => state !== region && isWithin(state, region))
      .every(
        (state) =>
          state.kind === "state" &&
          !read.has(state) &&
          isQuiet([...state.entry, ...state.exit, ...state.defaults.flatMap(({ effects }) => effects)]) &&
          transitionsOf(state).every(({ events }) => events.flatMap(takersOf).every(isOwn)),
      );
  }
  const sealed = chart.states.filter((state) => state.parent?.isParallel && isSealed(state));

  function changesNothing({ source, targets, effects }: ChartTransition): boolean {
    const isLeft = targets.length > 0;
    const isPlainLoop =
      targets.every((target) => target === source) &&
      source.children.length === 0 &&
      !source.parent?.isParallel &&
      isQuiet([...source.entry, ...source.exit]) &&
      !timers.some(({ state }) => state === source);
    const isInSealed = sealed.some((region) => region !== source && isWithin(source, region));
    return isInSealed || (isQuiet(effects) && (!isLeft || isPlainLoop));
  }
  return timers.filter(
    ({ event, sending, high }) =>
      sending ||
      high === 0 ||
      machine.events.get(namedEvent(machine, event))?.fault ||
      !takersOf(event).every(changesNothing),
  );
}

/** Events that one transition may take alike. In SCXML, `error` stands for `error.send` too. */
function familyOf(event: string, isExact: boolean): string {
  return isExact ? event : (event.split(".")[0] as string);
}
