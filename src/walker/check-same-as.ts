import type { Variable } from "../model/bundle.ts";
import type { Scope } from "../model/code/bind.ts";
import { type Diagnostic, error, quote } from "../model/diagnostic.ts";
import type { Machine } from "../model/machine.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { follow, wayOf } from "../model/same-as.ts";
import { declaredKind } from "../model/values.ts";
import type { PlacedPart } from "./place-parts.ts";

/** Checks that each of the part's variables with `same_as` names one like it. The paths start at the type. */
export function checkSameAs(part: PlacedPart, scopeOf: (part: PlacedPart) => Scope): Diagnostic[] {
  const { machine } = scopeOf(part);
  return [...machine.variables.values()].flatMap((variable, index) => {
    if (!variable.same_as) return [];
    const way = wayOf(variable.same_as);
    const { owner } = follow(part, way);
    const at = ["variables", index, "same_as"];
    const subject = `The variable ${quote(variable.name)} of ${quote(part.instance.name)}`;
    if (!owner) return error("dangling-reference", at, `${subject} is the same as one of a part that is not there.`);
    const other = scopeOf(owner).machine;
    const source = other.variables.get(way.name);
    if (!source) {
      const hint = suggestFrom(() => other.variables.keys())(way.name);
      return error(
        "dangling-reference",
        at,
        `${quote(owner.instance.name)} has no variable ${quote(way.name)}.${hint}`,
      );
    }
    const why = whyUnlike(variable, machine, source, other);
    return why ? error("wrong-kind", at, `${subject} cannot be the same as ${quote(way.name)}: ${why}.`) : [];
  });
}

function whyUnlike(variable: Variable, own: Machine, source: Variable, other: Machine): string | undefined {
  if (source.same_as) return "that is itself only another name. Name the variable that it stands for";
  if (source.computed !== undefined) return "that is computed";
  if (own.delays.has(variable.name) || other.delays.has(source.name)) return "a delay cannot be shared";
  if (Boolean(variable.external) !== Boolean(source.external)) return "only one of them is external";
  return declaredKind(variable) === declaredKind(source) ? undefined : "their types differ";
}
