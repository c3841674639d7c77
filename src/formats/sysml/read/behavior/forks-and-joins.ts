import type { StateKind } from "../../../../model/bundle.ts";
import { closure, groupBy } from "../../../../model/collections.ts";
import type { Instance } from "../instance.ts";
import type { Element, Syntax } from "../syntax/element.ts";
import { newState, type State } from "./states.ts";

/** A succession between the states of an action. Without `from` it leaves the start, and without `to` it leads to the end. */
export interface Arrow {
  element: Element;
  from?: State;
  to?: State;
  test?: [Instance, Syntax];
}

/**
 * Spells out what successions imply. Several that leave one step are a fork, and several that meet again are a join.
 * The action ends when all its branches have, and a branch that takes time waits at a join in a state of its own.
 */
export function withForksAndJoins(
  written: readonly Arrow[],
  around: State,
  takesTime: (state: State) => boolean,
): Arrow[] {
  const arrows = written.map((arrow) => ({ ...arrow }));
  const add = (name: string, element: Element, kind?: StateKind): State =>
    Object.assign(newState(name, element, around), { kind });

  for (const [from, ways] of groupBy(arrows, (arrow) => arrow.from)) {
    const [{ element }, other] = ways as [Arrow, ...Arrow[]];
    if (!other || from?.kind === "fork" || from?.kind === "choice" || ways.some(({ test }) => test)) continue;
    const fork = add(from ? `after ${from.name}` : "start", element, "fork");
    for (const way of ways) way.from = fork;
    arrows.push({ element, from, to: fork });
  }
  const forks = around.children.filter(({ kind }) => kind === "fork");
  if (forks.length === 0) return arrows;

  const leaving = groupBy(arrows, (arrow) => arrow.from);
  const waysFrom = (state: State | undefined): Arrow[] => (state && leaving.get(state)) || [];
  const after = (first: readonly Arrow[]): Set<Arrow> => closure(first, ({ to }) => waysFrom(to));
  const isEndless = (branch: Arrow): boolean => [...after([branch])].every(({ to }) => to && to.kind !== "final");
  const besideEndless = after(
    forks
      .map(waysFrom)
      .filter((branches) => branches.some(isEndless))
      .flat(),
  );
  const meetings = [...groupBy(arrows, (arrow) => arrow.to)].filter(
    ([to, ways]) => ways.length > 1 && !to?.kind && ![...after(waysFrom(to))].some((arrow) => to && arrow.to === to),
  );
  for (const arrow of besideEndless) arrow.to ??= add(`${arrow.from?.name} done`, arrow.element);
  for (const [to, all] of meetings) {
    const ways = all.filter((way) => way.to === to);
    const element = ways[1]?.element;
    if (!element) continue;
    const join = add(to ? `before ${to.name}` : "end", element, "join");
    for (const way of ways) way.to = join;
    arrows.push({ element, from: join, to });
  }
  return arrows.flatMap((arrow) => {
    const { element, from, to, test } = arrow;
    if (to?.kind !== "join" || !from || !(test || takesTime(from))) return arrow;
    const waiting = add(`${from.name} done`, element);
    return [
      { ...arrow, to: waiting },
      { element, from: waiting, to },
    ];
  });
}
