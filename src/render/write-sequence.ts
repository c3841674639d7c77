import { RequestError } from "../model/request-error.ts";
import type { SequenceViewData } from "../records/views.ts";
import type { PictureLimits, SequenceFormat } from "./picture-formats.ts";
import { sequenceMermaid } from "./sequence-mermaid.ts";
import { sequenceSvg } from "./sequence-svg.ts";

export function writeSequence(view: SequenceViewData, format: SequenceFormat, limits: PictureLimits): string {
  if (format === "json") return JSON.stringify(view);
  if (format === "mermaid") return sequenceMermaid(view);
  const size = view.lifelines.length + view.messages.length;
  if (size <= limits.elements) return sequenceSvg(view);
  const message = `The run has ${size} lifelines and messages, and a picture may have ${limits.elements} (MAX_PICTURE_ELEMENTS). Draw fewer steps, or ask for JSON or Mermaid.`;
  throw new RequestError("picture-too-large", message);
}
