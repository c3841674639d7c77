const GAP = 4;

export interface Halves {
  names: SVGSVGElement;
  steps: SVGSVGElement;
}

/**
 * Cuts a sequence diagram in two, so that the parts' names can stay in sight while the steps are scrolled. The names
 * are its top row of boxes. The title above them is left out, since the page says the same.
 */
export function splitSequence(svg: SVGSVGElement): Halves {
  const yOf = (element: Element): number => Number(element.getAttribute("y"));
  const boxes = [...svg.querySelectorAll<SVGRectElement>("rect.shape")];
  const top = boxes[0] ? yOf(boxes[0]) : 0;
  const heights = boxes.filter((box) => yOf(box) === top).map((box) => box.height.baseVal.value);
  const cut = top + Math.max(0, ...heights) + GAP;

  const names = svg.cloneNode() as SVGSVGElement;
  for (const element of svg.querySelectorAll("rect.shape, text")) {
    if (yOf(element) < top) element.remove();
    else if (yOf(element) < cut) names.append(element);
  }
  const width = svg.width.baseVal.value;
  return {
    names: cropped(names, 0, top - 3 * GAP, width, cut),
    steps: cropped(svg, 0, cut, width, svg.height.baseVal.value),
  };
}

/** The same for a timeline, whose names are a column at its left. */
export function splitTimeline(svg: SVGSVGElement): Halves {
  const names = svg.cloneNode() as SVGSVGElement;
  svg.querySelector(".heading")?.remove();
  names.append(...svg.querySelectorAll(".names"));
  const column = names.querySelector("rect");
  const top = column?.y.baseVal.value ?? 0;
  const cut = column?.width.baseVal.value ?? 0;
  const bottom = svg.height.baseVal.value;
  return {
    names: cropped(names, 0, top, cut, bottom),
    steps: cropped(svg, cut, top, svg.width.baseVal.value, bottom),
  };
}

function cropped(svg: SVGSVGElement, left: number, top: number, right: number, bottom: number): SVGSVGElement {
  svg.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
  svg.setAttribute("width", String(right - left));
  svg.setAttribute("height", String(bottom - top));
  return svg;
}
