import type { OutputFormat } from "../formats/format.ts";
import type { Writing } from "../formats/model-part.ts";
import { WRITERS } from "../formats/write-model.ts";
import type { Found } from "../views/find-part.ts";
import { modelParts } from "./model-parts.ts";
import type { OpenModel } from "./open-model.ts";
import { loadSystemModel } from "./open-system.ts";

/** A part and those up to `depth` levels below it, in another tool's format. */
export async function writePart(found: Found<OpenModel>, format: OutputFormat, depth?: number): Promise<Writing> {
  return WRITERS[format](modelParts(await loadSystemModel(found, depth), found.part, depth));
}
