import type { Drawn, Link } from "../diagram/diagram.ts";
import { FAINT, INK } from "../look.ts";
import { CHANGE_MARKS, shortNames } from "../notation.ts";
import { backEdges } from "./back-edges.ts";
import { type Attributes, DETAIL_SIZE, edgeLabel, label, NAME_SIZE, SHAPES, smallLabel } from "./dot-look.ts";

interface Edge extends Link {
  element: Drawn;
  caption?: string;
  attributes: Attributes;
}

const MOST_EDGES_BESIDE_A_LOOP = 3;

/** Writes a DOT graph in which a box can hold other nodes and still be the end of an edge. */
export class DotGraph {
  readonly #lines: string[] = [];
  readonly #edges: Edge[] = [];
  readonly #nameOf = shortNames("n");
  /** The boxes that are open now, and those around each node and box. */
  readonly #open: string[] = [];
  readonly #around = new Map<string, string[]>();
  /** Graphviz joins only nodes, so an edge at a box goes to a node in it and is cut off at the border. */
  readonly #inside = new Map<string, { first: string; last: string }>();
  readonly #degrees = new Map<string, number>();
  #hasChanges = false;

  node(element: Drawn, attributes: Attributes): void {
    this.#around.set(element.id, [...this.#open]);
    for (const [depth, box] of this.#open.entries()) {
      const known = this.#inside.get(box);
      // Both ends stay in one inner box. Otherwise a loop on the outer box would put its inner ones above each other.
      const inner = this.#open[depth + 1];
      if (known && inner !== undefined && this.#around.get(known.first)?.[depth + 1] !== inner) continue;
      this.#inside.set(box, { first: known?.first ?? element.id, last: element.id });
    }
    const isSolid = attributes.fillcolor === SHAPES.dot.fillcolor;
    const fillcolor = element.change
      ? `"${CHANGE_MARKS[element.change][isSolid ? "colour" : "fill"]}"`
      : attributes.fillcolor;
    // A node without text has its sign beside it.
    const xlabel =
      attributes.xlabel ?? (element.change && attributes.label === '""' ? smallLabel("", element.change) : undefined);
    this.#lines.push(
      `${this.#nameOf(element.id)} [${this.#list(element, { ...attributes, fillcolor, xlabel }, "rounded,filled")}];`,
    );
  }

  box(element: Drawn, attributes: Attributes, drawContents: () => void): void {
    this.#around.set(element.id, [...this.#open]);
    this.#lines.push(
      `subgraph cluster_${this.#nameOf(element.id)} {`,
      `graph [${this.#list(element, { color: `"${INK}"`, fontcolor: `"${INK}"`, penwidth: 1, ...attributes }, "rounded")}];`,
    );
    this.#open.push(element.id);
    drawContents();
    this.#open.pop();
    this.#lines.push("}");
  }

  edge(
    element: Drawn,
    source: string,
    target: string,
    text: string | readonly string[],
    attributes: Attributes = {},
  ): void {
    const caption =
      [text].flat().some(Boolean) || element.change ? edgeLabel([text].flat(), element.change) : undefined;
    this.#edges.push({ element, source, target, caption, attributes });
    for (const end of source === target ? [] : [source, target])
      this.#degrees.set(end, (this.#degrees.get(end) ?? 0) + 1);
  }

  /** `hint` is shown where there is nothing else. */
  finish(hint: string): string {
    if (this.#lines.length === 0)
      this.node({ id: " hint" }, { shape: "plain", style: '""', fontcolor: `"${FAINT}"`, label: label(hint) });
    const back = backEdges(this.#around, this.#edges);
    const edges = this.#edges.flatMap((edge) => this.#route(edge, back.has(edge)));
    const legend = Object.entries(CHANGE_MARKS).map(
      ([change, { sign, colour }]) => `<td><font color="${colour}">${sign} ${change}</font></td>`,
    );
    return [
      "digraph diagram {",
      `graph [compound=true, fontname=Helvetica, fontsize=${NAME_SIZE}, nodesep=0.45, ranksep=0.4, pad=0.2, bgcolor=white];`,
      `node [fontname=Helvetica, fontsize=${NAME_SIZE}, shape=box, style="rounded,filled", fillcolor="#f0f5fc", color="${INK}", fontcolor="${INK}", margin="0.12,0.04", height=0.4];`,
      `edge [fontname=Helvetica, fontsize=${DETAIL_SIZE}, color="${INK}", fontcolor="${INK}", arrowhead=vee, arrowtail=vee, arrowsize=0.8];`,
      ...this.#lines,
      ...edges,
      // Set last, so that no box inherits it.
      ...(this.#hasChanges ? [`label=<<table border="0" cellpadding="8"><tr>${legend.join("")}</tr></table>>;`] : []),
      "}\n",
    ].join("\n");
  }

  /** An edge that leads back is written from its target, which is the upper end, with the arrow at its tail. */
  #route({ element, source, target, caption, attributes }: Edge, leadsBack: boolean): string[] {
    const holds = (box: string, other: string): boolean =>
      this.#inside.has(box) && (box === other || Boolean(this.#around.get(other)?.includes(box)));
    const staysInside = holds(source, target) || holds(target, source);
    const isBack = leadsBack && !staysInside && source !== target;
    const [upper, lower] = isBack ? [target, source] : [source, target];
    const isAtBox = this.#inside.has(source) || this.#inside.has(target);
    const isCrowdedLoop = source === target && (this.#degrees.get(source) ?? 0) > MOST_EDGES_BESIDE_A_LOOP;
    if (!staysInside && !(caption && (isAtBox || isCrowdedLoop))) {
      return [this.#link(element, upper, lower, { ...attributes, label: caption, dir: isBack ? "back" : undefined })];
    }

    // Graphviz cannot cut off an edge that never leaves the box, may put a label on the piece that it cuts off, and
    // leads other edges across a loop's label. So such an edge goes by way of its label, which is a node.
    const waypoint = { ...element, id: `${element.id} waypoint` };
    const look = caption
      ? { shape: "plain", label: caption, fontsize: DETAIL_SIZE, style: '""' }
      : { shape: "point", width: 0.01 };
    const fontcolor = element.change && `"${CHANGE_MARKS[element.change].colour}"`;
    const shared = (this.#around.get(source) ?? []).filter((box) => this.#around.get(target)?.includes(box));
    const opening = shared.map((box) => `subgraph cluster_${this.#nameOf(box)} { `).join("");
    const plain = { ...attributes, dir: "none" };
    const arrow = { ...attributes, dir: "back" };
    return [
      `${opening}${this.#nameOf(waypoint.id)} [${this.#list({ id: waypoint.id }, { ...look, fontcolor }, "")}];${" }".repeat(shared.length)}`,
      isBack ? this.#link(waypoint, waypoint.id, source, plain) : this.#link(waypoint, source, waypoint.id, plain),
      leadsBack || staysInside
        ? this.#link(element, target, waypoint.id, arrow)
        : this.#link(element, waypoint.id, target, attributes),
    ];
  }

  #link(element: Drawn, upper: string, lower: string, attributes: Attributes): string {
    const from = this.#inside.get(upper);
    const to = this.#inside.get(lower);
    const ltail = from && `cluster_${this.#nameOf(upper)}`;
    const lhead = to && `cluster_${this.#nameOf(lower)}`;
    const minlen = from || to ? 2 : undefined;
    const ends = `${this.#nameOf(from?.last ?? upper)} -> ${this.#nameOf(to?.first ?? lower)}`;
    return `${ends} [${this.#list(element, { ...attributes, ltail, lhead, minlen }, "")}];`;
  }

  /** The attributes, with the element's id for a page to find it by, and the marks of its change. */
  #list({ id, change }: Drawn, attributes: Attributes, usualStyle: string): string {
    const all: Attributes = { id: /^[\w-]+$/.test(id) ? `"${id}"` : undefined, ...attributes };
    if (change) {
      this.#hasChanges = true;
      const colour = `"${CHANGE_MARKS[change].colour}"`;
      Object.assign(all, { class: change, color: colour, fontcolor: colour, penwidth: 2 });
      const style = String(attributes.style ?? usualStyle).replaceAll('"', "");
      if (change === "deleted") all.style = `"${[style, "dotted"].filter(Boolean).join(",")}"`;
    }
    return Object.entries(all)
      .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`))
      .join(", ");
  }
}
