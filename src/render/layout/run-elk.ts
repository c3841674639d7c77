import type { ElkExtendedEdge, ElkNode, LayoutOptions } from "elkjs";
import ELK from "elkjs/lib/elk.bundled.js";
import { required } from "../../model/collections.ts";
import type { Direction, Figure } from "./figures.ts";
import type { Box, Point, Size } from "./geometry.ts";

/** A node around others, with edges across its border. */
export interface Frame {
  padding: { top: number; left: number; bottom: number; right: number };
  children: GraphNode[];
}

export type GraphNode = { id: string } & (Omit<Figure, "place"> | Frame | { isJunction: true });

/** A junction is a point. The edges that meet at it name one of its two sides. */
export function sideOf(junction: string, side: "in" | "out"): string {
  return `${junction} ${side}`;
}

export interface GraphEdge {
  /** Nodes, or their pins. */
  from: string;
  to: string;
  label: Size;
  /** Many share it, and each of its bends is one in all their routes. */
  isShared?: boolean;
}

export interface ElkSettings {
  direction: Direction;
  /** The answers so far. The parts of one type give the same graph, so it is laid out once. */
  known: Map<string, ElkNode>;
}

export interface Graph extends ElkSettings {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface Route {
  points: Point[];
  label: Point;
}

export interface Placement extends Size {
  boxes: Map<string, Box & { aside?: Point }>;
  /** In the order of the graph's edges. */
  routes: Route[];
}

/** ELK reads these anew for each node that holds others. A label is much nearer its own edge than anything else. */
const SPACING: LayoutOptions = {
  "elk.spacing.nodeNode": "24",
  "elk.spacing.edgeNode": "20",
  "elk.spacing.edgeEdge": "20",
  "elk.spacing.edgeLabel": "4",
  "elk.spacing.labelNode": "6",
  "elk.spacing.nodeSelfLoop": "16",
  "elk.spacing.portPort": "14",
  "elk.layered.spacing.nodeNodeBetweenLayers": "20",
  "elk.layered.spacing.edgeNodeBetweenLayers": "14",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "10",
  "elk.layered.edgeLabels.sideSelection": "SMART_DOWN",
};

/** The careful placement gives straighter edges. On 1,000 states it takes more than ten times as long. */
const MOST_EDGES_WITH_CARE = 60;
const CAREFUL: LayoutOptions = { "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX" };
const QUICK: LayoutOptions = { "elk.layered.thoroughness": "3" };
const STRAIGHT: LayoutOptions = { "elk.layered.priority.straightness": "10" };

const ROOT: LayoutOptions = {
  "elk.algorithm": "layered",
  "elk.direction": "RIGHT",
  "elk.hierarchyHandling": "INCLUDE_CHILDREN",
  "elk.json.shapeCoords": "ROOT",
  "elk.json.edgeCoords": "ROOT",
  "elk.padding": "[top=0,left=0,bottom=0,right=0]",
};

const elk = new (ELK as unknown as typeof ELK.default)();

export async function runElk(graph: Graph): Promise<Placement> {
  const { known } = graph;
  const names = new Map<string, string>();
  const input = toElk(graph, (id) => names.get(id) ?? required(names.set(id, `n${names.size}`), id));
  const key = JSON.stringify(input);
  const output = known.get(key) ?? (await elk.layout(input));
  known.set(key, output);
  return fromElk(graph, output);
}

// ELK always lays out to the right here. For a picture that reads down, x and y are swapped on the way in and out.

function turnSize({ direction }: Graph, { width = 0, height = 0 }: Partial<Size>): Size {
  return direction === "down" ? { width: height, height: width } : { width, height };
}

function turnPoint({ direction }: Graph, { x = 0, y = 0 }: Partial<Point>): Point {
  return direction === "down" ? { x: y, y: x } : { x, y };
}

function toElk(graph: Graph, nameOf: (id: string) => string): ElkNode {
  const options = { ...SPACING, ...(graph.edges.length <= MOST_EDGES_WITH_CARE ? CAREFUL : QUICK) };
  const labels = (size?: Size): ElkNode["labels"] => (size?.height ? [{ text: " .", ...turnSize(graph, size) }] : []);

  function toNode(node: GraphNode): ElkNode {
    const id = nameOf(node.id);
    if ("children" in node) {
      const before = turnPoint(graph, { x: node.padding.left, y: node.padding.top });
      const after = turnPoint(graph, { x: node.padding.right, y: node.padding.bottom });
      const padding = `[top=${before.y},left=${before.x},bottom=${after.y},right=${after.x}]`;
      return { id, children: node.children.map(toNode), layoutOptions: { ...options, "elk.padding": padding } };
    }
    if ("isJunction" in node) {
      const ports = (["in", "out"] as const).map((side) => ({
        id: nameOf(sideOf(node.id, side)),
        layoutOptions: { "elk.port.side": side === "in" ? "WEST" : "EAST" },
      }));
      return { id, ports, layoutOptions: { "elk.portConstraints": "FIXED_POS" } };
    }
    const size = turnSize(graph, node);
    if (node.pins) {
      const ports = Array.from(node.pins, ([pin, point]) => ({
        id: nameOf(pin),
        ...point,
        layoutOptions: { "elk.port.side": point.x < size.width / 2 ? "WEST" : "EAST" },
      }));
      return { id, ...size, ports, layoutOptions: { "elk.portConstraints": "FIXED_POS" } };
    }
    const layoutOptions = {
      "elk.nodeSize.constraints": "PORTS MINIMUM_SIZE",
      "elk.nodeSize.minimum": `(${size.width},${size.height})`,
      "elk.nodeLabels.placement": "OUTSIDE V_BOTTOM H_CENTER",
    };
    return { id, ...size, labels: labels(node.aside), layoutOptions };
  }

  const children = graph.nodes.map(toNode);
  const edges = graph.edges.map(({ from, to, label, isShared }, index) => ({
    id: `e${index}`,
    sources: [nameOf(from)],
    targets: [nameOf(to)],
    labels: labels(label),
    layoutOptions: isShared ? STRAIGHT : undefined,
  }));
  return { id: "root", children, edges, layoutOptions: { ...ROOT, ...options } };
}

function fromElk(graph: Graph, output: ElkNode): Placement {
  const boxes: Placement["boxes"] = new Map();
  function read(nodes: readonly GraphNode[], { children = [] }: ElkNode): void {
    for (const [index, node] of nodes.entries()) {
      const own = children[index] as ElkNode;
      const aside = own.labels?.[0] && turnPoint(graph, own.labels[0]);
      boxes.set(node.id, { ...turnPoint(graph, own), ...turnSize(graph, own), aside });
      if ("children" in node) read(node.children, own);
    }
  }
  read(graph.nodes, output);

  const toRoute = ({ sections = [], labels }: ElkExtendedEdge): Route => ({
    points: sections
      .flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint])
      .map((point) => turnPoint(graph, point)),
    label: turnPoint(graph, labels?.[0] ?? {}),
  });
  return { ...turnSize(graph, output), boxes, routes: output.edges?.map(toRoute) ?? [] };
}
