import { groupBy } from "../../model/collections.ts";
import type { Choice } from "./choices.ts";

/** One way in which a step can go, as far as its certainty is concerned. */
export interface Branching {
  choices: readonly Choice[];
  /** It has run code that may do anything. */
  isDoubted: boolean;
  /** It needs no opaque choice, or all that it needs come to the same. */
  isCertain: boolean;
}

/** Whether the way needs no opaque choice at all. */
export function isFree({ choices, isDoubted }: Branching): boolean {
  return !isDoubted && choices.every(({ cause }) => !cause);
}

/** Tells each of a step's ways whether it is certain. `outcomeOf` gives equal texts for ways that come to the same. */
export function markCertain<Way extends Branching>(
  ways: readonly Way[],
  outcomeOf: (way: Way) => string | undefined,
): void {
  const isTold = ({ choices, isDoubted }: Way): boolean =>
    !isDoubted && choices.every(({ cause, isOpaque }) => isOpaque || !cause);
  for (const way of ways) way.isCertain = isFree(way);
  if (ways.every(({ isCertain }) => isCertain)) return;

  /** The outcomes that the world can bring about from where these ways part, whatever the opaque code does. */
  function forced(alike: readonly Way[], depth: number): Set<string | undefined> {
    const [first] = alike as [Way];
    const choice = first.choices[depth];
    if (!choice) return new Set(isTold(first) ? [outcomeOf(first)] : []);
    const branches = groupBy(alike, ({ choices }) => choices[depth]?.pick);
    if (choice.isOpaque && branches.size < choice.options) return new Set();
    const [outcomes = new Set<string | undefined>(), ...others] = Array.from(branches.values(), (branch) =>
      forced(branch, depth + 1),
    );
    if (choice.isOpaque) return new Set([...outcomes].filter((outcome) => others.every((each) => each.has(outcome))));
    for (const each of others) for (const outcome of each) outcomes.add(outcome);
    return outcomes;
  }
  const outcomes = forced(ways, 0);
  outcomes.delete(undefined);
  for (const way of outcomes.size > 0 ? ways : []) way.isCertain ||= isTold(way) && outcomes.has(outcomeOf(way));
}
