/** An SVG from the service, ready to be shown. */
export interface Picture {
  svg: SVGSVGElement;
  /** The shapes that stand for each record, in the order in which they are drawn. */
  drawn: Map<string, SVGGElement[]>;
}

export function readPicture(text: string): Picture {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg");
  if (!svg) throw new Error("The service's answer is no picture.");
  const drawn: Picture["drawn"] = new Map();
  for (const shape of svg.querySelectorAll<SVGGElement>("g[id], g[data-ids]")) {
    const ids = [shape.id, ...(shape.dataset.ids?.split(" ") ?? [])].filter(Boolean);
    // Ids come from users' models, and must not be taken for the page's own.
    shape.removeAttribute("id");
    if (!shape.matches(".node, .edge")) continue;
    shape.dataset.id = ids[0];
    for (const id of new Set(ids)) drawn.set(id, [...(drawn.get(id) ?? []), shape]);
    for (const line of shape.querySelectorAll(".line")) line.before(widened(line));
  }
  return { svg, drawn };
}

/** An unseen copy of a line, wide enough for a finger to hit. */
function widened(line: Element): Element {
  const copy = line.cloneNode() as Element;
  copy.setAttribute("class", "reach");
  return copy;
}

/** The other records for which a record's shape stands, as an arrow from any state does. */
export function sharersOf({ drawn }: Picture, id: string): string[] {
  return (drawn.get(id)?.[0]?.dataset.ids?.split(" ") ?? []).filter((other) => other !== id);
}

export function shapesOf({ drawn }: Picture, ids: readonly string[]): SVGGElement[] {
  return ids.flatMap((id) => drawn.get(id) ?? []);
}
