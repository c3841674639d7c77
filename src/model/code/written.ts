import { type Diagnostic, error, type Path } from "../diagnostic.ts";
import { parseExpression, parseStatements } from "./parse.ts";
import { CodeFault } from "./tokens.ts";
import type { Expression, Statement } from "./tree.ts";

/** A condition or statements as the model has them, with names that are not bound yet. */
export interface Written<Tree> {
  text: string;
  at: Path;
  /** Where the text has a fault, this is opaque. */
  tree: Tree;
}

/** Each type's trees are in memory together, and take some 30 times the size of their text. */
const MOST_CHARACTERS_A_TYPE = 4_000_000;

/** Does `read`. If that meets a fault in the text, it is reported, and the result is what `instead` makes of its message. */
export function reportingFaults<Result>(
  { text, at }: Pick<Written<unknown>, "text" | "at">,
  diagnostics: Diagnostic[],
  read: () => Result,
  instead: (message: string) => Result,
): Result {
  try {
    return read();
  } catch (thrown) {
    if (!(thrown instanceof CodeFault)) throw thrown;
    const lines = text.slice(0, thrown.at).split("\n");
    const place = `${text.trim().includes("\n") ? `line ${lines.length}, ` : ""}character ${(lines.at(-1) ?? "").length + 1}`;
    const noun = at.at(-1) === "do" ? "statement" : "condition";
    const message = `At ${place} of the ${noun === "statement" ? "statements" : noun}: ${thrown.message}`;
    const code = thrown.isLimit ? "limit-exceeded" : `invalid-${noun}`;
    diagnostics.push({ ...error(code, at, message), within: { text, offset: thrown.at } });
    return instead(message);
  }
}

/** Parses the code of one type. */
export class CodeReader {
  readonly #diagnostics: Diagnostic[];
  #characters = 0;

  constructor(diagnostics: Diagnostic[]) {
    this.#diagnostics = diagnostics;
  }

  condition(text: string, at: Path): Written<Expression> {
    return this.#read(text, at, parseExpression, (cause) => ({ op: "opaque", cause }));
  }

  statements(text: string, at: Path): Written<Statement[]> {
    return this.#read(text, at, parseStatements, (cause) => [{ op: "opaque", cause }]);
  }

  #read<Tree>(text: string, at: Path, parse: (text: string) => Tree, opaque: (cause: string) => Tree): Written<Tree> {
    const tooMuch = (): string =>
      `the type's conditions and statements have too many characters: the limit is ${MOST_CHARACTERS_A_TYPE.toLocaleString("en")}.`;
    if (this.#characters > MOST_CHARACTERS_A_TYPE) return { text, at, tree: opaque(tooMuch()) };
    const read = (): Tree => {
      const tree = parse(text);
      this.#characters += text.length;
      if (this.#characters > MOST_CHARACTERS_A_TYPE) throw new CodeFault(0, tooMuch(), true);
      return tree;
    };
    return { text, at, tree: reportingFaults({ text, at }, this.#diagnostics, read, opaque) };
  }
}
