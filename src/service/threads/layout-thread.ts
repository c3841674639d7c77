import { drawView } from "../../render/draw-view.ts";
import type { LaidOutFormat } from "../../render/picture-formats.ts";

export default function draw({ json, format }: { json: string; format: LaidOutFormat }): Promise<string> {
  const { framing, ...view } = JSON.parse(json);
  return drawView(view, format, framing);
}
