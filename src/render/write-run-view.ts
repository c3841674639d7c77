import { RequestError } from "../model/request-error.ts";
import type { RunView } from "../records/views.ts";
import type { PictureLimits, RunViewFormat } from "./picture-formats.ts";
import { sequenceMermaid } from "./sequence-mermaid.ts";
import { sequenceSvg } from "./sequence-svg.ts";
import { timelineSvg } from "./timeline-svg.ts";

export function runViewSvg(view: RunView): string {
  return "lanes" in view ? timelineSvg(view) : sequenceSvg(view);
}

/** `format` is one that the view's kind has. */
export function writeRunView(view: RunView, format: RunViewFormat, limits: PictureLimits): string {
  if (format === "json") return JSON.stringify(view);
  if (format === "mermaid" && "messages" in view) return sequenceMermaid(view);
  const [size, things, others] =
    "lanes" in view
      ? [view.lanes.flatMap(({ spans, events }) => [...spans, ...events]).length, "states, values and events", "JSON"]
      : [view.lifelines.length + view.messages.length, "lifelines and messages", "JSON or Mermaid"];
  if (size <= limits.elements) return runViewSvg(view);
  const message = `The run has ${size} ${things}, and a picture may have ${limits.elements} (MAX_PICTURE_ELEMENTS). Draw fewer steps, or ask for ${others}.`;
  throw new RequestError("picture-too-large", message);
}
