import type { View } from "../records/views.ts";
import { actionMermaid } from "./action-mermaid.ts";
import { diagramOf } from "./diagram/view-diagram.ts";
import { writeDot } from "./dot/write-dot.ts";
import { isLaidOut, type PictureFormat, type PictureLimits, pictureTooLarge } from "./picture-formats.ts";
import { stateMermaid } from "./state-mermaid.ts";
import { systemMermaid } from "./system-mermaid.ts";

export function toDot(view: View): string {
  return writeDot(diagramOf(view));
}

export function toMermaid(view: View): string {
  return "states" in view ? stateMermaid(view) : "actions" in view ? actionMermaid(view) : systemMermaid(view);
}

/** A picture's text. For a format that is laid out, that is the view's JSON, which the layout thread takes. */
export function writeView(view: View, format: PictureFormat, limits: PictureLimits): string {
  if (!isLaidOut(format)) return format === "mermaid" ? toMermaid(view) : toDot(view);
  const size = Object.values(view).reduce<number>((sum, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
  if (size <= limits.elements) return JSON.stringify(view);
  throw pictureTooLarge(
    `The view has ${size} nodes and edges, and a picture may have ${limits.elements} (MAX_PICTURE_ELEMENTS).`,
  );
}
