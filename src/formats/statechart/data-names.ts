import type { VariableLeaf } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import type { Losses } from "../losses.ts";
import { type PlainVariable, uniqueNames } from "./plain-chart.ts";

/** What ECMAScript reserves, or gives a meaning that the written code relies on. */
const RESERVED = `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof var void while with yield
  undefined NaN Infinity Math Error Object`.split(/\s+/);

/** A word that can stand after a dot, and as a key of an object. */
export function asIdentifier(word: string): string {
  const letters = word.replace(/(?:\P{ID_Continue}|[\u{10000}-\u{10ffff}])+/gu, "_");
  return /^\p{ID_Start}/u.test(letters) || /^_(?!_proto__$)/.test(letters) ? letters : `x${letters}`;
}

/** One object of the data: the names that it has given out, and the objects inside it. */
interface Level {
  newName(wanted: string): string;
  inner: Map<string, [name: string, level: Level]>;
}

const newLevel = (): Level => ({ newName: uniqueNames(), inner: new Map() });
const keyOf = ({ part, variable }: VariableLeaf): string => JSON.stringify([...part, variable.name]);

/** Names in ECMAScript. A part's variables, and a name with dots, become members of objects. */
export class DataNames {
  readonly #paths = new Map<string, string[]>();
  readonly #loose = new Map<string, string>();
  readonly #newGlobal = uniqueNames();
  readonly #spellGlobal: (word: string) => string;

  /** With `areGlobal`, a variable stands by itself in the code, and not in an object that holds them all. */
  constructor(
    variables: readonly PlainVariable[],
    options: { areGlobal: boolean; taken: readonly string[] },
    losses: Losses,
  ) {
    for (const word of [...RESERVED, ...options.taken]) this.#newGlobal(word);
    // SCXML keeps the names that start with `_` for itself.
    this.#spellGlobal = (word) => this.#newGlobal(asIdentifier(word).replace(/^_/, "x_"));
    const top = options.areGlobal ? { ...newLevel(), newName: this.#spellGlobal } : newLevel();
    for (const { leaf } of variables) {
      const words = [...leaf.part, ...leaf.variable.name.split(".")];
      let level = top;
      const path = words.map((word, index) => {
        if (index === words.length - 1) return level.newName(asIdentifier(word));
        const entry = level.inner.get(word) ?? [level.newName(asIdentifier(word)), newLevel()];
        level.inner.set(word, entry);
        level = entry[1];
        return entry[0];
      });
      this.#paths.set(keyOf(leaf), path);
      if (path.join(".") !== words.join(".")) losses.add("These variables are renamed", words.join("."));
    }
  }

  variable(leaf: VariableLeaf): string[] {
    return required(this.#paths, keyOf(leaf));
  }

  /** For a `let`, or for a guard that is only a name. */
  loose(kind: "local" | "guard", name: string): string {
    const key = `${kind} ${name}`;
    if (!this.#loose.has(key)) this.#loose.set(key, this.#spellGlobal(name));
    return required(this.#loose, key);
  }
}
