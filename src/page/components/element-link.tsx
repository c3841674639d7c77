import type { ComponentChildren } from "preact";
import { view as shownView } from "../state/diagram.ts";
import { placeOfPart, placeWith } from "../state/links.ts";
import { panel } from "../state/panel.ts";
import { picture } from "../state/picture.ts";
import { place } from "../state/place.ts";
import { Link } from "./link.tsx";

interface ElementLinkProps {
  part: string;
  view: string;
  /** The element's id, or the part's for something that has no shape. */
  focus: string;
  /** `kind:name`. It tells apart the entries of one element, and names what has no shape. */
  about: string;
  children: ComponentChildren;
}

/** An entry of a list, which leads to an element and selects it. The list stays open. */
export function ElementLink({ part, view, focus, about, children }: ElementLinkProps) {
  const here = place.value;
  const isCurrent = focus === here.focus && about === (here.about ?? about);
  const selected = { focus, about, panel: panel.value };
  // Going to the element's own part would shorten the list, so a diagram that has the element stays.
  const isInSight = view === shownView.value && focus !== part && picture.value.value?.drawn.has(focus);
  return (
    <Link
      class="entry"
      to={isInSight ? placeWith(selected) : placeOfPart(part, { ...selected, view })}
      isCurrent={isCurrent}
    >
      {children}
    </Link>
  );
}
