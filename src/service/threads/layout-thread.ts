import { drawView } from "../../render/draw-view.ts";
import type { LaidOutFormat } from "../../render/picture-formats.ts";

export default function draw({ json, format }: { json: string; format: LaidOutFormat }): Promise<string> {
  return drawView(JSON.parse(json), format);
}
