import type { Reference, TypeDefinition } from "../../model/bundle.ts";
import { type Condition, spellName, writeCondition } from "../../model/condition.ts";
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

/** A condition on states, each given by its names from the top down or by its one name. */
export function spellCondition(condition: Condition<readonly string[]>): string {
  return writeCondition(condition, (names) => names.map(spellName).join("."), {
    not: "not ",
    and: " and ",
    or: " or ",
  });
}

/** The actions and guards of SCXML or XState, which are declared by being used. */
export class Declarations<Place> {
  readonly #type: Translation<Place>;
  readonly #actions = new Set<string>();
  readonly #guards = new Set<string>();

  constructor(type: Translation<Place>) {
    this.#type = type;
  }

  /** Returns the action's name. */
  action(place: Place, code: string, raises?: string[]): string {
    const name = nameOfCode(code);
    if (!this.#actions.has(name)) this.#type.add("actions", place, { name, raises });
    this.#actions.add(name);
    return name;
  }

  raising(place: Place, event: string): string {
    return this.action(place, raisingName(event), [event]);
  }

  /** Returns the guard's name. */
  guard(place: Place, code: string, holds_when?: string): string {
    const name = nameOfCode(code);
    if (!this.#guards.has(name)) this.#type.add("guards", place, { name, holds_when });
    this.#guards.add(name);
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
