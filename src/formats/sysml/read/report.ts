import { type Diagnostic, error, type SourcePlace, warning } from "../../../model/diagnostic.ts";
import { positionsIn } from "../../text/document.ts";
import type { Place, SourceFile } from "./syntax/element.ts";

export interface Problem {
  place: Place;
  code: string;
  message: string;
  isError: boolean;
}

/** Ends the reading of a model that would cost too much, or would never end. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(place: Place, code: string, message: string) {
    super(message);
    this.problem = { place, code, message, isError: true };
  }
}

/** What is wrong with a model. A definition's problem is told once, however many parts it has. */
export class Report {
  readonly #problems = new Map<string, Problem>();
  readonly #positions = new Map<SourceFile, ReturnType<typeof positionsIn>>();

  add(problem: Problem): void {
    const { place, message } = problem;
    // One name can be looked up for several purposes.
    const key = `${place.at} ${place.file.name} ${problem.code === "dangling-reference" ? "" : message}`;
    if (!this.#problems.get(key)?.isError) this.#problems.set(key, problem);
  }

  error(place: Place, code: string, message: string): void {
    this.add({ place, code, message, isError: true });
  }

  warn(place: Place, code: string, message: string): void {
    this.add({ place, code, message, isError: false });
  }

  withdraw(isWrong: (problem: Problem) => boolean): void {
    for (const [key, problem] of this.#problems) if (isWrong(problem)) this.#problems.delete(key);
  }

  positionOf({ file, at }: Place): Required<Omit<SourcePlace, "file">> & SourcePlace {
    const positions = this.#positions.get(file) ?? positionsIn(file.text);
    this.#positions.set(file, positions);
    return { ...(file.name && { file: file.name }), ...positions(at) };
  }

  /** In the order of the files, and of their text. */
  list(files: readonly SourceFile[]): Diagnostic[] {
    const order = new Map(files.map((file, index) => [file, index]));
    const rankOf = ({ place }: Problem): number => order.get(place.file) ?? 0;
    return [...this.#problems.values()]
      .sort((a, b) => rankOf(a) - rankOf(b) || a.place.at - b.place.at)
      .map(({ place, code, message, isError }) =>
        (isError ? error : warning)(code, [], message, this.positionOf(place)),
      );
  }
}
