import type { RunView, View } from "../records/views.ts";
import type { PartFraming } from "./diagram/framing.ts";
import { diagramOf } from "./diagram/view-diagram.ts";
import { layOut } from "./layout/lay-out.ts";
import type { LaidOutFormat } from "./picture-formats.ts";
import { layoutSvg } from "./svg/layout-svg.ts";
import { runViewSvg } from "./write-run-view.ts";

/** The view as an SVG, or as JSON with its `layout` added. The views of a run have only an SVG. */
export async function drawView(
  view: View | RunView,
  format: LaidOutFormat = "svg",
  framing?: PartFraming,
): Promise<string> {
  if ("verdict" in view) return runViewSvg(view);
  const layout = await layOut(diagramOf(view, framing));
  return format === "svg" ? layoutSvg(layout) : JSON.stringify({ ...view, layout });
}
