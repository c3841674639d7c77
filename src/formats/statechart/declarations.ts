import type { Reference, TypeDefinition } from "../../model/bundle.ts";
import { type Diagnostic, warning } from "../../model/diagnostic.ts";
import { contentHash } from "../../model/ids.ts";
import type { Translation } from "../translation.ts";

const LONGEST_NAME = 200;

/** Code as a name: on one line, and if it is long, cut short with a digest that tells it from others. */
export function nameOfCode(code: string): string {
  const line = code.trim().replace(/\s+/g, " ");
  return line.length > LONGEST_NAME
    ? `${line.slice(0, LONGEST_NAME).toWellFormed()}… ${contentHash(line).slice(0, 8)}`
    : line;
}

type Details<Key extends "actions" | "guards"> = Partial<TypeDefinition[Key][number]>;

/** The actions and guards of SCXML, which are declared by being used. */
export class Declarations<Place> {
  readonly #type: Translation<Place>;
  /** By name, the JSON of what each does. */
  readonly #declared = { actions: new Map<string, string>(), guards: new Map<string, string>() };

  constructor(type: Translation<Place>) {
    this.#type = type;
  }

  /** Returns the action's name. */
  action(place: Place, code: string, does: Details<"actions">): string {
    return this.#declare("actions", place, code, does);
  }

  /** Returns the guard's name. */
  guard(place: Place, code: string, holds: Details<"guards"> = {}): string {
    return this.#declare("guards", place, code, holds);
  }

  /** Two that read alike can differ, such as in the spaces within a text. The later one's name then gets a digest. */
  #declare<Key extends "actions" | "guards">(key: Key, place: Place, code: string, details: Details<Key>): string {
    const declared = this.#declared[key];
    const content = JSON.stringify(details);
    const plain = nameOfCode(code);
    const name = (declared.get(plain) ?? content) === content ? plain : `${plain} #${contentHash(content).slice(0, 6)}`;
    if (!declared.has(name)) this.#type.add(key, place, { name, ...details });
    declared.set(name, content);
    return name;
  }
}

/** The name of the action that only raises this event. */
export function raisingName(event: string): string {
  return `raise ${event}`;
}

/** Keeps the first warning of each kind, and counts the rest. */
export class WarningsByKind {
  readonly #kinds = new Map<string, { first: Diagnostic; count: number }>();

  add(
    message: string,
    { at = [], position }: Partial<Pick<Diagnostic, "at" | "position">>,
    code: Diagnostic["code"] = "not-simulated",
  ): void {
    const kind = this.#kinds.get(message) ?? { first: warning(code, at, message, position), count: 0 };
    kind.count++;
    this.#kinds.set(message, kind);
  }

  list(): Diagnostic[] {
    return Array.from(this.#kinds.values(), ({ first, count }) =>
      count > 1 ? { ...first, message: `${first.message} This is the first of ${count}.` } : first,
    );
  }
}

/** A transition's targets and effects, as a bundle spells them. */
export function arrowOf(
  targets: Reference[],
  effects: string[],
): Pick<Partial<TypeDefinition["transitions"][number]>, "to" | "targets" | "effect" | "effects"> {
  return {
    ...(targets.length === 1 ? { to: targets[0] } : { targets }),
    ...(effects.length > 1 ? { effects } : { effect: effects[0] }),
  };
}
