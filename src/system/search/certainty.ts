import { groupBy } from "../../model/collections.ts";
import { askedAs } from "../running/world.ts";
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

/** Tells each of a step's ways whether it is certain. `endOf` gives equal texts for ways that come to the same. */
export function markCertain<Way extends Branching>(
  ways: readonly Way[],
  endOf: (way: Way) => string | undefined,
): void {
  // The world cannot see what the opaque code answers, so it must get there by the same answers of its own.
  const outcomeOf = (way: Way): string | undefined => {
    const end = endOf(way);
    return end === undefined ? undefined : JSON.stringify([end, answersAfterOpaque(way)]);
  };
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

function answersAfterOpaque({ choices }: Branching): unknown[] {
  const first = choices.findIndex(({ isOpaque }) => isOpaque);
  return choices.slice(first < 0 ? choices.length : first).flatMap(({ answer: [question, value], cause }) => {
    if (cause) return [];
    return "holder" in question
      ? [question.holder.part.order, question.holder.name, value]
      : [question.part.order, askedAs(question), value];
  });
}
