import { readDiagrams } from "../formats/mermaid/read-diagrams.ts";
import { readScxml } from "../formats/scxml/read-scxml.ts";
import { readSysml } from "../formats/sysml/read/read-sysml.ts";
import { fencedBlocks } from "../formats/text/fenced-blocks.ts";
import { readXState } from "../formats/xstate/read-xstate.ts";
import type { Checked } from "../model/diagnostic.ts";
import {
  type ModelSource,
  type PreparedModel,
  type PrepareOptions,
  prepareWithParsers,
} from "./prepare-with-parsers.ts";

export type { PreparedModel, PrepareOptions };

/** Reads, checks and outlines a model's file or files. All its errors and warnings come at once, each with its line. */
export function prepareModel(source: ModelSource, options: PrepareOptions = {}): Checked<PreparedModel> {
  return prepareWithParsers({ readDiagrams, fencedBlocks, readScxml, readXState, readSysml }, source, options);
}
