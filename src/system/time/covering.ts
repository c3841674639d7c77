import { ConfigurationSet } from "../search/configuration-set.ts";
import { covers, type Timing, type Timings } from "./timings.ts";
import { atMost } from "./zone.ts";

/** A fast timer beside a slow one gives one configuration very many zones, of which none covers another. */
const MOST_COMPARED = 200;
const BYTES_A_LIST = 150;
/** A list has for each timing its number, and the three words of its sketch. */
const CELLS = 4;
const BITS_A_WORD = 30;

/** Which clocks can be ahead of which. A timing has all the bits of one that it covers, so most pairs need no closer look. */
function sketchOf({ zone: { bounds } }: Timing): number[] {
  const words = [0, 0, 0];
  for (let place = 0; place < bounds.length; place++)
    if ((bounds[place] as number) > atMost(0)) (words[place % 3] as number) |= 1 << (((place / 3) | 0) % BITS_A_WORD);
  return words;
}

/** For each configuration without its timing, the timings with which a search has reached it. */
export class Covering {
  readonly #timings: Timings;
  readonly #set: ConfigurationSet;
  readonly #lists: number[][] = [];
  /** The long lists again, by their indexes. */
  readonly #long = new Map<number, Set<number>>();

  constructor(timings: Timings, words: number, most: number) {
    this.#timings = timings;
    this.#set = new ConfigurationSet(words, most);
  }

  get heapBytes(): number {
    return BYTES_A_LIST * this.#lists.length;
  }

  /**
   * The timing's number, or nothing if a wider one stands for it. One that has got a number gets it each time. Only a
   * timing that `isReal` may stand for others, since a search puts off all the rest.
   */
  numberUnlessCovered(key: Int32Array, timing: Timing, isReal: boolean): number | undefined {
    const timings = this.#timings;
    const index = this.#indexOf(key);
    const list = this.#lists[index] ?? [];
    const long = this.#long.get(index);
    const known = long && timings.knownNumberOf(timing);
    if (known !== undefined && long?.has(known)) return known;
    // No timing in a short list covers a later one. So if this one is in it, it is the first to cover itself.
    const [a = 0, b = 0, c = 0] = sketchOf(timing);
    for (let place = Math.max(0, list.length - MOST_COMPARED * CELLS); place < list.length; place += CELLS) {
      if ((a & ~(list[place + 1] as number)) | (b & ~(list[place + 2] as number)) | (c & ~(list[place + 3] as number)))
        continue;
      const wide = timings.all[list[place] as number] as Timing;
      if (covers(wide, timing)) return covers(timing, wide) ? list[place] : undefined;
    }
    const number = timings.numberOf(timing);
    if (isReal && list.push(number, a, b, c) > MOST_COMPARED * CELLS)
      this.#long.set(index, long?.add(number) ?? new Set(list.filter((_, place) => place % CELLS === 0)));
    return number;
  }

  /** -1 if there is no room for it. */
  #indexOf(key: Int32Array): number {
    const set = this.#set;
    const index = set.indexOf(key);
    if (index >= 0) return index;
    set.offer(key, 0);
    set.addOffered();
    if (set.count > this.#lists.length) this.#lists.push([]);
    return set.indexOf(key);
  }
}
