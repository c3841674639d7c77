import type { ChangeType } from "../../records/change.ts";
import type { Shape } from "../../records/layout.ts";

// What a picture shows, before anything has a size or a place. The layout and the DOT are both made from it.

export interface Drawn {
  id: string;
  /** The view's elements that it stands for, where there are several. */
  ids?: string[];
  change?: ChangeType;
}

export interface DiagramNode extends Drawn {
  shape: Shape;
  name: string;
  details?: string[];
  /** The texts that a change has replaced. */
  old?: string[];
  children?: DiagramNode[];
  /** It is folded, and these elements lie inside it. */
  hides?: string[];
  /** The states from which the arrows of an "any state" box leave. */
  standsFor?: string[];
  /** They sit on the border. A node has these or children, not both. */
  ports?: DiagramNode[];
}

export interface Link {
  source: string;
  target: string;
}

export interface DiagramEdge extends Drawn, Link {
  kind: "step" | "item";
  sourcePort?: string;
  targetPort?: string;
  /** One text for each of the transitions that share the arrow. */
  texts: string[];
  old?: string[];
}

export interface Diagram {
  title: string;
  /** The model and revision, and what is to be said where there is nothing to draw. */
  notes: string[];
  /** The first of each level is where its reading starts. */
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

/** The texts that an updated element had, and has no more. */
export function replacedTexts<E extends { before?: object }>(element: E, textsOf: (element: E) => string[]): string[] {
  if (!element.before) return [];
  const present = new Set(textsOf(element));
  return textsOf(element.before as E).filter((text) => !present.has(text));
}

/** These nodes and all that they hold, parents first. */
export function allNodes(nodes: readonly DiagramNode[]): DiagramNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(node.children ?? node.ports ?? [])]);
}
