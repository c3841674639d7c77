/** An SVG from the service, ready to be shown. */
export interface Picture {
  svg: SVGSVGElement;
  /** The shapes that stand for each record, in the order in which they are drawn. */
  drawn: Map<string, SVGGElement[]>;
  /** By the id of what is folded away, that of its fold. The fold is its shape. */
  hidden: Map<string, string>;
}

export function readPicture(text: string): Picture {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg");
  if (!svg) throw new Error("The service's answer is no picture.");
  const drawn: Picture["drawn"] = new Map();
  const hidden: Picture["hidden"] = new Map();
  for (const shape of svg.querySelectorAll<SVGGElement>("g[id], g[data-ids]")) {
    const ids = [shape.id, ...(shape.dataset.ids?.split(" ") ?? [])].filter(Boolean);
    // Ids come from users' models, and must not be taken for the page's own.
    shape.removeAttribute("id");
    if (!shape.matches(".node, .edge")) continue;
    shape.dataset.id = ids[0];
    const inside = shape.dataset.hides?.split(" ") ?? [];
    for (const id of inside) hidden.set(id, ids[0] ?? "");
    if (shape.matches(".frame, [data-hides]")) addFoldHandle(shape);
    for (const id of new Set([...ids, ...inside])) drawn.set(id, [...(drawn.get(id) ?? []), shape]);
    for (const line of shape.querySelectorAll(".line")) line.before(widened(line));
  }
  return { svg, drawn, hidden };
}

/** A plus or a minus on the top right corner of a box. */
function addFoldHandle(shape: SVGGElement): void {
  const box = shape.querySelector<SVGRectElement>("rect.shape");
  if (!box) return;
  const add = (parent: Element, name: string, attributes: Record<string, string>): Element => {
    const child = parent.appendChild(document.createElementNS(shape.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
    return child;
  };
  const isFolded = shape.matches("[data-hides]");
  const transform = `translate(${box.x.baseVal.value + box.width.baseVal.value - 3} ${box.y.baseVal.value + 1})`;
  const handle = add(shape, "g", { class: "fold-handle", transform });
  add(handle, "title", {}).textContent = isFolded ? "Unfold (f)" : "Fold (f)";
  add(handle, "circle", { class: "grip", r: "16" });
  add(handle, "circle", { r: "8" });
  add(handle, "path", { d: isFolded ? "M-4 0h8M0 -4v8" : "M-4 0h8" });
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
