import { RequestError } from "../../model/request-error.ts";

const FRAMED_FORMATS = ["svg", "layout", "dot"];

/** Which of a large picture's elements are shown. Each text is an element's id or its name. */
export interface Framing {
  /** What is drawn as one box. `auto` stands for as much as makes the picture small enough to read. */
  fold?: string[];
  /** What `auto` must leave in sight, and open. */
  unfold?: string[];
  /** Only this, and what lies within `reach` arrows of it. */
  near?: string;
  reach?: number;
}

export interface PartGroup {
  id: string;
  name: string;
  parent_id: string | null;
}

/** The same, with the parts below the view's own, parents first. A state or action view does not say how they nest. */
export interface PartFraming extends Framing {
  parts?: PartGroup[];
}

/** As a request's parameters or a command's options have it. A list is a text with commas. */
export interface FramingTexts extends Pick<Framing, "near" | "reach"> {
  fold?: string;
  unfold?: string;
}

/** Nothing if the whole picture is asked for. */
export function framingOf(given: FramingTexts, format: string): Framing | undefined {
  const { fold, unfold, near, reach } = given;
  if (!fold && !unfold && !near) return undefined;
  if (!FRAMED_FORMATS.includes(format))
    throw new RequestError("bad-request", "`fold`, `unfold` and `near` need the format `svg`, `layout` or `dot`.");
  return { fold: fold?.split(",").filter(Boolean), unfold: unfold?.split(",").filter(Boolean), near, reach };
}
