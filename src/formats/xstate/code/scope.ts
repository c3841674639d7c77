import type { AnyNode, Function as FunctionNode } from "acorn";
import type { Flow } from "./flow.ts";
import type { Value } from "./values.ts";

const LONGEST_SHOWN = 40;

/** What the reading of one kind of node needs, to read the nodes inside it. */
export interface NodeReader {
  readonly flow: Flow;
  /** The functions that are being read. */
  readonly calls: FunctionNode[];
  value(node: AnyNode, scope: Scope): Value;
}

/** The names that a block or a function declares. */
export class Scope {
  readonly #names = new Map<string, Value>();
  readonly #text: string;
  readonly #outer?: Scope;
  /** Where `var` declares. */
  readonly ofFunction: Scope;

  /** `around` is the scope around it, or else the text of the script. */
  constructor(around: Scope | string, isFunction = true) {
    this.#outer = typeof around === "string" ? undefined : around;
    this.#text = typeof around === "string" ? around : around.#text;
    this.ofFunction = isFunction || !this.#outer ? this : this.#outer.ofFunction;
  }

  get(name: string): Value | undefined {
    return this.#names.get(name) ?? this.#outer?.get(name);
  }

  declare(name: string, value: Value): void {
    this.#names.set(name, value);
  }

  /** Does nothing for a name that is not declared. */
  change(name: string, change: (old: Value) => Value): void {
    const old = this.#names.get(name);
    if (old) this.#names.set(name, change(old));
    else this.#outer?.change(name, change);
  }

  /** Why what this node gives is not known, and how to mend that. */
  causeAt({ start, end }: AnyNode): string {
    const text = this.#text.slice(start - 1, Math.min(end - 1, start + 4 * LONGEST_SHOWN)).replace(/\s+/g, " ");
    const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
    return `\`${shown.toWellFormed()}\` cannot be computed. Use only the context, the event and constants`;
  }
}
