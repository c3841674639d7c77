import type { Word } from "./element.ts";
import { conjunction, type GuardTerm, negation, type Term } from "./write-expression.ts";

/** One of several ways, of which the first whose guards all hold is taken. */
export interface Rival {
  guards: GuardTerm[];
  isElse: boolean;
}

/** Each way repeats the guards of those before it. Without a limit the text would grow with the square of them. */
const MOST_REPEATED = 12;

/**
 * SysML gives rival ways no order, so each gets a condition that also rules out those before it. The condition is empty
 * if the way is always open. With `mayChoose`, ways that have the same guards do not rule each other out.
 */
export function excludeRivals(rivals: readonly Rival[], mayChoose = false): { conditions: Word[][]; isExact: boolean } {
  const earlier = new Map<string, GuardTerm[]>();
  let isExact = true;
  let elseCount = 0;
  const conditions = rivals.map(({ guards, isElse }): Word[] => {
    const key = JSON.stringify(guards.map((guard) => guard.key));
    const isAlike = mayChoose && !isElse;
    if (earlier.has(key) ? !isAlike : earlier.has("[]")) return ["false"];
    const terms: Term[] = [...guards];
    if (earlier.size <= MOST_REPEATED || (isElse && elseCount++ === 0)) {
      for (const [otherKey, others] of earlier) {
        if (otherKey === key) break;
        terms.push(negation(conjunction(others)));
      }
    } else isExact = false;
    earlier.set(key, guards);
    return conjunction(terms).words;
  });
  return { conditions, isExact };
}
