import type { Part } from "../api/shapes.ts";

/** Answers questions about a list of parts. */
export class PartTree {
  readonly parts: readonly Part[];
  readonly #byId: Map<string, Part>;
  readonly #children: Map<string | null, Part[]>;

  constructor(parts: readonly Part[]) {
    this.#byId = new Map(parts.map((part) => [part.id, part]));
    this.parts = [...this.#byId.values()];
    this.#children = Map.groupBy(this.parts, (part) => part.parent_id);
  }

  get(id: string | null | undefined): Part | undefined {
    return this.#byId.get(id ?? "");
  }

  /** Links name a part by its id, and people may write its path. */
  find(idOrPath: string): Part | undefined {
    return this.get(idOrPath) ?? this.parts.find(({ path }) => path === idOrPath);
  }

  /**
   * The part of another revision as this one has it. tg-model's ids change with the name of the model's file, so one
   * whose id is gone is the one that has its path. `diff` matches parts by the same rule.
   */
  counterpart(part: Part, its: PartTree): Part | undefined {
    const same = this.get(part.id);
    if (same) return same;
    const parent = its.get(part.parent_id);
    const above = parent && this.counterpart(parent, its);
    if (parent && !above) return undefined;
    const found = this.childrenOf(above).find(
      ({ model, name }) => model === part.model && (!above || name === part.name),
    );
    return found && !its.get(found.id) ? found : undefined;
  }

  /** Without a part, the roots. */
  childrenOf(part?: Part): Part[] {
    return this.#children.get(part?.id ?? null) ?? [];
  }

  /** The part and those above it, from the inside out. */
  upFrom(part: Part): Part[] {
    const parent = this.get(part.parent_id);
    return parent ? [part, ...this.upFrom(parent)] : [part];
  }

  below(part: Part): Part[] {
    return this.childrenOf(part).flatMap((child) => [child, ...this.below(child)]);
  }
}
