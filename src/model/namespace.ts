import type { Reference } from "./bundle.ts";
import { append, groupBy } from "./collections.ts";
import { type Diagnostic, error, type Path, quote, warning } from "./diagnostic.ts";
import { type Limits, limitError } from "./limits.ts";
import { suggestFrom } from "./nearest-name.ts";

/** A declaration that has a name and may stand inside another. */
export interface Declared<Self> {
  name: string;
  at: Path;
  parentReference?: Reference;
  /** Set by `buildNamespace`. */
  parent?: Self;
}

export interface Namespace<T> {
  /** The declaration that `reference` names. Where there is none, or several, a diagnostic is reported at `at`. */
  resolve(reference: Reference, at: Path, report?: typeof error): T | undefined;
  /** The one declaration of that name, if there is just one. */
  find(name: string): T | undefined;
}

export interface NamespaceRules {
  /** What messages call a member. */
  noun: string;
  parentKey: string;
  limits: Limits;
  diagnostics: Diagnostic[];
}

/** The names from the top down to `declared`. */
export function namePath<T extends Declared<T>>(declared: T): string[] {
  const names: string[] = [];
  for (let step: T | undefined = declared; step; step = step.parent) names.push(step.name);
  return names.reverse();
}

/** The name that views, findings and replays show. */
export function shownName({ name, label }: { name: string; label?: string }): string {
  return label ?? name;
}

/** Sets each declaration's `parent`, and reports duplicates, dangling parents, cycles and excessive depth. */
export function buildNamespace<T extends Declared<T>>(members: readonly T[], rules: NamespaceRules): Namespace<T> {
  const { noun, diagnostics } = rules;
  const byName = groupBy(members, (member) => member.name);
  const levels = new Map<T | undefined, Map<string, T>>();
  const suggest = suggestFrom(() => byName.keys());

  function byPath(names: readonly string[]): T | undefined {
    let found: T | undefined;
    for (const name of names) {
      found = levels.get(found)?.get(name);
      if (!found) return undefined;
    }
    return found;
  }

  function resolve(reference: Reference, at: Path, report = error): T | undefined {
    if (typeof reference !== "string") {
      const found = byPath(reference);
      if (found) return found;
      const unknown = reference.find((name) => !byName.has(name));
      const hint = unknown === undefined ? " A list names each level, from the top down." : suggest(unknown);
      diagnostics.push(report("dangling-reference", at, `There is no ${noun} ${quote(reference)}.${hint}`));
      return undefined;
    }
    const found = byName.get(reference);
    if (!found) {
      diagnostics.push(
        report("dangling-reference", at, `There is no ${noun} ${quote(reference)}.${suggest(reference)}`),
      );
      return undefined;
    }
    const nested = found.length > 1 && found.find((member) => member.parentReference !== undefined);
    if (!nested) return found[0];
    const top = levels.get(undefined)?.get(reference);
    const message = `More than one ${noun} is named ${quote(reference)}. Name it by a list, from the top down.`;
    diagnostics.push(
      top
        ? warning("ambiguous-reference", at, `${message} The one at the top level was taken.`)
        : report("ambiguous-reference", at, message),
    );
    return top;
  }

  function place(member: T, parent: T | undefined): void {
    const level = levels.get(parent) ?? new Map<string, T>();
    levels.set(parent, level);
    member.parent = parent;
    if (!level.has(member.name)) level.set(member.name, member);
    else diagnostics.push(error("duplicate-name", member.at, `The ${noun} ${quote(member.name)} is declared twice.`));
  }

  const top = members.filter((member) => member.parentReference === undefined);
  for (const member of top) place(member, undefined);
  if (top.length < members.length) nest<T>(members, top, { ...rules, resolve, place, byPath });
  return { resolve, find: (name) => (byName.get(name)?.length === 1 ? byName.get(name)?.[0] : undefined) };
}

interface Nesting<T> extends NamespaceRules, Pick<Namespace<T>, "resolve"> {
  place(member: T, parent: T): void;
  byPath(names: readonly string[]): T | undefined;
}

/** Places members level by level, since a parent named by a list can be found only once its own parents are. */
function nest<T extends Declared<T>>(members: readonly T[], top: T[], nesting: Nesting<T>): void {
  const { noun, parentKey, limits, diagnostics, resolve, place, byPath } = nesting;
  const children = new Map<T, T[]>();
  const parents = new Map<T, T>();
  const byListLength = new Map<number, [T, string[]][]>();
  const adopt = (member: T, parent: T | undefined): void => {
    if (!parent) return;
    parents.set(member, parent);
    append(children, parent, member);
  };
  for (const member of members) {
    const reference = member.parentReference;
    if (typeof reference === "string") adopt(member, resolve(reference, [...member.at, parentKey]));
    else if (reference) append(byListLength, reference.length, [member, reference]);
  }

  let level = top;
  for (let depth = 1; level[0]; depth++) {
    if (depth > limits.nesting) {
      diagnostics.push(limitError(limits, "nesting", level[0].at, `The ${noun} is nested too many levels deep`));
      return;
    }
    for (const [member, names] of byListLength.get(depth) ?? []) adopt(member, byPath(names));
    level = level.flatMap((parent) => children.get(parent) ?? []);
    for (const member of level) place(member, parents.get(member) as T);
  }

  for (const [member, names] of [...byListLength.values()].flat()) {
    if (!parents.has(member)) resolve(names, [...member.at, parentKey]);
  }
  for (const member of cycleEntries(parents)) {
    const message = `The ${noun} ${quote(member.name)} is inside itself: its parents form a cycle.`;
    diagnostics.push(error("parent-cycle", [...member.at, parentKey], message));
  }
}

/** One member of each cycle. */
function* cycleEntries<T>(parents: ReadonlyMap<T, T>): Generator<T> {
  const seenFrom = new Map<T, T>();
  for (const first of parents.keys()) {
    if (seenFrom.has(first)) continue;
    let member: T | undefined = first;
    for (; member && !seenFrom.has(member); member = parents.get(member)) seenFrom.set(member, first);
    if (member && seenFrom.get(member) === first) yield member;
  }
}
