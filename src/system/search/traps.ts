import type { Search } from "./search.ts";
import type { Sink } from "./transition-system.ts";

const UNSEEN = 0;
const LEADS_THERE = -1;
const TRAPPED = -2;

/** Lists where steps lead. One to a configuration that the search has not found is -1. */
class Successors implements Sink {
  indexes: number[] = [];
  certain: number[] = [];
  readonly #search: Search;

  constructor(search: Search) {
    this.#search = search;
  }

  /** In the selected configuration. */
  list(input: number): this {
    this.indexes.length = 0;
    this.certain.length = 0;
    this.#search.system.successors(this.#search.here, input, this);
    return this;
  }

  add(there: Int32Array, isCertain: boolean): void {
    const index = this.#search.indexOf(there);
    this.indexes.push(index);
    if (isCertain) this.certain.push(index);
  }
}

/**
 * The first configuration from which no run leads to a wanted one. One that the search has not expanded may lead anywhere.
 *
 * This is Tarjan's search for strongly connected components, which needs no edges to be stored. It ends a descent early:
 * once it meets a configuration that leads to a wanted one, so does all that is still on its stack.
 */
export function firstTrap(search: Search, isWanted: (here: Int32Array) => boolean): number | undefined {
  const { count, expanded, budget } = search;
  /** One of the marks above, or one more than the configuration's place on the stack. */
  const marks = new Int32Array(count).fill(LEADS_THERE, expanded);
  for (let index = 0; index < expanded; index++) if (isWanted(search.select(index))) marks[index] = LEADS_THERE;
  const stack = new Int32Array(count);
  /** For each level of the descent: its configuration, its next input, and the lowest mark that it is known to reach. */
  const path = new Int32Array(count);
  const inputs = new Int32Array(count);
  const lows = new Int32Array(count);
  const successors = new Successors(search);
  let height = 0;
  let depth = -1;
  let lots: readonly number[] | undefined;
  let listedFor: number | undefined;

  function descend(index: number): void {
    stack[height++] = index;
    depth++;
    marks[index] = height;
    lows[depth] = height;
    path[depth] = index;
    inputs[depth] = 0;
    search.select(index);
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
    search.select(path[depth] as number);
  }

  function offerInput(input: number): void {
    let unseen: number | undefined;
    for (const next of successors.list(input).indexes) {
      const mark = next < 0 ? LEADS_THERE : (marks[next] as number);
      if (mark === LEADS_THERE) {
        settle(1, LEADS_THERE);
        depth = -1;
        return;
      }
      if (mark === UNSEEN) unseen = next;
      else if (mark !== TRAPPED) lows[depth] = Math.min(lows[depth] as number, mark);
    }
    // After a descent the same input is offered again, for its other successors.
    if (unseen === undefined) (inputs[depth] as number)++;
    else descend(unseen);
  }

  for (let index = 0; index < expanded; index++) {
    if (marks[index] === UNSEEN) descend(index);
    while (depth >= 0) {
      const place = inputs[depth] as number;
      if (listedFor !== path[depth]) lots = search.system.lotsAt?.(search.here);
      listedFor = path[depth];
      if (place < (lots?.length ?? search.system.inputs)) offerInput(lots?.[place] ?? place);
      else ascend();
      budget.spend(search.here.length);
      if (budget.isOutOfTime) return undefined;
    }
    if (marks[index] === TRAPPED) return index;
  }
  return undefined;
}

/**
 * The first configuration from which the world cannot be sure to come to a wanted one, whichever way the opaque choices
 * go. It is sure where some input has a certain step to where it is sure, or has no other steps. The search must be whole.
 */
export function firstUnsure(search: Search, isWanted: (here: Int32Array) => boolean): number | undefined {
  const { system, budget } = search;
  const isSure = Uint8Array.from({ length: search.count }, (_, index) => Number(isWanted(search.select(index))));
  const successors = new Successors(search);
  function hasSureInput(index: number): boolean {
    search.select(index);
    for (let input = 0; input < system.inputs; input++) {
      const { indexes, certain } = successors.list(input);
      if (certain.some((next) => isSure[next]) || (indexes.length > 0 && indexes.every((next) => isSure[next])))
        return true;
    }
    return false;
  }
  // Ways lead both to earlier and to later configurations, so each round goes through them in the other order.
  let left = [...isSure.keys()].filter((index) => !isSure[index]);
  for (let before = Number.POSITIVE_INFINITY; left.length < before && budget.spend(left.length * system.inputs); ) {
    before = left.length;
    for (const index of left.reverse()) isSure[index] = Number(hasSureInput(index));
    left = left.filter((index) => !isSure[index]);
  }
  return left.length > 0 ? isSure.indexOf(0) : undefined;
}
