import { type Chart, type ChartState, type ChartTransition, childHolding, isWithin } from "./chart.ts";
import type { Configuration } from "./configuration.ts";
import type { Holds } from "./context.ts";

/** What taking one transition would do in one configuration. */
export interface Move {
  transition: ChartTransition;
  /** The innermost state that is neither left nor entered. */
  domain: ChartState;
  /** The active states between these places in document order are left. None is if `first` is past `last`. */
  first: number;
  last: number;
}

/** The first whose guards hold. One must be taken, so the last needs none. */
export function chooseDefault({ defaults }: ChartState, holds: Holds): ChartTransition | undefined {
  return defaults.find((transition, index) => index === defaults.length - 1 || holds(transition));
}

interface ResolvedTargets {
  /** The targets, with each history state replaced by what that restores. */
  targets: ChartState[];
  /** The history states on the way, and the default transitions that were taken from them. */
  histories: ChartState[];
  defaults: ChartTransition[];
}

/** Nothing if no target is a history state. */
export function resolveHistories(
  { semantics }: Chart,
  written: ChartState[],
  history: Configuration["history"],
  holds: Holds,
): ResolvedTargets | undefined {
  if (!written.some(({ kind }) => kind === "history")) return undefined;
  const resolved: ResolvedTargets = { targets: [], histories: [], defaults: [] };
  const pending = new Set(written);
  for (const target of pending) {
    const remembered = history.get(target);
    const isUnset = target.kind === "history" && !remembered;
    // Which states are left then depends on where the parent starts.
    const startsAsParent = semantics.reentersOnHistory && target.defaults.length === 0;
    const fallback = isUnset ? chooseDefault((startsAsParent && target.parent) || target, holds) : undefined;
    if (target.kind === "history") resolved.histories.push(target);
    if (fallback) resolved.defaults.push(fallback);
    // A history state with nothing to restore stays a target, so that the state around it is entered.
    const replacements =
      remembered ?? fallback?.targets.filter((state) => state.kind !== "history" || !pending.has(state)) ?? [];
    if (replacements.length === 0) resolved.targets.push(target);
    for (const state of replacements) pending.add(state);
  }
  return resolved;
}

export function domainOf(
  { semantics }: Chart,
  { source, isInternal }: ChartTransition,
  targets: readonly ChartState[],
): ChartState {
  if (isInternal && targets.every((target) => isWithin(target, source))) return source;
  let domain = source.parent ?? source;
  for (const target of targets) {
    while (domain.parent && (domain === target || !isWithin(target, domain))) domain = domain.parent;
  }
  if (!domain.isParallel || semantics.staysInParallel === "all") return domain;
  const region = semantics.staysInParallel === "within-a-region" && childHolding(domain, source);
  if (region && targets.every((target) => isWithin(target, region))) return domain;
  while (domain.parent && domain.isParallel) domain = domain.parent;
  return domain;
}

export function planMove(chart: Chart, transition: ChartTransition, { history }: Configuration): Move {
  const { source } = transition;
  // Guards choose among a history state's defaults only after the effects have run, so the move must allow for any.
  const restored = resolveHistories(chart, transition.targets, history, () => true);
  const isCertain = restored?.defaults.every((each) => each.source.defaults.length === 1);
  const targets = restored && isCertain ? restored.targets : transition.targets;
  if (targets.length === 0) return { transition, domain: source, first: 1, last: 0 };
  const isAroundSource = ({ parent }: ChartState): boolean =>
    parent !== source && isWithin(source, parent as ChartState);
  const mayStay = chart.semantics.reentersOnHistory && restored?.histories.some(isAroundSource);
  const domain = domainOf(chart, mayStay ? { ...transition, isInternal: true } : transition, targets);
  if (domain === source || domain.isParallel) {
    return { transition, domain, first: domain.order + 1, last: domain.last };
  }
  // SCXML leaves all that is active in the domain. That is this one branch, but for those that a flat fork started.
  const branch = childHolding(domain, source) as ChartState;
  return { transition, domain, first: branch.order, last: branch.last };
}
