import type { OutputFormat } from "../formats/format.ts";
import type { Writing } from "../formats/model-part.ts";
import { WRITERS } from "../formats/write-model.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import type { Found } from "../views/find-part.ts";
import type { PartQuery } from "./find-stored-part.ts";
import { modelParts } from "./model-parts.ts";

export interface WritingQuery extends PartQuery {
  format: OutputFormat;
  /** By default, all levels. */
  depth?: number;
}

/** A part and those up to `depth` levels below it, in another tool's format. */
export function writePart({ model, part }: Found<OpenedModel>, format: OutputFormat, depth?: number): Writing {
  return WRITERS[format](modelParts(model, part, depth));
}
