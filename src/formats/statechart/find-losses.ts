import type { PartCode } from "../../model/code/bind-code.ts";
import { sendsOfAction } from "../../model/code/program.ts";
import { type Send, sendsIn, statementsIn } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import {
  asDeclared,
  type Chart,
  type ChartState,
  type ChartTransition,
  isTransient,
  isWithin,
  NO_EVENT,
  transitionsOf,
} from "../../statechart/chart.ts";
import { descriptorsOf } from "../../statechart/match-events.ts";
import { domainOf } from "../../statechart/plan-move.ts";
import { type Semantics, semanticsNamed } from "../../statechart/semantics.ts";
import type { Losses } from "../losses.ts";
import type { ModelPart } from "../model-part.ts";
import { actionsTestingStates, boundedNames, findRaising } from "./data-losses.ts";
import type { ChartFormat } from "./service-events.ts";

const namesOf = (list: readonly { name: string }[] = []): string[] => list.map(({ name }) => name);
const isToSelf = ({ isDirect = false, part }: Send): boolean => isDirect && part.length === 0;

/** What a type holds beside its machine. */
export function findOtherContent({ type, machine }: ModelPart, part: string, losses: Losses): void {
  const { actions, decisions, merges, fork_joins, sequences, successions, states } = type;
  const hasFlow = [decisions, merges, fork_joins, sequences, successions].some((list) => list.length > 0);
  if (hasFlow || actions.some(({ then }) => then)) losses.add("Activity flows are left out", part);
  if (type.edges.length > 0) losses.add("Connections are left out", part);
  const sendsAway = machine.actions.filter((action) => sendsOfAction(machine, action).some((send) => !isToSelf(send)));
  losses.add("What actions send to other parts is left out", namesOf(sendsAway));
  losses.add("Scenarios are left out", namesOf(type.scenarios));
  losses.add("Rules are left out", namesOf(type.rules));
  losses.add(
    "A state's `do` activity is left out",
    namesOf(states.filter((state) => state.do_action && !state.invokes)),
  );
  losses.add("Ranges and lists of values are left out", boundedNames(machine));
  losses.add(
    "These variables start as null, since their first value is not known",
    namesOf(type.variables?.filter(({ opaque }) => opaque)),
  );
  losses.add(
    "A variable that is another name for one is written as a variable of its own",
    namesOf(type.variables?.filter(({ same_as }) => same_as)),
  );
  losses.add(
    "Nothing sets an external variable there, so it keeps its first value",
    namesOf(type.variables?.filter(({ external }) => external)),
  );
}

/** Where a machine's code would give other values in `format`. */
export function findOtherData(
  part: ModelPart,
  code: PartCode,
  chart: Chart,
  format: ChartFormat,
  losses: Losses,
): void {
  const { divisions, unset, failing } = findRaising(part, code);
  losses.add("A division by zero will give Infinity or NaN, and no error", divisions);
  losses.add("Reading what was never set will be no error", unset);
  const target = semanticsNamed(format);
  const sendingToSelf = [...code.programs].flatMap(([{ name }, program]) =>
    sendsIn(program).some((send) => isToSelf(send) && !send.later) ? name : [],
  );
  if (!chart.semantics.queuesOwnSends)
    losses.add(
      "What a part sends to itself will wait its turn, and not go ahead of what it sent before",
      sendingToSelf,
    );
  else if (target.inputsOvertakeOwnSends && !chart.semantics.inputsOvertakeOwnSends)
    losses.add("An input can come before what a part sends to itself", sendingToSelf);
  const setsData = (action: FlowNode): boolean =>
    statementsIn(code.programs.get(action) ?? []).some(({ op }) => op === "assign");
  if (!chart.semantics.exitsAtEnd)
    losses.add(
      "When the machine ends, the exit actions of its final state will run too",
      namesOf(chart.root.children.filter(({ kind, exit }) => kind === "final" && exit.some(setsData))),
    );
  if (chart.semantics.actionsSeeOldStates !== target.actionsSeeOldStates)
    losses.add(
      "A test of states in an action differs in whether it sees those that were active before the transition",
      actionsTestingStates(part.machine, code),
    );
  const outcome = format === "scxml" ? "raise error.execution" : "stop the actor";
  if (part.machine.semantics !== format) losses.add(`Code that fails will ${outcome}`, failing);
}

/** Where a machine would run differently by the rules of `target`. */
export function findOtherBehavior(chart: Chart, target: Semantics, losses: Losses): void {
  const { states, semantics } = chart;
  const where = (test: (state: ChartState) => unknown): string[] => namesOf(states.filter(test));
  const hasTransitions = (state: ChartState): boolean => transitionsOf(state).length > 0;

  if (semantics.nesting === "draws")
    losses.add(
      "tg-model's machines are flat, so nesting that is only drawn is left out",
      where(({ node }) => node?.parent),
    );
  if (semantics.nesting === "enters")
    losses.add(
      "These states' transitions will apply in the states inside them too",
      where((state) => state.children.length > 0 && hasTransitions(state)),
    );
  if (semantics.precedence === "agent")
    losses.add(
      "An agent's order of guards and intents, its cooldowns and its timeouts are not kept",
      where(hasTransitions),
    );
  if (semantics.eventless === "on-request") {
    const waits = (state: ChartState): boolean => state.on.has(NO_EVENT) && !isTransient(state);
    losses.add("A transition without an event will be taken at once, and not in a step of its own", where(waits));
  }
  losses.add(
    "A join does not wait for its other branches",
    where(({ joins }) => joins.length > 0),
  );
  if (states.some(({ children }) => children.length > 0)) {
    const isRanked = (state: ChartState): boolean => transitionsOf(state).some(({ priority }) => priority !== 0);
    losses.add("A priority orders only the transitions of its own state", where(isRanked));
  }
  if (semantics.reentersOnHistory !== target.reentersOnHistory)
    losses.add(
      "A transition to a history state from within differs in which states it leaves and enters",
      where(goesToOwnHistory),
    );
  if (semantics.restsOnceUnchanged && !target.restsOnceUnchanged) {
    const stays = (state: ChartState): boolean =>
      state.on.get(NO_EVENT)?.some(({ targets }) => targets.every((each) => isWithin(each, state))) ?? false;
    losses.add("A transition without an event that changes nothing will be taken again and again", where(stays));
  }
  if (chart.whole && firesAfterEnd(chart.whole) && target.matching !== "wildcard")
    losses.add("The machine's own transitions still fire after it has ended", chart.whole.name);
  if (states.some(({ isParallel }) => isParallel)) findOtherConflicts(chart, target, losses);
  findOtherMatches(chart, target, losses);
}

function goesToOwnHistory(state: ChartState): boolean {
  const targets = transitionsOf(state).flatMap((transition) => transition.targets);
  return targets.some(({ kind, parent }) => kind === "history" && parent !== undefined && isWithin(state, parent));
}

/** Whether a state that can end has transitions that apply even then: its own, or those of its regions. */
export function firesAfterEnd(state: ChartState): boolean {
  return state.canEnd && (transitionsOf(state).length > 0 || (state.isParallel && state.children.some(firesAfterEnd)));
}

function findOtherConflicts(chart: Chart, target: Semantics, losses: Losses): void {
  const transitions = chart.states.flatMap(transitionsOf);
  const there = { ...chart, semantics: target };
  const crossing = transitions.filter(
    (each) => each.targets.length > 0 && domainOf(chart, each, each.targets) !== domainOf(there, each, each.targets),
  );
  losses.add(
    "A transition between regions differs in whether it leaves the parallel state",
    namesOf(crossing.map(({ source }) => source)),
  );
  const { innerConsumes, ordersEffectsAsDeclared } = chart.semantics;
  // SCXML is written with a state's transitions before those of the states inside it.
  const mayBeReordered = (inner: ChartTransition, outer: ChartTransition): boolean =>
    inner.effects.length > 0 && outer.effects.length > 0 && !(ordersEffectsAsDeclared && asDeclared(outer, inner) < 0);

  // Two transitions that leave a common state conflict under either rule. So it takes one that leaves none.
  const keysOf = ({ on }: ChartState): string[] => [...on.keys()];
  const leavesNothing = (state: ChartState, event: string): boolean =>
    state.on
      .get(event)
      ?.some(({ targets, isInternal }) => targets.length === 0 || (isInternal && state.children.length === 0)) ?? false;
  for (const inner of chart.states) {
    for (let outer = inner.parent; outer; outer = outer.parent) {
      const around = outer;
      const shared = keysOf(inner).filter(
        (event) => around.on.has(event) && (leavesNothing(inner, event) || leavesNothing(around, event)),
      );
      const isReordered = (event: string): boolean | undefined =>
        inner.on.get(event)?.some((own) => around.on.get(event)?.some((other) => mayBeReordered(own, other)));
      if (innerConsumes !== target.innerConsumes)
        losses.add("Whether an outer state takes an event that an inner one has taken differs", shared);
      else if (target.ordersEffectsAsDeclared)
        losses.add(
          "On these events, an outer state's effects will run before an inner one's",
          shared.filter(isReordered),
        );
    }
  }
}

function findOtherMatches({ states, semantics }: Chart, target: Semantics, losses: Losses): void {
  if (semantics.matching === target.matching || semantics.matching === "prefix") return;
  const events = new Set(states.flatMap(({ on }) => [...on.keys()]));
  const widened = [...events].flatMap((event) => {
    const before = new Set(descriptorsOf(event, semantics.matching));
    return descriptorsOf(event, target.matching).filter((each) => events.has(each) && !before.has(each));
  });
  losses.add("These events will stand for others too", widened);
}
