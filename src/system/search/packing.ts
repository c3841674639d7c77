import { closedRange, declaredKind } from "../../model/values.ts";
import type { Pools } from "../cones/pools.ts";
import type { Slots, VariableSlot } from "../running/slots.ts";

/** A number that takes more values than this, or than the code's largest number can explain, is taken to run away. */
const USUAL_BITS = 16;
const MOST_BITS = 23;
/** Room for what is never set, for what is not known, and for what breaks the bounds. */
const SPARE_CODES = 6;

/** Lays the slots into as few 32-bit words as hold them. No slot spans two words. */
export class Packing {
  readonly words: number;
  /** A variable that has had more values than its slot has room for. */
  overflowed: VariableSlot | undefined = undefined;
  readonly #slots: Slots;
  readonly #word: Int32Array;
  readonly #shift: Int32Array;
  readonly #mask: Int32Array;
  /** By word, its first slot. */
  readonly #firsts: number[] = [0];
  /** The key that the slots hold, if they hold one. */
  readonly #loaded: Int32Array;
  #isLoaded = false;

  constructor(slots: Slots, numbers: Pools["numbersSeen"]) {
    const { length } = slots.codes;
    this.#slots = slots;
    this.#word = new Int32Array(length);
    this.#shift = new Int32Array(length);
    this.#mask = new Int32Array(length);
    const widths = [
      ...slots.members.flatMap(({ zones }) => zones.bits),
      ...slots.bitsBetween,
      ...slots.variables.map((slot) => bitsOf(slot, numbers)),
    ];
    let used = 0;
    for (const [slot, bits] of widths.entries()) {
      if (used + bits > 32) {
        this.#firsts.push(slot);
        used = 0;
      }
      this.#word[slot] = this.#firsts.length - 1;
      this.#shift[slot] = used;
      this.#mask[slot] = 2 ** bits - 1;
      used += bits;
    }
    this.words = this.#firsts.push(length) - 1;
    this.#loaded = new Int32Array(this.words);
  }

  placeOf(slot: number): [word: number, shift: number, mask: number] {
    return [this.#word[slot] as number, this.#shift[slot] as number, this.#mask[slot] as number];
  }

  codeIn(key: Int32Array, slot: number): number {
    return (
      ((key[this.#word[slot] as number] as number) >>> (this.#shift[slot] as number)) & (this.#mask[slot] as number)
    );
  }

  /** Those of `count` slots from `first` on whose codes are not 0, each as its place among them. It skips empty words. */
  inUse(key: Int32Array, first: number, count: number): number[] {
    const places: number[] = [];
    for (let slot = first; slot < first + count; slot++) {
      const word = this.#word[slot] as number;
      if (key[word] === 0) slot = (this.#firsts[word + 1] as number) - 1;
      else if (this.codeIn(key, slot) !== 0) places.push(slot - first);
    }
    return places;
  }

  put(key: Int32Array, slot: number, code: number): void {
    const word = this.#word[slot] as number;
    const shift = this.#shift[slot] as number;
    const mask = this.#mask[slot] as number;
    key[word] = ((key[word] as number) & ~(mask << shift)) | ((code & mask) << shift);
  }

  /** Writes one slot's present code into the key, and says whether it fits. */
  pack(slot: number, key: Int32Array): boolean {
    const mask = this.#mask[slot] as number;
    const code = this.#slots.codes[slot] as number;
    this.put(key, slot, code);
    if (code > mask) this.overflowed ??= this.#slots.variables.find(({ index }) => index === slot);
    return code <= mask;
  }

  /** Puts the slots into the configuration that the key holds. One key mostly shares words with the last. */
  load(key: Int32Array): void {
    const { codes } = this.#slots;
    const loaded = this.#loaded;
    for (let word = 0; word < loaded.length; word++) {
      const packed = key[word] as number;
      if (packed === loaded[word] && this.#isLoaded) continue;
      loaded[word] = packed;
      for (let slot = this.#firsts[word] as number; slot < (this.#firsts[word + 1] as number); slot++)
        codes[slot] = (packed >>> (this.#shift[slot] as number)) & (this.#mask[slot] as number);
    }
    this.#isLoaded = true;
  }

  /** The slots have been changed, and will not be put back. */
  forget(): void {
    this.#isLoaded = false;
  }
}

function bitsOf({ holder: { variable } }: VariableSlot, { largest, areWhole }: Pools["numbersSeen"]): number {
  const bitsFor = (count: number): number => Math.ceil(Math.log2(count + SPARE_CODES));
  if (declaredKind(variable) === "boolean") return 2;
  if (variable.values) return bitsFor(2 * variable.values.length);
  const range = closedRange(variable);
  const [low = -largest, high = largest] = range ?? [];
  return Math.min(MOST_BITS, Math.max(range && areWhole ? 0 : USUAL_BITS, bitsFor(2 * (high - low))));
}
