import type { Diagram } from "../../render/diagram/diagram.ts";
import { drawView } from "../../render/draw-view.ts";
import { layOut } from "../../render/layout/lay-out.ts";
import type { LaidOutFormat } from "../../render/picture-formats.ts";
import { layoutSvg } from "../../render/svg/layout-svg.ts";

/** The first layout takes a quarter of a second, however small it is. */
const SAMPLE: Diagram = {
  title: "Sample",
  notes: [],
  nodes: ["off", "on"].map((name) => ({ id: name, name, shape: "rounded" })),
  edges: [
    { id: "start", source: "off", target: "on", kind: "step", texts: ["start"] },
    { id: "stop", source: "on", target: "off", kind: "step", texts: ["stop"] },
  ],
};

/** Without a view it draws the sample. */
export default async function draw({ json, format }: { json?: string; format?: LaidOutFormat }): Promise<string> {
  if (json === undefined) return layoutSvg(await layOut(SAMPLE));
  const { framing, ...view } = JSON.parse(json);
  return drawView(view, format, framing);
}
