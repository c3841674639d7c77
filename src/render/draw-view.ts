import type { View } from "../records/views.ts";
import { diagramOf } from "./diagram/view-diagram.ts";
import { layOut } from "./layout/lay-out.ts";
import type { LaidOutFormat } from "./picture-formats.ts";
import { layoutSvg } from "./svg/layout-svg.ts";

/** The view as an SVG, or as JSON with its `layout` added. */
export async function drawView(view: View, format: LaidOutFormat = "svg"): Promise<string> {
  const layout = await layOut(diagramOf(view));
  return format === "svg" ? layoutSvg(layout) : JSON.stringify({ ...view, layout });
}
