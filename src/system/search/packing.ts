import type { Members } from "../running/members.ts";

/** Lays the members' fields into as few 32-bit words as hold them. No field spans two words. */
export class Packing {
  readonly words: number;
  readonly #word: Int32Array;
  readonly #shift: Int32Array;
  readonly #mask: Int32Array;
  readonly #values: Int32Array;

  constructor({ all, values }: Members) {
    this.#values = values;
    this.#word = new Int32Array(values.length);
    this.#shift = new Int32Array(values.length);
    this.#mask = new Int32Array(values.length);
    let word = 0;
    let used = 0;
    for (const [field, bits] of all.flatMap(({ zones }) => zones.bits).entries()) {
      if (used + bits > 32) {
        word++;
        used = 0;
      }
      this.#word[field] = word;
      this.#shift[field] = used;
      this.#mask[field] = 2 ** bits - 1;
      used += bits;
    }
    this.words = word + 1;
  }

  placeOf(field: number): [word: number, shift: number, mask: number] {
    return [this.#word[field] as number, this.#shift[field] as number, this.#mask[field] as number];
  }

  /** Writes one field's present value into the key. */
  pack(field: number, key: Int32Array): void {
    const word = this.#word[field] as number;
    const shift = this.#shift[field] as number;
    const others = (key[word] as number) & ~((this.#mask[field] as number) << shift);
    key[word] = others | ((this.#values[field] as number) << shift);
  }

  /** Puts the members into the configuration that the key holds. */
  unpack(key: Int32Array): void {
    const values = this.#values;
    for (let field = 0; field < values.length; field++) {
      const word = key[this.#word[field] as number] as number;
      values[field] = (word >>> (this.#shift[field] as number)) & (this.#mask[field] as number);
    }
  }
}
