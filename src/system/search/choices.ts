import type { Answer, Choose, Question } from "../running/run.ts";

/** Goes through every way to answer the guards that one step asks. The first way gives each its assumed value. */
export class Choices {
  readonly #asked: Question[] = [];
  readonly #flipped: boolean[] = [];
  #count = 0;
  /** The first questions, up to this count, are answered as `#flipped` says already. */
  #settled = 0;

  readonly choose: Choose = (question) => {
    let index = 0;
    for (; index < this.#count; index++) {
      const { part, fullName } = this.#asked[index] as Question;
      if (part === question.part && fullName === question.fullName) break;
    }
    if (index === this.#count) {
      this.#asked[this.#count++] = question;
      if (index >= this.#settled) this.#flipped[index] = false;
    }
    return (this.#asked[index] as Question).assumed !== this.#flipped[index];
  };

  answers(): Answer[] {
    return this.#asked.slice(0, this.#count).map((question) => [question, this.choose(question)]);
  }

  /** Moves on to the next way. After the last it returns false, and is ready for another step. */
  next(): boolean {
    let last = this.#count - 1;
    while (last >= 0 && this.#flipped[last]) last--;
    this.#count = 0;
    this.#settled = last + 1;
    if (last >= 0) this.#flipped[last] = true;
    return last >= 0;
  }

  reset(): void {
    this.#count = 0;
    this.#settled = 0;
  }
}
