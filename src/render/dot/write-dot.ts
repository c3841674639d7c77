import type { Diagram, DiagramNode } from "../diagram/diagram.ts";
import { FAINT, ITEM_COLOUR } from "../look.ts";
import { DotGraph } from "./dot-graph.ts";
import { type Attributes, caption, DETAIL_SIZE, label, SHAPES, smallLabel } from "./dot-look.ts";

const FAINT_LINE = { color: `"${FAINT}"` };

export function writeDot({ nodes, edges, notes }: Diagram): string {
  const graph = new DotGraph();
  function draw(level: readonly DiagramNode[]): void {
    for (const node of level) {
      const inside = node.children ?? node.ports;
      const details = [...(node.details ?? []), ...oldTexts(node)];
      if (inside)
        graph.box(node, { label: caption(node.name, node.change, details), margin: 14, ...boxLook(node) }, () =>
          draw(inside),
        );
      else graph.node(node, nodeLook(node, label(node.name, node.change, details)));
    }
  }
  draw(nodes);
  for (const edge of edges) {
    const { kind, texts, sourcePort = edge.source, targetPort = edge.target } = edge;
    const look = kind === "item" ? { style: "dashed", color: `"${ITEM_COLOUR}"`, fontcolor: `"${ITEM_COLOUR}"` } : {};
    const old = oldTexts(edge);
    graph.edge(edge, sourcePort, targetPort, old.length > 0 ? [...texts, ...old].join("\n") : texts, look);
  }
  return graph.finish(notes.at(-1) ?? "");
}

function oldTexts({ old = [] }: { old?: string[] }): string[] {
  return old.map((text) => `was: ${text || "nothing"}`);
}

function boxLook({ shape }: DiagramNode): Attributes {
  if (shape === "rounded") return { style: "rounded", labeljust: "c" };
  return { style: shape === "part" ? "solid" : "dashed", labeljust: "l", ...FAINT_LINE };
}

function nodeLook({ shape, name, change }: DiagramNode, text: string): Attributes {
  const small = { label: smallLabel(name, change), fontsize: DETAIL_SIZE };
  switch (shape) {
    case "rounded":
      return { label: text };
    case "final":
      return { label: text, peripheries: 2 };
    case "part":
      return { label: text, style: "filled" };
    case "note":
      return { label: text, shape: "note", style: "filled", fillcolor: "white", ...FAINT_LINE };
    case "port":
      return { ...small, style: "filled", fillcolor: "white", height: 0.2 };
    case "region":
    case "dashed":
    case "outside-part":
      return { label: text, style: '"rounded,dashed,filled"', fillcolor: "white", ...FAINT_LINE };
    case "circle":
      return { shape: "circle", width: 0.34, height: 0.34, fixedsize: "true", fillcolor: "white", label: `"${name}"` };
    case "diamond":
      return { ...SHAPES.diamond, ...(name && small) };
    default:
      return { ...SHAPES[shape], xlabel: name ? small.label : undefined, fontsize: DETAIL_SIZE };
  }
}
