import type { View } from "../records/views.ts";
import { actionMermaid } from "./action-mermaid.ts";
import { allNodes } from "./diagram/diagram.ts";
import type { PartFraming } from "./diagram/framing.ts";
import { diagramOf } from "./diagram/view-diagram.ts";
import { writeDot } from "./dot/write-dot.ts";
import { isLaidOut, type PictureFormat, type PictureLimits, pictureTooLarge } from "./picture-formats.ts";
import { stateMermaid } from "./state-mermaid.ts";
import { systemMermaid } from "./system-mermaid.ts";

export function toDot(view: View, framing?: PartFraming): string {
  return writeDot(diagramOf(view, framing));
}

export function toMermaid(view: View): string {
  return "states" in view ? stateMermaid(view) : "actions" in view ? actionMermaid(view) : systemMermaid(view);
}

/** A picture's text. For a format that is laid out, that is the view's JSON with its `framing`, which the layout thread takes. */
export function writeView(view: View, format: PictureFormat, limits: PictureLimits, framing?: PartFraming): string {
  if (!isLaidOut(format)) return format === "mermaid" ? toMermaid(view) : toDot(view, framing);
  const size = sizeOf(view, framing);
  if (size <= limits.elements) return JSON.stringify({ ...view, framing });
  throw pictureTooLarge(
    `The view has ${size} nodes and edges, and a picture may have ${limits.elements} (MAX_PICTURE_ELEMENTS).`,
  );
}

/** What is folded away or left out costs the layout nothing. */
function sizeOf(view: View, framing?: PartFraming): number {
  const listed = Object.values(view).reduce<number>((sum, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
  if (!framing) return listed;
  const { nodes, edges } = diagramOf(view, framing);
  return Math.min(listed, allNodes(nodes).length + edges.length);
}
