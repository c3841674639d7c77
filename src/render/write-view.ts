import type { View } from "../records/views.ts";
import { actionDot } from "./action-dot.ts";
import { actionMermaid } from "./action-mermaid.ts";
import { type PictureFormat, type PictureLimits, pictureTooLarge } from "./picture-formats.ts";
import { stateDot } from "./state-dot.ts";
import { stateMermaid } from "./state-mermaid.ts";

export function toDot(view: View): string {
  return "states" in view ? stateDot(view) : actionDot(view);
}

export function toMermaid(view: View): string {
  return "states" in view ? stateMermaid(view) : actionMermaid(view);
}

/** A picture's text. For an SVG, that is the DOT which `layOut` takes. */
export function writeView(view: View, format: PictureFormat, limits: PictureLimits): string {
  const size = Object.values(view).reduce<number>((sum, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
  if (format === "svg" && size > limits.elements) {
    throw pictureTooLarge(
      `The view has ${size} nodes and edges, and a picture may have ${limits.elements} (MAX_PICTURE_ELEMENTS).`,
    );
  }
  return format === "mermaid" ? toMermaid(view) : toDot(view);
}
