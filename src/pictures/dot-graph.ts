import type { ChangeType } from "../records/change.ts";
import { escapeDot, roomFor, wrap } from "./dot-text.ts";
import { CHANGE_MARKS, shortNames, signed } from "./notation.ts";

export interface Drawn {
  id: string;
  change?: ChangeType;
}

/** Values are DOT as it stands. Users' text gets there only through `label`. */
type Attributes = Record<string, string | number | undefined>;

export const INK = "#24292f";
export const FAINT = "#6e7781";
const [NAME_SIZE, DETAIL_SIZE] = [13, 11];

export const SHAPES = {
  dot: {
    shape: "circle",
    width: 0.18,
    height: 0.18,
    fixedsize: "true",
    style: "filled",
    fillcolor: `"${INK}"`,
    label: '""',
  },
  target: {
    shape: "doublecircle",
    width: 0.14,
    height: 0.14,
    fixedsize: "true",
    style: "filled",
    fillcolor: `"${INK}"`,
    label: '""',
  },
  bar: {
    shape: "box",
    width: 1.1,
    height: 0.07,
    fixedsize: "true",
    style: "filled",
    fillcolor: `"${INK}"`,
    label: '""',
  },
  diamond: {
    shape: "diamond",
    width: 0.34,
    height: 0.34,
    style: "filled",
    fillcolor: "white",
    label: '""',
    margin: 0.02,
  },
} satisfies Record<string, Attributes>;

/** A name, and below a rule any details. */
export function label(
  name: string | readonly string[],
  change?: ChangeType,
  details: readonly string[] = [],
  size = NAME_SIZE,
): string {
  const lines = [name]
    .flat()
    .flatMap((text) => wrap(signed(text, change)))
    .filter((line) => line.trim() !== "");
  if (lines.length === 0) return '""';
  const text = lines.map(escapeDot).join("<br/>");
  const rows = [`<tr><td width="${roomFor(lines, size)}">${change === "deleted" ? `<s>${text}</s>` : text}</td></tr>`];
  const more = details.flatMap(wrap).filter((line) => line.trim() !== "");
  if (more.length > 0) {
    const body = more.map((line) => `${escapeDot(line)}<br align="left"/>`).join("");
    rows.push(
      "<hr/>",
      `<tr><td align="left" width="${roomFor(more, DETAIL_SIZE)}"><font point-size="${DETAIL_SIZE}">${body}</font></td></tr>`,
    );
  }
  return `<<table border="0" cellspacing="0" cellpadding="4">${rows.join("")}</table>>`;
}

export function smallLabel(text: string | readonly string[], change?: ChangeType): string {
  return label(text, change, [], DETAIL_SIZE);
}

/** Writes a DOT graph in which a box can hold other nodes and still be the end of an edge. */
export class DotGraph {
  readonly #lines: string[] = [];
  readonly #edges: string[] = [];
  readonly #nameOf = shortNames("n");
  /** The boxes that are open now, and those around each node and box. */
  readonly #open: string[] = [];
  readonly #around = new Map<string, string[]>();
  /** Graphviz joins only nodes, so an edge at a box goes to a node in it and is cut off at the border. */
  readonly #inside = new Map<string, { first: string; last: string }>();
  #hasChanges = false;

  node(element: Drawn, attributes: Attributes): void {
    this.#around.set(element.id, [...this.#open]);
    for (const [depth, box] of this.#open.entries()) {
      const known = this.#inside.get(box);
      // With its two ends in different inner boxes, a loop through the outer one would stack those that should stand side by side.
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
    const holds = (box: string, other: string): boolean =>
      this.#inside.has(box) && (box === other || Boolean(this.#around.get(other)?.includes(box)));
    const caption = [text].flat().some(Boolean) || element.change ? smallLabel(text, element.change) : undefined;
    const staysInside = holds(source, target) || holds(target, source);
    if (!staysInside && !(caption && (this.#inside.has(source) || this.#inside.has(target)))) {
      this.#link(element, source, target, { ...attributes, label: caption });
      return;
    }
    // Graphviz cannot cut off an edge that never leaves the box, and may put a label on the piece that it cuts off.
    // So such an edge goes by way of its label, which stands outside.
    const waypoint = `${element.id} waypoint`;
    const look = caption
      ? { shape: "plain", label: caption, fontsize: DETAIL_SIZE, style: '""' }
      : { shape: "point", width: 0.01 };
    const fontcolor = element.change && `"${CHANGE_MARKS[element.change].colour}"`;
    const shared = (this.#around.get(source) ?? []).filter((box) => this.#around.get(target)?.includes(box));
    const opening = shared.map((box) => `subgraph cluster_${this.#nameOf(box)} { `).join("");
    this.#edges.push(
      `${opening}${this.#nameOf(waypoint)} [${this.#list({ id: waypoint }, { ...look, fontcolor }, "")}];${" }".repeat(shared.length)}`,
    );
    this.#link({ ...element, id: waypoint }, source, waypoint, { ...attributes, arrowhead: "none" });
    this.#link(element, waypoint, target, { ...attributes, constraint: String(!staysInside) });
  }

  /** `hint` is shown where there is nothing else. */
  finish(hint: string): string {
    if (this.#lines.length === 0)
      this.node({ id: " hint" }, { shape: "plain", style: '""', fontcolor: `"${FAINT}"`, label: label(hint) });
    const legend = Object.entries(CHANGE_MARKS).map(
      ([change, { sign, colour }]) => `<td><font color="${colour}">${sign} ${change}</font></td>`,
    );
    return [
      "digraph diagram {",
      `graph [compound=true, fontname=Helvetica, fontsize=${NAME_SIZE}, nodesep=0.45, ranksep=0.4, pad=0.2, bgcolor=white];`,
      `node [fontname=Helvetica, fontsize=${NAME_SIZE}, shape=box, style="rounded,filled", fillcolor="#f0f5fc", color="${INK}", fontcolor="${INK}", margin="0.12,0.04", height=0.4];`,
      `edge [fontname=Helvetica, fontsize=${DETAIL_SIZE}, color="${INK}", fontcolor="${INK}", arrowhead=vee, arrowsize=0.8];`,
      ...this.#lines,
      ...this.#edges,
      // Set last, so that no box inherits it.
      ...(this.#hasChanges ? [`label=<<table border="0" cellpadding="8"><tr>${legend.join("")}</tr></table>>;`] : []),
      "}\n",
    ].join("\n");
  }

  #link(element: Drawn, source: string, target: string, attributes: Attributes): void {
    const [from, to] = [this.#inside.get(source), this.#inside.get(target)];
    const ltail = from && `cluster_${this.#nameOf(source)}`;
    const lhead = to && `cluster_${this.#nameOf(target)}`;
    const minlen = from || to ? 2 : undefined;
    const ends = `${this.#nameOf(from?.last ?? source)} -> ${this.#nameOf(to?.first ?? target)}`;
    this.#edges.push(`${ends} [${this.#list(element, { ...attributes, ltail, lhead, minlen }, "")}];`);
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

/** Draws each part's elements, in a box of its own unless they all belong to the view's one part. */
export function drawByPart<T extends { parent_part: string; parent_part_id: string }>(
  graph: DotGraph,
  parts: ReadonlyMap<string, T[]>,
  ownId: string | undefined,
  draw: (elements: T[]) => void,
): void {
  for (const [id, elements] of parts) {
    if (parts.size === 1 && id === ownId) draw(elements);
    else {
      const look = {
        label: label(`part ${elements[0]?.parent_part}`),
        labeljust: "l",
        style: "solid",
        color: `"${FAINT}"`,
        margin: 14,
      };
      graph.box({ id }, look, () => draw(elements));
    }
  }
}
