import type { TypeDefinition } from "../model/bundle.ts";
import { type Diagnostic, error, formatPath, type Path, quote, warning } from "../model/diagnostic.ts";
import { decodeType } from "../model/encoding.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { joinPaths, RequirementIndex } from "../model/requirement-index.ts";
import type { PlacedPart } from "./place-parts.ts";
import type { TypeSummary } from "./summarize-type.ts";

interface Owner {
  path: string;
  typeName: string;
  type: TypeDefinition;
}

function pathOf({ parent, instance }: PlacedPart): string {
  return parent ? joinPaths(pathOf(parent), instance.name) : "";
}

/** Checks the names in allocations, in constraints, in `same_as` and in `verifies`. */
export function checkRequirementsNamed(parts: readonly PlacedPart[], diagnostics: Diagnostic[]): void {
  const types = new Map<TypeSummary, TypeDefinition>();
  const owners = parts.flatMap((part): Owner | [] => {
    if (!part.type?.names_requirements) return [];
    const type = types.get(part.type) ?? decodeType(part.type.text);
    types.set(part.type, type);
    return { path: pathOf(part), typeName: part.instance.type, type };
  });
  if (owners.length === 0) return;

  const index = new RequirementIndex(owners);
  const partPaths = new Set(parts.map(pathOf));
  const suggestPart = suggestFrom(() => partPaths);
  const suggest = suggestFrom(() => index.all.map(({ path }) => path));
  const reported = new Set<string>();

  for (const owner of owners) {
    const report = (kind: typeof error, at: Path, message: () => string): void => {
      const path = ["types", owner.typeName, ...at];
      if (!reported.has(formatPath(path))) diagnostics.push(kind("dangling-reference", path, message()));
      reported.add(formatPath(path));
    };
    const checkName = (kind: typeof error, name: string, at: Path): void => {
      const { length } = index.named(owner, name);
      if (length === 0) report(kind, at, () => `There is no requirement ${quote(name)}.${suggest(name)}`);
      if (length > 1) report(kind, at, () => `${length} requirements are named ${quote(name)}. Give its dotted path.`);
    };

    const { requirements = [], allocations = [], constraints = [], rules = [], scenarios } = owner.type;
    for (const [place, { same_as }] of requirements.entries()) {
      if (same_as === undefined || index.at(same_as)?.path === same_as) continue;
      report(error, ["requirements", place, "same_as"], () => `No requirement is declared as ${quote(same_as)}.`);
    }
    for (const [place, { requirement, to }] of allocations.entries()) {
      checkName(error, requirement, ["allocations", place, "requirement"]);
      const path = joinPaths(owner.path, to);
      if (!partPaths.has(path))
        report(error, ["allocations", place, "to"], () => `There is no part ${quote(path)}.${suggestPart(path)}`);
    }
    for (const [place, { requirement }] of constraints.entries())
      checkName(error, requirement, ["constraints", place, "requirement"]);
    // A model that declares no requirements names those of another tool.
    for (const [key, checks] of index.all.length > 0 ? Object.entries({ rules, scenarios }) : []) {
      for (const [place, { verifies = [] }] of checks.entries())
        for (const name of verifies) checkName(warning, name, [key, place, "verifies"]);
    }
  }
}
