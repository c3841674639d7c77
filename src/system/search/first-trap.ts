import type { Space } from "./space.ts";

const UNSEEN = 0;
const LEADS_THERE = -1;
const TRAPPED = -2;

/**
 * The first configuration from which no run leads to a wanted one. One that was never expanded may lead anywhere.
 *
 * This is Tarjan's search for strongly connected components, which needs no edges to be stored. It ends a descent early:
 * once it meets a configuration that leads to a wanted one, so does all that is still on its stack.
 */
export function firstTrap(space: Space, isWanted: () => boolean): number | undefined {
  space.finish();
  /** One of the marks above, or one more than the configuration's place on the stack. */
  const marks = new Int32Array(space.count).fill(LEADS_THERE, space.expanded);
  for (let index = 0; index < space.expanded; index++) {
    space.select(index);
    if (isWanted()) marks[index] = LEADS_THERE;
  }

  const stack = new Int32Array(space.count);
  /** For each level of the descent: its configuration, its next input, and the lowest mark that it is known to reach. */
  const path = new Int32Array(space.count);
  const inputs = new Int32Array(space.count);
  const lows = new Int32Array(space.count);
  const successors: number[] = [];
  let height = 0;
  let depth = -1;

  function descend(index: number): void {
    stack[height++] = index;
    depth++;
    marks[index] = height;
    lows[depth] = height;
    path[depth] = index;
    inputs[depth] = 0;
    space.select(index);
  }

  /** Gives the stack's configurations from this mark up their verdict. */
  function settle(mark: number, verdict: number): void {
    while (height >= mark) marks[stack[--height] as number] = verdict;
  }

  function ascend(): void {
    const low = lows[depth] as number;
    if (low === marks[path[depth] as number]) settle(low, TRAPPED);
    if (--depth < 0) return;
    lows[depth] = Math.min(lows[depth] as number, low);
    space.select(path[depth] as number);
  }

  function offerInput(input: number): void {
    successors.length = 0;
    space.successors(input, successors);
    let unseen: number | undefined;
    for (const next of successors) {
      const mark = marks[next] as number;
      if (mark === LEADS_THERE) {
        settle(1, LEADS_THERE);
        depth = -1;
        return;
      }
      if (mark === UNSEEN) unseen = next;
      else if (mark !== TRAPPED) lows[depth] = Math.min(lows[depth] as number, mark);
    }
    // After a descent the same input is offered again, for its other successors.
    if (unseen === undefined) inputs[depth] = input + 1;
    else descend(unseen);
  }

  for (let index = 0; index < space.expanded; index++) {
    if (marks[index] === UNSEEN) descend(index);
    while (depth >= 0) {
      if (!space.canAfford(space.here.length)) return undefined;
      const input = inputs[depth] as number;
      if (input < space.stepper.inputs.length) offerInput(input);
      else ascend();
    }
    if (marks[index] === TRAPPED) return index;
  }
  return undefined;
}
