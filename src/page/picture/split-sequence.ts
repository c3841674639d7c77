const GAP = 4;

/**
 * Cuts a sequence diagram in two, so that the parts' names can stay in sight while the steps are scrolled. The names
 * are its top row of boxes. The title above them is left out, since the page says the same.
 */
export function splitSequence(svg: SVGSVGElement): { names: SVGSVGElement; steps: SVGSVGElement } {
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
  return { names: cropped(names, top - 3 * GAP, cut), steps: cropped(svg, cut, svg.height.baseVal.value) };
}

function cropped(svg: SVGSVGElement, top: number, bottom: number): SVGSVGElement {
  svg.setAttribute("viewBox", `0 ${top} ${svg.width.baseVal.value} ${bottom - top}`);
  svg.setAttribute("height", String(bottom - top));
  return svg;
}
