import type { Requirement, TypeDefinition } from "./bundle.ts";
import { groupBy } from "./collections.ts";

/** A requirement of one part. */
export interface PlacedRequirement<Part> {
  /** Dotted, from below the root. */
  path: string;
  owner: Part;
  definition: Requirement;
}

/** Joins dotted paths, any of which may be empty. */
export function joinPaths(...paths: (string | undefined)[]): string {
  return paths.filter(Boolean).join(".");
}

/** The path and those above it, from the inside out. The last is empty. */
function upFrom(path: string): string[] {
  const names = path === "" ? [] : path.split(".");
  return [...names.map((_, cut) => names.slice(0, names.length - cut).join(".")), ""];
}

/** A model's requirements, and the names by which its allocations, rules and scenarios mean them. */
export class RequirementIndex<Part extends { path: string; type: Pick<TypeDefinition, "requirements"> }> {
  /** In the order of the parts. Those that are only another name for one are left out. */
  readonly all: PlacedRequirement<Part>[];
  readonly #byPath: Map<string, PlacedRequirement<Part>>;
  readonly #byLastName: Map<string, PlacedRequirement<Part>[]>;

  constructor(parts: readonly Part[]) {
    const placed = parts.flatMap((owner) =>
      (owner.type.requirements ?? []).map((definition) => ({
        path: joinPaths(owner.path, definition.name),
        owner,
        definition,
      })),
    );
    this.#byPath = new Map(placed.map((each) => [each.path, each]));
    this.all = placed.filter((each) => this.#original(each) === each);
    this.#byLastName = groupBy(placed, ({ path }) => path.slice(path.lastIndexOf(".") + 1));
  }

  at(path: string): PlacedRequirement<Part> | undefined {
    const found = this.#byPath.get(path);
    return found && this.#original(found);
  }

  /** What a name means in a part: a path from there or from a part above, or else each requirement of that name. */
  named(part: Part, name: string): PlacedRequirement<Part>[] {
    for (const above of upFrom(part.path)) {
      const found = this.at(joinPaths(above, name));
      if (found) return [found];
    }
    return [...new Set(this.#byLastName.get(name)?.map((each) => this.#original(each)))];
  }

  /** Each requirement that stands directly inside another, with that other. */
  nestings(): [outer: PlacedRequirement<Part>, inner: PlacedRequirement<Part>][] {
    return [...this.#byPath.values()].flatMap((inner) => {
      const outer = this.at(upFrom(inner.path)[1] ?? "");
      return outer ? [[outer, this.#original(inner)]] : [];
    });
  }

  #original(requirement: PlacedRequirement<Part>): PlacedRequirement<Part> {
    const other = this.#byPath.get(requirement.definition.same_as ?? "");
    return other && other.definition.same_as === undefined ? other : requirement;
  }
}
