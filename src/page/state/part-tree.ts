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
