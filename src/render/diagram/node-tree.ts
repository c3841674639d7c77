import { quote } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import { RequestError } from "../../model/request-error.ts";
import type { Diagram, DiagramEdge, DiagramNode } from "./diagram.ts";

const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** A node's name without the word that a part's box puts before it. */
export function plainName({ name, shape }: DiagramNode): string {
  return shape === "part" ? name.replace(/^part /, "") : name.replace(/^«effect»\n/, "");
}

/** Whether it is a state, an action or a part, and no mere piece of notation. */
export function isCounted({ shape }: DiagramNode): boolean {
  return shape !== "dot" && shape !== "note" && shape !== "dashed" && shape !== "port";
}

/** How a diagram's nodes nest, and what a user's words name in it. */
export class NodeTree {
  /** Parents first. */
  readonly nodes: DiagramNode[] = [];
  /** By a node's id, the nodes from the outermost down to it. */
  readonly #lines = new Map<string, DiagramNode[]>();
  /** By the id of anything that is drawn or stood for, the nodes that must be in sight for it to be. */
  readonly #places = new Map<string, string[]>();

  constructor({ nodes, edges }: Pick<Diagram, "nodes" | "edges">) {
    this.#index(nodes, []);
    for (const edge of edges) for (const id of edge.ids ?? [edge.id]) this.#places.set(id, endsOf(edge));
  }

  #index(level: readonly DiagramNode[], around: readonly DiagramNode[]): void {
    for (const node of level) {
      const line = [...around, node];
      this.nodes.push(node);
      this.#lines.set(node.id, line);
      for (const id of [node.id, ...(node.ids ?? [])]) this.#places.set(id, [node.id]);
      this.#index(node.children ?? node.ports ?? [], line);
    }
  }

  lineTo(id: string): DiagramNode[] {
    return this.#lines.get(id) ?? [];
  }

  /**
   * The nodes with that id, or that name, or whose dotted path ends so. An edge's id gives its ends. An id that the
   * diagram lacks gives none, so that an address outlasts a new revision.
   */
  named(text: string): DiagramNode[] {
    const places = this.#places.get(text);
    if (places || ID.test(text)) return places?.flatMap((id) => this.lineTo(id).at(-1) ?? []) ?? [];
    const found = this.nodes.filter((node) => `.${this.pathOf(node)}`.endsWith(`.${text}`));
    if (found.length > 0) return found;
    const hint = suggestFrom(() => this.nodes.map(plainName))(text);
    throw new RequestError("not-found", `The picture has no ${quote(text)}.${hint}`, { element: text });
  }

  pathOf({ id }: DiagramNode): string {
    return this.lineTo(id).map(plainName).join(".");
  }
}

export function endsOf({ source, target }: DiagramEdge): string[] {
  return [source, target];
}
